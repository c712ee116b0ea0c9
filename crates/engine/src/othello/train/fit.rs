//! Least squares over all stages at once, by preconditioned conjugate gradients.

use super::prior::Prior;
use super::{FormatError, games};
use crate::othello::board::Board;
use crate::othello::eval::{EXTRAS, HEADER, STAGE_LEN, STAGES, WEIGHTS_PER_DISC, Weights, extras, stage};
use crate::othello::kernel::{Kernel, Portable};
use crate::othello::patterns::{LAYOUT, PATTERNS, States};

/// One game in so many is kept out of the fit, to measure it by.
const HELD_OUT: usize = 40;

/// The settings of a fit.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// How much a position's target leans on how its game went on (1) and not on its own search (0).
    pub lambda: f32,
    /// What is believed before any game.
    pub smoothing: Smoothing,
    /// How many passes over the positions.
    pub iterations: usize,
}

/// How strongly the weights are pulled together, each as a number of positions' worth of evidence.
#[derive(Clone, Copy, Debug)]
pub struct Smoothing {
    /// Toward zero.
    pub size: f32,
    /// Toward the same weight in the neighbouring stages.
    pub stages: f32,
    /// Toward the states that differ in one square.
    pub squares: f32,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self { size: 0.5, stages: 100.0, squares: 1.0 }
    }
}

/// The outcome of a fit.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The new weights, in the format that the engine embeds.
    pub weights: Vec<u8>,
    /// The positions that they were fitted to.
    pub positions: usize,
    /// For each stage from the end of the game, the root mean square error on held-out games, in discs.
    pub errors: Vec<f32>,
}

struct Sample {
    states: [u16; PATTERNS],
    /// Counted from the end of the patterns' weights.
    extras: [u16; EXTRAS],
    target: f32,
}

impl Sample {
    fn new(board: Board, target: f32) -> Self {
        let (States(states), moves) =
            (States::of(board), [board, board.passed()].map(|side| Portable.moves(side)));
        let extras = extras(board, moves).map(|place| (place - LAYOUT.states) as u16);
        Self { states: std::array::from_fn(|pattern| states[pattern]), extras, target }
    }

    /// Visits the place of each weight that the position uses.
    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(usize)) {
        (0..PATTERNS).for_each(|pattern| visit(LAYOUT.starts[pattern] + usize::from(self.states[pattern])));
        self.extras.iter().for_each(|&extra| visit(LAYOUT.states + usize::from(extra)));
    }

    #[inline(always)]
    fn value(&self, table: &[f32]) -> f32 {
        let (mut sums, mut lane) = ([0.0; 4], 0);
        self.each(|place| {
            sums[lane % 4] += table[place];
            lane += 1;
        });
        sums.iter().sum()
    }
}

type Staged = [Vec<Sample>; STAGES];

/// Improves `weights` for the files of `games`.
pub fn fit(weights: &[u8], games: &[Vec<u8>], settings: Fit) -> Result<Fitted, FormatError> {
    Weights::read(weights).ok_or(FormatError::Weights)?;
    let (mut samples, mut held_out) = (Staged::default(), Staged::default());
    for file in games {
        games::for_each_target(file, settings.lambda, |game, board, target| {
            let set = if game % HELD_OUT == HELD_OUT - 1 { &mut held_out } else { &mut samples };
            set[stage(board.empties())].push(Sample::new(board, target));
        })?;
    }
    let start = in_discs(&weights[HEADER.len()..]);
    let solution = Problem { samples: &samples, prior: Prior::new(settings.smoothing) }
        .minimize(start, settings.iterations);
    let bytes: Vec<u8> =
        solution.iter().map(|weight| (weight * WEIGHTS_PER_DISC as f32).round() as i8 as u8).collect();
    let errors =
        in_discs(&bytes).chunks(STAGE_LEN).zip(&held_out).map(|(table, set)| error(table, set)).collect();
    Ok(Fitted { weights: [HEADER, &bytes].concat(), positions: samples.iter().map(Vec::len).sum(), errors })
}

fn in_discs(bytes: &[u8]) -> Vec<f32> {
    bytes.iter().map(|&byte| f32::from(byte as i8) / WEIGHTS_PER_DISC as f32).collect()
}

fn error(table: &[f32], samples: &[Sample]) -> f32 {
    let squares: f64 =
        samples.iter().map(|sample| f64::from(sample.value(table) - sample.target).powi(2)).sum();
    (squares / samples.len().max(1) as f64).sqrt() as f32
}

struct Problem<'a> {
    samples: &'a Staged,
    prior: Prior,
}

impl Problem<'_> {
    /// For each weight, the sum of `amount` over the samples that use it. `amount` sees the sample's
    /// stage of `weights`.
    fn gather(&self, weights: &[f32], amount: impl Fn(&Sample, &[f32]) -> f32) -> Vec<f32> {
        let mut totals = vec![0.0; weights.len()];
        let stages = weights.as_chunks::<STAGE_LEN>().0.iter().zip(totals.as_chunks_mut::<STAGE_LEN>().0);
        for (samples, (table, totals)) in self.samples.iter().zip(stages) {
            for sample in samples {
                let amount = amount(sample, table);
                sample.each(|place| totals[place] += amount);
            }
            self.prior.symmetrize(totals);
        }
        totals
    }

    /// The gradient of the loss at `weights`, with the targets scaled by `aim`.
    fn gradient(&self, weights: &[f32], aim: f32) -> Vec<f32> {
        let mut gradient = self.gather(weights, |sample, table| sample.value(table) - aim * sample.target);
        self.prior.add_gradient(weights, &mut gradient);
        gradient
    }

    fn minimize(&self, mut weights: Vec<f32>, iterations: usize) -> Vec<f32> {
        let uses = self.gather(&weights, |_, _| 1.0);
        let mut residual: Vec<f32> = self.gradient(&weights, 1.0).iter().map(|slope| -slope).collect();
        let mut direction = self.prior.precondition(&uses, &residual);
        let mut left = dot(&residual, &direction);
        for _ in 0..iterations {
            if left <= 0.0 {
                break;
            }
            let curvature = self.gradient(&direction, 0.0);
            let length = (left / dot(&direction, &curvature)) as f32;
            add_scaled(&mut weights, length, &direction);
            add_scaled(&mut residual, -length, &curvature);
            let mut next = self.prior.precondition(&uses, &residual);
            let now = dot(&residual, &next);
            add_scaled(&mut next, (now / left) as f32, &direction);
            (direction, left) = (next, now);
        }
        // Rounding errors must not let mirror images drift apart.
        weights.chunks_mut(STAGE_LEN).for_each(|table| self.prior.symmetrize(table));
        weights
    }
}

fn dot(one: &[f32], other: &[f32]) -> f64 {
    one.iter().zip(other).map(|(a, b)| f64::from(a * b)).sum()
}

fn add_scaled(sum: &mut [f32], factor: f32, addend: &[f32]) {
    sum.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += factor * addend);
}
