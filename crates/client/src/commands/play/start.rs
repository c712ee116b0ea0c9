//! From the flags to a position and two players: a new game, a file's game, or an unfinished one.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use hexabang_engine::{Game, Rules};
use hexabang_play::form::default_opponent;
use hexabang_play::{Document, OnFault, Player, PlayerKind, Terms, seated_as_in};
use hexabang_players::Credentials;
use hexabang_records::{Collection, Encoding, Error, Reader, Record};

use super::Args;
use crate::exit::wrong_call;
use crate::game_file;
use crate::terminal::{Files, Unfinished};

pub(super) struct Start<'a> {
    pub(super) args: &'a Args,
    pub(super) credentials: &'a Credentials,
    pub(super) full_screen: bool,
}

impl Start<'_> {
    pub(super) fn choose(&self) -> anyhow::Result<(Document, Files)> {
        let (document, mut files) = match &self.args.load {
            _ if self.args.resume => self.resumed()?,
            Some(path) => self.loaded(path)?,
            None => (self.fresh()?, Files::default()),
        };
        if let Some(path) = &self.args.save {
            files.save_to(path, document.rules()).map_err(wrong_call)?;
        }
        Ok((document, files))
    }

    fn fresh(&self) -> anyhow::Result<Document> {
        let game = self.after_given_moves(Game::new(self.args.game.unwrap_or_default()))?;
        if let Some(rule) = self.args.opening_rule {
            rule.prompt(&game).map_err(|error| wrong_call(format!("--opening-rule: {error}")))?;
        }
        let (players, terms) = self.seat(self.named_players(), &game, Game::MAX_MOVES)?;
        Ok(Document::new(game, self.args.opening_rule, players, terms))
    }

    fn resumed(&self) -> anyhow::Result<(Document, Files)> {
        let unfinished = Unfinished::latest()?;
        let mut saved = unfinished.saved.clone();
        let players = saved.seat_players([self.args.first.clone(), self.args.second.clone()]);
        let players = players.context("cannot seat a player again; name another with --first or --second")?;
        let (players, terms) =
            self.seat(players, &saved.record().game, saved.terms(Terms::default()).move_limit)?;
        Ok((saved.open(players, terms)?, Files::resumed(unfinished, self.args.save.as_deref())?))
    }

    /// The names in a record are only names: a file never chooses whom to connect to or what to run.
    fn loaded(&self, path: &Path) -> anyhow::Result<(Document, Files)> {
        let (file, record) = open(path, self.args)?;
        // A person gets back the colour that they had. A script gets the defaults that it was written for.
        let keeps_colours =
            self.args.first.is_none() && self.args.second.is_none() && io::stdin().is_terminal();
        let players =
            if keeps_colours { seated_as_in(&record, self.named_players()) } else { self.named_players() };
        let game = self.after_given_moves(record.game.clone())?;
        let (players, terms) = self.seat(players, &game, Game::MAX_MOVES)?;
        // Line by line, a generator goes on with a loaded game that was given up, as a typed move does.
        let was_given_up = record.result.is_some() && game.outcome().is_none();
        let is_reopened = was_given_up && !self.full_screen && !players[game.turn().index()].is_human();
        let document = Document::from_record(record, players, terms);
        let goes_on = is_reopened || self.args.moves.is_some();
        Ok((if goes_on { document.continued_from(game) } else { document }, Files::loaded_from(file)))
    }

    fn named_players(&self) -> [Player; 2] {
        let first = self.args.first.clone().unwrap_or_else(|| Player::new(PlayerKind::Human));
        [first, self.args.second.clone().unwrap_or_else(default_opponent)]
    }

    fn after_given_moves(&self, mut game: Game) -> anyhow::Result<Game> {
        if let Some(moves) = &self.args.moves {
            game.play_list(moves).map_err(|error| wrong_call(format!("--moves: {error}")))?;
        }
        Ok(game)
    }

    /// Checks that `players` can go on with `game`, and settles how it is run. `move_limit` is the default.
    fn seat(
        &self,
        mut players: [Player; 2],
        game: &Game,
        move_limit: usize,
    ) -> anyhow::Result<([Player; 2], Terms)> {
        let (args, length) = (self.args, game.moves().len());
        if args.move_limit.is_some_and(|limit| limit <= length) && game.outcome().is_none() {
            return Err(wrong_call(format!("--move-limit must be above the {length} moves already played")));
        }
        for player in &mut players {
            player.check(game.rules()).map_err(|fault| wrong_call(format!("{}: {fault}", player.label())))?;
            self.credentials.grant(player);
        }
        let is_attended = self.full_screen || players.iter().any(Player::is_human);
        let terms = Terms {
            on_fault: if is_attended { OnFault::Wait } else { OnFault::Forfeit },
            pace: Duration::from_millis(args.delay),
            margin: Duration::from_millis(args.margin),
            seed: args.seed,
            move_limit: args.move_limit.unwrap_or(move_limit),
        };
        Ok((players, terms))
    }
}

fn open(path: &Path, args: &Args) -> anyhow::Result<(Collection, Record)> {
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
    Ok((file, record))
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
