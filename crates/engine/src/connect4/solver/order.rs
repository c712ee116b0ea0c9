//! Which move the solver tries first. Nothing here can change a result, only the size of the tree.
//!
//! The weights are tuned for the fewest nodes on random positions of 7x6; `tools/tune_connect4.rs` does that.

use super::super::{bits::Bits, board::Board, shape::Shape};

/// Defines [`Weights`] from a line for each feature, with its value in each place of the [`Table`].
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident: $values:expr,)*) => {
        /// What each feature of a move adds to its rank.
        #[derive(Clone, Copy)]
        pub(super) struct Weights {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Weights {
            const fn at(place: usize) -> Weights {
                Weights { $($name: $values[place],)* }
            }

            #[cfg(feature = "train")]
            pub(super) fn each(&mut self) -> Vec<(&'static str, &mut i32)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

weights! {
    /// For each threat of the mover on an upper cell and on a lower one, unless it sits on the opponent's.
    upper_threat: [54, 77, 42, 48],
    lower_threat: [55, 18, -2, 81],
    /// The same again for those that have no opposing threat anywhere below.
    clear_upper_threat: [4, 29, 26, 53],
    clear_lower_threat: [-1, 22, 32, 3],
    any_lower_threat: [101, 20, 1, 19],
    forces_reply: [42, 77, 39, 64],
    /// For each column that the opponent cannot play without losing.
    frozen_column: [32, 67, 76, 59],
    each_reply: [-38, -32, -37, -19],
    /// Playing under an own threat, which lets the opponent block it.
    wastes_threat: [-113, -151, 3, -37],
    /// For each open window through the cell, and again if it already holds a stone.
    open_window: [13, 4, 14, 16],
    started_window: [5, 25, 11, 10],
    /// For each of the opponent's open windows through the cell that holds one stone, and again for two.
    blocks_one: [22, 0, 23, 8],
    blocks_two: [10, 11, 17, 7],
    /// For each half-full own window through the cell above, which the opponent may now take.
    exposes: [-10, -14, -13, -24],
    upper_cell: [8, 19, 17, 23],
    top_cell: [18, 21, 30, 15],
    centrality: [16, 5, 17, 4],
    /// The table has a lower bound for the move, or an upper bound, that falls short of deciding.
    known_lower: [-8, 43, -21, 48],
    known_upper: [0, 70, 42, -21],
}

/// With an even number of empty cells, for a mover who has only to hold on and one who has to win; then with an odd.
pub(super) type Table = [Weights; 4];

pub(super) const WEIGHTS: Table = [Weights::at(0), Weights::at(1), Weights::at(2), Weights::at(3)];

impl Weights {
    pub(super) fn of(empties: i32, target: i32) -> &'static Weights {
        #[cfg(feature = "train")]
        let table = super::tune::ON_TRIAL.get();
        #[cfg(not(feature = "train"))]
        let table = &WEIGHTS;
        &table[empties as usize % 2 * 2 + usize::from(target > 0)]
    }

    /// The rank of filling `cell`, which leads to `child` and its `replies`.
    #[inline(always)]
    pub(super) fn rank<B: Bits>(
        &self,
        shape: &Shape<B>,
        board: &Board<B>,
        cell: B,
        child: &Board<B>,
        replies: B,
    ) -> i32 {
        let top_row = shape.bottom << (shape.height - 1);
        self.rank_threats(shape, board, child)
            + self.rank_windows(shape, board, cell)
            + self.each_reply * replies.count()
            + self.wastes_threat * i32::from((cell << 1 & board.own_threats).any())
            + self.upper_cell * i32::from((cell & shape.upper).any())
            + self.top_cell * i32::from((cell & top_row).any())
    }

    #[inline(always)]
    fn rank_threats<B: Bits>(&self, shape: &Shape<B>, board: &Board<B>, child: &Board<B>) -> i32 {
        let playable = child.playable(shape);
        let lasting = child.their_threats & !playable & !(board.their_threats << 1);
        let clear = lasting & shape.up_to(board.their_threats);
        let by_row = |threats: B, upper: i32, lower: i32| {
            upper * (threats & shape.upper).count() + lower * (threats & !shape.upper).count()
        };
        by_row(lasting, self.upper_threat, self.lower_threat)
            + by_row(clear, self.clear_upper_threat, self.clear_lower_threat)
            + self.any_lower_threat * i32::from((lasting & !shape.upper).any())
            + self.forces_reply * i32::from((child.their_threats & playable).any())
            + self.frozen_column * (lasting & playable << 1).count()
    }

    #[inline(always)]
    fn rank_windows<B: Bits>(&self, shape: &Shape<B>, board: &Board<B>, cell: B) -> i32 {
        let (own, their) = (board.own, board.their());
        let mut rank = 0;
        for step in shape.across() {
            let through = cell.at_least_one(step);
            let own_open = (shape.cells & !their).fours(step);
            let their_open = (shape.cells & !own).fours(step);
            rank += self.open_window * (through & own_open).count()
                + self.started_window * (through & own_open & own.at_least_one(step)).count()
                + self.blocks_one * (through & their_open & their.at_least_one(step)).count()
                + self.blocks_two * (through & their_open & their.at_least_two(step)).count()
                + self.exposes * (through << 1 & own_open & own.at_least_two(step)).count();
        }
        rank
    }
}
