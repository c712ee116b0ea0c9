//! Every number that shapes the search. Depths are in sixteenths of a ply; 200 in value, and 64 in promise,
//! multiply the odds by e.

use super::ordering::Rank;
use crate::score::Value;

pub(super) type Depth = i32;

pub(super) const PLY: Depth = 16;
/// The table has a byte for a depth, so it counts in steps of so much.
pub(super) const TABLE_STEP: Depth = 4;
/// No line is searched further than this from the root.
pub(super) const MAX_PLY: usize = 240;
pub(super) const ASPIRATION: Value = 30;
/// With more candidates than this at the root, the least promising are dropped, so that a node costs the
/// same on any board.
pub(super) const MOST_CANDIDATES: usize = 160;
/// The most fours in a row that a leaf tries.
pub(super) const LEAF_FOURS: usize = 12;
/// A count in the history stays within this.
pub(super) const HISTORY_LIMIT: i32 = 8192;
/// The root always tries so many moves.
const ROOT_MOVES: usize = 4;
const LARGEST_LEAD: Value = 400;

/// Defines [`Constants`] from lines of `name: value, step, least;`. The tuner tries values a
/// step to either side, and none below the least.
macro_rules! tuned {
    ($($(#[$doc:meta])* $name:ident: $value:literal, $step:literal, $least:literal;)*) => {
        /// The numbers that games of the engine against itself have tuned.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(unreachable_pub, reason = "only the feature `train` exports it")]
        pub struct Constants {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        #[allow(unreachable_pub, reason = "only the feature `train` exports it")]
        impl Constants {
            /// Those that the engine plays with.
            pub const TUNED: Constants = Constants { $($name: $value,)* };

            /// Each one's name, value, step and least value.
            #[cfg(feature = "train")]
            pub fn each(&mut self) -> Vec<(&'static str, &mut i32, i32, i32)> {
                vec![$((stringify!($name), &mut self.$name, $step, $least),)*]
            }
        }
    };
}

tuned! {
    /// A value from the table is believed although it is from this much less depth.
    table_slack: 18, 6, 0;
    quiet_cost: 16, 3, 4;
    /// What an answer to an open three costs in depth: less than a ply, since there are so few.
    defence_cost: 5, 3, 2;
    three_cost: 11, 3, 2;
    four_cost: 13, 4, 2;
    /// For a four that only puts off the answer to an open three.
    delay_cost: 11, 4, 2;
    /// An open three is still answered this far below depth zero, since its static value is unreliable.
    threat_extension: 20, 6, 0;
    /// A node with no move in the table loses this much depth, if it is to have a best move.
    unknown_reduction: 3, 4, 0;

    /// A constant `by_doubt` is in 256ths of the doubt beyond this.
    usual_doubt: 152, 30, 0;
    depth_by_doubt: 16, 8, -30;

    futility_base: -5, 25, -100;
    futility_per_ply: 48, 15, 5;
    futility_under_threat: 117, 35, -100;
    futility_by_doubt: 202, 64, -200;

    /// In sixteenths of a move.
    moves_base: 24, 12, 17;
    moves_per_ply: 10, 6, 0;
    moves_per_ply_squared: 2, 2, 0;
    shortfall_base: 101, 35, 0;
    shortfall_per_ply: 61, 15, 4;
    /// The root judges its moves as if it were this much deeper.
    root_allowance: 46, 16, 0;
    despair_base: 3, 2, 2;
    /// In sixteenths of a move.
    despair_per_ply: 26, 16, 4;

    /// In 256ths of the unit of depth.
    reduction_by_shortfall: 53, 12, 0;
    /// For each doubling of the move's place in the order.
    reduction_by_index: 7, 3, 0;
    /// What a move is spared, in 256ths of the amount by which its static value is above alpha.
    relief_by_lead: 12, 8, -20;
    largest_shortfall: 471, 80, 50;
    /// A node that is expected to fail high reduces by this much more, and a principal one by this much less.
    cut_node_reduction: 19, 8, -20;
    principal_extension: 15, 8, -20;

    history_base: 86, 100, 0;
    history_per_ply: 180, 60, 0;
    /// What each count in the history adds to its move at the limit.
    history_promise: 149, 40, 0;
    opposing_history_promise: 38, 30, -100;
    reply_history_promise: 53, 40, -100;
    /// What a move gains that was the last to refute the opponent's move.
    refutation_promise: 64, 20, 0;
}

impl Constants {
    /// The depth that a position gains by the doubt about it. It is less than any move costs, so every line ends.
    pub(super) fn extension(&self, doubt: Value) -> Depth {
        let costs = [self.defence_cost, self.three_cost, self.four_cost, self.delay_cost];
        self.by_doubt(doubt, self.depth_by_doubt).min(costs.into_iter().fold(self.quiet_cost, Ord::min) - 1)
    }

    fn by_doubt(&self, doubt: Value, slope: i32) -> i32 {
        (doubt - self.usual_doubt) * slope / 256
    }

    /// A node whose static value is this far above beta is not searched.
    pub(super) fn futility_margin(&self, depth: Depth, threatened: bool, doubt: Value) -> Value {
        let margin = self.futility_base
            + self.futility_per_ply * depth / PLY
            + self.futility_under_threat * Value::from(threatened)
            + self.by_doubt(doubt, self.futility_by_doubt);
        margin.max(0)
    }

    /// Whether a move is not worth trying, given that an earlier one does not lose.
    pub(super) fn is_too_late(&self, depth: Depth, rank: Rank) -> bool {
        let moves =
            self.moves_base + (self.moves_per_ply + self.moves_per_ply_squared * depth / PLY) * depth / PLY;
        rank.index as i32 * 16 >= moves
            || rank.shortfall > self.shortfall_base + self.shortfall_per_ply * depth / PLY
    }

    pub(super) fn is_too_late_at_root(&self, depth: Depth, rank: Rank) -> bool {
        rank.index >= ROOT_MOVES && self.is_too_late(depth + self.root_allowance, rank)
    }

    /// How many moves are tried before a position where they all lose is taken for lost.
    pub(super) fn despair_limit(&self, depth: Depth) -> usize {
        (self.despair_base + self.despair_per_ply * depth.max(0) / PLY / 16) as usize
    }

    /// The less promising a move, the less deep it is searched at first. `lead` is how far its static value is
    /// above alpha.
    pub(super) fn reduction(&self, rank: Rank, lead: Value) -> Depth {
        let by_shortfall = rank.shortfall.clamp(0, self.largest_shortfall) * self.reduction_by_shortfall;
        (by_shortfall - lead.clamp(0, LARGEST_LEAD) * self.relief_by_lead) / 256
            + self.reduction_by_index * rank.index.max(1).ilog2() as i32
    }

    pub(super) fn history_bonus(&self, depth: Depth) -> i32 {
        (self.history_base + self.history_per_ply * depth / PLY).clamp(0, HISTORY_LIMIT / 5)
    }
}
