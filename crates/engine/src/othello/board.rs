//! The 8x8 position as two bitboards. Bit 0 is `a1`, bit 7 is `h1` and bit 63 is `h8`.

/// The number of a bit of a bitboard.
pub(super) type Square = u8;

/// Stands for a pass, or for no move at all, where a [`Square`] is expected.
pub(super) const PASS: Square = 64;

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares diagonally next to the corners, which usually give the corner away.
pub(super) const X_SQUARES: u64 = 0x0042_0000_0000_4200;
/// The edge squares next to the corners.
pub(super) const C_SQUARES: u64 = 0x4281_0000_0000_8142;
pub(super) const COLUMN_A: u64 = 0x0101_0101_0101_0101;
/// Columns `b` to `g`: a sideways shift of these cannot wrap into another row.
pub(super) const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

pub(super) const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// A position from the point of view of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Board {
    pub own: u64,
    pub other: u64,
}

impl Board {
    /// The position after the mover takes `square` and turns over `flips`.
    #[inline(always)]
    pub(super) fn after(self, square: Square, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own ^ flips ^ bit(square) }
    }

    #[inline(always)]
    pub(super) fn passed(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline(always)]
    pub(super) fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    /// The quadrants that hold an odd number of empty squares. Whoever moves first in one is
    /// likely to move last there too, so such moves are tried first.
    #[inline(always)]
    pub(super) fn odd_quadrants(self) -> u64 {
        let mut odd = 0;
        for quadrant in QUADRANTS {
            odd |= quadrant * u64::from((self.empty() & quadrant).count_ones() & 1);
        }
        odd
    }
}

#[inline(always)]
pub(super) const fn bit(square: Square) -> u64 {
    1 << (square & 63)
}

#[inline(always)]
pub(super) const fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

/// The lowest square of a set that is not empty.
#[inline(always)]
pub(super) const fn first(set: u64) -> Square {
    set.trailing_zeros() as Square
}

/// Those of `squares` that are `wanted`, or all of them if none is.
#[inline(always)]
pub(super) fn prefer(squares: u64, wanted: u64) -> u64 {
    std::hint::select_unpredictable(squares & wanted != 0, squares & wanted, squares)
}

/// An index below 64, which spares a table look-up its bounds check.
#[inline(always)]
pub(super) const fn index(square: Square) -> usize {
    (square & 63) as usize
}

/// The quadrant that holds `square`.
#[inline(always)]
pub(super) const fn quadrant(square: Square) -> u64 {
    QUADRANTS[0] << (square & 0b10_0100)
}

/// Column `x` as a byte whose bit `y` is row `y`.
#[inline(always)]
pub(super) const fn column(set: u64, x: u8) -> u8 {
    ((set >> x & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

/// The squares of `set` and all that touch them.
#[inline(always)]
pub(super) const fn spread(set: u64) -> u64 {
    let row = set | (set << 1 & !COLUMN_A) | (set & !COLUMN_A) >> 1;
    row | row << 8 | row >> 8
}

/// The squares of a set, lowest first.
#[derive(Clone, Copy)]
pub(super) struct Squares(pub u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = first(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

/// The squares that a disc sees along each ray. Both halves run in the order row, column,
/// diagonal, antidiagonal, which is one 256-bit vector each.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rays {
    /// Toward higher squares.
    pub up: [u64; 4],
    /// Toward lower squares.
    pub down: [u64; 4],
}

pub(super) static RAYS: [Rays; 64] = {
    const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut entry = 0;
    while entry < 64 * 4 {
        let (square, axis) = (entry / 4, entry % 4);
        let (dx, dy) = STEPS[axis];
        rays[square].up[axis] = ray(square as i32, dx, dy);
        rays[square].down[axis] = ray(square as i32, -dx, -dy);
        entry += 1;
    }
    rays
};

const fn ray(square: i32, dx: i32, dy: i32) -> u64 {
    let (mut x, mut y) = (square % 8 + dx, square / 8 + dy);
    let mut ray = 0;
    while x >= 0 && x < 8 && y >= 0 && y < 8 {
        ray |= 1 << (y * 8 + x);
        (x, y) = (x + dx, y + dy);
    }
    ray
}

/// The discs that a move at `place` flips on a lone line of eight squares.
pub(super) const fn line_flips(own: u8, other: u8, place: u8) -> u8 {
    let above = (0xfe_u16 << place) as u8;
    let below = (1 << place) - 1;
    let mut flips = 0;
    let stop = above & !other & (above & !other).wrapping_neg();
    if stop & own != 0 {
        flips |= (stop - 1) & above;
    }
    if below & !other != 0 {
        let stop = 1 << (below & !other).ilog2();
        if stop & own != 0 {
            flips |= below & !(2 * stop - 1);
        }
    }
    flips
}
