//! What a player can get without searching, by answering every move in the same column.
//!
//! The empty cells of each column are paired from the top, and the *follower* takes the upper cell of each
//! pair as soon as the mover has taken the lower. Where a column has one cell over, at its base, the
//! follower answers at another such base, and the mover is counted as having both. This needs an even
//! number of cells, and it fixes the final board. If the mover has no four there, it cannot win.
//!
//! A column ends early at a threat that the follower will get, and one threat on a lower cell turns an odd
//! number of cells into an even one. These are Victor Allis's claimeven, aftereven and odd threat.

use super::super::{bits::Bits, board::Board, shape::Shape};

/// Below every score.
pub(super) const NO_GUARANTEE: i32 = -255;

/// A score that the player who is not to move can be sure of.
#[inline(always)]
pub(super) fn follower_gets<B: Bits>(shape: &Shape<B>, board: &Board<B>) -> i32 {
    let (playable, is_odd) = (board.playable(shape), board.empties & 1 == 1);
    let threats = board.their_threats & !playable;
    let lower_threats = (threats & !shape.upper).only_if(is_odd);
    let claimed = shape.upper ^ shape.columns_with(lower_threats ^ lower_threats.without_first());
    let reachable = shape.up_to(threats & claimed);
    let follower = board.their() | claimed & reachable & !(board.occupied | playable);
    let mover = reachable & !follower;

    let (mut mover_fours, mut follower_fours) = (mover.fours(1), B::NONE);
    for step in shape.across() {
        // Of two parallel windows over the same columns, the lower is filled first.
        mover_fours = mover_fours | mover.fours(step) & shape.up_to(follower.fours(step));
        follower_fours = follower_fours | follower.fours(step);
    }

    let holds = !mover_fours.any() & (!is_odd | lower_threats.any());
    let endings = (threats & claimed & reachable).count();
    let spare_moves = (shape.cells & !reachable).count() / 2 + (endings - 1).max(0);
    let score = 1 + spare_moves.max(spare_moves_above_row(shape, follower));
    match (holds, follower_fours.any()) {
        (false, _) => NO_GUARANTEE,
        (true, false) => 0,
        (true, true) => score,
    }
}

/// When a row of four is completed, the cells above its last stone are still empty.
#[inline(always)]
fn spare_moves_above_row<B: Bits>(shape: &Shape<B>, follower: B) -> i32 {
    let rows = follower.fours(shape.stride());
    let two_below_top = shape.cells & shape.cells >> 1 & shape.cells >> 2;
    let four_below_top = two_below_top & two_below_top >> 2;
    i32::from((rows & two_below_top).any()) + i32::from((rows & four_below_top).any())
}
