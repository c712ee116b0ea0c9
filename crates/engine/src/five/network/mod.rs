//! The neural network that evaluates positions and orders moves. It is updated incrementally, like an NNUE.
//!
//! 1. **Features.** Each line through an empty cell selects a *row* of weights by its pattern of stones, and so
//!    does each nearby stone between the lines. A cell's features are the sum of its rows after a ReLU, which lets two
//!    crossing lines be worth more together than apart.
//! 2. **Hidden layer.** The features are summed over the board and feed one small layer.
//! 3. **Value head.** From that layer come the score and its *predicted error*: how far a short search is expected
//!    to differ from the score.
//! 4. **Policy head.** From the same layer come the *policy weights*. Their dot product with a cell's features is
//!    the cell's coarse policy. The weights depend on the position, so attack and defence prefer different moves.
//! 5. **Refined policy.** A good move also improves the other cells on its lines. For the moves with the best
//!    coarse policy, the *shortlist*, some features of those cells are summed into *contexts*, each scaled by a *gate*
//!    that the line's stones select. The contexts have policy weights too.
//!
//! No weight belongs to a place on the board, so one network serves every size.

mod evaluator;
pub(super) mod file;
mod kernels;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::{array::from_fn, convert::identity, sync::OnceLock};

pub(super) use evaluator::{Evaluation, Evaluator};
use file::{HIDDEN_NUMBERS, POLICY_NUMBERS};

use super::board::{
    half::{Half, NEAR_CELLS, ROWS},
    vicinity::{HALF_VIEWS, PLACES},
};
use crate::{Side, Variant, WeightsFile, search::Job};

/// How many features a cell has from one side's point of view. Both sides' views are kept.
pub(super) const VIEW: usize = 32;
pub(super) const FEATURES: usize = 2 * VIEW;
pub(super) const HIDDEN: usize = 32;
pub(super) const OUTPUTS: usize = 2;
/// How many features of each view the cells in line can see. Each pair of those features makes one context.
pub(super) const SHARED: usize = VIEW / NEAR_CELLS;
pub(super) const CONTEXTS: usize = SHARED;

/// The rows are in three groups: line patterns, stones between lines, and gates. A gate row holds, for one pattern
/// of a line, the weights of the shared features at each distance.
pub(super) const PLACE_ROWS: usize = ROWS;
pub(super) const GATE_ROWS: usize = PLACE_ROWS + 2 * PLACES;
const GATES: usize = HALF_VIEWS * HALF_VIEWS;
pub(super) const LEARNED_ROWS: usize = GATE_ROWS + GATES;
/// The row of an occupied cell. It is so negative that the ReLU zeroes all features.
const FILLED_ROW: u16 = LEARNED_ROWS as u16;

/// The integers that stand for 1.0 in each part of the network.
pub(super) const FEATURE_ONE: i32 = 128;
pub(super) const LAYER_WEIGHT_ONE: i32 = 1024;
pub(super) const OUTPUT_WEIGHT_ONE: i32 = 256;
/// The most that a layer takes in or gives out, so that its sums fit 32 bits.
pub(super) const LAYER_CEILING: i32 = 12_000;
/// The score at which the odds of winning are e to one.
pub(super) const SCORE_PER_LOGIT: i32 = 200;
/// The difference in policy at which one move is e times as likely to be best as another.
pub(super) const POLICY_PER_LOGIT: i32 = 64;
/// A move is on the shortlist if its coarse policy is within this margin of the best.
pub(super) const SHORTLIST_MARGIN: i32 = 250;

/// A line's features: the first player's view, then the second's.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; FEATURES]);

impl Row {
    const FILLED: Row = Row([i16::MIN / 2; FEATURES]);

    /// Whether this sum of rows includes the filled one.
    fn is_filled(&self) -> bool {
        self.0[0] < Row::FILLED.0[0] / 2
    }
}

/// A dense layer. Its weights are stored by pairs of inputs, as the multiply-add instructions take them.
#[repr(C, align(64))]
struct Layer<const PAIRS: usize, const WIDTH: usize> {
    weights: [[[i16; 2]; WIDTH]; PAIRS],
    biases: [i32; WIDTH],
}

/// The layers above the cells, for one player to move.
struct Head {
    /// From the summed features to the hidden units.
    hidden: Layer<{ FEATURES / 2 }, HIDDEN>,
    /// From the hidden units to the policy weight of each feature and context.
    policy: Layer<{ HIDDEN / 2 }, { FEATURES + CONTEXTS }>,
    /// From the hidden units to the score and the predicted error.
    outputs: [[i16; HIDDEN]; OUTPUTS],
    output_biases: [i32; OUTPUTS],
}

