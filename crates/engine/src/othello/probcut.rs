//! How far a shallow search can be trusted to predict a deep one (Buro's ProbCut, 1995).
//!
//! The margins are multiples of the standard deviation between the two, modelled on self-play
//! positions; the trainer's `errors` step prints the measurements.

use super::tune;

/// The multiples of the standard deviation, in hundredths, for the solver's trial runs. Each run
/// leaves better moves and a better guess for the next.
pub(super) const CONFIDENCES: [i32; 4] = [50, 100, 160, 230];

/// A way to predict which side of a bound a deep search will fall on. All in hundredths of a disc.
#[derive(Clone, Copy)]
pub(super) struct Test {
    /// The evaluation alone decides when it is this far from the bound.
    pub static_margin: i32,
    /// The shallow search is hopeless unless the evaluation is this far from the bound.
    pub worth_trying: i32,
    pub depth: i32,
    /// The shallow search decides when it is this far from the bound.
    pub margin: i32,
}

/// Roughly the standard deviation between searches of these depths.
#[inline(always)]
fn deviation(empties: i32, shallow: i32, deep: i32) -> i32 {
    let gap = (deep - shallow).min(14);
    let late = 100 + (60 - empties).min(40) * tune(10, 3);
    late * (tune(11, 170) + tune(12, 9) * gap - tune(13, 9) * shallow.min(10)) / 100
}

#[inline(always)]
pub(super) fn midgame_test(empties: i32, deep: i32) -> Test {
    // Depths of like parity agree best, as the same side has the last word in both.
    let depth = deep / 4 * 2 + deep % 2;
    let depth = if deep == 3 { 0 } else { depth };
    let confidence = tune(14, 110);
    let margin = deviation(empties, depth, deep) * confidence / 100;
    let static_margin = deviation(empties, 0, deep) * (confidence + (deep - 2) * tune(15, 15)) / 100;
    Test {
        static_margin,
        worth_trying: if depth == 0 { i32::MAX } else { margin * tune(16, 30) / 100 },
        depth,
        margin,
    }
}

#[inline(always)]
pub(super) fn endgame_test(empties: i32, confidence: i32) -> Test {
    let depth = ((empties - tune(17, 8)) / tune(18, 6) * 2 + empties % 2).max(0);
    let deviation = |depth: i32| tune(19, 620) - tune(20, 30) * depth;
    let margin = deviation(depth) * confidence / 100;
    let static_margin = deviation(0) * (confidence + tune(21, 50)) / 100;
    Test { static_margin, worth_trying: margin * tune(22, 30) / 100, depth, margin }
}
