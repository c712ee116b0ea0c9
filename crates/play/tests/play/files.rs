//! Saving and loading.

use hexabang_engine::{DiagramError, Game, Rules, Variant};
use serde_json::json;

use crate::board::{Board, computer, human, setup};

fn paste(text: &str) -> serde_json::Value {
    json!({"name": "", "text": text})
}

#[test]
fn every_format_of_every_game_comes_back_as_that_game_in_a_fresh_session() {
    let usual = Variant::ALL.iter().map(|&variant| Rules::from(variant).to_string());
    let other_sizes = ["hexabang:9x7", "gomoku:unbounded", "othello:6x6", "connect4:8x7", "renju:11x11"];
    for rules in usual.chain(other_sizes.map(String::from)) {
        let (mut board, mut game) = (Board::after(&rules, ""), Game::new(rules.parse().unwrap()));
        for _ in 0..4 {
            let mv = game.legal_moves()[0];
            game.play(mv).unwrap();
            board.play(&mv.to_string());
        }
        let state = board.state();
        for format in state["formats"].as_array().unwrap() {
            let loaded = Board::blank().load(&board.save(format["extension"].as_str().unwrap()), &rules);
            assert_eq!(
                (&loaded["game"], &loaded["position"]),
                (&state["game"], &state["position"]),
                "{format}"
            );
        }
    }
}

#[test]
fn moves_that_fit_several_games_bring_a_question_and_change_nothing() {
    let mut board = Board::after("hexabang", "h8");
    let asked = board.send(json!({"type": "load", "name": "", "bytes": b"f5 f6 e6 f4"}));
    let games: Vec<_> = asked["options"].as_array().unwrap().iter().map(|option| &option["game"]).collect();
    assert!(games[0] == "hexabang:15x15" && games.contains(&&json!("othello:8x8")), "{asked}");
    assert_eq!(board.state()["moves"], json!(["h8"]));
}

#[test]
fn six_in_a_row_in_a_psq_file_does_not_become_a_win() {
    let mut board = Board::after("gomoku-exact", "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1");
    let file = board.save("psq");
    assert!(file["drops"].is_string(), "{file}");
    assert_eq!(board.save("jsonl")["drops"], json!(null));
    assert_eq!(Board::blank().load(&file, "gomoku-exact:15x15")["ending"], json!(null));
}

#[test]
fn a_file_of_several_games_asks_which_and_offers_a_bounded_list() {
    let mut board = Board::blank();
    let text = format!("# connect4:7x6\n44\n1212121\n{}", "4\n".repeat(5000));
    let mut load = json!({"type": "load", "name": "many.txt", "bytes": text.as_bytes()});
    let options = board.send(load.clone())["options"].take();
    assert_eq!(options.as_array().unwrap().len(), 500);
    assert_eq!(options[1]["label"], "2. Red – Yellow, 1–0, 7 moves");
    load["index"] = json!(1);
    board.send(load);
    assert_eq!(board.state()["status"]["headline"], "Red wins");
}

#[test]
fn after_a_finished_game_is_loaded_the_computer_is_still_the_computer() {
    let mut played = Board::of(setup("connect4", [computer(1), human("Ada")]));
    played.until_ply(1);
    played.play("4");
    played.press("resign");
    let file = played.save("sgf");

    let mut board = Board::of(setup("hexabang", [human(""), computer(1)]));
    assert_eq!(board.load(&file, "")["status"]["detail"], "Ada resigned.");
    assert_eq!(board.reloaded().names(), ["Computer", "Ada"]);
    board.look(0);
    board.press("play-from-here");
    board.until_ply(1);

    board.load(&file, "");
    board.press("rematch");
    assert_eq!(board.names(), ["You", "Computer"]);
    board.play("4");
    board.until_ply(2);
}

#[test]
fn a_game_saved_on_the_computers_turn_keeps_its_colours() {
    let mut played = Board::of(setup("gomoku", [human("Ada"), computer(1)]));
    played.play("h8");
    for seats in [[human(""), computer(2)], [computer(2), human("")]] {
        let mut board = Board::of(setup("hexabang", seats));
        assert_eq!(board.load(&played.save("jsonl"), "")["status"]["mood"], "thinking");
        assert_eq!(board.names(), ["You", "Computer"]);
    }
}

