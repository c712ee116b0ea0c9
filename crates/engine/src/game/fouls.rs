//! Renju's fouls in a game, and the limit on the work that they may take.

use super::{
    Game, IllegalMove,
    renju::{self, Content, Steps, Undecided},
};
use crate::{Cell, Side};

#[doc(hidden)]
impl Game {
    /// The most steps that Renju's rule may take for all the cells of one position, and again for all the
    /// moves of one game. A step tries one black stone; an ordinary game needs a few hundred.
    pub const MAX_FOUL_STEPS: u32 = 200_000;

    /// The cells that Renju forbids to the player to move.
    pub fn forbidden(&self) -> Vec<Cell> {
        let mut cells = self.find_fouls(&mut Steps::default());
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells
    }

    /// Whether Renju's fouls in this position take more than [`Game::MAX_FOUL_STEPS`] to work out.
    ///
    /// A diagram or a move list that ends in such a position is refused, but single moves can reach one.
    /// There, a cell that was not worked out is listed neither as legal nor as forbidden.
    pub fn is_too_intricate(&self) -> bool {
        self.steps_to_find_fouls().are_used_up()
    }

    /// The steps that the diagram and the moves took to test for fouls. A reader of many games can sum them.
    pub fn foul_work(&self) -> u64 {
        u64::from(self.diagram_foul_steps.0) + u64::from(self.foul_steps_of_moves().0)
    }

    /// The steps that working out all the fouls of this position takes. Past [`Game::MAX_FOUL_STEPS`] it
    /// [is too intricate](Game::is_too_intricate).
    pub fn position_foul_work(&self) -> u64 {
        self.steps_to_find_fouls().0.into()
    }

    pub(super) fn foul_steps_of_moves(&self) -> Steps {
        self.changes.last().map(|change| change.foul_steps).unwrap_or_default()
    }

    pub(super) fn steps_to_find_fouls(&self) -> Steps {
        let mut steps = Steps::default();
        self.find_fouls(&mut steps);
        steps
    }

    pub(super) fn risks_foul(&self) -> bool {
        self.rules.description().has_fouls && self.turn == Side::First && self.outcome.is_none()
    }

    pub(super) fn check_foul(&self, cell: Cell, steps: &mut Steps) -> Result<(), IllegalMove> {
        if !self.may_be_foul(cell) {
            return Ok(());
        }
        match renju::foul(|cell| self.content(cell), cell, steps) {
            Ok(None) => Ok(()),
            Ok(Some(foul)) => Err(IllegalMove::Forbidden(foul)),
            Err(Undecided) => Err(IllegalMove::TooIntricate),
        }
    }

    fn find_fouls(&self, steps: &mut Steps) -> Vec<Cell> {
        if !self.risks_foul() {
            return Vec::new();
        }
        let mut cells = self.cells_near_black();
        cells.retain(|&cell| matches!(self.check_foul(cell, steps), Err(IllegalMove::Forbidden(_))));
        cells
    }

    /// The empty cells that [`Game::may_be_foul`] admits, found from the stones because those are fewer.
    fn cells_near_black(&self) -> Vec<Cell> {
        let (width, height) = self.rules.dimensions().unwrap_or_default();
        let mut stones_in_line = vec![0; (width * height) as usize];
        for (stone, _) in self.stones().filter(|&(_, owner)| owner == Side::First) {
            for cell in in_line_with(stone).filter(|&cell| self.rules.contains(cell)) {
                stones_in_line[(cell.y * width + cell.x) as usize] += 1;
            }
        }
        let crowded = (0..).zip(stones_in_line).filter(|&(_, stones)| stones >= FEWEST_STONES_OF_A_FOUL);
        let cells = crowded.map(|(index, _)| Cell::new(index % width, index / width));
        cells.filter(|&cell| self.stone(cell).is_none()).collect()
    }

    /// A quick test that spares most cells the rule.
    fn may_be_foul(&self, cell: Cell) -> bool {
        let black = in_line_with(cell).filter(|&near| self.stone(near) == Some(Side::First));
        black.count() >= usize::from(FEWEST_STONES_OF_A_FOUL)
    }

    fn content(&self, cell: Cell) -> Content {
        match self.stone(cell) {
            Some(Side::First) => Content::Black,
            None if self.rules.contains(cell) => Content::Empty,
            _ => Content::Blocked,
        }
    }
}

/// Every foul has at least this many other black stones [in line with](in_line_with) it.
const FEWEST_STONES_OF_A_FOUL: u8 = 4;

/// The cells that can share a five with `cell`.
fn in_line_with(cell: Cell) -> impl Iterator<Item = Cell> {
    let both_ways =
        move |axis| [-4, -3, -2, -1, 1, 2, 3, 4].map(|distance| renju::along(cell, axis, distance));
    renju::AXES.into_iter().flat_map(both_ways)
}
