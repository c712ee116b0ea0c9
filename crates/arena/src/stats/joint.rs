//! Ratings fitted to all games together, so that each result is weighed by the strength of the opponent.
//!
//! The model is Bradley and Terry's, with a draw as half a win. A wide normal prior keeps every rating
//! finite, makes their mean zero, and relates groups that have not met.

use std::f64::consts::LN_10;

use serde::Serialize;

use super::{Tally, Z};

/// Elo for one unit of log-odds, in which the fit is done.
const ELO: f64 = 400.0 / LN_10;
/// The standard deviation of the prior, in Elo.
const PRIOR_SPREAD: f64 = 800.0;
const PRIOR_WEIGHT: f64 = (ELO / PRIOR_SPREAD) * (ELO / PRIOR_SPREAD);
const MAX_STEPS: usize = 100;
const TOLERANCE: f64 = 1e-6;

/// A player's strength among all the others. Every field is finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct JointRating {
    /// Its lead over the mean of those who have played.
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
}

/// Two players' indices, and the results of the former against the latter.
pub(crate) type Meeting = ([usize; 2], Tally);

impl JointRating {
    /// All that is known of a player that has not played.
    pub(crate) const UNKNOWN: Self = Self { elo: 0.0, error: Z * PRIOR_SPREAD };

    /// The rating of each of `players`, or `None` for one that has not played.
    pub(crate) fn fit(players: usize, meetings: impl IntoIterator<Item = Meeting>) -> Vec<Option<Self>> {
        let mut places = vec![None; players];
        let mut count = 0;
        let mut place_of = |player: usize| {
            *places[player].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        };
        let played = meetings.into_iter().filter(|(_, tally)| tally.games() > 0);
        let meetings: Vec<Meeting> = played.map(|(pair, tally)| (pair.map(&mut place_of), tally)).collect();

        let strengths = most_likely(count, &meetings);
        let variances = variances(&strengths, &meetings);
        let rating = |at: usize| Self { elo: strengths[at] * ELO, error: Z * variances[at].sqrt() * ELO };
        places.into_iter().map(|place| place.map(rating)).collect()
    }
}

/// Newton's method, in steps short enough not to overshoot where the likelihood is flat.
fn most_likely(count: usize, meetings: &[Meeting]) -> Vec<f64> {
    let mut strengths = vec![0.0; count];
    for _ in 0..MAX_STEPS {
        let mut slope: Vec<f64> = strengths.iter().map(|strength| -PRIOR_WEIGHT * strength).collect();
        for &(pair, tally) in meetings {
            let surprise = tally.games() as f64 * (tally.score() - expected(&strengths, pair));
            slope[pair[0]] += surprise;
            slope[pair[1]] -= surprise;
        }
        let step = curvature(&strengths, meetings).solve(slope);
        let longest = step.iter().fold(0.0, |longest: f64, change| longest.max(change.abs()));
        strengths.iter_mut().zip(step).for_each(|(strength, change)| *strength += change / longest.max(1.0));
        if longest < TOLERANCE {
            break;
        }
    }
    strengths
}

/// The variance of each strength about the mean, by the sandwich estimator. Draws make a pairing's score
/// vary less than the model of wins and losses predicts.
fn variances(strengths: &[f64], meetings: &[Meeting]) -> Vec<f64> {
    let (count, curvature) = (strengths.len(), curvature(strengths, meetings));
    let noise = |&(pair, tally): &Meeting| {
        let (modelled, games) = (weight(strengths, pair, tally), tally.games() as f64);
        (modelled - tally.draws as f64 / 4.0).max(0.0) * games / (games + 1.0) + modelled / (games + 1.0)
    };
    let noises: Vec<f64> = meetings.iter().map(noise).collect();
    let variance = |player: usize| {
        let contrast = (0..count).map(|other| f64::from(other == player) - 1.0 / count as f64).collect();
        let effect = curvature.solve(contrast);
        let gaps = meetings.iter().map(|&([one, other], _)| (effect[one] - effect[other]).powi(2));
        gaps.zip(&noises).map(|(gap, noise)| gap * noise).sum::<f64>() + PRIOR_WEIGHT * dot(&effect, &effect)
    };
    (0..count).map(variance).collect()
}

fn expected(strengths: &[f64], [one, other]: [usize; 2]) -> f64 {
    1.0 / (1.0 + (strengths[other] - strengths[one]).exp())
}

fn weight(strengths: &[f64], pair: [usize; 2], tally: Tally) -> f64 {
    let score = expected(strengths, pair);
    tally.games() as f64 * score * (1.0 - score)
}

