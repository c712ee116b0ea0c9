//! AdamW: gradient descent that scales each step by how large that parameter's slopes have been.

use crate::five::network::VIEW;

const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.995;
const WARM_UP_STEPS: f32 = 100.0;
const SMALLEST_SCALE: f32 = 0.01;
/// Keeps the moments of unused parameters away from the slow subnormal numbers.
const SMALLEST_SLOPE: f32 = 1e-12;
/// No parameter grows beyond this, so that the integer network cannot overflow.
const LARGEST: f32 = 7.9;

pub(super) struct Optimiser {
    mean: Vec<f32>,
    square: Vec<f32>,
    steps: f32,
    /// How much of `square` is still its first value, zero.
    unfilled: f32,
}

impl Optimiser {
    pub(super) fn new(parameters: usize) -> Optimiser {
        Optimiser { mean: vec![0.0; parameters], square: vec![0.0; parameters], steps: 0.0, unfilled: 1.0 }
    }

    /// Moves the parameters against their slopes. `decay` pulls each [`VIEW`] of them towards zero.
    pub(super) fn step(
        &mut self,
        parameters: &mut [f32],
        slopes: &[f32],
        rate: f32,
        decay: impl Fn(usize) -> f32,
    ) {
        self.steps += 1.0;
        self.unfilled *= SQUARE_KEPT;
        let (rate, unbiased) = (rate * (self.steps / WARM_UP_STEPS).min(1.0), 1.0 / (1.0 - self.unfilled));
        let moments = self.mean.chunks_mut(VIEW).zip(self.square.chunks_mut(VIEW));
        let parts = parameters.chunks_mut(VIEW).zip(slopes.chunks(VIEW)).zip(moments);
        for (part, ((parameters, slopes), (means, squares))) in parts.enumerate() {
            let decay = decay(part);
            for ((parameter, slope), (mean, square)) in
                parameters.iter_mut().zip(slopes).zip(means.iter_mut().zip(squares))
            {
                let slope = slope + SMALLEST_SLOPE;
                *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * slope;
                *square = SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * slope * slope;
                let change = *mean / ((*square * unbiased).sqrt() + SMALLEST_SCALE) + decay * *parameter;
                *parameter = (*parameter - rate * change).clamp(-LARGEST, LARGEST);
            }
        }
    }
}
