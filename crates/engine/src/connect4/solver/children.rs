//! All that the solver wants to know of a position's moves before it searches any.
//!
//! The work for one move has no branch, so the compiler does eight columns at once in vector registers.

use super::{
    super::{
        bits::Bits,
        board::Board,
        shape::{MAX_WIDTH, Shape},
    },
    key,
    order::Weights,
    pairing, score,
};

/// Each array is indexed by column, and means nothing where there is no move.
pub(super) struct Children<B> {
    /// The mover's threats after the move.
    pub(super) threats: [B; MAX_WIDTH],
    /// The safe replies to it.
    pub(super) replies: [B; MAX_WIDTH],
    pub(super) keys: [B; MAX_WIDTH],
    /// A score that the move is certain to reach.
    pub(super) floors: [i32; MAX_WIDTH],
    pub(super) ranks: [i32; MAX_WIDTH],
}

impl<B: Bits> Children<B> {
    pub(super) const EMPTY: Self = Children {
        threats: [B::NONE; MAX_WIDTH],
        replies: [B::NONE; MAX_WIDTH],
        keys: [B::NONE; MAX_WIDTH],
        floors: [0; MAX_WIDTH],
        ranks: [0; MAX_WIDTH],
    };

    /// Works on the columns that have a move, one after another.
    #[inline(always)]
    pub(super) fn fill_each(&mut self, shape: &Shape<B>, board: &Board<B>, moves: B, part: impl Part) {
        for index in moves.indices() {
            part.fill(self, shape, board, shape.column_of(index), B::bit(index));
        }
    }

    /// Works on eight columns whether they have a move or not, which is quicker where that is one step.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn fill_lanes(&mut self, shape: &Shape<B>, board: &Board<B>, moves: B, part: impl Part) {
        /// The most columns that fit in a `u64`.
        const LANES: usize = 8;
        if size_of::<B>() > size_of::<u64>() || !moves.without_first().any() {
            return self.fill_each(shape, board, moves, part);
        }
        for column in 0..LANES {
            part.fill(self, shape, board, column, moves & shape.columns[column]);
        }
    }
}

/// A part of the work on [`Children`].
pub(super) trait Part: Copy {
    /// Whether it mostly counts bits, which vector instructions before AVX-512 do slowly.
    #[cfg(target_arch = "x86_64")]
    const COUNTS_BITS: bool;

    /// Does it for the move on `cell`.
    fn fill<B: Bits>(
        self,
        into: &mut Children<B>,
        shape: &Shape<B>,
        board: &Board<B>,
        column: usize,
        cell: B,
    );
}

/// All but the ranks. It comes first, and often settles the position.
#[derive(Clone, Copy)]
pub(super) struct Effects;

impl Part for Effects {
    #[cfg(target_arch = "x86_64")]
    const COUNTS_BITS: bool = false;

    #[inline(always)]
    fn fill<B: Bits>(
        self,
        into: &mut Children<B>,
        shape: &Shape<B>,
        board: &Board<B>,
        column: usize,
        cell: B,
    ) {
        let child = board.play(shape, cell);
        let replies = child.safe_moves(shape);
        let paired = pairing::follower_gets(shape, &child);
        into.threats[column] = child.their_threats;
        into.replies[column] = replies;
        into.keys[column] = key::canonical(shape, &child);
        into.floors[column] = if replies.any() { paired } else { score::win_in(board.empties, 3) };
    }
}

/// The ranks by these weights. They are most of the work, and are done while the table's entries are on their way.
impl Part for &Weights {
    #[cfg(target_arch = "x86_64")]
    const COUNTS_BITS: bool = true;

    #[inline(always)]
    fn fill<B: Bits>(
        self,
        into: &mut Children<B>,
        shape: &Shape<B>,
        board: &Board<B>,
        column: usize,
        cell: B,
    ) {
        let child = board.play_with_threats(cell, into.threats[column]);
        into.ranks[column] = self.rank(shape, board, cell, &child, into.replies[column]);
    }
}
