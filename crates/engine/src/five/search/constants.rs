//! Every number that shapes the search. Depths are in sixteenths of a ply; 200 in value, and 64 in promise,
//! multiply the odds by e.

use crate::score::Value;

pub(super) type Depth = i32;

pub(super) const PLY: Depth = 16;
/// The table has a byte for a depth, so it counts in steps of so much.
pub(super) const TABLE_STEP: Depth = 4;
/// A value from the table is believed although it is from this much less depth.
pub(super) const TABLE_SLACK: Depth = 12;
/// No line is searched further than this from the root.
pub(super) const MAX_PLY: usize = 240;
pub(super) const ASPIRATION: Value = 30;
/// With more candidates than this at the root, the least promising are dropped, so that a node costs the
/// same on any board.
pub(super) const MOST_CANDIDATES: usize = 160;
/// The most fours in a row that a leaf tries.
pub(super) const LEAF_FOURS: usize = 12;

/// What an answer to an open three costs in depth: less than a ply, since there are so few.
pub(super) const DEFENCE_COST: Depth = 8;
/// What a move costs that makes an open three, or that puts one off with a four.
pub(super) const SHARP_COST: Depth = 12;
/// An open three is still answered this far below depth zero, since its static value is unreliable.
pub(super) const THREAT_EXTENSION: Depth = 12;

const FUTILITY_PER_PLY: Value = 65;
const FUTILITY_UNDER_THREAT: Value = 50;

/// A node whose static value is this far above beta is not searched.
pub(super) fn futility_margin(depth: Depth, threatened: bool) -> Value {
    FUTILITY_PER_PLY * depth / PLY + FUTILITY_UNDER_THREAT * Value::from(threatened)
}

/// In sixteenths of a move.
const MOVES_BASE: i32 = 48;
const MOVES_PER_PLY: i32 = 16;
const MOVES_PER_PLY_SQUARED: i32 = 4;
const SHORTFALL_BASE: i32 = 150;
const SHORTFALL_PER_PLY: i32 = 56;

/// Whether the `index`th move is not worth trying, given that an earlier one does not lose.
/// `shortfall` is how far its promise is below the best one's.
pub(super) fn is_too_late(depth: Depth, index: usize, shortfall: i32) -> bool {
    let moves = MOVES_BASE + (MOVES_PER_PLY + MOVES_PER_PLY_SQUARED * depth / PLY) * depth / PLY;
    index as i32 * 16 >= moves || shortfall > SHORTFALL_BASE + SHORTFALL_PER_PLY * depth / PLY
}

/// The root always tries so many moves, and judges the others as if it were this much deeper.
const ROOT_MOVES: usize = 4;
const ROOT_ALLOWANCE: Depth = 2 * PLY;

pub(super) fn is_too_late_at_root(depth: Depth, index: usize, shortfall: i32) -> bool {
    index >= ROOT_MOVES && is_too_late(depth + ROOT_ALLOWANCE, index, shortfall)
}

const DESPAIR_BASE: i32 = 6;
const DESPAIR_PER_PLY: i32 = 3;

/// How many moves are tried before a position where they all lose is taken for lost.
pub(super) fn despair_limit(depth: Depth) -> usize {
    (DESPAIR_BASE + DESPAIR_PER_PLY * depth / PLY) as usize
}

/// In 256ths of the unit of depth.
const REDUCTION_BY_SHORTFALL: i32 = 55;
const LARGEST_SHORTFALL: i32 = 400;
/// A node that is expected to fail high reduces by this much more, and a principal one by this much less.
pub(super) const CUT_NODE_REDUCTION: Depth = 22;
pub(super) const PRINCIPAL_EXTENSION: Depth = 16;

/// The less promising a move, the less deep it is searched at first.
pub(super) fn reduction(shortfall: i32) -> Depth {
    shortfall.clamp(0, LARGEST_SHORTFALL) * REDUCTION_BY_SHORTFALL / 256
}

/// A count in the history stays within this, and at the limit adds [`HISTORY_PROMISE`] to its move.
pub(super) const HISTORY_LIMIT: i32 = 8192;
pub(super) const HISTORY_PROMISE: i32 = 140;
/// What a move gains that was the last to refute the opponent's move.
pub(super) const REFUTATION_PROMISE: i32 = 40;
const HISTORY_PER_PLY: i32 = 160;

pub(super) fn history_bonus(depth: Depth) -> i32 {
    (HISTORY_PER_PLY * depth / PLY).clamp(0, HISTORY_LIMIT / 5)
}
