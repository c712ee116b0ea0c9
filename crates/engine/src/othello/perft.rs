//! Perft on the 8x8 board.

use super::board::{Board, Squares};
use super::kernel::{Kernel, Portable, accelerated};

/// More than the moves of any position.
const BATCH: usize = 64;

/// The number of move sequences of exactly `depth` plies.
pub(super) fn perft(kernel: impl Kernel, board: Board, depth: u32) -> u64 {
    let mut leaves = Leaves { own: [0; 2 * BATCH], other: [0; 2 * BATCH], len: 0, total: 0 };
    match depth {
        0 => return 1,
        1 => leaves.push(board),
        _ => walk(kernel, board, depth, &mut leaves),
    }
    leaves.count(kernel);
    leaves.total
}

/// Positions one ply from the end. Their moves are counted a batch at a time, in a loop without
/// branches that the compiler spreads over the lanes of a vector.
struct Leaves {
    own: [u64; 2 * BATCH],
    other: [u64; 2 * BATCH],
    len: usize,
    total: u64,
}

impl Leaves {
    #[inline(always)]
    fn push(&mut self, board: Board) {
        (self.own[self.len], self.other[self.len]) = (board.own, board.other);
        self.len += 1;
    }

    fn count(&mut self, kernel: impl Kernel) {
        accelerated!(kernel, {
            let len = std::mem::take(&mut self.len);
            let boards =
                self.own[..len].iter().zip(&self.other[..len]).map(|(&own, &other)| Board { own, other });
            let (mut total, mut stuck) = (0, 0);
            for board in boards.clone() {
                let moves = Portable.moves(board);
                total += u64::from(moves.count_ones());
                stuck += u64::from(moves == 0);
            }
            if stuck > 0 {
                let passes = |board: &Board| kernel.moves(*board) == 0 && kernel.moves(board.passed()) != 0;
                total += boards.filter(passes).count() as u64;
            }
            self.total += total;
        });
    }
}

fn walk<K: Kernel>(kernel: K, board: Board, depth: u32, leaves: &mut Leaves) {
    accelerated!(kernel, {
        let moves = kernel.moves(board);
        let passes = moves == 0 && kernel.moves(board.passed()) != 0;
        if depth > 2 {
            for square in Squares(moves) {
                walk(kernel, kernel.play(board, square), depth - 1, leaves);
            }
            if passes {
                walk(kernel, board.passed(), depth - 1, leaves);
            }
            return;
        }
        for square in Squares(moves) {
            leaves.push(kernel.play(board, square));
        }
        if passes {
            leaves.push(board.passed());
        }
        if leaves.len >= BATCH {
            leaves.count(kernel);
        }
    });
}
