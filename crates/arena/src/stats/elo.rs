//! The Elo difference that some results suggest, and how sure that is.

use std::f64::consts::{LN_10, SQRT_2};

use serde::Serialize;

use super::{Z, elo_of, scored};

/// The largest variance that a score between 0 and 1 can have.
const MAX_VARIANCE: f64 = 0.25;

/// An Elo difference with its uncertainty. Every field is finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The estimate. After a clean sweep, which would be infinite, it counts one more game as drawn.
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
    /// The likelihood of superiority, from 0 to 1: the chance that the true difference is positive.
    pub los: f64,
}

impl Rating {
    /// Rates the counts of each result from worst to best: three for games, five for pairs.
    pub(super) fn from_counts(counts: &[u64]) -> Option<Self> {
        let samples = counts.iter().sum::<u64>() as f64;
        if samples == 0.0 {
            return None;
        }
        let mean = scored(counts).map(|(score, count)| score * count).sum::<f64>() / samples;
        let seen = scored(counts).map(|(score, count)| (score - mean).powi(2) * count).sum::<f64>() / samples;
        let deviation = (seen.max(least_variance(samples)) / samples).sqrt();

        let games = samples * (counts.len() / 2) as f64;
        let half_a_game = 0.5 / (games + 1.0);
        let score = mean.clamp(half_a_game, 1.0 - half_a_game);

        let (low, high) = (mean - Z * deviation, mean + Z * deviation);
        let error = if low > half_a_game && high < 1.0 - half_a_game {
            (elo_of(high) - elo_of(low)) / 2.0
        } else {
            wilson_error(score, samples)
        };
        let los = (1.0 + libm::erf((mean - 0.5) / deviation / SQRT_2)) / 2.0;
        Some(Self { elo: elo_of(score), error, los })
    }
}

/// Results that all agree do not prove that there is no spread. By the rule of three, a result as likely
/// as 3 in `samples` may not have come up yet, and it would move a level score by half that much.
fn least_variance(samples: f64) -> f64 {
    ((1.5 / Z).powi(2) / samples).min(MAX_VARIANCE)
}

/// Half the width of Wilson's interval, in Elo, where it is symmetric. Unlike the normal interval it never
/// reaches a score of 0 or 1, so it serves for lopsided and very short matches.
fn wilson_error(score: f64, samples: f64) -> f64 {
    let logit = 2.0 * (Z / (2.0 * (samples * score * (1.0 - score)).sqrt())).asinh();
    logit * 400.0 / LN_10
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(counts: &[u64]) -> String {
        let Rating { elo, error, los } = Rating::from_counts(counts).unwrap();
        format!("{elo:.2} ± {error:.2}, {:.2}%", los * 100.0)
    }

    /// The values that the tests of fastchess expect.
    #[test]
    fn agrees_with_the_reference_values() {
        assert_eq!(shown(&[96, 111, 136]), "40.70 ± 30.43, 99.60%");
        assert_eq!(shown(&[34, 54, 63, 64, 75]), "55.58 ± 27.65, 100.00%");
        assert_eq!(shown(&[332, 433, 498, 333, 334]), "-8.64 ± 10.33, 5.05%");
    }

    #[test]
    fn a_sweep_is_large_and_vague() {
        let won = Rating::from_counts(&[0, 0, 0, 0, 50]).unwrap();
        assert_eq!((won.elo.round(), won.error.round()), (921.0, 498.0));
        let lost = Rating::from_counts(&[50, 0, 0, 0, 0]).unwrap();
        assert!((won.elo + lost.elo).abs() < 1e-6 && (won.error - lost.error).abs() < 1e-6);
    }

    #[test]
    fn all_draws_leave_a_doubt_that_shrinks() {
        assert_eq!(shown(&[0, 0, 50, 0, 0]), "0.00 ± 20.87, 50.00%");
        assert_eq!(shown(&[0, 0, 500, 0, 0]), "0.00 ± 2.08, 50.00%");
    }

    #[test]
    fn a_single_pair_proves_nothing() {
        for result in 0..5 {
            let mut counts = [0; 5];
            counts[result] = 1;
            let rating = Rating::from_counts(&counts).unwrap();
            assert!(rating.error > rating.elo.abs() && (0.1..0.9).contains(&rating.los), "{rating:?}");
        }
    }

    #[test]
    fn every_small_match_is_finite() {
        assert_eq!(Rating::from_counts(&[0; 5]), None);
        for code in 1..5u64.pow(5) {
            let counts = [0, 1, 2, 3, 4].map(|digit| (code / 5u64.pow(digit) % 5).pow(3));
            let Rating { elo, error, los } = Rating::from_counts(&counts).unwrap();
            assert!(elo.is_finite() && error.is_finite() && error > 0.0, "{counts:?}");
            assert!((0.0..=1.0).contains(&los), "{counts:?}");
        }
    }
}
