//! The games, each described once. Other code asks a game's [`Description`], and never which game it is.

mod description;
mod games;

use std::{fmt, ops::RangeInclusive, str::FromStr};

pub use description::{Description, Family, Goal, Look, Placement};

use crate::{RulesError, Side};

/// A game, apart from the size of its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Five or more in a row on hexagons; each stone must touch another.
    Hexabang,
    /// Hexabang whose opening stone may not be on the border.
    HexabangInner,
    /// Five or more in a row.
    Gomoku,
    /// Exactly five in a row.
    GomokuExact,
    /// Five in a row with moves that are forbidden to the first player.
    Renju,
    /// Four in a row with falling stones.
    ConnectFour,
    /// Flanked discs flip, and more discs win.
    Othello,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Variant] = &[
        Variant::Hexabang,
        Variant::HexabangInner,
        Variant::Gomoku,
        Variant::GomokuExact,
        Variant::Renju,
        Variant::ConnectFour,
        Variant::Othello,
    ];

    /// Its name in requests, records and commands.
    pub const fn name(self) -> &'static str {
        self.description().name
    }

    /// Its name for people.
    pub const fn title(self) -> &'static str {
        self.description().title
    }

    /// Its rules in a sentence.
    pub const fn summary(self) -> &'static str {
        self.description().summary
    }

    /// The width and height that its bare name stands for.
    pub const fn default_size(self) -> (u8, u8) {
        self.description().default_size
    }

    /// The lengths that a side of the board may have. Othello's must also be even.
    pub const fn side_lengths(self) -> RangeInclusive<u8> {
        self.description().shortest_side..=self.description().longest_side
    }

    /// Whether the cells are hexagons, with rows 2, 4, 6, ... half a cell to the right.
    pub const fn is_hexagonal(self) -> bool {
        matches!(self.description().look, Look::Hex)
    }

    /// The colour that `side` plays.
    pub const fn colour(self, side: Side) -> &'static str {
        self.description().colours[side.index()]
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Variant {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Variant, RulesError> {
        let name = if name.eq_ignore_ascii_case("reversi") { "othello" } else { name };
        let known = Variant::ALL.iter().find(|variant| name.eq_ignore_ascii_case(variant.name()));
        known.copied().ok_or(RulesError::UnknownGame)
    }
}
