//! The network's arithmetic. It is all integers, so every machine gets the same result.
//!
//! The loops are written for the compiler to vectorise: with SSE2 or NEON everywhere, and a second time
//! with AVX2 for the processors that have it.

use super::{
    FEATURE_CEILING, FEATURE_ONE, FEATURES, HIDDEN, HIDDEN_WEIGHT_ONE, Head, Network, OUTPUT_WEIGHT_ONE,
    PROMISE_PER_LOGIT, SCORE_PER_LOGIT, SUM_CEILING,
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
    dispatch!(rate(network: &Network, spots: &[Spot], mover: Side, moves: &mut [(i32, Id)]));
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

#[inline(always)]
fn score_with(
    network: &Network,
    sums: &Sums,
    mover: Side,
    layer: impl Fn(&Head, &Features) -> [i32; HIDDEN],
) -> i32 {
    let head: &Head = &network.heads[mover.index()];
    let mut inputs = [0_i16; FEATURES];
    for at in 0..FEATURES {
        inputs[at] = sums[at].min(SUM_CEILING) as i16;
    }
    let hidden = layer(head, &inputs);
    let mut output = head.output_bias;
    for (unit, weight) in hidden.iter().zip(&head.output) {
        output =
            output.wrapping_add((unit.max(&0) / HIDDEN_WEIGHT_ONE).min(SUM_CEILING).wrapping_mul(*weight));
    }
    output / OUTPUT_WEIGHT_ONE * SCORE_PER_LOGIT / FEATURE_ONE
}

/// Adds to each move how promising it looks.
#[inline(always)]
fn rate(network: &Network, spots: &[Spot], mover: Side, moves: &mut [(i32, Id)]) {
    let weights = &network.heads[mover.index()].promise;
    for (promise, id) in moves {
        let mut features = add_rows(network, spots[*id as usize].rows);
        features.iter_mut().for_each(|feature| *feature = activate(*feature));
        *promise += dot(&features, weights) / (FEATURE_ONE * OUTPUT_WEIGHT_ONE / PROMISE_PER_LOGIT);
    }
}

#[inline(always)]
fn dot(one: &Features, other: &Features) -> i32 {
    one.iter().zip(other).fold(0, |sum, (&one, &other)| sum.wrapping_add(i32::from(one) * i32::from(other)))
}

fn score(network: &Network, sums: &Sums, mover: Side) -> i32 {
    score_with(network, sums, mover, |head, inputs| {
        let mut hidden = head.hidden_bias;
        for (weights, &input) in head.hidden_apart.iter().zip(inputs) {
            for (unit, &weight) in hidden.iter_mut().zip(weights) {
                *unit = unit.wrapping_add(i32::from(weight) * i32::from(input));
            }
        }
        hidden
    })
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};

    use bytemuck::cast;

    use super::{Change, HIDDEN, Id, Network, Side, Spot, Sums};

    #[target_feature(enable = "avx2")]
    pub(super) fn sum_up(network: &Network, spots: &[Spot]) -> Sums {
        super::sum_up(network, spots)
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn apply(network: &Network, changes: &[Change], sums: &mut Sums) {
        super::apply(network, changes, sums);
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn rate(network: &Network, spots: &[Spot], mover: Side, moves: &mut [(i32, Id)]) {
        super::rate(network, spots, mover, moves);
    }

    /// The compiler does not find the instruction that multiplies and adds pairs, so this names it.
    #[target_feature(enable = "avx2")]
    pub(super) fn score(network: &Network, sums: &Sums, mover: Side) -> i32 {
        super::score_with(network, sums, mover, |head, inputs| {
            let mut hidden: [__m256i; HIDDEN / 8] = cast(head.hidden_bias);
            for (weights, &pair) in head.hidden_paired.iter().zip(inputs.as_chunks::<2>().0) {
                let pair = _mm256_set1_epi32(cast(pair));
                for (units, &weights) in hidden.iter_mut().zip(weights.as_chunks::<8>().0) {
                    *units = _mm256_add_epi32(*units, _mm256_madd_epi16(cast(weights), pair));
                }
            }
            cast(hidden)
        })
    }
}
