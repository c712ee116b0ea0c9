//! Every number that shapes the search. Depths are in quarters of a ply; 200 in value, and 64 in promise,
//! multiply the odds by e.

use crate::score::Value;

pub(super) type Depth = i32;

pub(super) const PLY: Depth = 4;
/// No line is searched further than this from the root.
pub(super) const MAX_PLY: usize = 240;
pub(super) const ASPIRATION: Value = 40;
/// With more candidates than this at the root, the least promising are dropped, so that a node costs the
/// same on any board.
pub(super) const MOST_CANDIDATES: usize = 160;
/// The most fours in a row that a leaf tries.
pub(super) const LEAF_FOURS: usize = 12;

/// What an answer to an open three costs in depth: less than a ply, since there are so few.
pub(super) const DEFENCE_COST: Depth = 2;
/// From this depth, a node without a move from the table is searched a ply less.
pub(super) const UNGUIDED_DEPTH: Depth = 16;

const FUTILITY_BASE: Value = 20;
const FUTILITY_PER_PLY: Value = 60;
const FUTILITY_UNDER_THREAT: Value = 40;

/// A node whose static value is this far above beta is not searched.
pub(super) fn futility_margin(depth: Depth, threatened: bool) -> Value {
    FUTILITY_BASE + FUTILITY_PER_PLY * depth / PLY + FUTILITY_UNDER_THREAT * Value::from(threatened)
}

const RAZOR_BASE: Value = 60;
const RAZOR_PER_PLY: Value = 60;
const RAZOR_PER_PLY_SQUARED: Value = 8;

/// A node whose static value is this far below alpha gets only the search of fours.
pub(super) fn razor_margin(depth: Depth) -> Value {
    RAZOR_BASE + (RAZOR_PER_PLY + RAZOR_PER_PLY_SQUARED * depth / PLY) * depth / PLY
}

/// In sixteenths of a move.
const MOVES_BASE: i32 = 48;
const MOVES_PER_PLY: i32 = 16;
const MOVES_PER_PLY_SQUARED: i32 = 4;
const SHORTFALL_BASE: i32 = 130;
const SHORTFALL_PER_PLY: i32 = 40;

/// Whether the `index`th move is not worth trying, given that an earlier one does not lose.
/// `shortfall` is how far its promise is below the best one's.
pub(super) fn is_too_late(depth: Depth, index: usize, shortfall: i32) -> bool {
    let moves = MOVES_BASE + (MOVES_PER_PLY + MOVES_PER_PLY_SQUARED * depth / PLY) * depth / PLY;
    index as i32 * 16 >= moves || shortfall > SHORTFALL_BASE + SHORTFALL_PER_PLY * depth / PLY
}

const DESPAIR_BASE: i32 = 10;

/// How many moves are tried before a position where they all lose is taken for lost.
pub(super) fn despair_limit(depth: Depth) -> usize {
    (DESPAIR_BASE + depth) as usize
}

/// In 256ths of the unit of depth.
const REDUCTION_BY_ORDER: i32 = 16;
const REDUCTION_BY_SHORTFALL: i32 = 8;
/// A node that is expected to fail high reduces by this much more, and a principal one by this much less.
pub(super) const CUT_NODE_REDUCTION: Depth = 4;
pub(super) const PRINCIPAL_EXTENSION: Depth = 4;

/// How much less deep a late move is searched at first.
pub(super) fn reduction(depth: Depth, index: usize, shortfall: i32) -> Depth {
    let four_logs = |number: usize| (number as u64).saturating_pow(4).max(1).ilog2() as i32;
    let by_order = four_logs(index + 1) * four_logs((depth / PLY) as usize) * REDUCTION_BY_ORDER;
    (by_order + shortfall.clamp(0, 400) * REDUCTION_BY_SHORTFALL) / 256
}

/// A count in the history stays within this, and at the limit adds [`HISTORY_PROMISE`] to its move.
pub(super) const HISTORY_LIMIT: i32 = 8192;
pub(super) const HISTORY_PROMISE: i32 = 128;
const HISTORY_PER_PLY: i32 = 160;

pub(super) fn history_bonus(depth: Depth) -> i32 {
    (HISTORY_PER_PLY * depth / PLY).min(HISTORY_LIMIT / 5)
}
