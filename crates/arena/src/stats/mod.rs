//! What a set of results says about strength: Elo with its error, and a sequential test.

mod elo;
mod joint;
mod sprt;

use serde::Serialize;

pub use elo::Rating;
pub use joint::JointRating;
pub use sprt::{Sprt, SprtState, Verdict};

/// Standard deviations each side of the mean that hold 95%.
const Z: f64 = 1.959_963_984_540_054;

/// One player's results, game by game and pair by pair.
///
/// The two games of a pair share an opening, so they are not independent: the pair is the unit of evidence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// How many finished pairs scored 0, ½, 1, 1½ and 2 points.
    pub pairs: [u64; 5],
}

impl Tally {
    /// Counts a game, and the pair that it completes if `partner`, the other game, is over. Both are in
    /// half points: 0, 1 or 2.
    pub(crate) fn add(&mut self, half_points: usize, partner: Option<usize>) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
        if let Some(partner) = partner {
            self.pairs[half_points + partner] += 1;
        }
    }

    /// The same results, as the opponent has them.
    pub(crate) fn reversed(mut self) -> Self {
        self.pairs.reverse();
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points won, from 0 to 1; one half before any game.
    pub fn score(&self) -> f64 {
        match self.games() {
            0 => 0.5,
            games => (self.wins as f64 + self.draws as f64 / 2.0) / games as f64,
        }
    }

    /// The Elo difference from the opponents: from the pairs or, until one is finished, from the games.
    pub fn rating(&self) -> Option<Rating> {
        Rating::from_counts(&self.pairs)
            .or_else(|| Rating::from_counts(&[self.losses, self.draws, self.wins]))
    }
}

/// Pairs each count with its score. The scores are spread evenly from 0 to 1, for games and pairs alike.
fn scored(counts: &[u64]) -> impl Iterator<Item = (f64, f64)> + Clone {
    let best = (counts.len() - 1) as f64;
    counts.iter().enumerate().map(move |(index, &count)| (index as f64 / best, count as f64))
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}
