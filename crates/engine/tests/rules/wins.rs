//! Winning lines, wherever they lie and wherever in the run the last stone falls.

use hexabang_engine::{Cell, Game, Move, Outcome, Rules, SearchOptions, Side, Strategy};

use crate::game;

/// Every straight run of `length` cells, found without the engine's geometry.
fn runs(rules: Rules, length: i32) -> Vec<Vec<Cell>> {
    let (width, height) = rules.dimensions().unwrap();
    let hexagonal = rules.variant().is_hexagonal();
    // In half cells, a row of hexagons is one to the side of the last.
    let steps: &[(i32, i32)] =
        if hexagonal { &[(2, 0), (1, 1), (-1, 1)] } else { &[(2, 0), (0, 1), (2, 1), (-2, 1)] };
    let run = |x: i32, y: i32, (dx, dy): (i32, i32)| {
        let start = 2 * x + i32::from(hexagonal) * (y % 2);
        (0..length).map(|n| Cell::new((start + n * dx).div_euclid(2), y + n * dy)).collect::<Vec<_>>()
    };
    let starts = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let all = starts.flat_map(|(x, y)| steps.iter().map(move |&step| run(x, y, step)));
    all.filter(|run| run.iter().all(|&cell| rules.contains(cell))).collect()
}

/// `run` but for `gap`, with `side` to move. In Connect Four the other side's stones hold it up.
fn nearly_won(rules: Rules, run: &[Cell], gap: Cell, side: Side) -> Game {
    let (width, height) = rules.dimensions().unwrap();
    let falls = matches!(rules.move_at(gap), Move::Drop(_));
    let symbol = |cell: Cell| match ["x", "o"] {
        symbols if run.contains(&cell) && cell != gap => symbols[side.index()],
        symbols if falls && cell != gap && run.iter().any(|top| top.x == cell.x && top.y > cell.y) => {
            symbols[(!side).index()]
        }
        _ => ".",
    };
    let rows: Vec<String> =
        (0..height).map(|y| (0..width).map(|x| symbol(Cell::new(x, y))).collect()).collect();
    Game::from_diagram(rules, &rows.join("/"), side).unwrap()
}

#[test]
fn every_run_wins_whichever_stone_completes_it() {
    for (rules, length, count) in [
        ("hexabang:7x6", 5, 38),
        ("gomoku:6x7", 5, 44),
        ("renju:6x5", 5, 20),
        ("gomoku-exact:5x6", 5, 20),
        ("connect4", 4, 69),
    ] {
        let rules: Rules = rules.parse().unwrap();
        let runs = runs(rules, length);
        assert_eq!(runs.len(), count, "{rules}");
        for (run, side) in runs.iter().zip(Side::BOTH.into_iter().cycle()) {
            let is_stack = length == 4 && run[0].x == run[1].x;
            for &gap in run.iter().skip(if is_stack { 3 } else { 0 }) {
                let mut game = nearly_won(rules, run, gap, side);
                if game.outcome().is_none() {
                    assert_every_strategy_wins(&game);
                    game.play(rules.move_at(gap)).unwrap();
                    assert_eq!(game.outcome(), Some(Outcome::Win(side)), "{rules} {run:?}");
                    assert!(
                        game.winning_line().len() == run.len()
                            && run.iter().all(|cell| game.winning_line().contains(cell))
                    );
                }
            }
        }
    }
}

fn assert_every_strategy_wins(game: &Game) {
    for strategy in [Strategy::Count, Strategy::Pattern, Strategy::Reflex] {
        let mut options = SearchOptions::default();
        (options.strategy, options.depth) = (strategy, Some(2));
        let mut after = game.clone();
        after.play(game.search(&options).unwrap().best).unwrap();
        assert_eq!(after.outcome(), Some(Outcome::Win(game.turn())), "{strategy} in {game:?}");
    }
}

#[test]
fn an_overline_wins_only_where_the_rules_say() {
    let black = "a1,a9,b1,c9,d1,e9,e1,g9,f1,i9,c1";
    assert_eq!(game("gomoku", black).winning_line().len(), 6);
    assert_eq!(game("gomoku-exact", black).outcome(), None);
    assert_eq!(game("renju", &format!("o15,{black}")).outcome(), Some(Outcome::Win(Side::Second)));
}

#[test]
fn a_column_of_hexagons_is_no_line() {
    assert_eq!(game("hexabang:8x8", "a1,b1,a2,b2,a3,b3,a4,b4,a5").outcome(), None);
}

#[test]
fn a_line_wraps_round_the_unbounded_board() {
    let moves = "2147483646:0,0:9,2147483647:0,2:9,-2147483648:0,4:9,-2147483647:0,6:9,-2147483646:0";
    assert_eq!(game("gomoku:unbounded", moves).outcome(), Some(Outcome::Win(Side::First)));
}

#[test]
fn a_win_on_the_last_free_cell_is_a_win() {
    let mut game =
        Game::from_diagram("gomoku:5x3".parse().unwrap(), "xxxx./ooxoo/oxoxo", Side::First).unwrap();
    game.play_list("e1").unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Win(Side::First)));
}
