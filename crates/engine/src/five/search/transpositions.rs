//! How the search uses the transposition table.

use super::{
    Breadth, Search,
    constants::{Depth, TABLE_STEP},
    likely,
    node::Node,
};
use crate::{
    five::board::Id,
    score::{Value, value},
    search::table::{Bound, Entry},
};

const NO_MOVE: Id = Id::MAX;

impl Search<'_> {
    pub(super) fn probe(&self) -> Option<Entry> {
        let entry = self.table.probe(self.board.hash())?;
        Some(Entry { value: likely::from_table(entry.value, self.board.ply()), ..entry })
    }

    /// The entry's value, if it causes a cutoff. A proven result holds at any depth.
    pub(super) fn table_cutoff(&self, node: Node, entry: Option<Entry>) -> Option<Value> {
        let entry = entry.filter(|entry| entry.settles(node.window))?;
        let is_deep_enough = entry.depth >= table_depth(node.depth - self.constants.table_slack);
        (is_proven(entry) || (is_deep_enough && self.breadth != Breadth::Proof)).then_some(entry.value)
    }

    pub(super) fn table_move(&self, entry: Entry) -> Option<Id> {
        self.is_playable(entry.mv).then_some(entry.mv)
    }

    /// Whether `id`, which may be any number, is a legal move.
    pub(super) fn is_playable(&self, id: Id) -> bool {
        (id as usize) < self.board.spots().len() && self.board.is_legal(id)
    }

    /// Stores a node's result, unless its `former` entry is worth more. Returns the value, or a better proven one.
    pub(super) fn store(&self, node: Node, former: Option<Entry>, value: Value, best: Option<Id>) -> Value {
        let mv = best.or(former.map(|former| former.mv)).unwrap_or(NO_MOVE);
        let new = Entry { mv, value, depth: table_depth(node.depth), bound: Bound::of(value, node.window) };
        let entry = match former {
            Some(former) if is_proven(former) && value * former.value.signum() < former.value.abs() => {
                return former.value;
            }
            // Otherwise the first iterations of each move would erase the last move's line.
            Some(former)
                if Depth::from(former.depth) * TABLE_STEP > node.depth + self.constants.table_keep
                    && value.abs() < value::DECISIVE =>
            {
                Entry { mv: if former.mv == NO_MOVE { mv } else { former.mv }, ..former }
            }
            _ => new,
        };
        if !self.board.is_too_intricate() && (self.breadth != Breadth::Proof || is_proven(entry)) {
            let value = likely::to_table(entry.value, self.board.ply());
            self.table.store(self.board.hash(), Entry { value, ..entry });
        }
        value
    }
}

/// Whether the entry shows that the mover wins, or loses, at least as soon as its value says.
fn is_proven(entry: Entry) -> bool {
    (entry.value > value::MAX_ESTIMATE && entry.bound != Bound::Upper)
        || (entry.value < -value::MAX_ESTIMATE && entry.bound != Bound::Lower)
}

fn table_depth(depth: Depth) -> u8 {
    (depth / TABLE_STEP).clamp(0, u8::MAX.into()) as u8
}
