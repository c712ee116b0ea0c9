//! The last few moves of a game, where nine nodes in ten of a solve are.
//!
//! No move lists, no table and no look at the clock. A function that takes `alpha` tests a null
//! window: it returns a bound on the mover's final lead that is above `alpha` exactly when the lead is.

use super::board::{
    Board, C_SQUARES, CORNERS, RAYS, Square, X_SQUARES, bit, column, count, first, index, line_flips, prefer,
    quadrant,
};
use super::discs::Discs;
use super::kernel::{Kernel, accelerated};
use super::stability::{EDGES, Edges};

/// Below every lead.
pub(super) const NO_LEAD: i32 = -65;

/// Counting stable discs is slow, so it is tried only if it would do with this many left unstable.
const UNSTABLE_DISCS: i32 = 4;

/// By the place of the one empty square on a line and the mover's discs there, twice the flips.
static LAST_FLIPS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry % 256);
        table[place][own] = 2 * line_flips(own as u8, !own as u8, place as u8).count_ones() as u8;
        entry += 1;
    }
    table
};

/// Plays out endings, and counts the nodes of the whole search.
pub(super) struct Finisher<K> {
    pub kernel: K,
    pub edges: &'static Edges,
    pub nodes: u64,
}

impl<K: Kernel> Finisher<K> {
    pub(super) fn new(kernel: K) -> Self {
        Self { kernel, edges: &EDGES, nodes: 0 }
    }

    /// The most that the mover can lead by, if the opponent's stable discs hold that to `alpha`.
    #[inline(always)]
    pub(super) fn stability_cut(&self, board: Board, alpha: i32) -> Option<i32> {
        if alpha < 64 - 2 * (count(board.other) - UNSTABLE_DISCS) {
            return None;
        }
        let most = 64 - 2 * count(self.edges.stable(board.passed()));
        (most <= alpha).then_some(most)
    }

    /// Any number of empty squares; fast up to about five.
    #[inline(always)]
    pub(super) fn finish(&mut self, board: Board, alpha: i32) -> i32 {
        if board.empties() == 0 {
            board.final_lead()
        } else {
            self.by_parity(board, alpha, board.odd_quadrants())
        }
    }

    /// Tries moves in the `odd` quadrants first, and good squares before bad ones.
    fn by_parity(&mut self, board: Board, alpha: i32, odd: u64) -> i32 {
        accelerated!(self.kernel, {
            self.nodes += 1;
            if let Some(most) = self.stability_cut(board, alpha) {
                return most;
            }
            let moves = self.kernel.moves(board);
            if moves == 0 {
                let over = self.kernel.moves(board.passed()) == 0;
                return if over { board.final_lead() } else { -self.by_parity(board.passed(), !alpha, odd) };
            }
            let five = board.empties() == 5;
            let mut best = NO_LEAD;
            let mut left = moves;
            while left != 0 {
                let square = first(prefer(prefer(prefer(left, odd), CORNERS), !(X_SQUARES | C_SQUARES)));
                left ^= bit(square);
                let (child, odd) = (self.kernel.play(board, square), odd ^ quadrant(square));
                let lead =
                    if five { -self.four(child, !alpha, odd) } else { -self.by_parity(child, !alpha, odd) };
                if lead > alpha {
                    return lead;
                }
                best = best.max(lead);
            }
            best
        })
    }

    #[inline(always)]
    fn four(&mut self, mut board: Board, mut alpha: i32, odd: u64) -> i32 {
        self.nodes += 1;
        if let Some(most) = self.stability_cut(board, alpha) {
            return most;
        }
        let mut left = board.empty();
        let [a, b, c, d] = [(); 4].map(
            #[inline(always)]
            |()| {
                let square = first(prefer(left, odd));
                left ^= bit(square);
                square
            },
        );
        for sign in [1, -1] {
            let mut best = NO_LEAD;
            for (square, rest) in [(a, [b, c, d]), (b, [a, c, d]), (c, [d, a, b]), (d, [c, a, b])] {
                let flips = self.kernel.flips(board, square);
                if flips != 0 {
                    best = best.max(-self.three(board.after(square, flips), !alpha, rest));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best != NO_LEAD {
                return sign * best;
            }
            (board, alpha) = (board.passed(), !alpha);
        }
        board.final_lead()
    }

    #[inline(always)]
    fn three(&mut self, mut board: Board, mut alpha: i32, [a, b, c]: [Square; 3]) -> i32 {
        self.nodes += 1;
        for sign in [1, -1] {
            let mut best = NO_LEAD;
            for (square, rest) in [(a, [b, c]), (b, [a, c]), (c, [a, b])] {
                let flips = self.kernel.flips(board, square);
                if flips != 0 {
                    best = best.max(-self.two(board.after(square, flips), rest));
                    if best > alpha {
                        break;
                    }
                }
            }
            if best != NO_LEAD {
                return sign * best;
            }
            (board, alpha) = (board.passed(), !alpha);
        }
        board.final_lead()
    }

    /// The exact lead. Working out both orders without a branch is cheaper than mispredicting a cut-off.
    #[inline(always)]
    fn two(&mut self, mut board: Board, [a, b]: [Square; 2]) -> i32 {
        self.nodes += 2;
        for sign in [1, -1] {
            let (flips_a, flips_b) = (self.kernel.flips(board, a), self.kernel.flips(board, b));
            if flips_a | flips_b != 0 {
                let by_a = -last_move(board.other ^ flips_a, b);
                let by_b = -last_move(board.other ^ flips_b, a);
                let legal =
                    |flips: u64, lead: i32| std::hint::select_unpredictable(flips != 0, lead, NO_LEAD);
                return sign * legal(flips_a, by_a).max(legal(flips_b, by_b));
            }
            board = board.passed();
        }
        board.final_lead()
    }
}

/// The exact lead of the side that holds `own` and moves, with only `square` empty.
#[inline(always)]
fn last_move(own: u64, square: Square) -> i32 {
    let lead = 2 * count(own) - 63;
    let (won, lost) = (last_swing(own, square), last_swing(!own, square));
    let unplayable = std::hint::select_unpredictable(lost != 0 || lead < 0, lead - 1 - lost, lead + 1);
    std::hint::select_unpredictable(won != 0, lead + 1 + won, unplayable)
}

/// Twice the discs flipped by filling the last empty square.
#[inline(always)]
fn last_swing(own: u64, square: Square) -> i32 {
    let (x, y) = (square & 7, square >> 3 & 7);
    let rays = &RAYS[index(square)];
    // Each square of a diagonal is in a column of its own, so adding up the rows packs it.
    let diagonal =
        |axis: usize| (own & (rays.up[axis] | rays.down[axis])).wrapping_mul(u64::MAX / 0xff) >> 56;
    let across = &LAST_FLIPS[usize::from(x)];
    let swing = across[usize::from((own >> (8 * y)) as u8)]
        + across[diagonal(2) as usize]
        + across[diagonal(3) as usize]
        + LAST_FLIPS[usize::from(y)][usize::from(column(own, x))];
    i32::from(swing)
}