pub(crate) struct Network {
    rows: Vec<Row>,
    heads: [Head; 2],
}

impl Network {
    /// The network that the job's options name, or else the embedded one.
    pub(super) fn of<'a>(job: &Job<'a>) -> &'a Network {
        let loaded = job.options.weights.as_ref().map(|weights| &*weights.0);
        loaded.unwrap_or_else(|| Network::embedded(job.game.rules().variant()))
    }

    /// It is parsed when it is first needed.
    fn embedded(variant: Variant) -> &'static Network {
        static PARSED: [OnceLock<Network>; WeightsFile::ALL.len()] = [const { OnceLock::new() }; _];
        let (bytes, number) = file::embedded(variant);
        PARSED[number]
            .get_or_init(|| Network::new(&file::read_blocks(bytes).expect("a test reads every file")))
    }

    /// From the blocks of a [`file`](mod@file).
    fn new(blocks: &[Vec<i16>]) -> Network {
        let [first, second] =
            Side::BOTH.map(|side| blocks[side.index() % blocks.len()].split_at(LEARNED_ROWS * VIEW));
        let views = [first, second].map(|(views, _)| views.as_chunks::<VIEW>().0);
        let both_views = |(row, swapped): (usize, u16)| {
            Row(bytemuck::cast([views[0][row], views[1][usize::from(swapped)]]))
        };
        let learned = swapped_rows().into_iter().enumerate().map(both_views);
        Network {
            rows: learned.chain([Row::FILLED]).collect(),
            heads: [Head::new(first.1, Side::First), Head::new(second.1, Side::Second)],
        }
    }

    #[inline(always)]
    fn row(&self, row: u16) -> &[i16; FEATURES] {
        &self.rows[usize::from(row)].0
    }
}

impl Head {
    /// Reorders the weights: a file has the mover's view first, and a [`Row`] the first player's.
    fn new(numbers: &[i16], mover: Side) -> Head {
        let in_file = |at: usize| at ^ (mover.index() * if at < FEATURES { VIEW } else { CONTEXTS / 2 });
        let (hidden, rest) = numbers.split_at(HIDDEN_NUMBERS);
        let (policy, output) = rest.split_at(POLICY_NUMBERS);
        Head {
            hidden: Layer::new(hidden, in_file, identity),
            policy: Layer::new(policy, identity, in_file),
            outputs: from_fn(|at| output.as_chunks().0[at]),
            output_biases: from_fn(|at| i32::from(output[OUTPUTS * HIDDEN + at]) * OUTPUT_WEIGHT_ONE),
        }
    }
}

impl<const PAIRS: usize, const WIDTH: usize> Layer<PAIRS, WIDTH> {
    /// `input` and `output` map the index of an input or output of the layer to its index in `numbers`.
    fn new(numbers: &[i16], input: impl Fn(usize) -> usize, output: impl Fn(usize) -> usize) -> Self {
        let (weights, biases) = numbers.split_at(2 * PAIRS * WIDTH);
        let weight = |from: usize, to: usize| weights[output(to) * 2 * PAIRS + input(from)];
        Layer {
            weights: from_fn(|pair| from_fn(|to| [weight(2 * pair, to), weight(2 * pair + 1, to)])),
            biases: from_fn(|to| i32::from(biases[output(to)]) * LAYER_WEIGHT_ONE),
        }
    }
}

/// The row for a stone of `side` in a place of this `kind`.
pub(super) fn place_row(kind: usize, side: Side) -> u16 {
    (PLACE_ROWS + 2 * kind + side.index()) as u16
}

/// For each row, the row of the same stones with the colours swapped.
pub(super) fn swapped_rows() -> Vec<u16> {
    let halves: Vec<_> =
        Half::all(NEAR_CELLS).iter().map(|half| (half.near(), half.with_colours_swapped().near())).collect();
    let mut swapped: Vec<u16> = (0..LEARNED_ROWS as u16).collect();
    swapped[PLACE_ROWS..GATE_ROWS].chunks_mut(2).for_each(<[u16]>::reverse);
    for (left, left_swapped) in &halves {
        for (right, right_swapped) in &halves {
            swapped[usize::from(left.row(*right))] = left_swapped.row(*right_swapped);
        }
    }
    swapped
}
