//! What has caused cut-offs so far in a search, and so may do again.

use super::constants::{Constants, HISTORY_LIMIT};
use crate::five::board::{Board, Id};

/// The pairs of a move and a reply share so many counts, whatever the size of the board.
const REPLY_COUNTS: usize = 1 << 14;

pub(super) struct History {
    /// For each cell and side, how often it has lately been the best move.
    counts: Vec<[i16; 2]>,
    /// The same for a move as a reply to another. It is empty until the first count, which spares a tiny search.
    replies: Vec<i16>,
    /// For each cell and side, the last best answer to a stone there.
    refutations: Vec<[Id; 2]>,
}

impl History {
    pub(super) fn new(board: &Board) -> History {
        let cells = board.spots().len();
        History { counts: vec![[0; 2]; cells], replies: Vec::new(), refutations: vec![[Id::MAX; 2]; cells] }
    }

    /// What the move `id` gains in promise on `board`.
    #[inline]
    pub(super) fn promise(&self, board: &Board, id: Id, constants: &Constants) -> i32 {
        let (side, counts) = (board.turn().index(), self.counts[id as usize].map(i32::from));
        let as_reply = self.replies.get(reply_index(board, id)).map_or(0, |&count| i32::from(count));
        let counted = counts[side] * constants.history_promise
            + counts[1 - side] * constants.opposing_history_promise
            + as_reply * constants.reply_history_promise;
        let refutes = board.last_move().is_some_and(|last| self.refutations[last as usize][side] == id);
        counted / HISTORY_LIMIT + i32::from(refutes) * constants.refutation_promise
    }

    pub(super) fn credit(&mut self, board: &Board, id: Id, bonus: i32) {
        self.count(board, id, bonus);
        if let Some(last) = board.last_move() {
            self.refutations[last as usize][board.turn().index()] = id;
        }
    }

    pub(super) fn debit(&mut self, board: &Board, id: Id, bonus: i32) {
        self.count(board, id, -bonus);
    }

    /// The nearer a count is to the limit, the less it moves towards it.
    fn count(&mut self, board: &Board, id: Id, bonus: i32) {
        self.replies.resize(REPLY_COUNTS, 0);
        let own = &mut self.counts[id as usize][board.turn().index()];
        for count in [own, &mut self.replies[reply_index(board, id)]] {
            *count += (bonus - i32::from(*count) * bonus.abs() / HISTORY_LIMIT) as i16;
        }
    }
}

/// The replies to one move lie together, from a place that its hash gives.
#[inline]
fn reply_index(board: &Board, reply: Id) -> usize {
    let question = board.last_move().map_or(0, |last| 2 * last + 1 + board.turn().index() as Id);
    ((question.wrapping_mul(0x9e37_79b9) >> 16) as usize + reply as usize) % REPLY_COUNTS
}
