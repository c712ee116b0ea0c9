//! The numbers that shape the search, and the formulas for its pruning and reductions.
//!
//! Depths are in sixteenths of a ply. 200 points of value multiply the odds of winning by e, and 64 points of
//! policy multiply the odds that a move is best by e.

use super::ordering::Rank;
use crate::score::Value;

pub(super) type Depth = i32;

pub(super) const PLY: Depth = 16;
/// The transposition table stores a depth in one byte, in units of this size.
pub(super) const TABLE_STEP: Depth = 8;
/// No line is searched further than this from the root.
pub(super) const MAX_PLY: usize = 240;
/// The aspiration window reaches this far to either side of the last score.
pub(super) const ASPIRATION: Value = 30;
/// The most moves that the root keeps. Those with the lowest policy are dropped, so that a node costs the same on
/// any board.
pub(super) const MOST_CANDIDATES: usize = 160;
/// The longest sequence of fours that the quiescence search tries.
pub(super) const MAX_VCF_FOURS: usize = 12;
/// The largest magnitude of a history counter.
pub(super) const HISTORY_LIMIT: i32 = 8192;
/// Late-move pruning spares this many moves at the root.
const ROOT_MOVES: usize = 4;
/// The correction history learns only from static values within this of level.
pub(super) const LARGEST_CORRECTED: Value = 800;
/// In a reduction, a static value counts as at most this far from alpha.
const LARGEST_LEAD: Value = 400;

