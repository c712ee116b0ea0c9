//! The learned evaluation and move ordering.
//!
//! Each line through an empty cell selects a row of numbers. A cell adds its rows up and keeps what is
//! positive: that is where two lines that cross come to be worth more than apart. The features of a cell
//! say how good a move it is, and their sum over the board feeds a small layer that says who stands better.
//! No weight belongs to a place on the board, so one network serves every size.

mod evaluator;
mod kernels;

use std::sync::LazyLock;

pub(super) use evaluator::Evaluator;

use super::board::half::{Half, NEAR_CELLS, ROWS};
use crate::Variant;

/// The features of a cell from one side's point of view. Both sides' views are kept.
pub(super) const VIEW: usize = 16;
pub(super) const FEATURES: usize = 2 * VIEW;
pub(super) const HIDDEN: usize = 32;

/// The integers that stand for 1.0 in each part of the network.
pub(super) const FEATURE_ONE: i32 = 128;
pub(super) const HIDDEN_WEIGHT_ONE: i32 = 1024;
pub(super) const OUTPUT_WEIGHT_ONE: i32 = 256;
/// The most that a cell's feature can be, so that the changes of one move fit 16 bits.
pub(super) const FEATURE_CEILING: i16 = 767;
/// The most that the sum of a feature counts for, so that the hidden layer fits 32 bits.
pub(super) const SUM_CEILING: i32 = 12_000;
/// The score at which the odds of winning are e to one.
pub(super) const SCORE_PER_LOGIT: i32 = 200;
/// The difference in promise at which one move is e times as likely to be best as another.
pub(super) const PROMISE_PER_LOGIT: i32 = 64;

/// A weights file is little-endian 16-bit numbers: the rows as the first player sees them, then for the
/// player to move the hidden weights (by unit), the hidden biases, the output weights, the output bias and
/// the weights of a move's promise.
pub(super) const WEIGHTS: usize = ROWS * VIEW + HIDDEN * FEATURES + 2 * HIDDEN + 1 + FEATURES;

/// A line's features: the first player's view, then the second's.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; FEATURES]);

/// The layers above the cells, for one player to move.
#[repr(align(64))]
struct Head {
    /// The hidden weights by feature, and again by pairs of features, as AVX2 takes them.
    hidden_apart: [[i16; HIDDEN]; FEATURES],
    #[cfg(target_arch = "x86_64")]
    hidden_paired: [[[i16; 2]; HIDDEN]; VIEW],
    promise: [i16; FEATURES],
    hidden_bias: [i32; HIDDEN],
    output: [i32; HIDDEN],
    output_bias: i32,
}

pub(super) struct Network {
    rows: Vec<Row>,
    heads: [Head; 2],
}

impl Network {
    pub(super) fn embedded(variant: Variant) -> &'static Network {
        static HEX: LazyLock<Network> =
            LazyLock::new(|| Network::new(include_bytes!("../../../weights/hex.bin")));
        static SQUARE: LazyLock<Network> =
            LazyLock::new(|| Network::new(include_bytes!("../../../weights/square.bin")));
        if variant.is_hexagonal() { &HEX } else { &SQUARE }
    }

    pub(super) fn new(file: &[u8; 2 * WEIGHTS]) -> Network {
        let numbers: Vec<i16> = file.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)).collect();
        let (views, head) = numbers.split_at(ROWS * VIEW);
        let views = views.as_chunks::<VIEW>().0;
        let both_views = |(row, swapped): (usize, u16)| {
            Row(std::array::from_fn(|at| views[if at < VIEW { row } else { swapped.into() }][at % VIEW]))
        };
        Network {
            rows: swapped_rows().into_iter().enumerate().map(both_views).collect(),
            heads: [0, VIEW].map(|own| Head::new(head, own)),
        }
    }
}

impl Head {
    /// The mover's view starts at feature `own` in a row, but always comes first in the file.
    fn new(numbers: &[i16], own: usize) -> Head {
        let in_file = |feature: usize| (feature + own) % FEATURES;
        let (hidden, rest) = numbers.split_at(HIDDEN * FEATURES);
        let weight = |feature: usize, unit: usize| hidden[unit * FEATURES + in_file(feature)];
        Head {
            hidden_apart: std::array::from_fn(|feature| std::array::from_fn(|unit| weight(feature, unit))),
            #[cfg(target_arch = "x86_64")]
            hidden_paired: std::array::from_fn(|pair| {
                std::array::from_fn(|unit| [0, 1].map(|half| weight(2 * pair + half, unit)))
            }),
            hidden_bias: std::array::from_fn(|unit| i32::from(rest[unit]) * HIDDEN_WEIGHT_ONE),
            output: std::array::from_fn(|unit| rest[HIDDEN + unit].into()),
            output_bias: i32::from(rest[2 * HIDDEN]) * OUTPUT_WEIGHT_ONE,
            promise: std::array::from_fn(|feature| rest[2 * HIDDEN + 1 + in_file(feature)]),
        }
    }
}

/// For each row, the row of the same line with the colours swapped.
pub(super) fn swapped_rows() -> Vec<u16> {
    let halves: Vec<_> =
        Half::all(NEAR_CELLS).iter().map(|half| (half.near(), half.with_colours_swapped().near())).collect();
    let mut swapped = vec![0; ROWS];
    for (left, left_swapped) in &halves {
        for (right, right_swapped) in &halves {
            swapped[usize::from(left.row(*right))] = left_swapped.row(*right_swapped);
        }
    }
    swapped
}
