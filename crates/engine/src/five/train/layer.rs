//! A fully connected layer in floating point, as a stretch of the model's parameters.

use std::iter::repeat_n;

use crate::five::network::FEATURE_ONE;

/// Its weights, output by output, and then its biases.
pub(super) struct Layer<const INPUTS: usize, const OUTPUTS: usize> {
    pub(super) start: usize,
    pub(super) input_scale: f32,
    /// The integer that stands for a weight of 1.0.
    pub(super) weight_one: i32,
}

impl<const INPUTS: usize, const OUTPUTS: usize> Layer<INPUTS, OUTPUTS> {
    pub(super) const fn biases(&self) -> usize {
        self.start + INPUTS * OUTPUTS
    }

    pub(super) const fn end(&self) -> usize {
        self.biases() + OUTPUTS
    }

    pub(super) fn forward(&self, parameters: &[f32], inputs: &[f32; INPUTS]) -> [f32; OUTPUTS] {
        let weights = parameters[self.start..].as_chunks().0;
        std::array::from_fn(|output| {
            dot(&weights[output], inputs) * self.input_scale + parameters[self.biases() + output]
        })
    }

    /// Given the slope of the loss by the outputs, adds that by the parameters to `slopes`, and returns that
    /// by the inputs.
    pub(super) fn backward(
        &self,
        parameters: &[f32],
        inputs: &[f32; INPUTS],
        by_outputs: &[f32; OUTPUTS],
        slopes: &mut [f32],
    ) -> [f32; INPUTS] {
        let (weights, mut by_inputs) = (parameters[self.start..].as_chunks().0, [0.0; INPUTS]);
        for (output, &slope) in by_outputs.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
            slopes[self.biases() + output] += slope;
            add_scaled(&mut slopes[self.start..].as_chunks_mut().0[output], inputs, slope * self.input_scale);
            add_scaled(&mut by_inputs, &weights[output], slope * self.input_scale);
        }
        by_inputs
    }

    /// For each of its parameters, the integer that stands for 1.0.
    pub(super) fn ones(&self) -> impl Iterator<Item = f32> + use<INPUTS, OUTPUTS> {
        let weights = repeat_n(self.weight_one as f32 * self.input_scale, INPUTS * OUTPUTS);
        weights.chain(repeat_n(FEATURE_ONE as f32, OUTPUTS))
    }
}

/// It reads everything before it writes, so the compiler need not fear that the two overlap.
#[inline(always)]
pub(super) fn combine<const N: usize>(
    numbers: &mut [f32; N],
    others: &[f32; N],
    by: impl Fn(f32, f32) -> f32,
) {
    let mut results = *numbers;
    for at in 0..N {
        results[at] = by(results[at], others[at]);
    }
    *numbers = results;
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], addends: &[f32; N], scale: f32) {
    combine(sums, addends, |sum, addend| sum + addend * scale);
}

/// In eight lanes, since the compiler may not reorder a sum of floats to vectorise it.
#[inline(always)]
pub(super) fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        add_products(&mut lanes, one, other);
    }
    lanes.iter().sum()
}

#[inline(always)]
pub(super) fn add_products<const N: usize>(sums: &mut [f32; N], one: &[f32; N], other: &[f32; N]) {
    let mut products = *one;
    combine(&mut products, other, |one, other| one * other);
    add_scaled(sums, &products, 1.0);
}
