//! The history, continuation-history and countermove heuristics: a move that has caused cutoffs is tried earlier.

use super::constants::{Constants, HISTORY_LIMIT};
use crate::five::board::{Board, Id};

/// The continuation history is a hash table of this size, whatever the size of the board.
const CONTINUATIONS: usize = 1 << 14;

pub(super) struct History {
    /// For each cell and side, a counter that rises when the move causes a cutoff and falls when it fails to.
    counters: Vec<[i16; 2]>,
    /// The same counters for a move together with the opponent's move before it. They are allocated at the first
    /// cutoff, which a tiny search may never reach.
    continuations: Vec<i16>,
    /// For each cell and side, the move that last refuted the opponent's stone on that cell.
    countermoves: Vec<[Id; 2]>,
}

impl History {
    pub(super) fn new(board: &Board) -> History {
        let cells = board.spots().len();
        History {
            counters: vec![[0; 2]; cells],
            continuations: Vec::new(),
            countermoves: vec![[Id::MAX; 2]; cells],
        }
    }

    /// What the heuristics add to the policy of the move `id`.
    #[inline]
    pub(super) fn policy_bonus(&self, board: &Board, id: Id, constants: &Constants) -> i32 {
        let (side, counters) = (board.turn().index(), self.counters[id as usize].map(i32::from));
        let continuation =
            self.continuations.get(continuation_index(board, id)).map_or(0, |&counter| i32::from(counter));
        let counted = counters[side] * constants.history_weight
            + counters[1 - side] * constants.opposing_history_weight
            + continuation * constants.continuation_weight;
        let is_countermove =
            board.last_move().is_some_and(|last| self.countermoves[last as usize][side] == id);
        counted / HISTORY_LIMIT + i32::from(is_countermove) * constants.countermove_bonus
    }

    pub(super) fn credit(&mut self, board: &Board, id: Id, bonus: i32) {
        self.update(board, id, bonus);
        if let Some(last) = board.last_move() {
            self.countermoves[last as usize][board.turn().index()] = id;
        }
    }

    /// Moves the counters by `bonus`, with history gravity: the step shrinks as a counter nears the limit.
    pub(super) fn update(&mut self, board: &Board, id: Id, bonus: i32) {
        self.continuations.resize(CONTINUATIONS, 0);
        let own = &mut self.counters[id as usize][board.turn().index()];
        for counter in [own, &mut self.continuations[continuation_index(board, id)]] {
            *counter += (bonus - i32::from(*counter) * bonus.abs() / HISTORY_LIMIT) as i16;
        }
    }
}

/// The previous move's hash picks an offset, so the counters of all replies to it are close together in memory.
#[inline]
fn continuation_index(board: &Board, reply: Id) -> usize {
    let previous = board.last_move().map_or(0, |last| 2 * last + 1 + board.turn().index() as Id);
    ((previous.wrapping_mul(0x9e37_79b9) >> 16) as usize + reply as usize) % CONTINUATIONS
}
