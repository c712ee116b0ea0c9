//! Othello's rules: flanking and counting.

use super::Game;
use crate::{Cell, Move, Outcome, Side, rules::Axis};

/// Clockwise from north, as the board is drawn.
const RAYS: [Axis; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

#[doc(hidden)]
impl Game {
    /// The discs that `mv` would flip: ray by ray, clockwise from north, each from the move outward.
    ///
    /// It is empty in the other games, and for a move that is illegal.
    pub(crate) fn flips(&self, mv: Move) -> Vec<Vec<Cell>> {
        match mv {
            Move::Place(cell) if self.rules.has_flipping_discs() && self.rules.contains(cell) => self
                .flanked_rays(cell, self.turn)
                .map(|ray| self.ray(cell, ray, 1, !self.turn).collect())
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The first player's final lead in a finished game of Othello, the empty cells going to the winner.
    pub fn final_discs(&self) -> Option<i32> {
        let empty = self.empty_count()? as i32;
        let finished = self.rules.has_flipping_discs() && self.outcome.is_some();
        finished.then(|| self.disc_lead() + self.disc_lead().signum() * empty)
    }

    pub(super) fn place_opening_discs(&mut self) {
        let Cell { x, y } = self.rules.centre();
        self.stones.push(Cell::new(x - 1, y - 1), Side::Second);
        self.stones.push(Cell::new(x, y - 1), Side::First);
        self.stones.push(Cell::new(x - 1, y), Side::First);
        self.stones.push(Cell::new(x, y), Side::Second);
    }

    pub(super) fn outcome_by_discs(&self) -> Option<Outcome> {
        let stuck = !self.can_flank(self.turn) && !self.can_flank(!self.turn);
        stuck.then(|| Outcome::of_lead(Side::First, self.disc_lead()))
    }

    pub(super) fn flanks(&self, cell: Cell, side: Side) -> bool {
        self.flanked_rays(cell, side).next().is_some()
    }

    pub(super) fn can_flank(&self, side: Side) -> bool {
        self.rules.cells().any(|cell| self.flanks(cell, side))
    }

    fn flanked_rays(&self, cell: Cell, side: Side) -> impl Iterator<Item = Axis> {
        let rays = if self.stone(cell).is_none() { &RAYS[..] } else { &[] };
        rays.iter().copied().filter(move |&ray| {
            let at = |distance| self.stone(Cell::new(cell.x + ray.0 * distance, cell.y + ray.1 * distance));
            at(1) == Some(!side) && (2..).map(at).find(|&disc| disc != Some(!side)) == Some(Some(side))
        })
    }

    fn disc_lead(&self) -> i32 {
        self.stone_count(Side::First) as i32 - self.stone_count(Side::Second) as i32
    }
}
