//! Discs that can never be flipped again. They bound the final score without any search.

use std::sync::LazyLock;

use super::board::{Board, COLUMN_A, column, line_flips};

const INTERIOR: u64 = 0x007e_7e7e_7e7e_7e00;

/// For each state of an edge, `[own][other]`, the own discs that survive any order of moves on it.
pub(super) struct Edges(Box<[[u8; 256]; 256]>);

pub(super) static EDGES: LazyLock<Edges> = LazyLock::new(Edges::work_out);

impl Edges {
    fn work_out() -> Self {
        let mut safe = Box::new([[0; 256]; 256]);
        // A move adds a square to `taken`, so every successor is known before it is needed.
        for taken in (0..=u8::MAX).rev() {
            for own in (0..=taken).filter(|own| own & !taken == 0) {
                let other = taken ^ own;
                let mut kept = own;
                for place in (0..8).filter(|place| taken >> place & 1 == 0) {
                    let (won, lost) = (line_flips(own, other, place), line_flips(other, own, place));
                    kept &= safe[usize::from(own | won | 1 << place)][usize::from(other ^ won)];
                    kept &= safe[usize::from(own ^ lost)][usize::from(other | lost | 1 << place)];
                }
                safe[usize::from(own)][usize::from(other)] = kept;
            }
        }
        Self(safe)
    }

    #[inline(always)]
    fn along(&self, own: u8, other: u8) -> u64 {
        u64::from(self.0[usize::from(own)][usize::from(other)])
    }

    /// The mover's stable discs on the four edges.
    #[inline(always)]
    pub(super) fn stable_on_edges(&self, Board { own, other }: Board) -> u64 {
        // Stands the six middle bits of a byte up as column `a`; the rows supply the corners.
        let upright = |line: u64| (line & 0x7e).wrapping_mul(0x0000_0408_1020_4080) & COLUMN_A;
        self.along(own as u8, other as u8)
            | self.along((own >> 56) as u8, (other >> 56) as u8) << 56
            | upright(self.along(column(own, 0), column(other, 0)))
            | upright(self.along(column(own, 7), column(other, 7))) << 7
    }

    /// Discs of the mover that are certainly stable: on each axis, the line is full or a
    /// neighbour is a stable disc of the same colour.
    #[inline(always)]
    pub(super) fn stable(&self, board: Board) -> u64 {
        let [row, column, diagonal, antidiagonal] = full_lines(board.empty());
        let inside = board.own & INTERIOR;
        let mut stable = self.stable_on_edges(board) | (inside & row & column & diagonal & antidiagonal);
        loop {
            let held = |full: u64, step: u32| full | stable << step | stable >> step;
            let more = inside & held(row, 1) & held(column, 8) & held(diagonal, 9) & held(antidiagonal, 7);
            if more & !stable == 0 {
                return stable;
            }
            stable |= more;
        }
    }
}

/// For each axis, the squares whose line holds no empty square.
#[inline(always)]
fn full_lines(empty: u64) -> [u64; 4] {
    // The columns that a shift toward `h` by 1, 2 and 4 columns can land on.
    const EASTERN: [u64; 3] = [0xfe * COLUMN_A, 0xfc * COLUMN_A, 0xf0 * COLUMN_A];
    let (mut row, mut column, mut diagonal, mut antidiagonal) = (empty, empty, empty, empty);
    for (round, east) in EASTERN.into_iter().enumerate() {
        let reach = 1 << round;
        row |= row >> reach;
        column |= column.rotate_left(8 * reach);
        diagonal |= (diagonal << (9 * reach) & east) | (diagonal & east) >> (9 * reach);
        antidiagonal |= (antidiagonal & east) << (7 * reach) | (antidiagonal >> (7 * reach) & east);
    }
    [!((row & COLUMN_A) * 0xff), !column, !diagonal, !antidiagonal]
}
