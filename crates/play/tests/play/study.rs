//! Variations, comments, the editor and links.

use serde_json::json;

use crate::board::{Board, can};

fn on_node_shown(board: &mut Board, command: &str, text: &str) {
    board.send(json!({"type": command, "node": board.state()["tree"]["current"], "text": text}));
}

#[test]
fn nothing_played_is_lost_by_undo_by_playing_from_earlier_or_by_a_reload() {
    let mut board = Board::after("gomoku", "h8 h9 h10");
    board.press("undo");
    board.play("a1");
    board.look(1);
    assert_eq!(board.press("play-from-here")["moves"], json!(["h8"]));
    board.play("i9");
    assert_eq!(board.reloaded().tree(), "1.h8 2.i9 2.h9 3.a1 3.h10");
}

#[test]
fn a_variation_leaves_the_running_game_alone() {
    let mut board = Board::after("gomoku", "h8 h9");
    board.look(1);
    board.branch("i9 j10");
    let state = board.state();
    assert_eq!((&state["moves"], &state["mode"]), (&json!(["h8", "h9"]), &json!("study")));
    assert!(!can(&state, "promote") && can(&state, "delete"));
    let game_end = board.press("last")["tree"]["current"].take();
    board.refusal(json!({"type": "delete", "node": game_end}));
    board.refusal(json!({"type": "promote", "node": state["tree"]["current"]}));
    assert_eq!(board.state()["mode"], "play");
}

#[test]
fn promoting_and_deleting_in_a_finished_game_are_undone_after_a_reload() {
    let mut board = Board::after("gomoku", "h8 h9");
    board.press("resign");
    board.look(1);
    board.branch("i9");
    for typed in ["S", "Sharper."] {
        on_node_shown(&mut board, "comment", typed);
    }
    on_node_shown(&mut board, "promote", "");
    assert_eq!((&board.state()["moves"], &board.state()["ending"]), (&json!(["h8", "i9"]), &json!(null)));
    board.look(1);
    on_node_shown(&mut board, "delete", "");

    let mut board = board.reloaded();
    assert_eq!(board.tree(), "");
    for tree in ["1.h8 2.i9 Sharper. 2.h9", "1.h8 2.h9 2.i9 Sharper.", "1.h8 2.h9 2.i9"] {
        board.press("undo");
        assert_eq!(board.tree(), tree);
    }
    assert_eq!(board.state()["ending"]["reason"], "resign");
}

#[test]
fn a_tree_goes_through_sgf_and_json_and_other_formats_say_that_they_drop_it() {
    let mut board = Board::after("gomoku", "h8 h9");
    board.press("resign");
    board.branch("h10");
    board.look(0);
    board.branch("a1");
    on_node_shown(&mut board, "comment", "No]\\good");
    for extension in ["sgf", "jsonl"] {
        let mut fresh = Board::blank();
        let loaded = fresh.load(&board.save(extension), "");
        assert_eq!((fresh.tree(), &loaded["moves"]), (board.tree(), &json!(["h8", "h9"])), "{extension}");
    }
    assert!(board.save("txt")["drops"].as_str().unwrap().contains("variations"));
}

#[test]
fn a_forced_pass_in_a_variation_is_played() {
    let mut board = Board::blank();
    board.send(json!({"type": "position", "text": "game=othello moves=d3,c3,b3,b2,f5,a3,a1"}));
    board.branch("c1");
    assert_eq!(board.state()["moves"][8], "pass");
}

#[test]
fn a_study_stops_growing_while_a_browser_can_still_store_it() {
    let mut board = Board::of_visitor();
    let moves: Vec<_> = (0..20).map(|x| format!("{}:0", 2 * x)).collect();
    board.send(
        json!({"type": "position", "text": format!("game=gomoku:unbounded moves={}", moves.join(","))}),
    );
    let nodes = board.0.snapshot().tree.line;
    let comment =
        |node| serde_json::from_value(json!({"type": "comment", "node": node, "text": "x".repeat(4000)}));
    let refused = nodes.iter().find_map(|node| board.0.obey(comment(node).unwrap()).err());
    assert!(refused.unwrap().to_string().contains("full"));
    assert!(board.state()["saved"].to_string().len() < 180_000);
}

#[test]
fn the_editor_keeps_its_stones_through_a_change_of_game_even_those_that_do_not_fit() {
    let change = |board: &mut Board, game: &str| {
        board.send(json!({"type": "edit", "game": game}));
        board.state()
    };
    let mut board = Board::after("gomoku", "b2 m13");
    let before = board.press("edit");
    let small = change(&mut board, "hexabang:9x9");
    assert_eq!(small["position"]["stones"].as_array().unwrap().len(), 1);
    assert_eq!(small["editor"]["warning"], "1 stone is off this board, and will be left out.");
    assert_eq!(change(&mut board.reloaded(), "gomoku")["position"], before["position"]);

    board.press("edit-clear");
    let stones = ["othello", "connect4"].map(|game| change(&mut board, game)["position"]["stones"].take());
    assert_eq!(stones.map(|stones| stones.as_array().unwrap().len()), [4, 0]);
}

#[test]
fn the_editor_says_why_a_position_is_impossible_and_a_link_holds_a_possible_one() {
    let mut board = Board::after("gomoku", "h8");
    board.send(json!({"type": "edit", "game": "connect4"}));
    let put = |y, side: Option<u8>| json!({"type": "put", "cell": {"x": 0, "y": y}, "side": side});
    board.send(put(4, Some(1)));
    assert_eq!(board.state()["editor"]["problem"], "A stone in column 1 floats.");
    assert!(board.refusal(json!({"type": "edit-done"})).contains("floats"));
    board.refusal(put(6, Some(1)));
    board.send(put(5, Some(1)));
    assert!(board.state()["editor"]["warning"].is_string());
    board.send(put(5, Some(0)));
    assert_eq!(board.state()["editor"], json!({"problem": null, "warning": null}));

    let study = board.press("edit-done");
    assert_eq!((&study["mode"], &study["status"]["headline"]), (&json!("study"), &json!("Red to move")));
    let mut linked = Board::blank();
    linked.send(json!({"type": "position", "text": study["positionText"]}));
    assert_eq!(linked.reloaded().state()["position"], study["position"]);
    board.branch("1");
    assert_eq!(board.press("undo")["moves"], json!([]));
    assert_eq!(board.press("undo")["moves"], json!(["h8"]));
}

#[test]
fn playing_from_a_study_gives_a_lone_human_the_move() {
    let mut board = Board::blank();
    board.send(json!({"type": "position", "text": "game=gomoku moves=h8\r\n"}));
    assert_eq!(board.press("play-from-here")["status"]["headline"], "Your move");
    assert!(board.refusal(json!({"type": "position", "text": "game=gomoku moves=z99"})).contains("z99"));
}
