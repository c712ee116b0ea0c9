//! Connect Four on bitboards.
//!
//! One body of code serves every size: it is generic over the width of its bits, and is compiled for 64
//! (up to 8x7), for 128, and for 320 (up to 16x16).

mod bits;
mod board;
mod book;
mod choose;
mod count;
mod evaluate;
mod pattern;
mod ranking;
mod shape;
mod solver;

use bits::Wide;
use board::Board;
use choose::Chooser;
use count::Stones;
use shape::Shape;
#[cfg(feature = "train")]
pub use solver::tune;

use crate::{
    Game,
    bench::Suite,
    search::{self, Family, Finding, Job, Progress},
};

pub(crate) const BENCH: &[Suite] = &[Suite {
    name: "connect4",
    rules: "connect4",
    depth: 17,
    positions: &["", "44", "4453", "3524", "444336", "12753446", "4444413557", "543344215566"],
}];

/// Evaluates `$work` with `$shape` bound to the game's shape, in the narrowest bits that hold it.
macro_rules! with_shape {
    ($game:expr, |$shape:ident| $work:expr) => {{
        let (width, height) = $game.rules().dimensions().unwrap_or_default();
        let (width, height) = (width as u32, height as u32);
        if width <= 8 && height <= 7 {
            let $shape = &Shape::<u64>::new(width, height);
            $work
        } else if width * (height + 1) <= u128::BITS {
            let $shape = &Shape::<u128>::new(width, height);
            $work
        } else {
            let $shape = &Shape::<Wide>::new(width, height);
            $work
        }
    }};
}

// After the macro, which it uses.
#[cfg(test)]
mod tests;

pub(crate) struct ConnectFour;

impl Family for ConnectFour {
    fn perft(&self, game: &Game, depth: u32) -> u64 {
        with_shape!(game, |shape| search::perft(&mut Stones::new(shape, &Board::new(shape, game)), depth))
    }

    fn count(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        with_shape!(job.game, |shape| {
            search::count(&Stones::new(shape, &Board::new(shape, job.game)), job, progress)
        })
    }

    fn pattern(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        with_shape!(job.game, |shape| Chooser::new(job, shape).find_move(progress))
    }

    fn solve(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        with_shape!(job.game, |shape| Chooser::new(job, shape).solve(progress))
    }

    /// The solver's stack, if a game goes on until the board is full.
    fn working_memory(&self, _game: &Game) -> usize {
        1 << 20
    }
}
