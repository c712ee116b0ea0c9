//! The policy loss, with the moves that the search liked best as its target, and its gradient.

use std::array::from_fn;

use super::{
    cells::{Cells, Contexts, Features},
    layer::{add_scaled, dot},
    model::surprise,
    rows::Row,
    samples::Sample,
};
use crate::five::network::{CONTEXTS, FEATURES, POLICY_PER_LOGIT, SHORTLIST_MARGIN};

/// The weight of the loss on the move against the loss on the value.
const WEIGHT: f32 = 0.1;
/// The coarse policy has a loss of its own, since it decides which moves are on the shortlist.
const COARSE_WEIGHT: f32 = WEIGHT / 5.0;
/// Lower odds would be subnormal numbers, which are slow.
const LOWEST_LOGIT: f32 = -30.0;

/// What each feature and context of a move adds to its policy.
pub(super) struct PolicyWeights {
    pub(super) on_features: Features,
    on_contexts: Contexts,
}

impl PolicyWeights {
    pub(super) fn from(numbers: [f32; FEATURES + CONTEXTS]) -> PolicyWeights {
        PolicyWeights {
            on_features: from_fn(|at| numbers[at]),
            on_contexts: from_fn(|at| numbers[FEATURES + at]),
        }
    }

    pub(super) fn joined(&self) -> [f32; FEATURES + CONTEXTS] {
        from_fn(|at| if at < FEATURES { self.on_features[at] } else { self.on_contexts[at - FEATURES] })
    }
}

pub(super) struct Choice {
    pub(super) loss: Option<f32>,
    pub(super) by_weights: PolicyWeights,
    /// For each move, the slope of the loss by its coarse policy.
    pub(super) by_coarse_policy: Vec<f32>,
}

impl Choice {
    /// Passes the slopes by the contexts on to `cells` and `by_rows`, and returns the others.
    pub(super) fn backpropagate(
        sample: &Sample,
        policy_weights: &PolicyWeights,
        cells: &mut Cells,
        rows: &[Row],
        by_rows: &mut [Row],
    ) -> Choice {
        let mut by_weights = PolicyWeights::from([0.0; FEATURES + CONTEXTS]);
        if sample.choices.is_empty() {
            return Choice { loss: None, by_weights, by_coarse_policy: Vec::new() };
        }
        let PolicyWeights { on_features, on_contexts } = policy_weights;
        let id = |index: usize| sample.cells[index].id.into();

        let mut logits: Vec<f32> =
            cells.features[..sample.moves].iter().map(|cell| dot(cell, on_features)).collect();
        let least = highest(&logits) - SHORTLIST_MARGIN as f32 / POLICY_PER_LOGIT as f32;
        let (_, mut by_coarse_policy) = cross_entropy(&logits, &sample.choices, COARSE_WEIGHT);
        let shortlist: Vec<(usize, Contexts)> = (0..sample.moves)
            .filter(|&index| logits[index] >= least)
            .map(|index| (index, cells.contexts(sample, id(index), rows)))
            .collect();
        shortlist.iter().for_each(|(index, contexts)| logits[*index] += dot(contexts, on_contexts));
        let (loss, by_logits) = cross_entropy(&logits, &sample.choices, WEIGHT);

        for (index, contexts) in shortlist {
            add_scaled(&mut by_weights.on_contexts, &contexts, by_logits[index]);
            let by_contexts = from_fn(|at| on_contexts[at] * by_logits[index]);
            cells.pass_back_contexts(sample, id(index), by_contexts, rows, by_rows);
        }
        for ((cell, slope), by_logit) in cells.features.iter().zip(&mut by_coarse_policy).zip(by_logits) {
            *slope += by_logit;
            add_scaled(&mut by_weights.on_features, cell, *slope);
        }
        Choice { loss: Some(loss), by_weights, by_coarse_policy }
    }
}

fn highest(logits: &[f32]) -> f32 {
    logits.iter().copied().fold(f32::MIN, f32::max)
}

/// (1 + x/1024)^1024, which vectorises and is within 1% wherever the odds count.
fn nearly_exp(logit: f32) -> f32 {
    (0..10).fold(1.0 + logit / 1024.0, |power, _| power * power)
}

/// The loss, and `weight` times its slope by each logit.
fn cross_entropy(logits: &[f32], choices: &[(usize, f32)], weight: f32) -> (f32, Vec<f32>) {
    let highest = highest(logits);
    let mut odds: Vec<f32> =
        logits.iter().map(|logit| nearly_exp((logit - highest).max(LOWEST_LOGIT))).collect();
    let total: f32 = odds.iter().sum();
    let loss = choices.iter().map(|&(index, share)| share * surprise(odds[index] / total)).sum();
    odds.iter_mut().for_each(|odds| *odds *= weight / total);
    choices.iter().for_each(|&(index, share)| odds[index] -= share * weight);
    (loss, odds)
}
