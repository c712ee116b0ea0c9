//! Setting up a position, stone by stone.

use hexabang_engine::{Cell, DiagramError, Game, Rules, Side};
use hexabang_view::{Position, SideIndex};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::text::Text;

/// How far from `0:0` a stone of the unbounded board may be. A diagram grows with the square of this.
const REACH: u32 = 100;

/// Stones that need not make a position yet.
#[derive(Debug)]
pub(crate) struct Editor {
    pub(crate) rules: Rules,
    /// Some may be off the board since the rules were changed. They are back if the rules are.
    pub(crate) stones: Vec<(Cell, Side)>,
    pub(crate) turn: Side,
}

/// An [`Editor`] as JSON. A stone is its column, its row and its side.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct StoredEditor {
    game: Text<Rules>,
    stones: Vec<(i32, i32, SideIndex)>,
    turn: SideIndex,
}

impl Editor {
    pub(super) fn store(&self) -> StoredEditor {
        let stones = self.stones.iter().map(|&(cell, side)| (cell.x, cell.y, SideIndex(side))).collect();
        StoredEditor { game: Text(self.rules), stones, turn: SideIndex(self.turn) }
    }

    pub(super) fn restore(StoredEditor { game: Text(rules), stones, turn }: StoredEditor) -> Self {
        let stones = stones.into_iter().map(|(x, y, side)| (Cell::new(x, y), side.0));
        Self { rules, stones: stones.take(Game::MAX_MOVES).collect(), turn: turn.0 }
    }

    pub(crate) fn of(game: &Game) -> Self {
        Self { rules: game.rules(), stones: game.stones().collect(), turn: game.turn() }
    }

    /// The stones stay on their cells. A start position is nobody's work, and gives way to that of `rules`.
    pub(super) fn change_rules(&mut self, rules: Rules) {
        let start = Game::new(self.rules);
        if self.stones.len() == start.stones().count() && start.stones().all(|it| self.stones.contains(&it)) {
            self.stones = Game::new(rules).stones().collect();
        }
        self.rules = rules;
    }

    /// What to say of the stones that are off the board, if any are.
    pub(crate) fn left_out(&self) -> Option<String> {
        match self.stones.len() - self.on_board().len() {
            0 => None,
            1 => Some("1 stone is off this board, and will be left out".to_owned()),
            count => Some(format!("{count} stones are off this board, and will be left out")),
        }
    }

    fn on_board(&self) -> Vec<(Cell, Side)> {
        self.stones.iter().copied().filter(|&(cell, _)| self.rules.contains(cell)).collect()
    }

    pub(crate) fn put(&mut self, cell: Cell, side: Option<Side>) -> Result<(), Error> {
        if side.is_some() {
            if !self.rules.contains(cell) || !is_within_reach(cell) {
                return Err(Error::NoSuch("cell in the editor"));
            }
            if self.stones.len() >= Game::MAX_MOVES {
                return Err(DiagramError::TooManyStones.into());
            }
        }
        self.stones.retain(|&(taken, _)| taken != cell);
        self.stones.extend(side.map(|side| (cell, side)));
        Ok(())
    }

    pub(crate) fn game(&self) -> Result<Game, Error> {
        // In a diagram's order, so that the position is the same after it has been stored.
        let mut stones = self.on_board();
        stones.sort_by_key(|(cell, _)| (cell.y, cell.x));
        match stones.iter().find(|&&(cell, _)| !is_within_reach(cell)) {
            Some(&(far, _)) => Err(DiagramError::NoRoom(far).into()),
            None => Game::from_stones(self.rules, stones, self.turn).map_err(|error| match error {
                DiagramError::Floating(cell) => Error::Floating(cell.x + 1),
                other => other.into(),
            }),
        }
    }

    pub(crate) fn position(&self) -> Position {
        Position::of_stones(self.rules, &self.on_board(), self.turn)
    }
}

fn is_within_reach(cell: Cell) -> bool {
    cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= REACH
}
