//! Setting a game up from a picture of its board.

use super::{Game, renju::Steps};
use crate::{Cell, Move, Rules, Side};

/// Why a diagram shows no position of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names and messages say it")]
pub enum DiagramError {
    /// It has too many rows or too few.
    #[error("the diagram has {found} rows, not {expected}")]
    Height { found: usize, expected: usize },
    /// A row, counted from 1, is too long or too short.
    #[error("row {row} has {found} cells, not {expected}")]
    Width { row: usize, found: usize, expected: usize },
    /// A cell is none of `x`, `o`, `.` and `-`. Rows and columns count from 1.
    #[error("cell {column} of row {row} is none of x, o, . and -")]
    Symbol { row: usize, column: usize },
    /// A Connect Four stone has nothing under it.
    #[error("the stone on {} floats", Move::Place(*.0))]
    Floating(Cell),
    /// Each side has a winning line.
    #[error("both sides have won")]
    BothWon,
    /// It has more stones than a game has moves.
    #[error("the diagram has more than {} stones", Game::MAX_MOVES)]
    TooManyStones,
    /// A stone is off the board, on another stone, or too far out for a diagram to show.
    #[error("there is no room for a stone on {}", Move::Place(*.0))]
    NoRoom(Cell),
    /// Renju's fouls in it take too many steps to work out.
    #[error("black's fouls in this position take more than {} steps to work out", Game::MAX_FOUL_STEPS)]
    TooIntricate,
}

impl Game {
    /// The position that `diagram` shows, with `turn` to move. It need not be reachable, and may be over.
    ///
    /// Rows run from row 1, joined by `/`; `x` is the first player, `o` the second, `.` or `-` empty.
    /// On the unbounded board, the cell at half the width and half the height is `0:0`.
    ///
    /// ```
    /// use hexabang_engine::{Game, Side};
    ///
    /// let game = Game::from_diagram("connect4:4x4".parse()?, "xxx./ooo./..../....", Side::First)?;
    /// assert_eq!(game.stone_count(Side::Second), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_diagram(rules: Rules, diagram: &str, turn: Side) -> Result<Game, DiagramError> {
        Game::set_up(rules, read_stones(rules, diagram)?, turn)
    }

    /// Like [`Game::from_diagram`], from a list. On the unbounded board each stone is within 1,000 of `0:0`.
    #[doc(hidden)]
    pub fn from_stones(
        rules: Rules,
        stones: impl IntoIterator<Item = (Cell, Side)>,
        turn: Side,
    ) -> Result<Game, DiagramError> {
        let stones: Vec<(Cell, Side)> = stones.into_iter().collect();
        match stones.iter().find(|(cell, _)| cell.x.unsigned_abs().max(cell.y.unsigned_abs()) > 1000) {
            Some(&(far, _)) => Err(DiagramError::NoRoom(far)),
            None => Game::set_up(rules, stones, turn),
        }
    }

    /// The position before the first move.
    #[doc(hidden)]
    pub fn start(&self) -> Game {
        let mut start = self.clone();
        while start.undo().is_some() {}
        start
    }

    /// The diagram of the position before the first move, as [`Game::from_diagram`] reads it.
    #[doc(hidden)]
    pub fn start_diagram(&self) -> String {
        let start = self.start();
        // On the unbounded board: the smallest diagram that holds every stone and has 0:0 in its middle.
        let around_zero = |coordinate: fn(Cell) -> i32| {
            let length = |at: i32| if at < 0 { -2 * at } else { 2 * at + 1 };
            let length = start.stones().map(|(cell, _)| length(coordinate(cell))).max().unwrap_or(1);
            -(length / 2)..length - length / 2
        };
        let (columns, rows) = match self.rules.dimensions() {
            Some((width, height)) => (0..width, 0..height),
            None => (around_zero(|cell| cell.x), around_zero(|cell| cell.y)),
        };
        let symbol = |x, y| start.stone(Cell::new(x, y)).map_or('.', |side| ['x', 'o'][side.index()]);
        rows.map(|y| columns.clone().map(|x| symbol(x, y)).collect()).collect::<Vec<String>>().join("/")
    }

    fn set_up(rules: Rules, stones: Vec<(Cell, Side)>, turn: Side) -> Result<Game, DiagramError> {
        if stones.len() > Game::MAX_MOVES {
            return Err(DiagramError::TooManyStones);
        }
        let mut game = Game::without_stones(rules, turn);
        for (cell, side) in stones {
            if !rules.contains(cell) || game.stone(cell).is_some() {
                return Err(DiagramError::NoRoom(cell));
            }
            game.stones.push(cell, side);
        }
        if let Some(cell) = game.floating_stone() {
            return Err(DiagramError::Floating(cell));
        }
        let has_run = |side| game.stones().any(|(cell, owner)| owner == side && game.is_in_winning_run(cell));
        let winners: Vec<Side> = Side::BOTH.into_iter().filter(|&side| has_run(side)).collect();
        if winners.len() > 1 {
            return Err(DiagramError::BothWon);
        }
        let mut steps = Steps::default();
        game.judge(winners.first().copied(), &mut steps);
        game.diagram_foul_steps = game.steps_to_find_fouls().max(steps);
        if game.diagram_foul_steps.are_used_up() {
            return Err(DiagramError::TooIntricate);
        }
        Ok(game)
    }

    fn floating_stone(&self) -> Option<Cell> {
        let falls = self.rules.has_falling_stones();
        let floats = |cell: &Cell| falls && cell.y > 0 && self.stone(Cell::new(cell.x, cell.y - 1)).is_none();
        self.stones().map(|(cell, _)| cell).find(floats)
    }
}

fn read_stones(rules: Rules, diagram: &str) -> Result<Vec<(Cell, Side)>, DiagramError> {
    let rows = diagram.split('/');
    let (first_width, found) = (rows.clone().next().map_or(0, str::len), rows.clone().count());
    let (width, height, origin) = match rules.dimensions() {
        Some((width, height)) => (width as usize, height as usize, (0, 0)),
        None => (first_width.max(1), found, (first_width / 2, found / 2)),
    };
    if found != height {
        return Err(DiagramError::Height { found, expected: height });
    }
    let mut stones = Vec::new();
    for (y, row) in rows.enumerate() {
        for (x, symbol) in row.bytes().enumerate() {
            let cell = Cell::new(x.wrapping_sub(origin.0) as i32, y.wrapping_sub(origin.1) as i32);
            match symbol.to_ascii_lowercase() {
                b'x' => stones.push((cell, Side::First)),
                b'o' => stones.push((cell, Side::Second)),
                b'.' | b'-' => {}
                _ => return Err(DiagramError::Symbol { row: y + 1, column: x + 1 }),
            }
        }
        if row.len() != width {
            return Err(DiagramError::Width { row: y + 1, found: row.len(), expected: width });
        }
    }
    Ok(stones)
}
