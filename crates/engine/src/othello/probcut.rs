//! How far a shallow search can be trusted to predict a deep one (Buro's ProbCut, 1995).
//!
//! The margins are multiples of the standard deviation between the two, as measured on positions
//! from self-play.

/// The multiples of the standard deviation, in hundredths, for the solver's trial runs. Each run
/// leaves better moves and a better guess for the next.
pub(super) const CONFIDENCES: [i32; 4] = [50, 100, 160, 230];

/// The multiple for a shallow search in the midgame.
const SEARCH_CONFIDENCE: i32 = 130;
/// The multiple for the evaluation alone in the midgame. It rises with the depth that is at stake.
const STATIC_CONFIDENCE: i32 = 140;
const STATIC_CONFIDENCE_PER_PLY: i32 = 10;
/// How much surer than a shallow search the evaluation alone must be in an ending.
const ENDING_STATIC_CAUTION: i32 = 50;

/// A shallow search that predicts on which side of a bound a deep one will fall.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub depth: i32,
    /// How far from the bound it must land, in hundredths of a disc.
    pub margin: i32,
}

impl Test {
    /// The search seldom clears its margin unless the evaluation's `surplus` is part of the way there.
    #[inline(always)]
    pub(super) fn is_worth_trying(self, surplus: i32) -> bool {
        surplus.abs() * 10 > self.margin * 3
    }
}

/// Roughly the standard deviation between searches of these depths. It grows as the board fills.
#[inline(always)]
fn deviation(empties: i32, shallow: i32, deep: i32) -> i32 {
    let percent = (308 - 4 * empties).clamp(90, 240);
    percent * (115 + 176 * (deep - shallow) / (8 + shallow) - 4 * shallow) / 100
}

/// How far from the bound the evaluation alone decides a search to `depth`.
#[inline(always)]
pub(super) fn static_margin(empties: i32, depth: i32) -> i32 {
    deviation(empties, 0, depth) * (STATIC_CONFIDENCE + depth * STATIC_CONFIDENCE_PER_PLY) / 100
}

#[inline(always)]
pub(super) fn midgame_test(empties: i32, deep: i32) -> Option<Test> {
    // Depths of like parity agree best, as the same side has the last word in both.
    let depth = deep / 4 * 2 + deep % 2;
    let margin = deviation(empties, depth, deep) * SEARCH_CONFIDENCE / 100;
    (deep >= 4).then_some(Test { depth, margin })
}

/// Roughly the standard deviation between a search to `depth` and the final lead.
#[inline(always)]
fn final_deviation(depth: i32) -> i32 {
    (820 - 50 * depth).max(300)
}

/// How far from the bound the evaluation alone decides an ending.
#[inline(always)]
pub(super) fn final_margin(confidence: i32) -> i32 {
    final_deviation(0) * (confidence + ENDING_STATIC_CAUTION) / 100
}

#[inline(always)]
pub(super) fn endgame_test(empties: i32, confidence: i32) -> Test {
    let depth = (empties - 9) / 6 * 2 + empties % 2;
    Test { depth, margin: final_deviation(depth) * confidence / 100 }
}
