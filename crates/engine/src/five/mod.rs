//! Hexabang, Gomoku and Renju: one board, one search and one kind of network for all of them.

mod bench;
mod board;
mod counted;
mod network;
mod search;
mod solver;
#[cfg(test)]
mod tests;
#[cfg(feature = "train")]
pub mod train;

pub(crate) use bench::BENCH;
use board::Board;
use counted::Counted;
use network::Network;
use search::Breadth;

use crate::{
    Game, Move, reflex,
    search::{Family, Finding, Job, Progress, Verdict, count, perft},
};

/// The stacks of one thread's search.
const STACK_MEMORY: usize = 1 << 20;

pub(crate) struct FiveInARow;

impl Family for FiveInARow {
    fn perft(&self, game: &Game, depth: u32) -> u64 {
        match game.rules().dimensions() {
            Some(_) => perft(&mut Counted::new(game), depth),
            None => perft(&mut game.clone(), depth),
        }
    }

    fn count(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        count(&Counted::new(job.game), job, progress)
    }

    fn pattern(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        search::think(job, Network::embedded(job.game.rules().variant()), Breadth::Candidates, progress)
    }

    fn reflex(&self, game: &Game, rng: &mut fastrand::Rng) -> Move {
        reflex::choose(game, rng)
    }

    fn solve(&self, job: &Job<'_>) -> Verdict {
        solver::solve(job, Network::embedded(job.game.rules().variant()))
    }

    fn working_memory(&self, game: &Game) -> usize {
        Board::memory(game) + STACK_MEMORY
    }
}
