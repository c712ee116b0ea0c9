//! A position that is not over, as the searches see it. It is copied, never unmade.

use super::{bits::Bits, shape::Shape};
use crate::{Game, Side};

/// "Own" is the player to move. A *threat* is an empty cell that would win, within reach or not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Board<B> {
    pub(super) own: B,
    pub(super) occupied: B,
    pub(super) own_threats: B,
    pub(super) their_threats: B,
    pub(super) empties: i32,
}

impl<B: Bits> Board<B> {
    pub(super) fn new(shape: &Shape<B>, game: &Game) -> Self {
        let stones_of = |wanted: Side| {
            let cells = game.stones().filter(|&(_, side)| side == wanted);
            cells.fold(B::NONE, |bits, (cell, _)| {
                bits | B::bit(cell.x as u32 * shape.stride() + cell.y as u32)
            })
        };
        let (own, their) = (stones_of(game.turn()), stones_of(!game.turn()));
        let empty = shape.cells & !(own | their);
        Board {
            own,
            occupied: own | their,
            own_threats: shape.completions(own) & empty,
            their_threats: shape.completions(their) & empty,
            empties: empty.count(),
        }
    }

    #[inline(always)]
    pub(super) fn their(&self) -> B {
        self.own ^ self.occupied
    }

    #[inline(always)]
    pub(super) fn playable(&self, shape: &Shape<B>) -> B {
        shape.surface(self.occupied) & shape.cells
    }

    #[inline(always)]
    pub(super) fn winning_moves(&self, shape: &Shape<B>) -> B {
        self.playable(shape) & self.own_threats
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    pub(super) fn safe_moves(&self, shape: &Shape<B>) -> B {
        let playable = self.playable(shape);
        let blocks = playable & self.their_threats;
        let possible = if blocks.any() { blocks.only_if(!blocks.without_first().any()) } else { playable };
        possible & !(self.their_threats >> 1)
    }

    #[inline(always)]
    pub(super) fn play(&self, shape: &Shape<B>, cell: B) -> Self {
        self.play_with_threats(cell, shape.completions(self.own | cell) & !(self.occupied | cell))
    }

    /// [`Board::play`], when the threats that the mover will have are already known.
    #[inline(always)]
    pub(super) fn play_with_threats(&self, cell: B, threats: B) -> Self {
        Board {
            own: self.their(),
            occupied: self.occupied | cell,
            own_threats: self.their_threats & !cell,
            their_threats: threats,
            empties: self.empties - 1,
        }
    }

    /// One number for each position: the own stones, and a bit above each column.
    #[inline(always)]
    pub(super) fn key(&self, shape: &Shape<B>) -> B {
        self.own | shape.surface(self.occupied)
    }
}
