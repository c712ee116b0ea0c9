//! The learned evaluation: a sum of weights, one for the state of each pattern and a few for
//! mobility, from a separate table for each stage of the game.
//!
//! `weights.bin` is [`HEADER`] and then [`STAGES`] tables of [`STAGE_LEN`] signed bytes, in eighths
//! of a disc. It is used in place, so nothing is unpacked at start-up.

use super::board::{Board, C_SQUARES, QUADRANTS, X_SQUARES, count};
use super::patterns::{LAYOUT, PATTERNS, States};

/// Names the format and its version.
pub(super) const HEADER: &[u8] = b"hexabang othello weights 1\n";

/// Estimates are in hundredths of a disc.
pub(super) const DISC: i32 = 100;
pub(super) const WEIGHTS_PER_DISC: i32 = 8;

pub(super) const STAGES: usize = 14;
const EMPTIES_PER_STAGE: i32 = 4;

/// The weights that follow the patterns' in a stage's table.
pub(super) const EXTRAS: usize = 7;
const OWN_MOVES: usize = LAYOUT.states;
const OTHER_MOVES: usize = OWN_MOVES + 4 * 32;
const SAFE_MOVES: usize = OTHER_MOVES + 4 * 32;
const QUADRANT_ACCESS: usize = SAFE_MOVES + 16 * 16;

/// Long enough that any 16-bit state is in bounds, which lets the compiler drop the checks.
pub(super) const STAGE_LEN: usize = LAYOUT.starts[PATTERNS - 1] + (1 << 16);

#[derive(Clone, Copy)]
pub(super) struct Weights<'a>(&'a [[u8; STAGE_LEN]; STAGES]);

static FILE: [u8; HEADER.len() + STAGES * STAGE_LEN] = *include_bytes!("weights.bin");

impl<'a> Weights<'a> {
    pub(super) fn embedded() -> Self {
        Self::read(&FILE).expect("the embedded weights are in this version's format")
    }

    pub(super) fn read(file: &'a [u8]) -> Option<Self> {
        let (stages, rest) = file.strip_prefix(HEADER)?.as_chunks();
        stages.try_into().ok().filter(|_| rest.is_empty()).map(Self)
    }

    /// The mover's expected final lead. `moves` holds the mover's moves and then the opponent's.
    #[inline(always)]
    pub(super) fn estimate(self, board: Board, states: &States, moves: [u64; 2]) -> i32 {
        let table = &self.0[stage(board.empties())];
        let mut sum = 0;
        for pattern in 0..PATTERNS {
            sum += i32::from(table[LAYOUT.starts[pattern] + usize::from(states.0[pattern])] as i8);
        }
        for extra in extras(board, moves) {
            sum += i32::from(table[extra] as i8);
        }
        (sum * DISC / WEIGHTS_PER_DISC).clamp(-64 * DISC, 64 * DISC)
    }
}

/// Stage 0 is the end of the game.
#[inline(always)]
pub(super) fn stage(empties: i32) -> usize {
    ((empties / EMPTIES_PER_STAGE - 1).max(0) as usize).min(STAGES - 1)
}

/// Where to find the weights for what no pattern sees: how many moves each side has, how many of
/// them keep clear of the corners' neighbours, and who can get into each quadrant.
#[inline(always)]
pub(super) fn extras(board: Board, [own, other]: [u64; 2]) -> [usize; EXTRAS] {
    let up_to = |most: i32, set: u64| count(set).min(most) as usize;
    let safe = |moves: u64| up_to(15, moves & !(X_SQUARES | C_SQUARES));
    let ply = (board.empties() % EMPTIES_PER_STAGE) as usize;
    let access = |quadrant: u64| {
        let room = up_to(16, board.empty() & quadrant) * 2 + ply % 2;
        QUADRANT_ACCESS + room * 16 + up_to(3, own & quadrant) * 4 + up_to(3, other & quadrant)
    };
    [
        OWN_MOVES + ply * 32 + up_to(31, own),
        OTHER_MOVES + ply * 32 + up_to(31, other),
        SAFE_MOVES + safe(own) * 16 + safe(other),
        access(QUADRANTS[0]),
        access(QUADRANTS[1]),
        access(QUADRANTS[2]),
        access(QUADRANTS[3]),
    ]
}
