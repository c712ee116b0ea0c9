//! The protocols of other engines, and the games that each can express.

use hexabang_engine::{Rules, Variant};

use crate::{Fault, FaultKind};

/// GTP names columns by the letters without `I`.
const WIDEST_GTP_BOARD: i32 = 25;

/// A protocol of other engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The protocol of the Gomocup tournament, for five in a row.
    Gomocup,
    Gtp,
    /// The protocol of NBoard, for Othello.
    Nboard,
}

impl Dialect {
    pub const ALL: &[Self] = &[Self::Gomocup, Self::Gtp, Self::Nboard];

    /// What stands before the colon in a player.
    pub const fn name(self) -> &'static str {
        ["gomocup", "gtp", "nboard"][self as usize]
    }

    /// Refuses a game that the protocol cannot express. An engine may refuse others too.
    pub fn check(self, rules: Rules) -> Result<(), Fault> {
        let (variant, size) = (rules.variant(), rules.dimensions());
        let is_gomoku = [Variant::Gomoku, Variant::GomokuExact, Variant::Renju].contains(&variant);
        let fits_gtp = size.is_some_and(|(width, height)| width == height && width <= WIDEST_GTP_BOARD);
        let games = match self {
            Self::Gomocup if is_gomoku && size.is_some() => return Ok(()),
            Self::Gtp if (is_gomoku || variant == Variant::Othello) && fits_gtp => return Ok(()),
            Self::Nboard if rules == Variant::Othello.into() => return Ok(()),
            Self::Gomocup => "Gomocup plays gomoku, gomoku-exact and renju on a board with edges",
            Self::Gtp => "GTP plays othello, gomoku, gomoku-exact and renju on a square board up to 25x25",
            Self::Nboard => "NBoard plays othello:8x8",
        };
        Err(Fault::new(FaultKind::Unavailable, format!("cannot play {rules}: {games}")))
    }
}
