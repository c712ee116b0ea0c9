//! Scores: absolute ones that leave the engine, and the mover's values inside a search.

use std::fmt;

use crate::Side;

/// How good a position is for the first player: positive if it leads, zero if level or drawn.
///
/// An estimate lies within ±20,000 (in Othello 100 is a disc). A win N plies away is ±(30,000 − N).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    /// The score as `side` sees it: positive if that side leads.
    pub const fn for_side(self, side: Side) -> i32 {
        match side {
            Side::First => self.0,
            Side::Second => self.0.saturating_neg(),
        }
    }

    /// Who wins and in how many plies, if the score is a win and not an estimate.
    pub fn win_in(self) -> Option<(Side, u32)> {
        let winner = if self.0 > 0 { Side::First } else { Side::Second };
        value::plies_to_end(self.0).map(|plies| (winner, plies))
    }

    /// Who is all but certain to win: every defence that the search tried loses, but it did not try them all.
    #[doc(hidden)]
    pub fn likely_winner(self) -> Option<Side> {
        let is_likely =
            |side: &Side| (value::DECISIVE + 1..=value::MAX_ESTIMATE).contains(&self.for_side(*side));
        Side::BOTH.into_iter().find(is_likely)
    }

    /// Who wins, be that proven or only [likely](Score::likely_winner).
    #[doc(hidden)]
    pub fn expected_winner(self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.for_side(side) > value::DECISIVE)
    }

    pub(crate) const fn of_mover(mover: Side, value: Value) -> Score {
        Score(Score(value).for_side(mover))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A score from the side of the player to move, as negamax needs it. It never leaves the crate.
pub(crate) type Value = i32;

/// The landmarks on the scale of a [`Value`].
pub(crate) mod value {
    use super::Value;

    pub(crate) const INFINITE: Value = 32_000;
    pub(crate) const WIN: Value = 30_000;
    /// Anything beyond this is a proven win.
    pub(crate) const MAX_ESTIMATE: Value = 20_000;
    /// Beyond this a value counts plies to the end of the game, be that end likely or proven.
    pub(crate) const DECISIVE: Value = MAX_ESTIMATE - 2000;

    /// A win with the move that is `plies` from the root. Nearer wins are worth more.
    pub(crate) const fn win_in(plies: usize) -> Value {
        WIN - plies as Value
    }

    pub(crate) const fn loss_in(plies: usize) -> Value {
        -win_in(plies)
    }

    /// The value if a proven win or loss were `plies` further off. A table counts from its own position.
    #[inline(always)]
    pub(crate) fn delayed(value: Value, plies: i32) -> Value {
        if value.abs() > MAX_ESTIMATE { value - value.signum() * plies } else { value }
    }

    /// The length of a proven win or loss.
    pub(crate) fn plies_to_end(value: Value) -> Option<u32> {
        let size = value.unsigned_abs();
        (size > MAX_ESTIMATE as u32).then(|| (WIN as u32).saturating_sub(size))
    }
}
