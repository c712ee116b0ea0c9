//! Cells and moves, and how they are written.

use std::{fmt, str::FromStr};

/// A place on a board. On a bounded board `a1` is (0, 0) and `c2` is (2, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Cell {
        Cell { x, y }
    }

    /// The letters of a column counted from 0: `a` to `z`, then `aa`, `ab` and so on.
    #[doc(hidden)]
    pub fn column_letters(column: u32) -> String {
        let mut letters = if column < 26 { String::new() } else { Cell::column_letters(column / 26 - 1) };
        letters.push(char::from(b'a' + (column % 26) as u8));
        letters
    }
}

/// A move as it is written. Whether it is legal is for a [`Game`](crate::Game) to say.
///
/// ```
/// use hexabang_engine::{Cell, Move};
///
/// assert_eq!("C2".parse(), Ok(Move::Place(Cell::new(2, 1))));
/// assert_eq!(Move::Point(Cell::new(3, -4)).to_string(), "3:-4");
/// assert_eq!(Move::Drop(0).to_string(), "1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Move {
    /// A stone on a bounded board, such as `h8`.
    Place(Cell),
    /// A stone on the unbounded board, such as `3:-4`.
    Point(Cell),
    /// A Connect Four column, counted from 0 and written from 1.
    Drop(u8),
    /// `pass`: forced on a player who has no other move, and free in Renju.
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Move::Place(Cell { x, y }) if x >= 0 && y >= 0 => {
                write!(f, "{}{}", Cell::column_letters(x.unsigned_abs()), y.unsigned_abs() + 1)
            }
            Move::Place(Cell { x, y }) | Move::Point(Cell { x, y }) => write!(f, "{x}:{y}"),
            Move::Drop(column) => write!(f, "{}", u32::from(column) + 1),
            Move::Pass => f.write_str("pass"),
        }
    }
}

/// The text is not a move in any game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a move is a cell (h8), a column (4), a point (3:-4) or pass")]
#[non_exhaustive]
pub struct ParseMoveError;

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Move, ParseMoveError> {
        parse_move(text).ok_or(ParseMoveError)
    }
}

fn parse_move(text: &str) -> Option<Move> {
    let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    if text.eq_ignore_ascii_case("pass") {
        Some(Move::Pass)
    } else if !letters.is_empty() {
        Some(Move::Place(Cell::new(parse_column(letters)?, parse_ordinal(digits)?)))
    } else if let Some(column) = parse_ordinal(text) {
        column.try_into().ok().map(Move::Drop)
    } else {
        let (x, y) = text.split_once(':')?;
        Some(Move::Point(Cell::new(x.parse().ok()?, y.parse().ok()?)))
    }
}

fn parse_column(letters: &str) -> Option<i32> {
    let append = |column: i32, letter: u8| {
        column.checked_mul(26)?.checked_add(i32::from(letter.to_ascii_lowercase() - b'a') + 1)
    };
    Some(letters.bytes().try_fold(0, append)? - 1)
}

/// A number written from 1, as an index from 0.
fn parse_ordinal(digits: &str) -> Option<i32> {
    let number: i32 = digits.parse().ok()?;
    (number >= 1 && !digits.starts_with('+')).then(|| number - 1)
}
