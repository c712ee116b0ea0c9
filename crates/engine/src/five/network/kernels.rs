//! The network's arithmetic. It is all integers, so every machine gets the same result.
//!
//! The loops are written for the compiler to vectorise: with SSE2 or NEON everywhere, and a second time
//! with AVX2 for the processors that have it.

use std::array::from_fn;

use super::{
    FEATURE_CEILING, FEATURE_ONE, FEATURES, HIDDEN, Head, LAYER_CEILING, LAYER_WEIGHT_ONE, Layer, Network,
    OUTPUT_WEIGHT_ONE, PROMISE_PER_LOGIT, SCORE_PER_LOGIT,
};
use crate::{
    Side,
    five::board::{Change, Id, Spot},
};

/// Each feature summed over all empty cells.
pub(super) type Sums = [i32; FEATURES];
type Features = [i16; FEATURES];

/// The instructions to compute with.
#[derive(Clone, Copy)]
pub(super) struct Kernels {
    /// True only if the processor has AVX2.
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

/// Defines a method of [`Kernels`] that runs the function of the same name, here or in `avx2`.
macro_rules! dispatch {
    ($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?) => {
        #[inline]
        pub(super) fn $name(self, $($argument: $type),*) $(-> $result)? {
            #[cfg(target_arch = "x86_64")]
            if self.avx2 {
                // SAFETY: `avx2` is set only after the processor has reported AVX2.
                #[allow(unsafe_code)]
                return unsafe { avx2::$name($($argument),*) };
            }
            $name($($argument),*)
        }
    };
}

impl Kernels {
    #[cfg(test)]
    pub(super) const PORTABLE: Kernels = Kernels {
        #[cfg(target_arch = "x86_64")]
        avx2: false,
    };

    pub(super) fn fastest() -> Kernels {
        Kernels {
            #[cfg(target_arch = "x86_64")]
            avx2: std::arch::is_x86_feature_detected!("avx2"),
        }
    }

