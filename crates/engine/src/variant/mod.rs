//! The games, each described once. Other code asks a game's [`Description`], and never which game it is.

mod description;
mod games;

use std::{ops::RangeInclusive, str::FromStr};

pub use description::{Description, Family, Goal, Look, Placement};

use crate::{RulesError, Side, keywords};

keywords! {
    /// A game, apart from the size of its board, with its name in requests, records and commands.
    Variant {
        Hexabang = "hexabang",
        HexabangInner = "hexabang-inner",
        Gomoku = "gomoku",
        GomokuExact = "gomoku-exact",
        Renju = "renju",
        ConnectFour = "connect4",
        Othello = "othello",
    }
}

impl Variant {
    pub const fn title(self) -> &'static str {
        self.description().title
    }

    pub const fn summary(self) -> &'static str {
        self.description().summary
    }

    /// The lengths that a side of the board may have. Othello's must also be even.
    pub const fn side_lengths(self) -> RangeInclusive<u8> {
        self.description().shortest_side..=self.description().longest_side
    }

    pub const fn is_hexagonal(self) -> bool {
        matches!(self.description().look, Look::Hex)
    }

    pub const fn colour(self, side: Side) -> &'static str {
        self.description().colours[side.index()]
    }
}

impl FromStr for Variant {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Variant, RulesError> {
        let name = if name.eq_ignore_ascii_case("reversi") { "othello" } else { name };
        Variant::from_name(name).ok_or(RulesError::UnknownGame)
    }
}
