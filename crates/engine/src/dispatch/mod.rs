//! Above the families: takes a request, sizes its memory and hands it to the family of its game.

mod memory;
mod searcher;

pub(crate) use memory::{Purpose, table_bytes};
pub use searcher::{GameOver, Searcher};
pub(crate) use searcher::{move_options, solve_options};

use crate::{Game, connect4, five, othello, search::Family, variant};

impl Game {
    pub(crate) fn family(&self) -> &'static dyn Family {
        match self.rules().description().family {
            variant::Family::Five => &five::FiveInARow,
            variant::Family::ConnectFour => &connect4::ConnectFour,
            variant::Family::Othello => &othello::Othello,
        }
    }

    /// The number of move sequences of exactly `depth` plies. A pass is a ply; a finished game has no moves.
    /// On the unbounded board the moves are those of [`Game::legal_moves`].
    #[doc(hidden)]
    pub fn perft(&self, depth: u32) -> u64 {
        if self.outcome().is_some() { u64::from(depth == 0) } else { self.family().perft(self, depth) }
    }
}
