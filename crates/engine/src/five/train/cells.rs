//! The first layer of the network in floating point: the features of a sample's cells, and their contexts.
//!
//! A name that starts with `by` is a slope of the loss.

use super::{
    layer::{add_products, add_scaled, combine},
    rows::Row,
    samples::{Sample, SeenCell},
};
use crate::five::{
    board::Id,
    network::{CONTEXTS, FEATURES, GATE_ROWS, PLACE_ROWS, SHARED, VIEW},
};

pub(super) type Features = [f32; FEATURES];
pub(super) type Contexts = [f32; CONTEXTS];
/// The shared features of both views.
type Shared = [[f32; SHARED]; 2];

/// Room for one sample at a time.
#[derive(Default)]
pub(super) struct Cells {
    /// In the sample's order.
    pub(super) features: Vec<Features>,
    /// By id, with one more for the walls.
    shared: Vec<Shared>,
    by_shared: Vec<Shared>,
}

impl Cells {
    /// Works out the features, and returns their sums.
    pub(super) fn forward(&mut self, sample: &Sample, rows: &[Row]) -> Features {
        for by_id in [&mut self.shared, &mut self.by_shared] {
            by_id.clear();
            by_id.resize(sample.board_cells + 1, Shared::default());
        }
        self.features.resize(sample.cells.len(), [0.0; FEATURES]);
        for (cell, features) in sample.cells.iter().zip(&mut self.features) {
            *features = features_of(cell, rows);
            let parts = features.as_chunks().0;
            self.shared[usize::from(cell.id)] = [parts[0], parts[VIEW / SHARED]];
        }
        let mut sums = [0.0; FEATURES];
        for features in &self.features {
            add_scaled(&mut sums, features, 1.0);
        }
        sums
    }

    pub(super) fn contexts(&self, sample: &Sample, id: Id, rows: &[Row]) -> Contexts {
        let mut gated = Shared::default();
        sample.stones.vicinity().rays(
            id,
            #[inline(always)]
            |ray| {
                for (side, gated) in gated.iter_mut().enumerate() {
                    let gates = rows[GATE_ROWS + ray.views[side]].0[side].as_chunks().0;
                    for (gates, id) in gates.iter().zip(ray.cells) {
                        add_products(gated, gates, &self.shared[sample.index(id)][side]);
                    }
                }
            },
        );
        std::array::from_fn(|at| gated.as_flattened()[2 * at] + gated.as_flattened()[2 * at + 1])
    }

    /// Passes the slopes by a move's contexts on to the gates, and keeps those by its neighbours for later.
    pub(super) fn pass_back_contexts(
        &mut self,
        sample: &Sample,
        id: Id,
        by_contexts: Contexts,
        rows: &[Row],
        by_rows: &mut [Row],
    ) {
        let by_gated: Shared = [0, SHARED].map(|view| std::array::from_fn(|at| by_contexts[(view + at) / 2]));
        sample.stones.vicinity().rays(
            id,
            #[inline(always)]
            |ray| {
                for (side, by_gated) in by_gated.iter().enumerate() {
                    let gates = rows[GATE_ROWS + ray.views[side]].0[side].as_chunks().0;
                    let by_gates = by_rows[GATE_ROWS + ray.views[side]].0[side].as_chunks_mut().0;
                    for ((gates, by_gates), id) in gates.iter().zip(by_gates).zip(ray.cells) {
                        add_products(by_gates, by_gated, &self.shared[sample.index(id)][side]);
                        add_products(&mut self.by_shared[sample.index(id)][side], gates, by_gated);
                    }
                }
            },
        );
    }

    /// Backpropagates to the rows. A feature counts in the sums, in its cell's coarse policy, and in contexts.
    pub(super) fn pass_back(
        &mut self,
        sample: &Sample,
        by_sums: &Features,
        policy_weights: &Features,
        by_coarse_policy: &[f32],
        by_rows: &mut [Row],
    ) {
        for (index, (cell, features)) in sample.cells.iter().zip(&mut self.features).enumerate() {
            let mut by_inputs = *by_sums;
            add_scaled(&mut by_inputs, policy_weights, by_coarse_policy.get(index).copied().unwrap_or(0.0));
            for (side, by_shared) in self.by_shared[usize::from(cell.id)].iter().enumerate() {
                add_scaled(&mut by_inputs.as_chunks_mut().0[side * VIEW / SHARED], by_shared, 1.0);
            }
            combine(&mut by_inputs, features, |slope, feature| if feature > 0.0 { slope } else { 0.0 });
            for row in cell.rows {
                add_scaled(by_rows[usize::from(row)].both_mut(), &by_inputs, 1.0);
            }
            // The features have served, and their room keeps the slopes for the next loop.
            *features = by_inputs;
        }
        for (place, by_row) in by_rows[PLACE_ROWS..GATE_ROWS].iter_mut().enumerate() {
            let mut by_place = *by_row.both();
            for (cell, by_inputs) in sample.cells.iter().zip(&self.features) {
                add_scaled(&mut by_place, by_inputs, cell.stones[place].into());
            }
            *by_row.both_mut() = by_place;
        }
    }
}

#[inline(always)]
fn features_of(cell: &SeenCell, rows: &[Row]) -> Features {
    let mut inputs = [0.0; FEATURES];
    for row in cell.rows {
        add_scaled(&mut inputs, rows[usize::from(row)].both(), 1.0);
    }
    for (row, stones) in rows[PLACE_ROWS..GATE_ROWS].iter().zip(cell.stones) {
        add_scaled(&mut inputs, row.both(), stones.into());
    }
    combine(&mut inputs, &[0.0; FEATURES], |input, zero| if input > zero { input } else { zero });
    inputs
}