    dispatch!(sum_up(network: &Network, spots: &[Spot]) -> Sums);
    dispatch!(apply(network: &Network, changes: &[Change], sums: &mut Sums));
    dispatch!(score(network: &Network, sums: &Sums, mover: Side) -> i32);
    dispatch!(rate(network: &Network, sums: &Sums, spots: &[Spot], mover: Side, moves: &mut [(i32, Id)]));
}

#[inline(always)]
fn each(one: &Features, other: &Features, combine: impl Fn(i16, i16) -> i16) -> Features {
    let mut result = [0; FEATURES];
    for at in 0..FEATURES {
        result[at] = combine(one[at], other[at]);
    }
    result
}

#[inline(always)]
fn add_rows(network: &Network, rows: [u16; 4]) -> Features {
    let row = |axis: usize| &network.rows[usize::from(rows[axis])].0;
    each(
        &each(row(0), row(1), i16::wrapping_add),
        &each(row(2), row(3), i16::wrapping_add),
        i16::wrapping_add,
    )
}

#[inline(always)]
fn activate(input: i16) -> i16 {
    input.clamp(0, FEATURE_CEILING)
}

#[inline(always)]
fn sum_up(network: &Network, spots: &[Spot]) -> Sums {
    let mut sums = [0; FEATURES];
    for spot in spots.iter().filter(|spot| spot.rows != [0; 4]) {
        let inputs = add_rows(network, spot.rows);
        for at in 0..FEATURES {
            sums[at] += i32::from(activate(inputs[at]));
        }
    }
    sums
}

/// The first change is the cell that was filled, which counts no more.
#[inline(always)]
fn apply(network: &Network, changes: &[Change], sums: &mut Sums) {
    let Some((filled, others)) = changes.split_first() else { return };
    let mut gain =
        each(&[0; FEATURES], &add_rows(network, filled.before.rows), |zero, input| zero - activate(input));
    for change in others {
        let row = |row: u16| &network.rows[usize::from(row)].0;
        let before = add_rows(network, change.before.rows);
        let shift =
            each(row(change.row), row(change.before.rows[usize::from(change.axis) % 4]), i16::wrapping_sub);
        let difference =
            each(&before, &shift, |before, shift| activate(before.wrapping_add(shift)) - activate(before));
        gain = each(&gain, &difference, i16::wrapping_add);
    }
    for at in 0..FEATURES {
        sums[at] += i32::from(gain[at]);
    }
}

/// Adds to each of eight sums its two weights times the two inputs.
trait MultiplyAdd: Fn([i32; 8], [[i16; 2]; 8], [i16; 2]) -> [i32; 8] + Copy {}

impl<F: Fn([i32; 8], [[i16; 2]; 8], [i16; 2]) -> [i32; 8] + Copy> MultiplyAdd for F {}

#[inline(always)]
fn multiply_add(sums: [i32; 8], weights: [[i16; 2]; 8], inputs: [i16; 2]) -> [i32; 8] {
    from_fn(|at| sums[at].wrapping_add(dot(&weights[at], &inputs)))
}

impl<const PAIRS: usize, const OUTPUTS: usize> Layer<PAIRS, OUTPUTS> {
    /// No output is below `floor`.
    #[inline(always)]
    fn run(&self, inputs: &[i16], floor: i32, multiply_add: impl MultiplyAdd) -> [i16; OUTPUTS] {
        let mut sums = self.biases;
        for (weights, &pair) in self.weights.iter().zip(inputs.as_chunks().0) {
            for (sums, &weights) in sums.as_chunks_mut().0.iter_mut().zip(weights.as_chunks().0) {
                *sums = multiply_add(*sums, weights, pair);
            }
        }
        narrow(&sums, |sum| (sum / LAYER_WEIGHT_ONE).clamp(floor, LAYER_CEILING))
    }
}

#[inline(always)]
fn narrow<const N: usize>(wide: &[i32; N], shrink: impl Fn(i32) -> i32) -> [i16; N] {
    let mut result = [0; N];
    for at in 0..N {
        result[at] = shrink(wide[at]) as i16;
    }
    result
}

#[inline(always)]
fn dot<const N: usize>(one: &[i16; N], other: &[i16; N]) -> i32 {
    one.iter().zip(other).fold(0, |sum, (&one, &other)| sum.wrapping_add(i32::from(one) * i32::from(other)))
}

#[inline(always)]
fn units(head: &Head, sums: &Sums, multiply_add: impl MultiplyAdd) -> [i16; HIDDEN] {
    head.hidden.run(&narrow(sums, |sum| sum.min(LAYER_CEILING)), 0, multiply_add)
}

#[inline(always)]
fn score_with(head: &Head, sums: &Sums, multiply_add: impl MultiplyAdd) -> i32 {
    let output = dot(&units(head, sums, multiply_add), &head.output).wrapping_add(head.output_bias);
    output / OUTPUT_WEIGHT_ONE * SCORE_PER_LOGIT / FEATURE_ONE
}

/// What each feature of a cell adds to its promise, in this position.
#[inline(always)]
fn focus(head: &Head, sums: &Sums, multiply_add: impl MultiplyAdd) -> Features {
    head.focus.run(&units(head, sums, multiply_add), -LAYER_CEILING, multiply_add)
}

#[inline(always)]
fn add_promises(network: &Network, focus: &Features, spots: &[Spot], moves: &mut [(i32, Id)]) {
    for (promise, id) in moves {
        let mut features = add_rows(network, spots[*id as usize].rows);
        features.iter_mut().for_each(|feature| *feature = activate(*feature));
        *promise += dot(&features, focus) / (FEATURE_ONE * FEATURE_ONE / PROMISE_PER_LOGIT);
    }
}

fn score(network: &Network, sums: &Sums, mover: Side) -> i32 {
    score_with(&network.heads[mover.index()], sums, multiply_add)
}

fn rate(network: &Network, sums: &Sums, spots: &[Spot], mover: Side, moves: &mut [(i32, Id)]) {
    add_promises(network, &focus(&network.heads[mover.index()], sums, multiply_add), spots, moves);
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{_mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};

    use bytemuck::cast;

    use super::{Change, Id, Network, Side, Spot, Sums};

    #[target_feature(enable = "avx2")]
    pub(super) fn sum_up(network: &Network, spots: &[Spot]) -> Sums {
        super::sum_up(network, spots)
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn apply(network: &Network, changes: &[Change], sums: &mut Sums) {
        super::apply(network, changes, sums);
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn score(network: &Network, sums: &Sums, mover: Side) -> i32 {
        super::score_with(&network.heads[mover.index()], sums, |a, b, c| multiply_add(a, b, c))
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn rate(network: &Network, sums: &Sums, spots: &[Spot], mover: Side, moves: &mut [(i32, Id)]) {
        let focus = super::focus(&network.heads[mover.index()], sums, |a, b, c| multiply_add(a, b, c));
        super::add_promises(network, &focus, spots, moves);
    }

    /// The compiler does not find the instruction that multiplies and adds pairs, so this names it.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn multiply_add(sums: [i32; 8], weights: [[i16; 2]; 8], inputs: [i16; 2]) -> [i32; 8] {
        cast(_mm256_add_epi32(cast(sums), _mm256_madd_epi16(cast(weights), _mm256_set1_epi32(cast(inputs)))))
    }
}
