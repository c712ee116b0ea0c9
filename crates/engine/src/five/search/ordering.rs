//! The order in which a node tries its moves.

use super::{
    Breadth, Search,
    constants::{self, Depth, HISTORY_LIMIT},
};
use crate::{
    Side,
    five::board::{Board, Id},
};

/// A move with its promise.
pub(super) type Rated = (i32, Id);

/// What has caused cut-offs, for each cell and side.
pub(super) struct History {
    /// How often the cell has lately been the side's best move.
    counts: Vec<[i16; 2]>,
    /// The side's last best answer to a stone on the cell.
    refutations: Vec<[Id; 2]>,
}

impl History {
    pub(super) fn new(board: &Board) -> History {
        let cells = board.spots().len();
        History { counts: vec![[0; 2]; cells], refutations: vec![[Id::MAX; 2]; cells] }
    }

    /// What each move gains in promise on `board`.
    fn promises(&self, board: &Board) -> impl Fn(Id) -> i32 {
        let side = board.turn().index();
        let refutation = board.last_move().map_or(Id::MAX, |last| self.refutations[last as usize][side]);
        move |id| {
            i32::from(self.counts[id as usize][side]) * constants::HISTORY_PROMISE / HISTORY_LIMIT
                + i32::from(id == refutation) * constants::REFUTATION_PROMISE
        }
    }

    /// The nearer a count is to the limit, the less it moves towards it.
    fn add(&mut self, id: Id, side: Side, bonus: i32) {
        let count = &mut self.counts[id as usize][side.index()];
        *count += (bonus - i32::from(*count) * bonus.abs() / HISTORY_LIMIT) as i16;
    }
}

/// Hands out a node's moves, best first. It lists them only if the table's move has not settled the node.
pub(super) struct Picker {
    table_move: Option<Id>,
    threatened: bool,
    stage: Stage,
    /// Its moves are on the search's stack from `start`, and those before `next` have been handed out.
    start: usize,
    next: usize,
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
        Picker { table_move, threatened, stage, start, next: start, best_promise: 0 }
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
            let rest = &mut self.stack[picker.next..];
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
        let promise = self.history.promises(board);
        let push = |id| stack.push((promise(id), id));
        if picker.threatened {
            board.push_defences(push);
        } else if self.breadth == Breadth::EveryMove {
            board.legal_moves().for_each(push);
        } else {
            board.candidates().for_each(push);
        }
        self.evaluator.rate(board, &mut stack[picker.start..]);
        picker.stage = Stage::Picking;
    }

    /// Credits `best` with a cut-off, and debits the moves that were tried before it.
    pub(super) fn learn(&mut self, picker: &Picker, best: Id, depth: Depth) {
        let (side, bonus) = (self.board.turn(), constants::history_bonus(depth));
        self.history.add(best, side, bonus);
        if let Some(last) = self.board.last_move() {
            self.history.refutations[last as usize][side.index()] = best;
        }
        for &(_, id) in self.stack[picker.start..picker.next].iter().filter(|rated| rated.1 != best) {
            self.history.add(id, side, -bonus);
        }
    }

    /// Returns how many moves were listed.
    pub(super) fn discard(&mut self, picker: Picker) -> usize {
        self.stack.drain(picker.start..).len()
    }
}
