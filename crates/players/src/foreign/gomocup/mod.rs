//! The Gomocup protocol for five in a row, as Piskvork's "Gomoku AI protocol" specifies it, and what
//! Yixin-Board adds to it.

mod board;
mod engine;
mod info;
mod manager;
mod yixin;

pub(super) use engine::Engine;
use hexabang_engine::{Cell, Move, Rules, Size, Variant};
pub(super) use manager::Manager;

/// `time_left` in a game without a clock.
const UNLIMITED: i64 = i32::MAX as i64;

/// The values of `INFO rule`. The first for a game is the one that we send. 5 is Renju with the bit for
/// exactly five, which Renju implies.
const RULES: [(i64, Variant); 4] =
    [(0, Variant::Gomoku), (1, Variant::GomokuExact), (RENJU, Variant::Renju), (5, Variant::Renju)];
const RENJU: i64 = 4;

/// That of Gomocup's tournaments.
pub(super) fn usual_game() -> Rules {
    let variant = RULES[0].1;
    Rules::new(variant, Size::Bounded { width: 20, height: 20 }).unwrap_or(variant.into())
}

/// The value of `INFO rule`, if the protocol has one for this game.
pub(super) fn rule_number(rules: Rules) -> Option<i64> {
    rules.dimensions()?;
    RULES.iter().find(|&&(_, variant)| variant == rules.variant()).map(|&(number, _)| number)
}

/// Reads exactly `N` numbers with commas between them.
fn parse_numbers<const N: usize>(text: &str) -> Option<[i32; N]> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

/// The cells of a line of play, up to its first pass.
fn cells(moves: &[Move]) -> impl Iterator<Item = Cell> {
    moves.iter().map_while(|mv| if let Move::Place(cell) = mv { Some(*cell) } else { None })
}

/// How a board's cells are numbered. `0,0` is the top left, as `1,1` is in Piskvork's files.
#[derive(Clone, Copy, Debug)]
struct Grid {
    height: i32,
    /// Yixin-Board writes the row before the column.
    is_row_first: bool,
}

impl Grid {
    fn of(rules: Rules) -> Self {
        Self { height: rules.dimensions().unwrap_or_default().1, is_row_first: false }
    }

    fn cell(self, [one, other]: [i32; 2]) -> Cell {
        let (column, row) = if self.is_row_first { (other, one) } else { (one, other) };
        Cell::new(column, (self.height - 1).saturating_sub(row))
    }

    fn numbers(self, Cell { x, y }: Cell) -> [i32; 2] {
        let row = (self.height - 1).saturating_sub(y);
        if self.is_row_first { [row, x] } else { [x, row] }
    }

    fn parse(self, text: &str) -> Option<Cell> {
        parse_numbers(text).map(|numbers| self.cell(numbers))
    }

    fn text(self, cell: Cell) -> String {
        let [one, other] = self.numbers(cell);
        format!("{one},{other}")
    }
}
