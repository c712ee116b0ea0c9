//! What checking a proof may cost. A short text can describe an enormous game tree, so the costs are counted
//! against its length. They do not depend on the machine, and so neither does the verdict.

use crate::Game;

/// A unit of work is about one move played. The base is for wins on a large board, where a line of the proof
/// answers every move, and so a kilobyte can stand for millions of them.
const BASE_WORK: u64 = 150_000_000;
const WORK_PER_BYTE: u64 = 5_000;
/// The bytes in which to remember the positions that have been checked.
const BASE_MEMORY: u64 = 64 << 20;
const MEMORY_PER_BYTE: u64 = 4;

/// The longest line of play, in plies. Each position on it holds a list of its moves.
pub(super) const LONGEST_PLAY: usize = 512;
/// The work of one step of Renju's rule.
pub(super) const FOUL_STEP_WORK: u64 = 8;
/// The work of testing a block against a position.
pub(super) const BLOCK_WORK: u64 = 100;

pub(super) struct Allowance {
    pub(super) spent: u64,
    pub(super) work: u64,
    pub(super) memory: u64,
}

impl Allowance {
    /// For a proof of that many `bytes`. `effort` multiplies the work.
    pub(super) fn new(bytes: u64, effort: u32) -> Allowance {
        Allowance {
            spent: 0,
            work: (BASE_WORK + WORK_PER_BYTE * bytes).saturating_mul(effort.into()),
            memory: BASE_MEMORY + MEMORY_PER_BYTE * bytes,
        }
    }

    pub(super) fn spend(&mut self, work: u64) -> Result<(), String> {
        self.spent += work;
        if self.is_used_up() { Err("the work allowed is used up".to_owned()) } else { Ok(()) }
    }

    pub(super) fn is_used_up(&self) -> bool {
        self.spent > self.work
    }
}

/// The work of a move, apart from its fouls. Othello and Renju then scan the board for the next legal move.
pub(super) fn move_work(game: &Game) -> u64 {
    let (width, height) = game.rules().dimensions().unwrap_or_default();
    let cells = (width * height) as u64;
    if game.rules().has_flipping_discs() {
        cells
    } else if game.rules().description().has_fouls {
        1 + (cells - game.empty_count().unwrap_or_default() as u64) / 16
    } else {
        1
    }
}
