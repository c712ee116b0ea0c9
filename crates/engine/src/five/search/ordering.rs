//! Move ordering: the table move first, then the others by the network's policy plus their history.

use super::{Breadth, Search, constants::Depth};
use crate::{five::board::Id, search::Searched};

/// A move's policy, and the move. The higher its policy, the likelier a move is to be best.
pub(super) type Rated = (i32, Id);

/// A move's place in its node's order.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    /// How many moves were tried before this one.
    pub(super) index: usize,
    /// How far its policy is below the highest of the node.
    pub(super) policy_gap: i32,
}

/// A staged move picker. It generates the other moves only if the table move fails to cause a cutoff.
pub(super) struct MovePicker {
    table_move: Option<Id>,
    threatened: bool,
    stage: Stage,
    /// The node's moves are on the search's stack from `start`. Those before `next` have been picked.
    start: usize,
    next: usize,
    /// The end of the network's shortlist. Most nodes pick no move beyond it.
    shortlist_end: usize,
    best_policy: i32,
}

enum Stage {
    TableMove,
    Listing,
    Picking,
}

impl Search<'_> {
    pub(super) fn picker(&self, table_move: Option<Id>, threatened: bool) -> MovePicker {
        let start = self.stack.len();
        let stage = if table_move.is_some() { Stage::TableMove } else { Stage::Listing };
        MovePicker { table_move, threatened, stage, start, next: start, shortlist_end: start, best_policy: 0 }
    }

    /// The next move, and its policy gap.
    #[inline]
    pub(super) fn pick(&mut self, picker: &mut MovePicker) -> Option<(Id, i32)> {
        match picker.stage {
            Stage::TableMove => {
                picker.stage = Stage::Listing;
                return picker.table_move.map(|id| (id, 0));
            }
            Stage::Listing => self.list_moves(picker),
            Stage::Picking => {}
        }
        loop {
            let end =
                if picker.next < picker.shortlist_end { picker.shortlist_end } else { self.stack.len() };
            let rest = &mut self.stack[picker.next..end];
            let best = rest.iter().map(|&(policy, _)| policy).max()?;
            rest.swap(0, rest.iter().position(|&(policy, _)| policy == best)?);
            if picker.next == picker.start {
                picker.best_policy = best;
            }
            picker.next += 1;
            if Some(rest[0].1) != picker.table_move {
                return Some((rest[0].1, picker.best_policy - best));
            }
        }
    }

    fn list_moves(&mut self, picker: &mut MovePicker) {
        let (board, stack) = (&self.board, &mut self.stack);
        let push = |id| stack.push((0, id));
        if picker.threatened {
            board.push_defences(push);
        } else if self.breadth == Breadth::EveryMove {
            board.legal_moves().for_each(push);
        } else {
            board.candidates().for_each(push);
        }
        picker.shortlist_end = picker.start + self.evaluator.rate(board, &mut stack[picker.start..]);
        for (policy, id) in &mut stack[picker.start..picker.shortlist_end] {
            *policy += self.history.policy_bonus(board, *id, &self.constants);
        }
        picker.stage = Stage::Picking;
    }

    /// Credits `best` with a cut-off, and debits the moves that were tried before it.
    pub(super) fn update_history(&mut self, picker: &MovePicker, best: Id, depth: Depth) {
        let bonus = self.constants.history_bonus(depth);
        self.history.credit(&self.board, best, bonus);
        for &(_, id) in self.stack[picker.start..picker.next].iter().filter(|rated| rated.1 != best) {
            self.history.update(&self.board, id, -bonus);
        }
    }

    /// Pops the picker's moves off the stack, and charges the budget for having listed them.
    pub(super) fn discard(&mut self, picker: MovePicker) -> Searched<()> {
        self.budget.listed(self.stack.drain(picker.start..).len())
    }
}
