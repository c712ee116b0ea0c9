//! How threads share one search.
//!
//! Every thread walks the same tree and they meet in the transposition table. Once a node's first
//! move has failed to cut off, a thread puts off any move that another is busy with, so the threads
//! spread over the rest. This is the idea of ABDADA (Weill, 1996).

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 4096;

pub(super) struct Team {
    /// The keys of the positions being searched. A lost entry only costs duplicated work.
    busy: Vec<AtomicU64>,
}

/// Marks a position as being searched, until dropped.
pub(super) struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

impl Team {
    /// One thread needs no team.
    pub(super) fn of(threads: usize) -> Option<Self> {
        (threads > 1).then(|| Self { busy: (0..SLOTS).map(|_| AtomicU64::new(0)).collect() })
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.busy[key as usize % SLOTS]
    }

    pub(super) fn is_busy(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    pub(super) fn claim(&self, key: u64) -> Option<Claim<'_>> {
        let slot = self.slot(key);
        slot.compare_exchange(0, key, Relaxed, Relaxed).ok().map(|_| Claim(slot))
    }
}
