//! A position as the page draws it, with everything worked out that takes a rule to know.

use std::collections::HashMap;

use hexabang_engine::{Cell, Game, Move, Rules, Variant};
use serde::{Deserialize, Serialize};

use crate::messages::SideIndex;

/// A cell as drawn: `y` grows downward, whichever way the game numbers its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct Spot {
    x: i32,
    y: i32,
}

impl Spot {
    pub(crate) fn of(cell: Cell, rules: Rules) -> Self {
        Self { x: cell.x, y: mirrored(cell.y, rules) }
    }

    pub(crate) fn cell(self, rules: Rules) -> Cell {
        Cell::new(self.x, mirrored(self.y, rules))
    }

    /// Where `mv` would put a stone.
    pub(crate) fn filled_by(mv: Move, game: &Game) -> Option<Self> {
        Some(Self::of(game.check(mv).ok()??, game.rules()))
    }
}

/// Turns a row of the game into a row of the picture, and back.
fn mirrored(y: i32, rules: Rules) -> i32 {
    match rules.dimensions() {
        Some((_, height)) if !rules.first_row_on_top() => (height - 1).saturating_sub(y),
        _ => y,
    }
}

#[derive(Debug, Serialize)]
pub(crate) struct Position {
    ply: usize,
    axes: Option<Axes>,
    turn: Option<SideIndex>,
    stones: Vec<Stone>,
    /// `None` where every empty cell that is not forbidden may be played.
    legal: Option<Vec<Spot>>,
    forbidden: Vec<Spot>,
    last: Option<Spot>,
    /// The discs that the last move turned over, ray by ray.
    flips: Vec<Spot>,
    passed: Option<SideIndex>,
    line: Vec<Spot>,
}

/// The labels of a bounded board, from the left and from the top.
#[derive(Debug, Serialize)]
struct Axes {
    columns: Vec<String>,
    rows: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Stone {
    #[serde(flatten)]
    spot: Spot,
    side: SideIndex,
    /// The move that placed it, unless it was there from the start.
    number: Option<usize>,
}

impl Position {
    pub(crate) fn of(game: &Game) -> Self {
        let rules = game.rules();
        let spots = |cells: &[Cell]| cells.iter().map(|&cell| Spot::of(cell, rules)).collect();
        let forbidden = game.forbidden();
        let placed = placements(game);
        let numbers: HashMap<Cell, usize> = placed.iter().copied().collect();
        let stone = |(cell, side)| Stone {
            spot: Spot::of(cell, rules),
            side: SideIndex(side),
            number: numbers.get(&cell).copied(),
        };
        Self {
            ply: game.moves().len(),
            axes: Axes::of(rules),
            turn: game.outcome().is_none().then_some(SideIndex(game.turn())),
            stones: game.stones().map(stone).collect(),
            legal: restricted_cells(game, forbidden.len()),
            forbidden: spots(&forbidden),
            last: placed.first().map(|&(cell, _)| Spot::of(cell, rules)),
            flips: spots(&game.last_flips().concat()),
            passed: (game.moves().last() == Some(&Move::Pass)).then_some(SideIndex(!game.turn())),
            line: spots(&game.winning_line()),
        }
    }
}

impl Axes {
    fn of(rules: Rules) -> Option<Self> {
        let (width, height) = rules.dimensions()?;
        let column = |x: i32| match rules.variant() {
            Variant::ConnectFour => (x + 1).to_string(),
            _ => Cell::column_letters(x.unsigned_abs()),
        };
        let rows = (0..height).map(|y| (mirrored(y, rules) + 1).to_string());
        Some(Self { columns: (0..width).map(column).collect(), rows: rows.collect() })
    }
}

/// The cells that moves have filled, each with its move number, the latest first.
fn placements(game: &Game) -> Vec<(Cell, usize)> {
    let cells: Vec<Cell> = game.stones().map(|(cell, _)| cell).collect();
    let numbers = (1..=game.moves().len()).rev().filter(|number| game.moves()[number - 1] != Move::Pass);
    cells.into_iter().rev().zip(numbers).collect()
}

/// The legal cells, if they are worth pointing out. Those under falling stones always are: the page
/// aims at them.
fn restricted_cells(game: &Game, forbidden: usize) -> Option<Vec<Spot>> {
    let (width, height) = game.rules().dimensions()?;
    let legal: Vec<Spot> =
        game.legal_moves().into_iter().filter_map(|mv| Spot::filled_by(mv, game)).collect();
    let is_free = legal.len() + forbidden + game.stones().count() == (width * height) as usize;
    (!is_free || game.rules().variant() == Variant::ConnectFour).then_some(legal)
}

/// `game` as it was after `ply` moves.
pub(crate) fn rewound(game: &Game, ply: usize) -> Game {
    let mut game = game.clone();
    while game.moves().len() > ply {
        game.undo();
    }
    game
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position(rules: &str, moves: &str) -> Position {
        let mut game = Game::new(rules.parse().unwrap());
        game.play_list(moves).unwrap();
        Position::of(&game)
    }

    #[test]
    fn row_one_is_drawn_where_each_game_expects_it() {
        assert_eq!(position("hexabang:9x5", "b1").last, Some(Spot { x: 1, y: 0 }));
        assert_eq!(position("gomoku:9x5", "b1").last, Some(Spot { x: 1, y: 4 }));
        assert_eq!(position("connect4", "2,2").last, Some(Spot { x: 1, y: 4 }));
        assert_eq!(position("gomoku:unbounded", "3:-4").last, Some(Spot { x: 3, y: -4 }));
        assert_eq!(position("gomoku:3x4", "b1").axes.unwrap().rows, ["4", "3", "2", "1"]);
    }

    #[test]
    fn legal_cells_are_listed_only_where_the_rules_restrict_them() {
        let listed = |rules, moves| position(rules, moves).legal.map(|cells| cells.len());
        assert_eq!(listed("hexabang", ""), None);
        assert_eq!(listed("hexabang", "h8"), Some(6));
        assert_eq!(listed("hexabang-inner:5x5", ""), Some(9));
        assert_eq!(listed("othello", ""), Some(4));
        assert_eq!(listed("connect4", "1,1,1,1,1,1"), Some(6));
        assert_eq!(listed("gomoku", "h8"), None);
    }

    #[test]
    fn a_forbidden_point_is_marked_without_listing_all_the_others() {
        let double_three = position("renju", "f8,a1,g8,a3,h9,a5,h10,a7");
        assert_eq!((double_three.forbidden, double_three.legal), (vec![Spot { x: 7, y: 7 }], None));
    }

    #[test]
    fn a_pass_has_a_move_number_but_no_stone() {
        let passed = position("othello", "d3,c3,b3,b2,f5,a3,a1,c1,pass");
        assert_eq!((passed.last, passed.passed.map(usize::from)), (Some(Spot { x: 2, y: 0 }), Some(0)));
        let numbers = position("othello", "d3,c3,b3,b2,f5,a3,a1,c1,pass,e3")
            .stones
            .into_iter()
            .map(|stone| stone.number);
        assert_eq!(numbers.flatten().collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7, 8, 10]);
    }
}
