//! The loss on the move that the search chose, and its slopes.

use std::array::from_fn;

use super::{
    cells::{Cells, Contexts, Features},
    layer::{add_scaled, dot},
    model::surprise,
    rows::Row,
    samples::Sample,
};
use crate::five::network::{CONTEXTS, FEATURES, PROMISE_PER_LOGIT, SHORTLIST};

/// The weight of the loss on the move against the loss on the value.
const WEIGHT: f32 = 0.25;
/// The first impression has a loss of its own, since it decides which moves get a second look.
const IMPRESSION_WEIGHT: f32 = 0.05;
/// Lower odds would be subnormal numbers, which are slow.
const LOWEST_LOGIT: f32 = -30.0;

/// What the features and contexts of a move add to its promise.
pub(super) struct Focus {
    pub(super) on_features: Features,
    on_contexts: Contexts,
}

impl Focus {
    pub(super) fn from(numbers: [f32; FEATURES + CONTEXTS]) -> Focus {
        Focus { on_features: from_fn(|at| numbers[at]), on_contexts: from_fn(|at| numbers[FEATURES + at]) }
    }

    pub(super) fn joined(&self) -> [f32; FEATURES + CONTEXTS] {
        from_fn(|at| if at < FEATURES { self.on_features[at] } else { self.on_contexts[at - FEATURES] })
    }
}

pub(super) struct Choice {
    pub(super) loss: Option<f32>,
    pub(super) by_focus: Focus,
    /// For each move, the slope by the promise that its own features give it.
    pub(super) by_impressions: Vec<f32>,
}

impl Choice {
    /// Passes the slopes by the contexts on to `cells` and `by_rows`, and returns the others.
    pub(super) fn backpropagate(
        sample: &Sample,
        focus: &Focus,
        cells: &mut Cells,
        rows: &[Row],
        by_rows: &mut [Row],
    ) -> Choice {
        let mut by_focus = Focus::from([0.0; FEATURES + CONTEXTS]);
        let Some(chosen) = sample.choice else {
            return Choice { loss: None, by_focus, by_impressions: Vec::new() };
        };
        let Focus { on_features, on_contexts } = focus;
        let id = |index: usize| sample.cells[index].id.into();

        let mut promises: Vec<f32> =
            cells.features[..sample.moves].iter().map(|cell| dot(cell, on_features)).collect();
        let least = highest(&promises) - SHORTLIST as f32 / PROMISE_PER_LOGIT as f32;
        let (_, mut by_impressions) = cross_entropy(&promises, chosen, IMPRESSION_WEIGHT);
        let shortlist: Vec<(usize, Contexts)> = (0..sample.moves)
            .filter(|&index| promises[index] >= least)
            .map(|index| (index, cells.contexts(sample, id(index), rows)))
            .collect();
        shortlist.iter().for_each(|(index, contexts)| promises[*index] += dot(contexts, on_contexts));
        let (loss, by_promises) = cross_entropy(&promises, chosen, WEIGHT);

        for (index, contexts) in shortlist {
            add_scaled(&mut by_focus.on_contexts, &contexts, by_promises[index]);
            let by_contexts = from_fn(|at| on_contexts[at] * by_promises[index]);
            cells.pass_back_contexts(sample, id(index), by_contexts, rows, by_rows);
        }
        for ((cell, slope), by_promise) in cells.features.iter().zip(&mut by_impressions).zip(by_promises) {
            *slope += by_promise;
            add_scaled(&mut by_focus.on_features, cell, *slope);
        }
        Choice { loss: Some(loss), by_focus, by_impressions }
    }
}

fn highest(promises: &[f32]) -> f32 {
    promises.iter().copied().fold(f32::MIN, f32::max)
}

/// (1 + x/1024)^1024, which vectorises and is within 1% wherever the odds count.
fn nearly_exp(logit: f32) -> f32 {
    (0..10).fold(1.0 + logit / 1024.0, |power, _| power * power)
}

/// The loss, and `weight` times its slope by each promise.
fn cross_entropy(promises: &[f32], chosen: usize, weight: f32) -> (f32, Vec<f32>) {
    let highest = highest(promises);
    let mut odds: Vec<f32> =
        promises.iter().map(|promise| nearly_exp((promise - highest).max(LOWEST_LOGIT))).collect();
    let total: f32 = odds.iter().sum();
    let loss = surprise(odds[chosen] / total);
    odds.iter_mut().for_each(|odds| *odds *= weight / total);
    odds[chosen] -= weight;
    (loss, odds)
}
