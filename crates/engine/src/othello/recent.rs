//! A thread's own small cache of solved endings. It stays near the processor, so it pays for
//! positions whose search is cheaper than a trip to the shared table.

use super::board::{Board, PASS, Square};
use crate::search::pages::prefetch;

const BITS: u32 = 13;

/// Each slot holds a whole position, then its lead, whether that is a lower bound, and its move.
#[derive(Default)]
pub(super) struct Recent(Vec<[u64; 3]>);

impl Recent {
    /// Takes its memory, which a search that never reaches the solver does without.
    pub(super) fn prepare(&mut self) {
        if self.0.is_empty() {
            self.0 = vec![[0; 3]; 1 << BITS];
        }
    }

    #[inline(always)]
    pub(super) fn slot(&self, board: Board) -> usize {
        let mixed =
            board.own.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ board.other.wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
        (mixed >> (64 - BITS)) as usize
    }

    /// Starts to fetch the slot of `board`, which the evaluation's weights have often pushed out of the nearest caches.
    #[inline(always)]
    pub(super) fn prefetch(&self, board: Board) {
        prefetch(&self.0[self.slot(board)]);
    }

    /// A bound that settles the test against `alpha`, or else the move to try first.
    #[inline(always)]
    pub(super) fn settles(&self, slot: usize, board: Board, alpha: i32) -> Result<i32, Square> {
        let [own, other, data] = self.0[slot];
        if (Board { own, other }) != board {
            return Err(PASS);
        }
        let (lead, is_lower) = (i32::from(data as i8), data >> 8 & 1 == 1);
        if is_lower == (lead > alpha) { Ok(lead) } else { Err((data >> 16) as Square) }
    }

    #[inline(always)]
    pub(super) fn store(&mut self, slot: usize, board: Board, lead: i32, is_lower: bool, square: Square) {
        let data = u64::from(lead as u8) | u64::from(is_lower) << 8 | u64::from(square) << 16;
        self.0[slot] = [board.own, board.other, data];
    }
}
