//! One key for all the positions that have the same future.

use super::super::{bits::Bits, board::Board, shape::Shape};

/// [`Board::key`] or its mirror image, with the own stones that no longer matter given to the opponent.
///
/// A stone matters if it is in a window that the mover can still fill, or in one that the opponent could
/// fill without it. The key's position therefore has exactly the same open windows for both players.
#[inline(always)]
pub(super) fn canonical<B: Bits>(shape: &Shape<B>, board: &Board<B>) -> B {
    let empty = shape.cells & !board.occupied;
    let mut building = B::NONE;
    for step in shape.axes() {
        building = building | (board.own | empty).fours(step).cells_of_windows(step);
    }
    let rest = shape.cells & !(board.own & building);
    let mut blocking = B::NONE;
    for step in shape.axes() {
        blocking = blocking | (rest.fours(step) & empty.at_least_one(step)).cells_of_windows(step);
    }
    let key = board.own & (building | blocking) | shape.surface(board.occupied);
    key.min(shape.mirror(key))
}
