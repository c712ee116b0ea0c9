//! What the root of a search needs from the tree below it.

use std::ops::Neg;

use super::{Proof, Searched};
use crate::{
    Move, Score,
    score::{Value, value},
};

/// The values that matter to a node: above `alpha` and below `beta`. `-window` is the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) alpha: Value,
    pub(crate) beta: Value,
}

impl Window {
    pub(crate) const FULL: Window = Window { alpha: -value::INFINITE, beta: value::INFINITE };

    /// The null window that only asks whether a value is above `alpha`.
    pub(crate) const fn above(alpha: Value) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    pub(crate) const fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }
}

impl Neg for Window {
    type Output = Window;

    fn neg(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}

/// One thread's search below the root, with that thread's budget. Once interrupted, it searches no more.
pub(crate) trait Tree {
    /// The best guess first. Only a board that is no longer reliable has none. A move's `number` is its place here.
    fn root_moves(&mut self) -> Vec<Move>;

    /// The root's value without a search.
    fn root_estimate(&mut self) -> Value;

    /// Half the width of the first window round the last score, if narrow windows pay.
    fn aspiration(&self) -> Option<Value> {
        None
    }

    fn begin_iteration(&mut self, _depth: u32) {}

    /// The fail-soft value of the root move that is `index`th in order, `depth` counting that move.
    fn search_move(&mut self, number: usize, index: usize, depth: u32, window: Window) -> Searched;

    /// A move that has just been searched, and the best play after it.
    fn line(&mut self, number: usize) -> Vec<Move>;

    /// The nodes of the whole search so far.
    fn nodes(&self) -> u64;

    /// What may be said of the root, given the best value of its moves: not a loss, if some were left out.
    fn claim(&self, best: Value) -> Value {
        best
    }

    /// What a move's score proves.
    fn proof(&self, score: Score) -> Option<Proof> {
        Proof::of_score(score)
    }

    /// Whether the last iteration's value rests on no estimate, so that a deeper one is of no use.
    fn saw_every_ending(&self) -> bool {
        false
    }
}
