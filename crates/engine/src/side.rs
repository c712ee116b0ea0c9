//! The two players, and how a game between them can end.

use std::{fmt, ops::Not, str::FromStr};

use crate::{UnknownKeyword, keywords};

keywords! {
    /// One of the two players. `!side` is the other.
    #[derive(PartialOrd, Ord)]
    Side {
        /// The player who opens the game.
        First = "first",
        /// The player who replies.
        Second = "second",
    }
    else UnknownKeyword = UnknownKeyword("a side is first or second");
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
    #[doc(hidden)]
    pub fn of_lead(side: Side, lead: i32) -> Outcome {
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
    type Err = UnknownKeyword;

    fn from_str(text: &str) -> Result<Outcome, UnknownKeyword> {
        if text.eq_ignore_ascii_case("draw") { Ok(Outcome::Draw) } else { text.parse().map(Outcome::Win) }
    }
}
