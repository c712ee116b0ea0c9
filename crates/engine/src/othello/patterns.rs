//! The shapes of squares that the evaluation looks at, and the state of each as a number.
//!
//! A pattern is a shape laid on the board one way. Its state is a number in base 3 with a digit a
//! square: 0 for the mover's disc, 1 for an empty square, 2 for the opponent's. With the digits in
//! that order, swapping the colours is one subtraction.

use super::board::{Board, Square, Squares, index};

/// A shape's squares near `a1`, and the symmetries of the board that give its patterns.
pub(super) struct Shape {
    pub squares: &'static [Square],
    symmetries: &'static [u8],
}

const FOUR_SIDES: &[u8] = &[0, 2, 4, 5];
const FOUR_CORNERS: &[u8] = &[0, 1, 2, 3];

pub(super) const SHAPES: [Shape; 11] = [
    // Rows 2, 3 and 4.
    Shape { squares: &[8, 9, 10, 11, 12, 13, 14, 15], symmetries: FOUR_SIDES },
    Shape { squares: &[16, 17, 18, 19, 20, 21, 22, 23], symmetries: FOUR_SIDES },
    Shape { squares: &[24, 25, 26, 27, 28, 29, 30, 31], symmetries: FOUR_SIDES },
    // The diagonals of eight, seven, six and five.
    Shape { squares: &[0, 9, 18, 27, 36, 45, 54, 63], symmetries: &[0, 1] },
    Shape { squares: &[6, 13, 20, 27, 34, 41, 48], symmetries: FOUR_CORNERS },
    Shape { squares: &[5, 12, 19, 26, 33, 40], symmetries: FOUR_CORNERS },
    Shape { squares: &[4, 11, 18, 25, 32], symmetries: FOUR_CORNERS },
    // A corner's square of nine, its triangle of ten, and its two blocks of two by five.
    Shape { squares: &[0, 1, 8, 9, 2, 16, 10, 17, 18], symmetries: FOUR_CORNERS },
    Shape { squares: &[0, 1, 8, 9, 2, 16, 3, 24, 10, 17], symmetries: FOUR_CORNERS },
    Shape { squares: &[0, 1, 2, 3, 8, 9, 10, 11, 4, 12], symmetries: &[0, 1, 2, 3, 4, 5, 6, 7] },
    // An edge with its two X-squares.
    Shape { squares: &[0, 1, 2, 3, 4, 5, 6, 7, 9, 14], symmetries: FOUR_SIDES },
];

pub(super) const PATTERNS: usize = 46;
/// The patterns, rounded up to whole vectors.
const LANES: usize = 48;

impl Shape {
    pub(super) const fn states(&self) -> usize {
        3_usize.pow(self.squares.len() as u32)
    }
}

/// One of the eight symmetries: bit 2 swaps rows and columns, then bits 0 and 1 mirror them.
pub(super) const fn reflect(square: Square, symmetry: u8) -> Square {
    let square = if symmetry & 4 == 0 { square } else { square >> 3 | (square & 7) << 3 };
    square ^ ((symmetry & 1) * 7) ^ ((symmetry >> 1 & 1) * 56)
}

/// The state of every pattern. Adding and subtracting these compiles to vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(super) struct States(pub [u16; LANES]);

pub(super) struct Layout {
    /// What a digit of 1 on each square adds to each pattern.
    digits: [States; 64],
    /// The states of the empty board, where every digit is 1.
    empty: States,
    /// Where each pattern's shape starts in a table of all shapes' states.
    pub starts: [usize; PATTERNS],
    /// The length of that table.
    pub states: usize,
}

const fn lay_out() -> Layout {
    let zero = States([0; LANES]);
    let mut layout = Layout { digits: [zero; 64], empty: zero, starts: [0; PATTERNS], states: 0 };
    let (mut shape, mut pattern) = (0, 0);
    while shape < SHAPES.len() {
        let Shape { squares, symmetries } = SHAPES[shape];
        let mut cell = 0;
        while cell < squares.len() * symmetries.len() {
            let (copy, digit) = (cell / squares.len(), cell % squares.len());
            let value = 3_u16.pow(digit as u32);
            layout.digits[index(reflect(squares[digit], symmetries[copy]))].0[pattern + copy] = value;
            layout.empty.0[pattern + copy] += value;
            layout.starts[pattern + copy] = layout.states;
            cell += 1;
        }
        pattern += symmetries.len();
        layout.states += SHAPES[shape].states();
        shape += 1;
    }
    assert!(pattern == PATTERNS);
    layout
}

pub(super) const LAYOUT: &Layout = &lay_out();

impl States {
    #[inline(always)]
    pub(super) fn of(board: Board) -> Self {
        let mut states = LAYOUT.empty;
        for square in Squares(board.own) {
            states = states.minus(&LAYOUT.digits[index(square)]);
        }
        for square in Squares(board.other) {
            states = states.plus(&LAYOUT.digits[index(square)]);
        }
        states
    }

    /// Follows [`Board::after`].
    #[inline(always)]
    pub(super) fn after(&self, square: Square, flips: u64) -> Self {
        let mut turned = Self([0; LANES]);
        for flipped in Squares(flips) {
            turned = turned.plus(&LAYOUT.digits[index(flipped)]);
        }
        self.passed().plus(&LAYOUT.digits[index(square)]).plus(&turned).plus(&turned)
    }

    /// Follows [`Board::passed`].
    #[inline(always)]
    pub(super) fn passed(&self) -> Self {
        LAYOUT.empty.plus(&LAYOUT.empty).minus(self)
    }

    #[inline(always)]
    fn plus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn minus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
        self
    }
}
