//! `--load`: which game of the file is meant, by which rules, and who plays it.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, bail};
use hexabang_engine::{Rules, Side};
use hexabang_play::form::default_opponent;
use hexabang_play::{Listing, Player, PlayerKind, computers_side, local_player_in};
use hexabang_records::{Collection, Error, Reader, Record};
use hexabang_view::{printable, text_board};

use super::Args;
use crate::exit::wrong_call;
use crate::game_file;

pub(super) fn open(path: &Path, args: &Args) -> anyhow::Result<(Collection, Record)> {
    let encoding = args.encoding.given;
    let reader = Reader::open(path, None)?.with_encoding(encoding)?;
    let rules = args.game.map_or_else(|| rules_of(path, &reader), |given| Ok(Some(given)))?;
    let index = match &args.search {
        Some(words) => Some(find(reader.again(rules), words)?),
        None => args.number.map(|number| number.get() - 1),
    };
    let (file, record) = match Collection::open(path, encoding, rules, index.unwrap_or(0)) {
        Err(missing @ Error::NoSuchGame { .. }) => return Err(wrong_call(missing)),
        opened => opened?,
    };
    game_file::check_rules(args.game, &record)?;
    if index.is_none() && file.count() > 1 {
        let (path, count) = (path.display(), file.count());
        errln!("{path} holds {count} games; this is the first, and --number or --search picks another.");
    }
    Ok((file, record))
}

/// The players by colour, and whether the user has asked for them to play: by a flag, an answer or a script.
pub(super) fn players(record: &Record, args: &Args) -> anyhow::Result<([Player; 2], bool)> {
    let [first, second] = Side::BOTH.map(|side| local_player_in(record, side));
    if args.first.is_some() || args.second.is_some() || !can_ask() {
        let first = args.first.clone().or(first).unwrap_or_else(|| Player::new(PlayerKind::Human));
        return Ok(([first, args.second.clone().or(second).unwrap_or_else(default_opponent)], true));
    }
    Ok(match (first.zip(second), computers_side(record)) {
        (Some(own), _) => (own.into(), false),
        (None, None) if record.result.is_none() => (with_computer(ask_for_computers_side(record)?), true),
        (None, side) => (with_computer(side), false),
    })
}

fn with_computer(side: Option<Side>) -> [Player; 2] {
    Side::BOTH.map(|own| if Some(own) == side { default_opponent() } else { Player::new(PlayerKind::Human) })
}

fn ask_for_computers_side(record: &Record) -> anyhow::Result<Option<Side>> {
    let colour = |side| record.game.rules().variant().colour(side);
    errln!(
        "{}\nIt is {}'s move, and the file does not say who plays:",
        text_board(&record.game),
        colour(record.game.turn())
    );
    let [first, second] = Side::BOTH.map(|side| format!("you play {}, against the computer", colour(side)));
    list(&[first, second, "two people".to_owned()]);
    let answer = ask("Who plays?", 3).context("name the players with --first and --second")?;
    Ok([Some(Side::Second), Some(Side::First), None][answer])
}

/// Which game a file holds that does not say. If several fit, a person is asked and a script is told.
fn rules_of(path: &Path, reader: &Reader) -> anyhow::Result<Option<Rules>> {
    let fitting = reader.rules_of_good_games()?;
    if fitting.len() > 1 {
        errln!("{} does not say which game it holds, and its moves fit more than one:", path.display());
        list(&fitting);
        if can_ask() {
            return Ok(Some(
                fitting[ask("Which is it?", fitting.len()).context("name the game with --game")?],
            ));
        }
        errln!("Taking it as {}; --game names another.", fitting[0]);
    }
    Ok(fitting.first().copied())
}

/// The index of the one game whose players' names have these words.
fn find(reader: Reader, words: &str) -> anyhow::Result<usize> {
    let listing = Listing::of(reader, words)?;
    if let [(only, _)] = listing.games[..] {
        return Ok(only);
    }
    listing.games.iter().for_each(|(_, title)| errln!("{title}"));
    let advice = if listing.games.is_empty() { "" } else { " Pick one with --number." };
    Err(wrong_call(printable(&format!("--search: {}{advice}", listing.summary()))))
}

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn list(options: &[impl std::fmt::Display]) {
    (1..).zip(options).for_each(|(number, option)| errln!("{number:4}. {option}"));
}

/// The index of one of the `count` options that have been listed.
fn ask(question: &str, count: usize) -> anyhow::Result<usize> {
    let prompt = || errln!("{question} Type a number from 1 to {count}.");
    prompt();
    for line in io::stdin().lines() {
        match line?.trim().parse() {
            Ok(number) if (1..=count).contains(&number) => return Ok(number - 1),
            _ => prompt(),
        }
    }
    bail!("nothing was chosen")
}
