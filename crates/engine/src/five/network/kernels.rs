//! The network's arithmetic. It is all integers, so every machine gets the same result.
//!
//! The loops are written for the compiler to vectorise: with SSE2 or NEON everywhere, and a second time
//! with AVX2 for the processors that have it.

use super::{
    FEATURE_CEILING, FEATURE_ONE, FEATURES, HIDDEN_WEIGHT_ONE, Head, Network, OUTPUT_WEIGHT_ONE,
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

/// Defines a method of [`Kernels`] that runs the function of the same name with the chosen instructions.
macro_rules! dispatch {
    ($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?) => {
        #[inline]
        pub(super) fn $name(self, $($argument: $type),*) $(-> $result)? {
            #[cfg(target_arch = "x86_64")]
            if self.avx2 {
                #[target_feature(enable = "avx2")]
                fn with_avx2($($argument: $type),*) $(-> $result)? {
                    $name($($argument),*)
                }
                // SAFETY: `avx2` is set only after the processor has reported AVX2.
                #[allow(unsafe_code)]
                return unsafe { with_avx2($($argument),*) };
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
fn score(network: &Network, sums: &Sums, mover: Side) -> i32 {
    let head: &Head = &network.heads[mover.index()];
    let mut inputs = [0_i16; FEATURES];
    for at in 0..FEATURES {
        inputs[at] = sums[at].min(SUM_CEILING) as i16;
    }
    let mut hidden = head.hidden_bias;
    for (weights, &[one, other]) in head.hidden.iter().zip(inputs.as_chunks().0) {
        for (unit, weights) in hidden.iter_mut().zip(weights) {
            let both = i32::from(weights[0]) * i32::from(one) + i32::from(weights[1]) * i32::from(other);
            *unit = unit.wrapping_add(both);
        }
    }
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
        let inputs = add_rows(network, spots[*id as usize].rows);
        let mut sum = 0;
        for at in 0..FEATURES {
            sum += i32::from(activate(inputs[at])) * i32::from(weights[at]);
        }
        *promise += sum / (FEATURE_ONE * OUTPUT_WEIGHT_ONE / PROMISE_PER_LOGIT);
    }
}
