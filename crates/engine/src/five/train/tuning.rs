//! Tunes the search's constants by simultaneous perturbation (SPSA).
//!
//! A trial moves every constant a step up or down at random, and plays that against the opposite choice. All then
//! move a little towards the winner's side. One trial says almost nothing, but the luck cancels over thousands.

use crate::{five::search::Constants, search::table::mix};

/// Constants on their way to better ones.
pub struct Tuner {
    start: Constants,
    /// How many steps each has moved.
    offsets: Vec<f32>,
}

impl Tuner {
    /// Goes on from `start`.
    pub fn new(mut start: Constants) -> Tuner {
        Tuner { offsets: vec![0.0; start.each().len()], start }
    }

    /// The two sides of the trial with this number.
    pub fn rivals(&self, trial: u64) -> [Constants; 2] {
        [1.0, -1.0].map(|side| self.moved(directions(trial).map(|direction| side * direction)))
    }

    /// Learns that the first rival of `trial` won `lead` games more than the second.
    pub fn learn(&mut self, trial: u64, lead: i32, rate: f32) {
        let constants = self.start.each().into_iter().zip(directions(trial));
        for (offset, ((_, start, step, least), direction)) in self.offsets.iter_mut().zip(constants) {
            *offset = (*offset + rate * lead as f32 * direction).max((least - *start) as f32 / step as f32);
        }
    }

    /// The best so far.
    pub fn constants(&self) -> Constants {
        self.moved(std::iter::repeat(0.0))
    }

    fn moved(&self, further: impl Iterator<Item = f32>) -> Constants {
        let mut constants = self.start;
        let offsets = self.offsets.iter().zip(further).map(|(offset, further)| offset + further);
        for ((_, value, step, least), offset) in constants.each().into_iter().zip(offsets) {
            *value = (*value + (offset * step as f32).round() as i32).max(least);
        }
        constants
    }
}

fn directions(trial: u64) -> impl Iterator<Item = f32> {
    let mut rng = fastrand::Rng::with_seed(mix(!trial));
    std::iter::repeat_with(move || if rng.bool() { 1.0 } else { -1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_one_constant_that_decides_the_games() {
        let first = |mut constants: Constants| *constants.each()[0].1;
        let start = Constants::TUNED;
        let (mut tuner, best) = (Tuner::new(start), first(start) + 40);
        for trial in 0..1000 {
            let [one, other] = tuner.rivals(trial).map(|rival| (first(rival) - best).abs());
            tuner.learn(trial, (other - one).signum(), 0.02);
        }
        assert!((first(tuner.constants()) - best).abs() <= 1);
    }
}
