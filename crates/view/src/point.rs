//! Where a cell is drawn, and the labels round the board.

use hexabang_engine::{Cell, Game, Move, Rules};
use serde::{Deserialize, Serialize};

/// A cell as drawn, whichever way the game numbers its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Point {
    /// The column, growing to the right.
    pub x: i32,
    /// The row, growing downward.
    pub y: i32,
}

impl Point {
    pub fn of(cell: Cell, rules: Rules) -> Self {
        Self { x: cell.x, y: mirrored(cell.y, rules) }
    }

    pub fn cell(self, rules: Rules) -> Cell {
        Cell::new(self.x, mirrored(self.y, rules))
    }

    /// Where `mv` would put a stone, if it is legal and no pass.
    pub fn filled_by(mv: Move, game: &Game) -> Option<Self> {
        Some(Self::of(game.check(mv).ok()??, game.rules()))
    }

    pub(crate) fn of_each(cells: &[Cell], rules: Rules) -> Vec<Self> {
        cells.iter().map(|&cell| Self::of(cell, rules)).collect()
    }
}

/// Turns a row of the game into a row of the picture, and back.
fn mirrored(y: i32, rules: Rules) -> i32 {
    match rules.dimensions() {
        Some((_, height)) if !rules.first_row_on_top() => (height - 1).saturating_sub(y),
        _ => y,
    }
}

/// The labels of a bounded board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Axes {
    /// From the left.
    pub columns: Vec<String>,
    /// From the top.
    pub rows: Vec<String>,
    /// Whether a move is named by its column alone.
    pub columns_only: bool,
}

impl Axes {
    /// `None` for the unbounded board.
    pub fn of(rules: Rules) -> Option<Self> {
        let (width, height) = rules.dimensions()?;
        Some(Self {
            columns: (0..width).map(|x| column_label(rules, x)).collect(),
            rows: (0..height).map(|y| row_label(rules, mirrored(y, rules))).collect(),
            columns_only: matches!(rules.move_at(Cell::new(0, 0)), Move::Drop(_)),
        })
    }
}

/// The label of the game's column `x`, as moves write it.
pub fn column_label(rules: Rules, x: i32) -> String {
    match rules.move_at(Cell::new(x, 0)) {
        Move::Place(_) => Cell::column_letters(x.unsigned_abs()),
        Move::Point(_) => x.to_string(),
        drop => drop.to_string(),
    }
}

/// The label of the game's row `y`, as moves write it.
pub fn row_label(rules: Rules, y: i32) -> String {
    if rules.dimensions().is_some() { y.saturating_add(1) } else { y }.to_string()
}
