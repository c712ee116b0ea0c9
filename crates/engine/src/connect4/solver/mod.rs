//! The exact solver.
//!
//! It narrows a position's score down by tests of one target at a time (`score`), each a search with a
//! null window (`tree`). The trees are small because every move is looked at before any is searched
//! (`children`): whether a pairing strategy already settles it (`pairing`), whether the table knows a
//! position with the same future (`key`, `table`), and how promising it is (`order`). The nodes are still
//! cheap because that look takes all columns at once (`vector`).

mod children;
mod key;
mod order;
mod pairing;
mod score;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod tree;
#[cfg(feature = "train")]
pub mod tune;
mod vector;

use std::sync::{Mutex, PoisonError, atomic::AtomicU64};

pub(super) use score::Bounds;
use table::BoundsTable;
use team::{LEAST_SHARED_EMPTIES, Member, Team};
use tree::Tree;
use vector::Instructions;

use super::{bits::Bits, board::Board, shape::Shape};
use crate::{
    Move,
    search::{Budget, Job},
};

pub(super) struct Solver<'a, B> {
    pub(super) job: Job<'a>,
    pub(super) shape: &'a Shape<B>,
    pub(super) memory: &'a [AtomicU64],
    /// The part of the job's limits that it may use up, if not all.
    pub(super) percent: Option<u32>,
}

impl<B: Bits> Solver<'_, B> {
    /// Brings `bounds` together as far as the limits allow, if only the moves in `allowed` may be played.
    pub(super) fn narrow(&self, board: &Board<B>, allowed: B, bounds: Bounds<B>) -> Bounds<B> {
        let is_shared = self.job.options.threads > 1 && board.empties > LEAST_SHARED_EMPTIES;
        let team = (is_shared && !bounds.is_exact()).then(Team::new);
        let (moves, bounds) = (board.safe_moves(self.shape) & allowed, Mutex::new(bounds));
        let work = |thread: usize, budget: Budget<'_>| {
            let mut tree = Tree {
                shape: self.shape,
                table: BoundsTable::new(self.memory, thread),
                instructions: Instructions::fastest(),
                budget,
                team: team.as_ref().map(Member::new),
                nodes: 0,
                good_cell: 0,
            };
            tree.narrow(board, moves, &bounds);
        };
        let mut lead = || {
            let budget = self.job.budget();
            work(0, if let Some(percent) = self.percent { budget.up_to_percent(percent) } else { budget });
        };
        if team.is_some() {
            self.job.with_helpers(&work, &mut lead)
        } else {
            lead()
        }
        bounds.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// The best move of `bounds` and, if they are exact, perfect play after it for as long as the limits allow.
    pub(super) fn line(&self, board: &Board<B>, bounds: Bounds<B>) -> Vec<Move> {
        let follow = |&(board, bounds): &(Board<B>, Bounds<B>)| {
            let goes_on = bounds.is_exact() && board.empties > 1 && !(bounds.best & board.own_threats).any();
            let next = goes_on.then(|| board.play(self.shape, bounds.best))?;
            let allowed = next.playable(self.shape);
            let mut known = Bounds::within_two_plies(self.shape, &next, allowed);
            known.cap(-bounds.lower);
            // One below the true score, so that a single test is left and finds the move.
            known.raise(-bounds.lower - 1, known.best);
            Some((next, self.narrow(&next, allowed, known))).filter(|(_, found)| found.is_exact())
        };
        let positions = std::iter::successors(Some((*board, bounds)), follow);
        positions.map(|(_, bounds)| self.shape.written(bounds.best)).collect()
    }
}
