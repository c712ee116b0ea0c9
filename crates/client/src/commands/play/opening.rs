//! From the flags to a position and two players: a new game, a file's game, or an unfinished one.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use hexabang_engine::{Game, Side};
use hexabang_records::Record;
use hexabang_table::Player;

use super::Args;
use crate::exit::wrong_call;
use crate::game_file;
use crate::sitting::{Keeper, Unfinished, default_opponent};

pub(super) struct Opening {
    pub(super) game: Game,
    pub(super) players: [Player; 2],
    pub(super) clocks: [Option<Duration>; 2],
    pub(super) keeper: Keeper,
}

impl Opening {
    pub(super) fn choose(args: &Args) -> anyhow::Result<Self> {
        let mut opening = Self {
            game: Game::new(args.game.unwrap_or_default()),
            players: ["human".parse()?, default_opponent()],
            clocks: [None, None],
            keeper: Keeper::default(),
        };
        if args.resume {
            opening.resume(args)?;
        } else if let Some(path) = &args.load {
            opening.load(path, args)?;
        }
        let moves = args.moves.as_deref().unwrap_or_default();
        opening.game.play_list(moves).map_err(|error| wrong_call(format!("--moves: {error}")))?;

        let rules = opening.game.rules();
        for (player, given) in opening.players.iter_mut().zip([&args.first, &args.second]) {
            if let Some(given) = given {
                player.clone_from(given);
            }
            player.check(rules).map_err(|fault| wrong_call(format!("{}: {fault}", player.label())))?;
            args.access.grant(player)?;
        }
        if let Some(path) = &args.save {
            opening.keeper.save_to(path, rules).map_err(wrong_call)?;
        }
        Ok(opening)
    }

    fn resume(&mut self, args: &Args) -> anyhow::Result<()> {
        let unfinished = Unfinished::latest()?;
        for (side, given) in Side::BOTH.into_iter().zip([&args.first, &args.second]) {
            if given.is_none() {
                let context = || format!("cannot seat the {side} player again; name another with --{side}");
                self.players[side.index()] = unfinished.player(side).with_context(context)?;
                self.clocks[side.index()] = unfinished.clock(side);
            }
        }
        self.game = unfinished.game().clone();
        self.keeper.take_over(unfinished);
        Ok(())
    }

    /// The names in a record are only names: a file never chooses whom to connect to or what to run.
    fn load(&mut self, path: &Path, args: &Args) -> anyhow::Result<()> {
        let mut records = hexabang_records::load(path, args.game)?;
        if args.number.is_none() && records.len() > 1 {
            errln!(
                "{} holds {} games; this is the first, and --number picks another.",
                path.display(),
                records.len()
            );
        }
        let index = game_file::index_of(args.number.map_or(1, usize::from), &records)?;
        game_file::check_rules(args.game, &records[index..=index])?;
        self.game = records[index].game.clone();
        if args.save.as_deref().is_some_and(|save| is_same_file(save, path)) {
            let later: Vec<Record> = records.split_off(index + 1);
            records.pop();
            self.keeper.keep_around(records, later);
        }
        Ok(())
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((fs::canonicalize(one), fs::canonicalize(other)), (Ok(one), Ok(other)) if one == other)
}
