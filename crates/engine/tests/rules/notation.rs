//! Reading and writing games, moves, lists and diagrams.

use hexabang_engine::{Cell, DiagramError, Game, Move, Rules, Side};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{EVERY_KIND, game};

fn refusal(rules: &str, moves: &str) -> String {
    let mut refused = game(rules, "");
    let error = refused.play_list(moves).unwrap_err();
    assert_eq!(refused, game(rules, ""), "a refused list must change nothing");
    error.to_string()
}

#[test]
fn lists_may_be_run_together_in_any_case() {
    assert_eq!(game("othello", "F5d6C3"), game("othello", "f5, d6 c3,"));
    assert_eq!(game("connect4", "4453"), game("connect4", "4,4,5,3"));
    assert_eq!(game("connect4:12x9", "11").moves(), [Move::Drop(10)]);
    assert_eq!(game("gomoku:64x64", "aa10BL64").last_cell(), Some(Cell::new(63, 63)));
}

#[test]
fn a_forced_pass_may_be_left_out() {
    let written = game("othello", "d3c3b3b2f5a3a1c1passe3");
    assert_eq!(written.moves()[8], Move::Pass);
    assert_eq!(game("othello", "d3c3b3b2f5a3a1c1e3"), written);
    assert_eq!(game("othello", "d3c3b3b2f5a3a1c1").legal_moves(), [Move::Pass]);
}

#[test]
fn a_refusal_names_the_move_and_the_cause() {
    for (rules, moves, message) in [
        ("hexabang", "e5,a1", "move 2 (a1) touches no stone"),
        ("hexabang-inner", "a5", "move 1 (a5) is on the border, where the opening stone may not go"),
        ("gomoku", "h8,h8", "move 2 (h8) is taken"),
        ("gomoku", "z99", "move 1 (z99) is off the board"),
        ("gomoku", "h8,,h9", "move 2 () is not a move in this game, whose moves look like c3"),
        (
            "gomoku:unbounded",
            "\u{1b}h8",
            "move 1 (?h8) is not a move in this game, whose moves look like 3:-4",
        ),
        ("renju", "g8,a1,i8,a3,h7,a5,h9,a7,h8", "move 9 (h8) is forbidden to black: it makes a double three"),
        ("connect4", "1111111", "move 7 (1) is a full column"),
        ("connect4", "12121212", "move 8 (2) comes after the end of the game"),
        ("othello", "pass", "move 1 (pass) is not allowed while there is a move to play"),
        ("othello", "a1", "move 1 (a1) flips no disc"),
    ] {
        assert_eq!(refusal(rules, moves), message);
    }
}

#[test]
fn sizes_are_checked() {
    for good in ["hexabang:3x64", "renju:5x5", "connect4:16x4", "othello:4x16", "gomoku:unbounded"] {
        assert_eq!(good.parse::<Rules>().unwrap().to_string(), good);
    }
    for bad in [
        "chess",
        "gomoku:2x9",
        "gomoku:65x9",
        "gomoku:9",
        "renju:unbounded",
        "othello:7x8",
        "gomoku:999999x9",
    ] {
        assert!(bad.parse::<Rules>().is_err(), "{bad}");
    }
}

#[test]
fn diagrams_are_checked() {
    let read = |rules: &str, diagram| Game::from_diagram(rules.parse().unwrap(), diagram, Side::First);
    assert_eq!(read("gomoku:3x3", ".../..."), Err(DiagramError::Height { found: 2, expected: 3 }));
    assert_eq!(read("gomoku:3x3", ".../../..."), Err(DiagramError::Width { row: 2, found: 2, expected: 3 }));
    assert_eq!(read("gomoku:3x3", ".../..q/..."), Err(DiagramError::Symbol { row: 2, column: 3 }));
    assert_eq!(read("connect4:4x4", "..../x.../..../...."), Err(DiagramError::Floating(Cell::new(0, 1))));
    assert_eq!(read("gomoku:5x3", "xxxxx/ooooo/....."), Err(DiagramError::BothWon));
    let centred = read("gomoku:unbounded", "x---/--O-").unwrap();
    assert!(centred.stones().eq([(Cell::new(-2, -1), Side::First), (Cell::new(0, 0), Side::Second)]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_printed_move_parses_to_itself(x in 0..i32::MAX, y in 0..i32::MAX, column: u8) {
        for mv in [Move::Place(Cell::new(x, y)), Move::Point(Cell::new(-x, y)), Move::Drop(column), Move::Pass] {
            prop_assert_eq!(mv.to_string().parse(), Ok(mv));
        }
    }

    #[test]
    fn any_text_is_played_whole_or_not_at_all(text in "([a-hxo./:, -]|[0-9]{1,11}|pass|\\PC){0,12}") {
        for rules in EVERY_KIND {
            let mut played = game(rules, "");
            prop_assert!(played.play_list(&text).is_ok() || played == game(rules, ""));
            if let Ok(shown) = Game::from_diagram(played.rules(), &text, Side::First) {
                prop_assert_eq!(shown.stones().count(), text.matches(['x', 'o', 'X', 'O']).count());
            }
        }
    }
}
