//! The two players, and how a game between them can end.

use std::{fmt, ops::Not, str::FromStr};

/// One of the two players. `!side` is the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// The player who opens the game.
    First,
    /// The player who replies.
    Second,
}

#[doc(hidden)]
impl Side {
    /// Both sides, in the order of [`Side::index`].
    pub const BOTH: [Side; 2] = [Side::First, Side::Second];

    /// 0 for the first player and 1 for the second, to index a pair.
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::First => Side::Second,
            Side::Second => Side::First,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["first", "second"][self.index()])
    }
}

/// The text was neither `first` nor `second`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a side is first or second")]
pub struct ParseSideError;

impl FromStr for Side {
    type Err = ParseSideError;

    fn from_str(text: &str) -> Result<Side, ParseSideError> {
        Side::BOTH.into_iter().find(|side| text.eq_ignore_ascii_case(&side.to_string())).ok_or(ParseSideError)
    }
}

/// Who won. It prints as `first`, `second` or `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// The side that won, if one did.
    pub const fn winner(self) -> Option<Side> {
        match self {
            Outcome::Win(side) => Some(side),
            Outcome::Draw => None,
        }
    }

    /// The outcome that the sign of `side`'s lead stands for.
    pub(crate) fn of_lead(side: Side, lead: i32) -> Outcome {
        match lead.signum() {
            0 => Outcome::Draw,
            1 => Outcome::Win(side),
            _ => Outcome::Win(!side),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Win(side) => side.fmt(f),
            Outcome::Draw => f.pad("draw"),
        }
    }
}

impl FromStr for Outcome {
    type Err = ParseSideError;

    fn from_str(text: &str) -> Result<Outcome, ParseSideError> {
        if text.eq_ignore_ascii_case("draw") { Ok(Outcome::Draw) } else { text.parse().map(Outcome::Win) }
    }
}