#[test]
fn a_records_names_last_for_its_game_only() {
    let file = Board::after("othello", "f5").save("jsonl");
    let mut board = Board::of(setup("gomoku", [human(""), human("")]));
    assert_eq!(board.load(&file, "")["setup"]["seats"], json!([human(""), human("")]));
    board.play("d6");
    assert_eq!(board.reloaded().names(), ["Ada", "Kim"]);
    board.press("rematch");
    assert_eq!(board.names(), ["Player 2", "Player 1"]);
}

#[test]
fn a_records_further_keys_survive_playing_on() {
    let mut board = Board::after("gomoku", "");
    board.load(&paste(r#"{"version":1,"game":"gomoku","moves":["h8"],"event":"Club night"}"#), "");
    board.play("h9");
    assert_eq!(board.reloaded().0.record().extra["event"], "Club night");
}

#[test]
fn a_bad_file_names_its_move_and_costs_nothing() {
    let mut board = Board::after("hexabang", "h8");
    let text = board.refusal(json!({"type": "load", "name": "", "bytes": b"# hexabang:15x15\ne5 a1"}));
    assert!(text.contains("a1") && text.contains("touches no stone"), "{text}");
    assert!(
        board.refusal(json!({"type": "load", "name": "", "bytes": vec![32; 250_001]})).contains("250000")
    );
    assert_eq!(board.state()["moves"], json!(["h8"]));
}

#[test]
fn a_slip_in_pasted_moves_is_told_in_the_present_game() {
    let text = Board::after("gomoku", "").refusal(json!({"type": "load", "name": "", "bytes": b"h8 h9 h8"}));
    assert!(text.contains("gomoku:15x15") && text.contains("h8") && !text.contains("--game"), "{text}");
}

#[test]
fn too_intricate_a_renju_position_is_refused_from_a_file_a_link_and_a_variation() {
    let (mut board, diagram) = (Board::blank(), vec![&"...xx.".repeat(5)[..29]; 29].join("/"));
    let record = json!({"version": 1, "game": "renju:29x29", "board": diagram, "turn": "first", "moves": []});
    let link =
        |turn| json!({"type": "position", "text": format!("game=renju:29x29 board={diagram} turn={turn}")});
    let cause = DiagramError::TooIntricate.to_string();
    assert!(
        board
            .refusal(json!({"type": "load", "name": "", "bytes": record.to_string().as_bytes()}))
            .contains(&cause)
    );
    assert!(board.refusal(link("first")).contains(&cause));
    board.send(link("second"));
    board.refusal(json!({"type": "branch", "ply": 0, "cell": board.cell("a1")}));
    assert_eq!(board.tree(), "");
}

#[test]
fn a_positions_text_loads_however_it_was_saved() {
    let text = "\u{feff}game=gomoku moves=h8,i9\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let mut board = Board::blank();
        board.send(json!({"type": "load", "name": "", "bytes": bytes}));
        assert_eq!(board.state()["positionText"], "game=gomoku:15x15 moves=h8,i9");
    }
}

#[test]
fn a_tree_that_a_browser_could_not_keep_is_refused() {
    let mut board = Board::blank();
    let sgf = format!("(;GM[4]SZ[15];B[hh]C[{}])", "\"".repeat(240_000));
    assert!(
        board
            .refusal(json!({"type": "load", "name": "", "bytes": sgf.as_bytes(), "game": "gomoku"}))
            .contains("too large")
    );
    let mut saved = board.state()["saved"].take();
    saved["tree"]["record"] = json!(" ".repeat(1_000_000));
    assert!(board.refusal(json!({"type": "restore", "saved": saved})).contains("too large"));
}

#[test]
fn text_that_does_not_fit_asks_for_its_encoding() {
    let mut board = Board::blank();
    let bytes = b"(;GM[4]RU[Renju];B[hh]C[\x89\xc2\x94\\];W[hg])".to_vec();
    let mut load = json!({"type": "load", "name": "game.sgf", "bytes": bytes});
    let asked = board.send(load.clone());
    assert_eq!(asked["question"], "At line 1: the text is not UTF-8. Which encoding is it in?");
    assert_eq!(asked["options"][2]["label"], "Japanese (shift_jis)");
    load["encoding"] = asked["options"][2]["encoding"].clone();
    board.send(load);
    assert!(board.save("sgf")["text"].as_str().unwrap().contains("B[hh]C[可能];W[hg]"));
}
