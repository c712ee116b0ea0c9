//! Turns a likely win or loss at the root into a proven one.
//!
//! The search gives up on a defence after a few moves that all lose. When the root's value rests on that, a second
//! search tries every defence, and asks only whether the result is certain. It trusts and stores nothing but proofs, so
//! a failed attempt leaves the table as it was, and the main search finds a successful one there.

use std::mem::replace;

use super::{
    Breadth, Search,
    constants::{Depth, PLY},
    node::{Node, NodeType},
};
use crate::{
    Score, SearchOptions,
    five::board::Id,
    score::{Value, value::MAX_ESTIMATE},
    search::Window,
};

/// An attempt takes as many nodes as the search has taken so far, and at least this many.
const FEWEST_NODES: u64 = 5000;

#[derive(Default)]
pub(super) struct Proving {
    /// The best value of the root moves in this pass over them.
    best: Value,
    /// The node count from which another attempt may start.
    next_attempt: u64,
    /// A root move that is proven to win, with its value, until the root has been told.
    pub(super) win: Option<(Id, Value)>,
}

impl Search<'_> {
    /// Notes the `value` of the root move that was searched `index`th, and tries for a proof if one is due.
    pub(super) fn follow_up(&mut self, node: Node, index: usize, id: Id, value: Value) {
        if index == 0 || value > self.proving.best {
            self.proving.best = value;
            if value > 0 && is_likely(value) {
                // The attempt will start with this move.
                self.store(node, None, value, Some(id));
            }
        }
        let wins = self.proving.best > 0;
        let every_move_loses = self.root_is_complete && index + 1 == self.root.len();
        if is_likely(self.proving.best)
            && (wins || every_move_loses)
            && self.budget.nodes() >= self.proving.next_attempt
        {
            let proven = self.attempt(node.depth, wins).filter(|_| wins && self.wants_one_line);
            let is_listed = |id: &Id| self.root.iter().any(|(_, listed)| listed == id);
            self.proving.win = self.known_move().filter(is_listed).zip(proven);
            self.proving.next_attempt = self.budget.nodes() * 3 / 2;
        }
    }

    /// Searches ever deeper from `depth`, until it has the proven value or has used up its nodes.
    fn attempt(&mut self, depth: Depth, wins: bool) -> Option<Value> {
        let (window, node_type) = match wins {
            true => (Window::above(MAX_ESTIMATE), NodeType::Cut),
            false => (-Window::above(MAX_ESTIMATE), NodeType::All),
        };
        let node_limit = self.budget.shorten_to(self.budget.nodes().max(FEWEST_NODES));
        let breadth = replace(&mut self.breadth, Breadth::Proof);
        let depths = (depth..=SearchOptions::MAX_DEPTH as Depth * PLY).step_by(2 * PLY as usize);
        let proven = depths
            .map_while(|depth| self.search(Node { depth, window, node_type }).ok())
            .find(|value| value.abs() > MAX_ESTIMATE);
        // An interrupted search leaves its moves behind.
        self.stack.clear();
        self.breadth = breadth;
        self.budget.restore(node_limit);
        proven.filter(|&value| (value > 0) == wins)
    }
}

fn is_likely(value: Value) -> bool {
    Score(value).likely_winner().is_some()
}
