//! The board of perft and strategy 0.

use super::{bits::Bits, board::Board, shape::Shape};
use crate::{Move, score::Value, search::Position};

/// What a window that the opponent has not entered gains with its first, second and third stone.
const WINDOW_GAINS: [Value; 3] = [1, 3, 12];

#[derive(Clone)]
pub(super) struct Stones<'a, B> {
    shape: &'a Shape<B>,
    /// The stones of the player to move.
    own: B,
    their: B,
}

impl<'a, B: Bits> Stones<'a, B> {
    pub(super) fn new(shape: &'a Shape<B>, board: &Board<B>) -> Self {
        Stones { shape, own: board.own, their: board.their() }
    }

    fn open_windows(&self, stones: B, blockers: B) -> Value {
        let free = self.shape.cells & !blockers;
        let along = |step| {
            let at_least_three = !(!stones).at_least_two(step);
            let filled = [stones.at_least_one(step), stones.at_least_two(step), at_least_three];
            let gains = filled.into_iter().zip(WINDOW_GAINS);
            gains.map(|(windows, gain)| gain * (windows & free.fours(step)).count()).sum::<Value>()
        };
        self.shape.axes().into_iter().map(along).sum()
    }
}

impl<B: Bits> Position for Stones<'_, B> {
    /// The index of the cell that is filled.
    type Move = u32;

    fn push_moves(&mut self, moves: &mut Vec<u32>) {
        moves.extend((self.shape.surface(self.own | self.their) & self.shape.cells).indices());
    }

    fn make(&mut self, index: u32) {
        (self.own, self.their) = (self.their, self.own | B::bit(index));
    }

    fn unmake(&mut self, index: u32) {
        (self.own, self.their) = (self.their ^ B::bit(index), self.own);
    }

    fn result(&mut self) -> Option<i32> {
        if self.shape.axes().into_iter().any(|step| self.their.fours(step).any()) {
            return Some(-1);
        }
        (self.own | self.their == self.shape.cells).then_some(0)
    }

    fn count(&self) -> Value {
        self.open_windows(self.own, self.their) - self.open_windows(self.their, self.own)
    }

    fn written(&self, index: u32) -> Move {
        self.shape.written(B::bit(index))
    }
}
