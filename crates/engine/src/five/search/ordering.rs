//! The order in which a node tries its moves.

use super::{Breadth, Search, constants::Depth};
use crate::five::board::Id;

/// A move with its promise.
pub(super) type Rated = (i32, Id);

/// How a move stands among those of its node.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    /// How many were tried before it.
    pub(super) index: usize,
    /// How far its promise is below the best one's.
    pub(super) shortfall: i32,
}

/// Hands out a node's moves, best first. It lists them only if the table's move has not settled the node.
pub(super) struct Picker {
    table_move: Option<Id>,
    threatened: bool,
    stage: Stage,
    /// Its moves are on the search's stack from `start`, and those before `next` have been handed out.
    start: usize,
    next: usize,
    /// Most nodes need only the network's shortlist, which ends here.
    shortlist_end: usize,
    best_promise: i32,
}

enum Stage {
    TableMove,
    Listing,
    Picking,
}

impl Search<'_> {
    pub(super) fn picker(&self, table_move: Option<Id>, threatened: bool) -> Picker {
        let start = self.stack.len();
        let stage = if table_move.is_some() { Stage::TableMove } else { Stage::Listing };
        Picker { table_move, threatened, stage, start, next: start, shortlist_end: start, best_promise: 0 }
    }

    /// The next move, and how far its promise falls short of the best one's.
    #[inline]
    pub(super) fn pick(&mut self, picker: &mut Picker) -> Option<(Id, i32)> {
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
            let best = rest.iter().map(|&(promise, _)| promise).max()?;
            rest.swap(0, rest.iter().position(|&(promise, _)| promise == best)?);
            if picker.next == picker.start {
                picker.best_promise = best;
            }
            picker.next += 1;
            if Some(rest[0].1) != picker.table_move {
                return Some((rest[0].1, picker.best_promise - best));
            }
        }
    }

    fn list_moves(&mut self, picker: &mut Picker) {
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
        for (promise, id) in &mut stack[picker.start..picker.shortlist_end] {
            *promise += self.history.promise(board, *id, &self.constants);
        }
        picker.stage = Stage::Picking;
    }

    /// Credits `best` with a cut-off, and debits the moves that were tried before it.
    pub(super) fn learn(&mut self, picker: &Picker, best: Id, depth: Depth) {
        let bonus = self.constants.history_bonus(depth);
        self.history.credit(&self.board, best, bonus);
        for &(_, id) in self.stack[picker.start..picker.next].iter().filter(|rated| rated.1 != best) {
            self.history.debit(&self.board, id, bonus);
        }
    }

    /// Returns how many moves were listed.
    pub(super) fn discard(&mut self, picker: Picker) -> usize {
        self.stack.drain(picker.start..).len()
    }
}