fn curvature(strengths: &[f64], meetings: &[Meeting]) -> Cholesky {
    let mut lower: Vec<Vec<f64>> = (0..strengths.len()).map(|row| vec![0.0; row + 1]).collect();
    (0..strengths.len()).for_each(|row| lower[row][row] = PRIOR_WEIGHT);
    for &(pair @ [one, other], tally) in meetings {
        let weight = weight(strengths, pair, tally);
        lower[one][one] += weight;
        lower[other][other] += weight;
        lower[one.max(other)][one.min(other)] -= weight;
    }
    Cholesky::of(lower)
}

/// The Cholesky factor L of a positive definite matrix, as rows of its lower triangle.
struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Takes the rows of the matrix, each as far as the diagonal.
    fn of(lower: Vec<Vec<f64>>) -> Self {
        let mut rows: Vec<Vec<f64>> = Vec::new();
        for mut row in lower {
            for (at, above) in rows.iter().enumerate() {
                row[at] = (row[at] - dot(&row[..at], above)) / above[at];
            }
            let at = rows.len();
            row[at] = (row[at] - dot(&row[..at], &row)).sqrt();
            rows.push(row);
        }
        Self(rows)
    }

    /// Solves `matrix * x = vector` for x.
    fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        for (at, row) in self.0.iter().enumerate() {
            vector[at] = (vector[at] - dot(&vector[..at], row)) / row[at];
        }
        for (at, row) in self.0.iter().enumerate().rev() {
            let solved = vector[at] / row[at];
            vector[at] = solved;
            vector[..at].iter_mut().zip(row).for_each(|(value, factor)| *value -= factor * solved);
        }
        vector
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::stats::score_of;
    use crate::timetable::pairings;

    fn tally(wins: u64, draws: u64, losses: u64) -> Tally {
        Tally { wins, draws, losses, ..Tally::default() }
    }

    /// `drawish` is the share that is drawn of the games that could be, without changing the expected score.
    fn simulate(lead: f64, games: usize, drawish: f64, rng: &mut Rng) -> Tally {
        let (score, mut tally) = (score_of(lead), Tally::default());
        let half_draws = drawish * score.min(1.0 - score);
        for luck in std::iter::repeat_with(|| rng.f64()).take(games) {
            tally.add(usize::from(luck < score - half_draws) + usize::from(luck < score + half_draws), None);
        }
        tally
    }

    #[test]
    fn known_strengths_are_recovered_within_the_stated_errors() {
        let truth: Vec<f64> = (0..15).map(|player| 50.0 * f64::from(player - 7)).collect();
        let everybody = Vec::from_iter(0..truth.len());
        let mut rng = Rng::with_seed(1);
        for drawish in [0.0, 0.8] {
            let mut misses = Vec::new();
            for _ in 0..40 {
                let play = |pair: [usize; 2]| {
                    (pair, simulate(truth[pair[0]] - truth[pair[1]], 20, drawish, &mut rng))
                };
                let ratings = JointRating::fit(truth.len(), pairings(&everybody).map(play));
                for (rating, truth) in ratings.into_iter().flatten().zip(&truth) {
                    assert!(rating.error < 70.0, "{rating:?}");
                    misses.push((rating.elo - truth).abs() / rating.error);
                }
            }
            let covered = misses.iter().filter(|&&miss| miss <= 1.0).count() as f64 / misses.len() as f64;
            assert!((0.92..0.98).contains(&covered), "{covered} with {drawish} drawn");
        }
    }

    #[test]
    fn uneven_opposition_is_allowed_for() {
        // A chain: all but the ends score a half, and each is 200 Elo above the next.
        let mut rng = Rng::with_seed(2);
        let chain = (0..4).map(|player| ([player, player + 1], simulate(200.0, 4000, 0.3, &mut rng)));
        for (rating, truth) in JointRating::fit(5, chain).into_iter().zip([400.0, 200.0, 0.0, -200.0, -400.0])
        {
            assert!((rating.unwrap().elo - truth).abs() < 25.0, "{rating:?} for {truth}");
        }
    }

    #[test]
    fn sweeps_and_separate_groups_stay_finite() {
        let meetings = [([0, 1], tally(1_000_000, 0, 0)), ([1, 2], tally(1, 0, 0)), ([4, 5], tally(0, 9, 0))];
        let ratings = JointRating::fit(6, meetings);
        assert_eq!(ratings[3], None);
        let rated: Vec<_> = ratings.into_iter().flatten().collect();
        assert!(
            rated.iter().all(|rating| rating.elo.abs() < 3000.0 && (100.0..1600.0).contains(&rating.error))
        );
        assert!(rated[0].elo > rated[1].elo && rated[1].elo > rated[2].elo);
        assert!(rated.iter().map(|rating| rating.elo).sum::<f64>().abs() < 1e-3);
        assert_eq!(JointRating::fit(2, []), [None, None]);
    }
}
