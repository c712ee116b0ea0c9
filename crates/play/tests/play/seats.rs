//! Opening a file changes nothing: who sits where, the clocks, the moves and the result.

use serde_json::{Value, json};

use crate::board::{Board, can, computer, human, setup};
use crate::driver::requests;

const RESIGNED: &str = r#"{"version":1,"game":"connect4:7x6","first":"Kim","second":"Lee","moves":["4","4","3"],"result":"first","reason":"resign","scores":[1,2,3]}"#;

fn file(name: &str, text: &str) -> Value {
    json!({"name": name, "text": text})
}

fn opened(file: &Value) -> Board {
    let mut board = Board::blank();
    board.load(file, "connect4:7x6");
    board
}

fn with_clocks(seats: [Value; 2]) -> Board {
    let mut setup = setup("connect4", seats);
    setup["clock"] = json!({"seconds": 60, "increment": 0});
    Board::of(setup)
}

/// Nobody is asked for a move and no clock runs, now or after a reload.
#[track_caller]
fn assert_at_rest(board: &Board) {
    let mut again = board.reloaded();
    assert!(requests(&board.0).is_empty() && requests(&again.0).is_empty());
    again.wait(3_600);
    for key in ["moves", "clocks", "status", "choices", "players"] {
        assert_eq!(again.state()[key], board.state()[key], "{key}");
    }
}

#[test]
fn our_formats_keep_two_people_and_their_clocks() {
    let mut played = with_clocks([human("Ada"), human("Kim")]);
    played.wait(7);
    played.play("1 2 1 2 7 2 7");
    played.wait(20);
    for extension in ["jsonl", "sgf"] {
        let saved = played.save(extension);
        let mut board = opened(&saved);
        assert_at_rest(&board);
        assert_eq!((&saved["drops"], &board.state()["clocks"]), (&json!(null), &json!([53_000, 40_000])));
        assert_eq!(board.save(extension), saved);
        assert_eq!(board.choose("Continue")["status"]["headline"], "Kim to move");
        board.wait(1);
        board.play("2");
        assert_eq!(board.state()["status"]["headline"], "Kim wins");
        assert_eq!(board.state()["clocks"], json!([53_000, 39_000]));
    }
    assert!(played.save("txt")["drops"].as_str().unwrap().contains("the seats and clocks"));
}

#[test]
fn the_first_version_of_the_seats_is_read() {
    let mut board = opened(&file("a.jsonl", include_str!("fixtures/seats-1.jsonl")));
    assert_at_rest(&board);
    let state = board.choose("Continue");
    assert_eq!(
        (&state["players"][1]["about"], &state["clocks"]),
        (&json!("Level 3"), &json!([55_000, 60_000]))
    );
    board.until_ply(2);
    assert_eq!(board.names(), ["Ada", "Computer"]);
}

#[test]
fn any_other_file_asks_who_plays() {
    let file = file("a.sgf", "(;GM[4]SZ[7:6]RU[connect4]PB[Ada]PW[Computer];B[df])");
    for (answer, names, mood) in [
        ("Play red", ["You", "Computer"], "thinking"),
        ("Play yellow", ["Computer", "You"], "turn"),
        ("Two people", ["Ada", "Player 2"], "turn"),
    ] {
        let mut board = with_clocks([computer(1), computer(1)]);
        board.load(&file, "");
        assert_at_rest(&board);
        assert_eq!(board.names(), ["Ada", "Computer"]);
        let state = board.choose(answer);
        assert_eq!((&state["status"]["mood"], &state["clocks"]), (&json!(mood), &json!(null)));
        assert_eq!(board.reloaded().names(), names);
    }
}

#[test]
fn a_study_stays_a_study() {
    let mut study = Board::blank();
    study.send(json!({"type": "position", "text": "game=connect4 moves=4"}));
    for saved in ["jsonl", "sgf", "txt"].map(|extension| study.save(extension)) {
        let board = opened(&saved);
        assert_at_rest(&board);
        assert_eq!((&board.state()["mode"], board.tree()), (&json!("study"), "1.4".to_owned()));
    }
    let analysed = opened(&file("a.sgf", "(;GM[4]SZ[7:6]RU[connect4];B[df](;)(;W[de]))"));
    assert_eq!((analysed.0.record().game.moves().len(), analysed.tree()), (1, "1.4 2.4".to_owned()));
}

#[test]
fn a_forced_pass_waits_too() {
    let mut played = Board::after("othello", "d3 c3 b3 b2 f5 a3 a1 c1");
    let mut board = opened(&played.save("jsonl"));
    assert_at_rest(&board);
    board.choose("Continue");
    board.until_ply(9);
}

#[test]
fn a_file_calls_nobody_unasked() {
    let with_opponent = |player: &str| {
        let seats = json!([{"player": "human"}, {"player": player}]);
        opened(&file(
            "a.jsonl",
            &json!({"version": 1, "game": "connect4", "moves": ["4"], "seats": seats}).to_string(),
        ))
    };
    for player in
        ["stdio:engine", "gtp:engine", "ai,level=1,weights=a.bin", "ai,level=1,threads=64", "ai,level=99"]
    {
        let board = with_opponent(player);
        assert_at_rest(&board);
        assert_eq!(board.state()["choices"][0]["label"], "Play red", "{player}");
    }
    let mut board = with_opponent("localhost:4711,level=2");
    assert_at_rest(&board);
    assert_eq!(board.choose("Go on with localhost:4711")["players"][1]["seat"]["kind"], "remote");
    assert_eq!(requests(&board.0).len(), 1);
}

#[test]
fn undo_leaves_a_files_finished_game_alone() {
    let mut board = opened(&file("a.jsonl", RESIGNED));
    assert!(!can(&board.state(), "undo") && can(&board.state(), "play-from-here"));
    board.refusal(json!({"type": "undo"}));
    assert_eq!(board.save("jsonl")["text"], format!("{RESIGNED}\n"));
}

#[test]
fn redo_brings_back_all_that_reopening_and_undo_took() {
    let mut board = Board::after("connect4", "");
    board.load(&file("a.jsonl", RESIGNED), "");
    board.0.obey(hexabang_play::Command::Reopen).unwrap();
    board.press("undo");
    board.press("undo");
    let mut board = board.reloaded();
    board.press("redo");
    assert_eq!(board.0.record().extra["scores"], json!([1, 2]));
    board.press("redo");
    assert_eq!(board.press("redo")["ending"]["reason"], "resign");
    assert_eq!(board.reloaded().save("jsonl")["text"], format!("{RESIGNED}\n"));
}

#[test]
fn loading_a_games_own_moves_does_not_refill_its_clocks() {
    for (moves, length) in [("4 4", 2), ("4 4 5", 3), ("4", 1)] {
        let mut board = with_clocks([human("Ada"), human("Kim")]);
        board.wait(10);
        board.play("4 4");
        board.wait(5);
        let state = board.load(&file("", moves), "");
        let red = if length == 1 { 50_000 } else { 45_000 };
        assert_eq!((&state["clocks"], board.game().moves().len()), (&json!([red, 60_000]), length));
        assert_eq!(board.names(), ["Ada", "Kim"]);
    }
}
