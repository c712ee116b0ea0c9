//! From the flags to a position and two players: a new game, a file's game, or an unfinished one.

use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use hexabang_engine::{Game, Side};
use hexabang_records::Record;
use hexabang_table::Player;

use super::Args;
use crate::exit::wrong_call;
use crate::game_file;
use crate::sitting::{Collection, Keeper, Unfinished, default_opponent};

pub(super) struct Opening {
    pub(super) game: Game,
    pub(super) players: [Player; 2],
    pub(super) clocks: [Option<Duration>; 2],
    pub(super) move_limit: Option<usize>,
    pub(super) keeper: Keeper,
}

impl Opening {
    pub(super) fn choose(args: &Args) -> anyhow::Result<Self> {
        let game = Game::new(args.game.unwrap_or_default());
        let mut opening = Self {
            game: game.clone(),
            players: ["human".parse()?, default_opponent()],
            clocks: [None, None],
            move_limit: args.move_limit,
            keeper: Keeper::new(Record::new(game, "", ""), None),
        };
        if args.resume {
            opening.resume(args)?;
        } else if let Some(path) = &args.load {
            opening.load(path, args)?;
        }
        let moves = args.moves.as_deref().unwrap_or_default();
        opening.game.play_list(moves).map_err(|error| wrong_call(format!("--moves: {error}")))?;
        let length = opening.game.moves().len();
        if args.move_limit.is_some_and(|limit| limit <= length) && opening.game.outcome().is_none() {
            return Err(wrong_call(format!("--move-limit must be above the {length} moves already played")));
        }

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
        self.move_limit = self.move_limit.or(unfinished.move_limit());
        self.keeper = Keeper::take_over(unfinished, args.save.as_deref())?;
        self.game = self.keeper.game().clone();
        Ok(())
    }

    /// The names in a record are only names: a file never chooses whom to connect to or what to run.
    fn load(&mut self, path: &Path, args: &Args) -> anyhow::Result<()> {
        let records = hexabang_records::load(path, args.game)?;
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
        self.keeper = Keeper::new(records[index].clone(), Some(Collection::read_from(path, records, index)));
        Ok(())
    }
}