/// Defines [`Constants`] from lines of `name: value, step, least;`. The tuner tries values one `step` to either
/// side, and never goes below `least`.
macro_rules! tuned {
    ($($(#[$doc:meta])* $name:ident: $value:literal, $step:literal, $least:literal;)*) => {
        /// The search parameters that are tuned by self-play.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(unreachable_pub, reason = "only the feature `train` exports it")]
        pub struct Constants {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        #[allow(unreachable_pub, reason = "only the feature `train` exports it")]
        impl Constants {
            /// The values that the engine plays with.
            pub const TUNED: Constants = Constants { $($name: $value,)* };

            /// Each parameter's name, value, step and least value.
            #[cfg(feature = "train")]
            pub fn each(&mut self) -> Vec<(&'static str, &mut i32, i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step, $least),)*]
            }
        }
    };
}

tuned! {
    /// A table entry may cause a cutoff although it was searched this much less deep.
    table_slack: 18, 6, 0;
    /// A table entry is not replaced by a result that is more than this less deep.
    table_keep: 16, 8, 0;
    /// A `cost` is the depth that a move uses up. This is for a move that makes no threat.
    quiet_cost: 19, 3, 4;
    /// The cost of an answer to an open three. It is well under a ply, since there are few such answers.
    defence_cost: 5, 3, 2;
    three_cost: 12, 3, 2;
    four_cost: 12, 4, 2;
    /// The cost of a four that only delays the answer to an open three.
    delay_cost: 10, 4, 2;
    /// An open three is still answered this far below depth zero, since its static value is unreliable.
    threat_extension: 20, 6, 0;
    /// Internal iterative reduction: a PV or cut node without a table move loses this much depth.
    iterative_reduction: 3, 4, 0;

    /// The network's predicted error in an ordinary position. A parameter named `by_error` is a slope, in 256ths,
    /// on the excess over this.
    usual_error: 152, 30, 0;
    extension_by_error: 8, 8, -30;

    /// The margin of reverse futility pruning, in points of value.
    futility_base: 0, 25, -100;
    futility_per_ply: 35, 15, 5;
    futility_under_threat: 117, 35, -100;
    futility_by_error: 265, 64, -200;
    /// How fast the correction history learns.
    correction_rate: 36, 12, 0;

    /// Late-move pruning by index: how many moves are searched, in sixteenths of a move.
    late_move_base: 24, 12, 17;
    late_move_per_ply: 9, 6, 0;
    late_move_per_ply_squared: 2, 2, 0;
    /// Late-move pruning by policy: the largest policy gap that is searched.
    policy_gap_base: 101, 35, 0;
    policy_gap_per_ply: 53, 15, 4;
    /// The root prunes late moves as if it were this much deeper.
    root_allowance: 46, 16, 0;

    /// The move-count limit, in moves.
    move_count_base: 3, 2, 2;
    /// In sixteenths of a move.
    move_count_per_ply: 26, 16, 4;

    /// Late-move reduction: the depth lost for each 256 points of policy gap.
    reduction_by_gap: 61, 12, 0;
    /// The depth lost each time the move's index doubles.
    reduction_by_index: 7, 3, 0;
    /// The depth given back for each 256 points by which the move's static value exceeds alpha, or taken for
    /// each by which it falls short.
    relief_by_lead: 14, 8, -20;
    largest_reduced_gap: 471, 80, 50;
    /// A cut node reduces its late moves by this much more.
    cut_node_reduction: 19, 8, -20;
    /// A PV node reduces its late moves by this much less.
    pv_node_relief: 15, 8, -20;
    /// The late answers to an open three are reduced by this much more.
    reduction_under_threat: 8, 6, -20;

    /// How far a cutoff moves a history counter.
    history_base: 86, 100, 0;
    history_per_ply: 180, 60, 0;
    /// A node's first move gets this many sixteenths of that, since its cutoff is no news.
    history_for_first_move: 4, 4, 0;
    /// What each history table adds to a move's policy when its counter is at the limit.
    history_weight: 149, 40, 0;
    opposing_history_weight: 38, 30, -100;
    continuation_weight: 53, 40, -100;
    /// What the countermove gains in policy.
    countermove_bonus: 64, 20, 0;
}

impl Constants {
    /// The extension of a position whose static value is unreliable. It is less than any move costs, so every line
    /// ends.
    pub(super) fn extension(&self, predicted_error: Value) -> Depth {
        let costs = [self.defence_cost, self.three_cost, self.four_cost, self.delay_cost];
        self.by_error(predicted_error, self.extension_by_error)
            .min(costs.into_iter().fold(self.quiet_cost, Ord::min) - 1)
    }

    fn by_error(&self, predicted_error: Value, slope: i32) -> i32 {
        (predicted_error - self.usual_error) * slope / 256
    }

    /// Reverse futility pruning cuts off a node whose static value is this far above beta.
    pub(super) fn futility_margin(&self, depth: Depth, threatened: bool, predicted_error: Value) -> Value {
        let margin = self.futility_base
            + self.futility_per_ply * depth / PLY
            + self.futility_under_threat * Value::from(threatened)
            + self.by_error(predicted_error, self.futility_by_error);
        margin.max(0)
    }

    /// Late-move pruning: whether a move comes too late in the order, or has too large a policy gap, to be
    /// searched. It applies only after some move has avoided a loss.
    pub(super) fn prunes_late_move(&self, depth: Depth, rank: Rank) -> bool {
        let moves = self.late_move_base
            + (self.late_move_per_ply + self.late_move_per_ply_squared * depth / PLY) * depth / PLY;
        rank.index as i32 * 16 >= moves
            || rank.policy_gap > self.policy_gap_base + self.policy_gap_per_ply * depth / PLY
    }

    pub(super) fn prunes_late_root_move(&self, depth: Depth, rank: Rank) -> bool {
        rank.index >= ROOT_MOVES && self.prunes_late_move(depth + self.root_allowance, rank)
    }

    /// The most moves that a quiet node tries. If all of them lose, the node counts as a likely loss.
    pub(super) fn move_count_limit(&self, depth: Depth) -> usize {
        (self.move_count_base + self.move_count_per_ply * depth.max(0) / PLY / 16) as usize
    }

    /// Late-move reduction: how much depth a move loses in its first search. `lead` is how far its static value
    /// exceeds alpha.
    pub(super) fn late_move_reduction(&self, rank: Rank, lead: Value) -> Depth {
        let by_gap = rank.policy_gap.clamp(0, self.largest_reduced_gap) * self.reduction_by_gap;
        (by_gap - lead.clamp(-LARGEST_LEAD, LARGEST_LEAD) * self.relief_by_lead) / 256
            + self.reduction_by_index * rank.index.max(1).ilog2() as i32
    }

    pub(super) fn history_bonus(&self, depth: Depth) -> i32 {
        (self.history_base + self.history_per_ply * depth / PLY).clamp(0, HISTORY_LIMIT / 5)
    }
}
