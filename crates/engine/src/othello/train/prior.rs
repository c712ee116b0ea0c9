//! What is believed of the weights before any game: most states are rare, so this decides much.
//!
//! A weight should be near its namesakes in the neighbouring stages, near the weights of states that
//! differ from its own in one square, and near zero. Mirror images share one weight.

use super::Smoothing;
use crate::othello::eval::{STAGE_LEN, STAGES};
use crate::othello::patterns::{SHAPES, Shape, reflect};

pub(super) struct Prior {
    smoothing: Smoothing,
    /// For each place in a stage's table, the place of its mirror image.
    mirrors: Vec<u32>,
    /// For each place, the penalty's second derivative there, apart from the ties between stages.
    stiffness: Vec<f32>,
}

impl Prior {
    pub(super) fn new(smoothing: Smoothing) -> Self {
        let (mut mirrors, mut stiffness) = (Vec::new(), Vec::new());
        for shape in &SHAPES {
            let start = mirrors.len();
            mirrors.extend(mirror_images(shape).map(|state| (start + state) as u32));
            stiffness.resize(
                mirrors.len(),
                smoothing.size + smoothing.squares * shape.squares.len() as f32 * 2.0 / 3.0,
            );
        }
        mirrors.extend(mirrors.len() as u32..STAGE_LEN as u32);
        stiffness.resize(STAGE_LEN, smoothing.size);
        Self { smoothing, mirrors, stiffness }
    }

    /// Replaces each entry of a stage's table by the mean of it and its mirror image.
    pub(super) fn symmetrize(&self, table: &mut [f32]) {
        for (place, &mirror) in
            self.mirrors.iter().enumerate().filter(|&(place, &mirror)| place < mirror as usize)
        {
            let mean = (table[place] + table[mirror as usize]) / 2.0;
            (table[place], table[mirror as usize]) = (mean, mean);
        }
    }

    /// Adds the gradient of the penalty at `weights` to `gradient`.
    pub(super) fn add_gradient(&self, weights: &[f32], gradient: &mut [f32]) {
        for (slope, weight) in gradient.iter_mut().zip(weights) {
            *slope += self.smoothing.size * weight;
        }
        for place in STAGE_LEN..weights.len() {
            let pull = self.smoothing.stages * (weights[place] - weights[place - STAGE_LEN]);
            gradient[place] += pull;
            gradient[place - STAGE_LEN] -= pull;
        }
        for stage in 0..STAGES {
            let mut start = stage * STAGE_LEN;
            for shape in &SHAPES {
                let range = start..start + shape.states();
                start = range.end;
                self.pull_together(shape, &weights[range.clone()], &mut gradient[range]);
            }
        }
    }

    /// Pulls each three states that differ in one square toward their mean.
    fn pull_together(&self, shape: &Shape, weights: &[f32], gradient: &mut [f32]) {
        for step in (0..shape.squares.len() as u32).map(|digit| 3_usize.pow(digit)) {
            for (weights, gradient) in weights.chunks_exact(3 * step).zip(gradient.chunks_exact_mut(3 * step))
            {
                for first in 0..step {
                    let three = [first, first + step, first + 2 * step];
                    let mean = three.iter().map(|&state| weights[state]).sum::<f32>() / 3.0;
                    for state in three {
                        gradient[state] += self.smoothing.squares * (weights[state] - mean);
                    }
                }
            }
        }
    }

    /// The step that would cancel `residual` if weights met only their namesakes in other stages:
    /// a tridiagonal system for each place, solved for all places at once.
    pub(super) fn precondition(&self, uses: &[f32], residual: &[f32]) -> Vec<f32> {
        let tie = self.smoothing.stages;
        let (mut step, mut ratio) = (vec![0.0; residual.len()], vec![0.0; residual.len()]);
        for stage in 0..STAGES {
            let ties = if stage == 0 || stage == STAGES - 1 { tie } else { 2.0 * tie };
            for (stiffness, at) in self.stiffness.iter().zip(stage * STAGE_LEN..) {
                let before =
                    at.checked_sub(STAGE_LEN).map_or((0.0, 0.0), |before| (ratio[before], step[before]));
                let pivot = uses[at] + stiffness + ties - tie * before.0;
                (ratio[at], step[at]) = (tie / pivot, (residual[at] + tie * before.1) / pivot);
            }
        }
        for at in (0..residual.len() - STAGE_LEN).rev() {
            step[at] += ratio[at] * step[at + STAGE_LEN];
        }
        step
    }
}

/// For each state of `shape`, the state of its mirror image: itself, if the shape has no symmetry.
fn mirror_images(shape: &Shape) -> impl Iterator<Item = usize> {
    let place_of = |square| shape.squares.iter().position(|&one| one == square);
    let images = |symmetry| shape.squares.iter().map(|&square| place_of(reflect(square, symmetry))).collect();
    let identity: Vec<usize> = (0..shape.squares.len()).collect();
    let order: Vec<usize> = (1..8).filter_map(images).find(|order| *order != identity).unwrap_or(identity);
    (0..shape.states()).map(move |state| {
        let digit = |place: usize| state / 3_usize.pow(place as u32) % 3;
        order.iter().rev().fold(0, |image, &place| image * 3 + digit(place))
    })
}
