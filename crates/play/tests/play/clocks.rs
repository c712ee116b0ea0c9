//! Time is neither given back nor taken away.

use serde_json::{Value, json};

use crate::board::{Board, computer, human, setup};

fn timed(seats: [Value; 2]) -> Board {
    let mut setup = setup("connect4", seats);
    setup["clock"] = json!({"seconds": 60, "increment": 0});
    Board::of(setup)
}

/// Ada takes 5 seconds, Kim 7 and Ada 10.
fn three_moves() -> Board {
    let mut board = timed([human("Ada"), human("Kim")]);
    for seconds in [5, 7, 10] {
        board.wait(seconds);
        board.play("4");
    }
    board
}

#[test]
fn a_restart_keeps_the_time_spent_on_the_move() {
    let mut board = three_moves();
    board.wait(20);
    let saved = board.state()["saved"].take();
    let mut board = Board::restored(&saved);
    board.wait(1);
    assert_eq!((&board.state()["clocks"], &board.state()["running"]), (&json!([45_000, 32_000]), &json!(1)));
    board.send(json!({"type": "seat", "side": 1, "seat": human("Lee")}));
    assert_eq!(board.state()["clocks"], json!([45_000, 32_000]));
}

#[test]
fn play_from_here_goes_back_to_the_clocks_of_that_move_also_after_a_reload() {
    let mut board = three_moves().reloaded();
    board.look(2);
    assert_eq!(board.press("play-from-here")["clocks"], json!([55_000, 53_000]));
}

#[test]
fn a_flag_is_announced_over_the_last_position_and_can_be_undone_after_a_reload() {
    let mut board = three_moves();
    board.look(1);
    board.wait(54);
    let state = board.state();
    assert_eq!((&state["status"]["headline"], &state["position"]["ply"]), (&json!("Ada wins"), &json!(3)));
    assert!(state["status"]["detail"].as_str().unwrap().starts_with("Kim ran out of time."));
    let undone = board.reloaded().press("undo");
    assert_eq!((&undone["clocks"], &undone["position"]["ply"]), (&json!([45_000, 53_000]), &json!(3)));
}

#[test]
fn without_a_human_the_thinking_sides_clock_runs() {
    let mut board = timed([computer(1), computer(1)]);
    assert_eq!(board.state()["running"], 0);
    board.until_ply(1);
    assert_eq!(board.state()["running"], 1);
    board.until(|board| board.state()["running"].is_null());
    assert_eq!(board.state()["moves"].as_array().unwrap().len(), 1);
}

#[test]
fn a_flag_is_announced_without_leaving_a_variation() {
    let mut board = three_moves();
    board.look(1);
    board.branch("1");
    board.wait(54);
    assert_eq!(board.state()["status"]["detail"], "Kim ran out of time. On show: a variation, after move 2.");
}

#[test]
fn a_humans_clock_stands_still_behind_the_editor() {
    let mut board = three_moves();
    assert_eq!(board.press("edit")["running"], json!(null));
    board.wait(100);
    let mut board = board.reloaded();
    board.wait(100);
    let state = board.press("edit-cancel");
    assert_eq!((&state["clocks"], &state["running"]), (&json!([45_000, 53_000]), &json!(1)));
}
