//! From the flags to a position and two players: a new game, a file's game, or an unfinished one.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, bail};
use hexabang_engine::{Game, Opening, Rules};
use hexabang_records::{Collection, Encoding, Error, Reader};
use hexabang_session::{Start, default_opponent, seated_as_in};
use hexabang_table::{Player, PlayerKind};

use super::Args;
use crate::exit::wrong_call;
use crate::game_file;
use crate::terminal::{Files, Unfinished};

pub(super) fn choose(args: &Args) -> anyhow::Result<(Start, Files)> {
    let first = args.first.clone().unwrap_or_else(|| Player::new(PlayerKind::Human));
    let players = [first, args.second.clone().unwrap_or_else(default_opponent)];
    let (mut start, mut files) = match &args.load {
        _ if args.resume => resume(args)?,
        Some(path) => load(path, players, args)?,
        None => (Start::new(Game::new(args.game.unwrap_or_default()), players), Files::default()),
    };
    play_given_moves(&mut start, args)?;

    let rules = start.setup.game.rules();
    for player in &mut start.players {
        player.check(rules).map_err(|fault| wrong_call(format!("{}: {fault}", player.label())))?;
    }
    if let Some(path) = &args.save {
        files.save_to(path, rules).map_err(wrong_call)?;
    }
    Ok((start, files))
}

fn play_given_moves(Start { setup, .. }: &mut Start, args: &Args) -> anyhow::Result<()> {
    if let Some(moves) = &args.moves {
        setup.game.play_list(moves).map_err(|error| wrong_call(format!("--moves: {error}")))?;
        setup.conclusion = None;
    }
    if let Some(rule) = args.opening_rule {
        rule.prompt(&setup.game).map_err(|error| wrong_call(format!("--opening-rule: {error}")))?;
        setup.opening = Some(Opening::new(rule));
    }
    let length = setup.game.moves().len();
    if args.move_limit.is_some_and(|limit| limit <= length) && setup.game.outcome().is_none() {
        return Err(wrong_call(format!("--move-limit must be above the {length} moves already played")));
    }
    setup.move_limit = args.move_limit.unwrap_or(setup.move_limit);
    Ok(())
}

fn resume(args: &Args) -> anyhow::Result<(Start, Files)> {
    let unfinished = Unfinished::latest()?;
    let start = unfinished.saved.clone().start([args.first.clone(), args.second.clone()]);
    let mut start = start.context("cannot seat a player again; name another with --first or --second")?;
    start.setup.paused = false;
    Ok((start, Files::resumed(unfinished, args.save.as_deref())?))
}

/// The names in a record are only names: a file never chooses whom to connect to or what to run.
fn load(path: &Path, players: [Player; 2], args: &Args) -> anyhow::Result<(Start, Files)> {
    let encoding = args.encoding.given;
    let rules = args.game.map_or_else(|| rules_of(path, encoding), |given| Ok(Some(given)))?;
    let (file, record) =
        match Collection::open(path, encoding, rules, args.number.map_or(0, |number| number.get() - 1)) {
            Err(missing @ Error::NoSuchGame { .. }) => return Err(wrong_call(missing)),
            opened => opened?,
        };
    game_file::check_rules(args.game, &record)?;
    if args.number.is_none() && file.count() > 1 {
        errln!(
            "{} holds {} games; this is the first, and --number picks another.",
            path.display(),
            file.count()
        );
    }
    // A person gets back the colour that they had. A script gets the defaults that it was written for.
    let keeps_colours = args.first.is_none() && args.second.is_none() && io::stdin().is_terminal();
    let players = if keeps_colours { seated_as_in(&record, players) } else { players };
    Ok((Start::from_record(record, players), Files::loaded_from(file)))
}

/// Which game a file holds that does not say. If several fit, a person is asked and a script is told.
fn rules_of(path: &Path, encoding: Option<Encoding>) -> anyhow::Result<Option<Rules>> {
    let fitting = Reader::open(path, None)?.with_encoding(encoding)?.rules_that_fit()?;
    if fitting.len() > 1 {
        errln!("{} does not say which game it holds, and its moves fit more than one:", path.display());
        (1..).zip(&fitting).for_each(|(number, rules)| errln!("{number:4}. {rules}"));
        if io::stdin().is_terminal() && io::stderr().is_terminal() {
            return ask_for_one_of(&fitting).map(Some);
        }
        errln!("Taking it as {}; --game names another.", fitting[0]);
    }
    Ok(fitting.first().copied())
}

fn ask_for_one_of(fitting: &[Rules]) -> anyhow::Result<Rules> {
    let ask = || errln!("Which is it? Type a number from 1 to {}.", fitting.len());
    ask();
    for line in io::stdin().lines() {
        let number = line?.trim().parse::<usize>().ok();
        match number.and_then(|number| fitting.get(number.checked_sub(1)?)) {
            Some(&rules) => return Ok(rules),
            None => ask(),
        }
    }
    bail!("no game was chosen; name one with --game")
}
