//! Lines, the review and second tries.

use hexabang_play::FaultKind;
use serde_json::{Value, json};

use crate::board::Board;
use crate::driver::answer_in_full;

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

fn analysing(game: &str, moves: &str, lines: Option<usize>) -> Board {
    let mut board = Board::after(game, moves);
    board.send(json!({"type": "analysis", "lines": lines, "threads": 1, "remote": null}));
    board.send(json!({"type": "analyse", "on": true}));
    board
}

#[test]
fn analysis_follows_the_position_and_stops_while_nobody_looks() {
    let mut board = analysing("gomoku", "h8 i9", Some(2));
    board.until(|board| length(&board.advice()["best"]) == 2);
    assert_eq!(
        (&board.advice()["running"], &board.advice()["best"][0]["pv"][0]["side"]),
        (&json!(true), &json!(0))
    );

    board.look(1);
    board.until(|board| length(&board.advice()["best"]) == 2);
    assert_eq!(board.advice()["best"][0]["pv"][0]["side"], 1);

    board.send(json!({"type": "visible", "on": false}));
    let hidden = board.advice();
    assert_eq!((&hidden["running"], length(&hidden["best"])), (&json!(false), 2));
    board.send(json!({"type": "visible", "on": true}));
    assert_eq!(board.reloaded().advice()["running"], true);
}

#[test]
fn every_move_gets_its_proof_and_a_line_can_be_previewed_and_kept() {
    let mut board = analysing("connect4:4x4", "1 2 1 2 1 2", None);
    board.until(|board| board.advice()["running"] == false);
    let best = board.advice()["best"].take();
    assert_eq!((length(&best), &best[0]["evaluation"]["text"]), (4, &json!("red wins in 1")));
    assert!(best.as_array().unwrap().iter().all(|line| line["evaluation"]["proven"] == true), "{best}");

    assert_eq!(board.send(json!({"type": "preview", "moves": ["3", "2"]}))["position"]["ply"], 8);
    assert_eq!(board.send(json!({"type": "preview", "moves": ["9"]}))["type"], "ignored");
    board.send(json!({"type": "follow", "node": board.state()["tree"]["current"], "moves": ["3", "2"]}));
    assert!(board.tree().ends_with("7.3 8.2"));
}

#[test]
fn a_generator_that_is_not_there_is_reported() {
    let mut board = analysing("gomoku", "", Some(1));
    board.send(json!({"type": "analysis", "lines": 1, "threads": 1, "remote": "localhost:1"}));
    board.fail(FaultKind::Unavailable, "cannot connect");
    assert_eq!(
        (&board.advice()["failure"], &board.advice()["running"]),
        (&json!("cannot connect"), &json!(false))
    );
    board.refusal(json!({"type": "analysis", "lines": 0, "threads": 1, "remote": null}));
    board.refusal(json!({"type": "analysis", "lines": 1, "threads": 100_000, "remote": null}));
}

#[test]
fn mistakes_are_named_after_the_game_and_can_be_tried_again() {
    let mut board = analysing("connect4", "1 2 1 2 1 3", Some(1));
    board.until(|board| board.0.advice().is_reviewed);
    assert_eq!((length(&board.advice()["graph"]), &board.advice()["mistakes"]), (6, &json!([])));
    board.play("1");
    board.until(|board| board.0.advice().is_reviewed);
    let missed_block = board.advice()["mistakes"].as_array().unwrap().last().unwrap().clone();
    assert_eq!((&missed_block["ply"], &missed_block["better"]["move"]), (&json!(5), &json!("1")));

    board.send(json!({"type": "try-again", "ply": 5}));
    assert_eq!((&board.state()["mode"], &board.advice()["best"]), (&json!("try"), &json!([])));
    board.branch("7");
    board.until(|board| board.advice()["attempt"]["verdict"] != "checking");
    assert_eq!(
        (&board.advice()["attempt"]["verdict"], &board.state()["position"]["ply"]),
        (&json!("wrong"), &json!(5))
    );
    board.branch("1");
    assert_eq!(
        (&board.advice()["attempt"]["verdict"], &board.state()["position"]["ply"]),
        (&json!("right"), &json!(6))
    );
    board.press("back");
    assert_eq!(board.advice()["attempt"], json!(null));
}

#[test]
fn a_prescribed_opening_has_no_mistakes() {
    let moves = ["1", "2", "1", "2", "1", "3", "1"];
    for (opening, has_mistakes) in [(5, true), (6, false)] {
        let record = json!({"version": 1, "game": "connect4", "moves": moves, "match": {"opening": opening}});
        let mut board = Board::blank();
        board.load(&json!({"name": "games.jsonl", "text": record.to_string()}), "connect4:7x6");
        let mut board = board.reloaded();
        board.send(json!({"type": "analyse", "on": true}));
        board.until(|board| board.0.advice().is_reviewed);
        assert_eq!(length(&board.advice()["mistakes"]), usize::from(has_mistakes));
    }
}

/// A finished game of Connect Four, after the very searches that a page would run.
fn reviewed(moves: &str) -> Board {
    let mut board = analysing("connect4", moves, Some(1));
    answer_in_full(&mut board.0);
    board
}

/// What a second try of `mv` is told, at the mistake after `ply` moves.
fn tried(board: &mut Board, ply: usize, mv: &str) -> Value {
    board.send(json!({"type": "try-again", "ply": ply}));
    board.branch(mv);
    answer_in_full(&mut board.0);
    board.advice()["attempt"].take()
}

#[test]
fn a_try_that_loses_at_once_like_the_move_played_is_wrong() {
    let mut board = reviewed("1 3 1 4 7 6 7 5");
    for mv in ["1", "2", "3", "4", "6"] {
        let attempt = tried(&mut board, 6, mv);
        assert!(
            attempt["verdict"] == "wrong" && attempt["text"].to_string().contains("yellow wins in 1"),
            "{attempt}"
        );
    }
    assert_eq!(tried(&mut board, 6, "5")["verdict"], "right");
}

#[test]
fn an_overlooked_threat_is_a_mistake_in_a_lost_game_and_after_a_reload() {
    let mut board = reviewed("6 4 1 4 7 6 2 5 3 5 3 7");
    let marks = |board: &Board| board.0.advice().judgements;
    let plies: Vec<_> = board.0.advice().mistakes.iter().map(|mistake| mistake.ply).collect();
    assert!(plies.contains(&8) && !plies.contains(&10), "by move 11 nothing helps: {plies:?}");

    let mut again = board.reloaded();
    answer_in_full(&mut again.0);
    assert_eq!(marks(&again), marks(&board));
    let text = tried(&mut board, 8, "5")["text"].take();
    assert!(text.as_str().unwrap().starts_with("Yes, 5 holds out longer, though yellow wins"), "{text}");
}
