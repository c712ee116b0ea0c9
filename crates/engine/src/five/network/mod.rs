//! The learned evaluation and move ordering.
//!
//! Each line through an empty cell selects a row of numbers. A cell adds its rows up and keeps what is
//! positive: that is where two lines that cross come to be worth more than apart. The sum of these
//! features over the board feeds a small layer of units. The units say who stands better, and also what to
//! look for in a move: they set the weights that turn one cell's features into its promise.
//! No weight belongs to a place on the board, so one network serves every size.

mod evaluator;
mod kernels;

use std::{array::from_fn, convert::identity, sync::LazyLock};

pub(super) use evaluator::Evaluator;

use super::board::half::{Half, NEAR_CELLS, ROWS};
use crate::Variant;

/// The features of a cell from one side's point of view. Both sides' views are kept.
pub(super) const VIEW: usize = 32;
pub(super) const FEATURES: usize = 2 * VIEW;
pub(super) const HIDDEN: usize = 32;

/// The integers that stand for 1.0 in each part of the network.
pub(super) const FEATURE_ONE: i32 = 128;
pub(super) const LAYER_WEIGHT_ONE: i32 = 1024;
pub(super) const OUTPUT_WEIGHT_ONE: i32 = 256;
/// The most that a cell's feature can be, so that the changes of one move fit 16 bits.
pub(super) const FEATURE_CEILING: i16 = 767;
/// The most that a layer takes in or gives out, so that its sums fit 32 bits.
pub(super) const LAYER_CEILING: i32 = 12_000;
/// The score at which the odds of winning are e to one.
pub(super) const SCORE_PER_LOGIT: i32 = 200;
/// The difference in promise at which one move is e times as likely to be best as another.
pub(super) const PROMISE_PER_LOGIT: i32 = 64;

/// A weights file is little-endian 16-bit numbers: the rows as the first player sees them, then for the
/// player to move the hidden layer, the focus layer and the output. Each has its weights, output by output,
/// and then its biases.
pub(super) const WEIGHTS: usize = ROWS * VIEW + HIDDEN_NUMBERS + FOCUS_NUMBERS + HIDDEN + 1;
const HIDDEN_NUMBERS: usize = (FEATURES + 1) * HIDDEN;
const FOCUS_NUMBERS: usize = (HIDDEN + 1) * FEATURES;

/// A line's features: the first player's view, then the second's.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; FEATURES]);

/// Weights by pairs of inputs, as the vector instructions that multiply and add take them.
#[repr(C, align(64))]
struct Layer<const PAIRS: usize, const OUTPUTS: usize> {
    weights: [[[i16; 2]; OUTPUTS]; PAIRS],
    biases: [i32; OUTPUTS],
}

/// The layers above the cells, for one player to move.
struct Head {
    /// From the sums of the features to the units.
    hidden: Layer<{ FEATURES / 2 }, HIDDEN>,
    /// From the units to what each feature adds to a move's promise.
    focus: Layer<{ HIDDEN / 2 }, FEATURES>,
    output: [i16; HIDDEN],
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
            Row(from_fn(|at| views[if at < VIEW { row } else { swapped.into() }][at % VIEW]))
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
        let (hidden, rest) = numbers.split_at(HIDDEN_NUMBERS);
        let (focus, output) = rest.split_at(FOCUS_NUMBERS);
        Head {
            hidden: Layer::new(hidden, in_file, identity),
            focus: Layer::new(focus, identity, in_file),
            output: from_fn(|unit| output[unit]),
            output_bias: i32::from(output[HIDDEN]) * OUTPUT_WEIGHT_ONE,
        }
    }
}

impl<const PAIRS: usize, const OUTPUTS: usize> Layer<PAIRS, OUTPUTS> {
    /// `input` and `output` give the place that each has in `numbers`.
    fn new(numbers: &[i16], input: impl Fn(usize) -> usize, output: impl Fn(usize) -> usize) -> Self {
        let (weights, biases) = numbers.split_at(2 * PAIRS * OUTPUTS);
        let weight = |from: usize, to: usize| weights[output(to) * 2 * PAIRS + input(from)];
        Layer {
            weights: from_fn(|pair| from_fn(|to| [weight(2 * pair, to), weight(2 * pair + 1, to)])),
            biases: from_fn(|to| i32::from(biases[output(to)]) * LAYER_WEIGHT_ONE),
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
