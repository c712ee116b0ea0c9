//! The moves of one node, handed out best first.

use arrayvec::ArrayVec;

use super::board::{Board, CORNERS, Square, count};
use super::kernel::Kernel;

/// Ranks this low belong to children that were put off.
const PUT_OFF: i32 = -(1 << 28);

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub square: Square,
    pub flips: u64,
    /// The opponent's moves after this one.
    pub replies: u64,
    /// The evaluation after this move, for the opponent, if ordering has worked it out.
    pub estimate: Option<i16>,
    /// Higher is searched sooner.
    pub rank: i32,
}

impl Child {
    #[inline(always)]
    pub(super) fn new(kernel: impl Kernel, parent: Board, square: Square) -> Self {
        let flips = kernel.flips(parent, square);
        Self { square, flips, replies: kernel.moves(parent.after(square, flips)), estimate: None, rank: 0 }
    }

    #[inline(always)]
    pub(super) fn board(&self, parent: Board) -> Board {
        parent.after(self.square, self.flips)
    }

    /// The replies that it leaves, a corner counting twice.
    #[inline(always)]
    pub(super) fn weighted_replies(&self) -> i32 {
        count(self.replies) + count(self.replies & CORNERS)
    }
}

pub(super) struct Children(pub ArrayVec<Child, 64>);

impl Children {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self(ArrayVec::new())
    }

    /// Takes out the child that plays on `square`.
    #[inline(always)]
    pub(super) fn take(&mut self, square: Square) -> Option<Child> {
        let place = self.0.iter().position(|child| child.square == square)?;
        self.0.swap_pop(place)
    }

    /// Takes out the best child. Most nodes stop after one, so sorting would be wasted.
    #[inline(always)]
    pub(super) fn take_best(&mut self) -> Option<Child> {
        let (mut best, mut highest) = (0, i32::MIN);
        for (place, child) in self.0.iter().enumerate() {
            (best, highest) =
                std::hint::select_unpredictable(child.rank > highest, (place, child.rank), (best, highest));
        }
        self.0.swap_pop(best)
    }

    /// Sends a child to the back of the queue, unless it has been there already.
    #[inline(always)]
    pub(super) fn put_off(&mut self, child: Child) -> bool {
        let fresh = child.rank > PUT_OFF && !self.0.is_empty();
        if fresh {
            self.0.push(Child { rank: child.rank + 2 * PUT_OFF, ..child });
        }
        fresh
    }
}
