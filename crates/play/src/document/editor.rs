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

    /// Leaves out what is off the board, since a page may send anything.
    pub(super) fn restore(StoredEditor { game: Text(rules), stones, turn }: StoredEditor) -> Self {
        let stones = stones.into_iter().map(|(x, y, side)| (Cell::new(x, y), side.0));
        let stones = stones.filter(|&(cell, _)| rules.contains(cell)).take(Game::MAX_MOVES).collect();
        Self { rules, stones, turn: turn.0 }
    }

    pub(crate) fn of(game: &Game) -> Self {
        Self { rules: game.rules(), stones: game.stones().collect(), turn: game.turn() }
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

    pub(crate) fn game(&self) -> Result<Game, DiagramError> {
        // In a diagram's order, so that the position is the same after it has been stored.
        let mut stones = self.stones.clone();
        stones.sort_by_key(|(cell, _)| (cell.y, cell.x));
        match stones.iter().find(|&&(cell, _)| !is_within_reach(cell)) {
            Some(&(far, _)) => Err(DiagramError::NoRoom(far)),
            None => Game::from_stones(self.rules, stones, self.turn),
        }
    }

    pub(crate) fn position(&self) -> Position {
        Position::of_stones(self.rules, &self.stones, self.turn)
    }
}

fn is_within_reach(cell: Cell) -> bool {
    cell.x.unsigned_abs().max(cell.y.unsigned_abs()) <= REACH
}
