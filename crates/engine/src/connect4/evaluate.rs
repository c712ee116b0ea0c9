//! Strategy 1's estimate: threats, and who will be able to cash them when the safe moves run out.
//!
//! The player who would make the last move of a full board, the *follower*, can answer every move in the
//! same column and so take the upper cells; the *leader* is left the lower ones. A threat on a cell that
//! its owner gets in this way usually wins in the end. On 7x6 the leader is the first player and the lower
//! cells are the odd rows.

use super::{bits::Bits, board::Board, shape::Shape};
use crate::score::Value;

const CONTROL: Value = 160;
const WELL_PLACED_THREAT: Value = 50;
const THREAT: Value = 35;
/// Two threats, one on the other, win as soon as the column is filled up to them.
const STACKED_THREATS: Value = 250;
const OPEN_WINDOW: Value = 8;
const HALF_FULL_WINDOW: Value = 14;

/// For the player to move.
pub(super) fn evaluate<B: Bits>(shape: &Shape<B>, board: &Board<B>) -> Value {
    let windows = windows(shape, board.own, board.their()) - windows(shape, board.their(), board.own);
    if board.empties % 2 == 0 {
        windows + threats(shape, board.own_threats, board.their_threats)
    } else {
        windows - threats(shape, board.their_threats, board.own_threats)
    }
}

/// Columns are left out: a run in one is always blocked in time.
fn windows<B: Bits>(shape: &Shape<B>, stones: B, blockers: B) -> Value {
    let along = |step| {
        let open = (shape.cells & !blockers).fours(step);
        OPEN_WINDOW * open.count() + HALF_FULL_WINDOW * (open & stones.at_least_two(step)).count()
    };
    shape.across().into_iter().map(along).sum()
}

/// For the leader.
fn threats<B: Bits>(shape: &Shape<B>, leader: B, follower: B) -> Value {
    if !(leader | follower).any() {
        return 0;
    }
    // Play in a column never gets past a threat that its owner can wait for.
    let reachable = shape.up_to(leader & !shape.upper | follower & shape.upper);
    let worth = |threats: B, opposing: B, well_placed: B| {
        let stacked = threats & threats >> 1 & shape.up_to(opposing) & !opposing;
        let threats = threats & reachable & !(opposing << 1);
        THREAT * threats.count()
            + WELL_PLACED_THREAT * (threats & well_placed).count()
            + STACKED_THREATS * Value::from(stacked.any())
    };
    worth(leader, follower, !shape.upper) - worth(follower, leader, shape.upper)
        + CONTROL * control(shape, leader & reachable, follower & reachable)
}

/// Who wins the fight over the last safe moves if nothing else changes: 1 the leader, -1 the follower.
///
/// Each column that is frozen below a threat on a lower cell changes who runs out of moves first.
fn control<B: Bits>(shape: &Shape<B>, leader: B, follower: B) -> Value {
    let columns = |threats: B| shape.columns_with(threats & !shape.upper) & shape.bottom;
    let (leaders, followers) = (columns(leader), columns(follower));
    let shared = (leaders & followers).count();
    match leaders.count() - followers.count() {
        1.. => 1,
        0 if shared % 2 == 1 => 1,
        0 | -1 => -Value::from(shared > 0 || (follower & shape.upper).any()),
        _ => -1,
    }
}
