//! Correction history. Where the network misjudges the position after some move, it tends to do so throughout the
//! tree, so the search learns the error and takes it off the static value.

use super::constants::{Depth, PLY};
use crate::{five::board::Board, score::Value};

/// Corrections are kept in fractions of a point, this many to one.
const GRAIN: i32 = 256;
const LARGEST_CORRECTION: Value = 84;
/// A larger error comes from tactics, and counts as this.
const LARGEST_ERROR: Value = 250;
/// A deeper search teaches more, up to this many plies.
const DEEPEST: Depth = 7;

pub(super) struct Corrections {
    /// For each cell and side to move: the correction when the cell was the last move, and when it was the one before.
    by_cell: Vec<[[i16; 2]; 2]>,
}

impl Corrections {
    pub(super) fn new(board: &Board) -> Corrections {
        Corrections { by_cell: vec![[[0; 2]; 2]; board.spots().len()] }
    }

    /// What to add to the network's score of the board's position.
    #[inline]
    pub(super) fn of(&self, board: &Board) -> Value {
        let part = |age| {
            board.earlier_move(age).map_or(0, |id| self.by_cell[id as usize][board.turn().index()][age])
        };
        (i32::from(part(0)) + i32::from(part(1))) / GRAIN
    }

    /// Learns that a search to `depth` found a value `error` above the static one.
    pub(super) fn learn(&mut self, board: &Board, error: Value, depth: Depth, rate: i32) {
        let step =
            error.clamp(-LARGEST_ERROR, LARGEST_ERROR) * (1 + (depth / PLY).clamp(0, DEEPEST)) * rate / 16;
        for (age, id) in (0..2).filter_map(|age| Some((age, board.earlier_move(age)?))) {
            let part = &mut self.by_cell[id as usize][board.turn().index()][age];
            *part = (i32::from(*part) + step).clamp(-LARGEST_CORRECTION * GRAIN, LARGEST_CORRECTION * GRAIN)
                as i16;
        }
    }
}
