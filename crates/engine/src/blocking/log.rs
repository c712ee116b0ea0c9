//! A record of how each position was defended, from which a proof is written.

use super::layout::{Cells, Pair};
use crate::search::Interrupted;

/// A set of the attacker's moves, the one reply that answers each of them, and the entry that defends from there.
pub(crate) type Case = (Cells, u8, u32);

/// Entries are numbered from 1, and 0 stands for having nothing left to block.
pub(crate) enum Entry {
    /// Some pairs, and the entry that defends the remaining windows with other cells.
    Pairs(Box<[Pair]>, u32),
    /// A case for every cell of the zone.
    Guard(Box<[Case]>),
    /// A case for every legal move.
    Replies(Box<[Case]>),
}

pub(crate) struct Log {
    pub(crate) entries: Vec<Entry>,
    most_entries: usize,
    /// Goes into the hash keys, so that the table never gives one log the entry numbers of another.
    pub(super) serial: u64,
}

impl Log {
    pub(crate) fn new(serial: u64, most_entries: usize) -> Log {
        Log { entries: Vec::new(), most_entries: most_entries.min(u32::MAX as usize), serial }
    }

    pub(super) fn add(&mut self, entry: Entry) -> Result<u32, Interrupted> {
        if self.entries.len() == self.most_entries {
            return Err(Interrupted);
        }
        self.entries.push(entry);
        Ok(self.entries.len() as u32)
    }
}
