//! How threads share one tree. All search the same question; each leaves for last the moves that another is
//! busy with, and drops a position that another has answered. The first is Jean-Christophe Weill's ABDADA.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::table::Slot;

/// A position with fewer empty cells is over before another thread could help.
pub(super) const LEAST_SHARED_EMPTIES: i32 = 21;
const MARKS: usize = 1 << 10;

pub(super) struct Team {
    /// The hashes of the positions that are being searched. A lost mark costs only time.
    marks: Vec<AtomicU64>,
    /// How often a test of the root has ended.
    tests: AtomicU64,
}

impl Team {
    pub(super) fn new() -> Team {
        Team { marks: bytemuck::zeroed_vec(MARKS), tests: AtomicU64::new(0) }
    }

    fn mark(&self, slot: &Slot<'_>) -> &AtomicU64 {
        &self.marks[slot.hash as usize % MARKS]
    }
}

/// One thread's part in the team.
pub(super) struct Member<'a> {
    team: &'a Team,
    test: u64,
    /// The positions from the root down, each with its target.
    path: Vec<(Slot<'a>, i32)>,
}

impl<'a> Member<'a> {
    pub(super) fn new(team: &'a Team) -> Self {
        Member { team, test: 0, path: Vec::new() }
    }

    pub(super) fn begin_test(&mut self) {
        self.test = self.team.tests.load(Relaxed);
    }

    pub(super) fn end_test(&self) {
        self.team.tests.fetch_add(1, Relaxed);
    }

    pub(super) fn is_taken(&self, slot: &Slot<'_>) -> bool {
        self.team.mark(slot).load(Relaxed) == slot.hash
    }

    pub(super) fn enter(&mut self, slot: Slot<'a>, target: i32) {
        self.team.mark(&slot).store(slot.hash, Relaxed);
        self.path.push((slot, target));
    }

    pub(super) fn leave(&mut self) {
        if let Some((slot, _)) = self.path.pop() {
            self.team.mark(&slot).store(0, Relaxed);
        }
    }

    /// Whether another thread has answered the root or a position on the path.
    pub(super) fn is_overtaken(&self) -> bool {
        self.team.tests.load(Relaxed) != self.test
            || self.path.iter().any(|(slot, target)| answer(slot, *target).is_some())
    }
}

/// A bound from the table that shows whether the position reaches `target`.
pub(super) fn answer(slot: &Slot<'_>, target: i32) -> Option<i32> {
    let (lower, upper) = slot.read().into_inner();
    (lower >= target).then_some(lower).or((upper < target).then_some(upper))
}
