//! Moves, undo, hints and players.

use serde_json::json;

use crate::board::{Board, can, computer, human, setup};
use crate::driver::requests;

#[test]
fn an_illegal_move_is_refused_with_its_cause_and_a_late_one_is_dropped() {
    let mut board = Board::after("hexabang", "h8");
    let click = |ply, x| json!({"type": "play", "ply": ply, "cell": {"x": x, "y": 7}});
    assert_eq!(board.refusal(click(1, 0)), "a8 touches no stone");
    board.send(click(0, 6));
    board.send(click(1, 8));
    assert_eq!(board.state()["moves"], json!(["h8", "i8"]));
}

#[test]
fn resigning_while_the_computer_thinks_is_undone_without_a_move() {
    let mut board = Board::of(setup("gomoku", [human(""), computer(100)]));
    board.play("h8");
    assert_eq!(board.press("resign")["status"]["headline"], "Computer wins");
    let reopened = board.press("undo");
    assert_eq!((&reopened["moves"], &reopened["status"]["mood"]), (&json!(["h8"]), &json!("thinking")));
}

#[test]
fn an_ended_game_takes_no_move_and_its_undo_keeps_the_redo_list() {
    let mut board = Board::after("connect4", "4 4 5");
    board.press("undo");
    assert_eq!(board.press("end")["ending"]["reason"], "abandoned");
    assert_eq!(
        board.refusal(json!({"type": "play", "ply": 2, "cell": {"x": 3, "y": 0}})),
        "the game is over"
    );
    assert_eq!(board.press("undo")["moves"], json!(["4", "4"]));
    assert_eq!(board.press("redo")["moves"], json!(["4", "4", "5"]));
}

#[test]
fn a_hint_names_its_cell_and_does_not_outlive_its_turn() {
    for order in ["resign", "end", "rematch", "undo"] {
        let mut board = Board::after("connect4", "1 2 1 2 1 2");
        board.press("hint");
        board.until(|board| board.0.advice().hint.is_some());
        assert_eq!(board.advice()["hint"], json!({"move": "1", "cell": {"x": 0, "y": 2}}));
        board.press(order);
        assert_eq!(board.advice()["hint"], json!(null), "{order}");
    }
}

#[test]
fn a_hint_does_not_follow_into_a_new_game_with_the_same_position() {
    let mut board = Board::after("connect4", "");
    board.press("hint");
    board.until(|board| board.0.advice().hint.is_some());
    board.press("rematch");
    assert_eq!(board.advice()["hint"], json!(null));
}

#[test]
fn quick_steps_add_up_and_take_effect_on_the_move_being_searched() {
    let mut board = Board::of(setup("gomoku", [computer(100), human("")]));
    for by in [1, -90, -3, -3, -3, -1] {
        board.send(json!({"type": "adjust", "side": 0, "by": by}));
    }
    assert_eq!(requests(&board.0)[0].options.depth, Some(1));
    let card = &board.state()["players"][0];
    assert_eq!((&card["about"], &card["canWeaken"]), (&json!("Depth 1"), &json!(false)));
}

#[test]
fn default_names_follow_the_kinds_of_player_and_stay_out_of_the_form() {
    let mut board = Board::of(setup("gomoku", [human(""), computer(1)]));
    assert_eq!(board.names(), ["You", "Computer"]);
    board.send(json!({"type": "seat", "side": 1, "seat": human("")}));
    assert_eq!(board.names(), ["Player 1", "Player 2"]);
    assert_eq!(board.press("rematch")["setup"]["seats"], json!([human(""), human("")]));
    assert_eq!(board.reloaded().names(), ["Player 2", "Player 1"]);
}

#[test]
fn a_game_that_was_replaced_comes_back_even_after_two_new_ones() {
    let mut board = Board::after("othello", "f5 d6");
    for _ in 0..2 {
        board.send(json!({"type": "new", "setup": setup("gomoku", [human(""), computer(1)])}));
    }
    assert_eq!(board.press("undo")["moves"], json!(["f5", "d6"]));
    assert_eq!(board.names(), ["Ada", "Kim"]);
}

#[test]
fn undoing_to_the_start_does_not_leave_the_game() {
    let mut board = Board::after("connect4", "4");
    board.press("rematch");
    board.play("1");
    let start = board.press("undo");
    assert!(!can(&start, "undo"));
}

#[test]
fn an_address_may_have_a_port_and_a_bad_one_is_told_in_the_forms_words() {
    let remote =
        |address| json!({"kind": "remote", "name": "", "strength": {"level": 1}, "address": address});
    let mut board = Board::of(setup("gomoku", [human(""), remote(" localhost:21099 ")]));
    assert_eq!(board.state()["players"][1]["seat"]["address"], "localhost:21099");
    let refusal = board.refusal(json!({"type": "seat", "side": 1, "seat": remote("my host")}));
    assert!(refusal.contains("such as localhost") && !refusal.contains("COMMAND"), "{refusal}");
}
