//! Anyone against anyone, over real sockets.

use hexabang_engine::Game;
use serde_json::{Value, json};

use crate::support::{Process, Server, assert_contains, command, run, run_with_input};

/// A loaded machine must not turn a slow start into a forfeit.
const QUICKLY: [&str; 6] = ["play", "--json", "--delay", "0", "--margin", "100000"];

fn play(game: &str, first: &str, second: &str, input: &str) -> Value {
    let players = ["--game", game, "--first", first, "--second", second, "--seed", "7"];
    let record = run_with_input(&[&QUICKLY[..], &players].concat(), input).exited(0).json();

    let mut replay = Game::new(game.parse().unwrap());
    for mv in record["moves"].as_array().unwrap() {
        replay.play(mv.as_str().unwrap().parse().unwrap()).unwrap();
    }
    assert_eq!(record["result"], replay.outcome().expect("the game is unfinished").to_string());
    assert_eq!((&record["first"], &record["second"]), (&json!(first), &json!(second)));
    record
}

/// Tries every column over and over, which finishes any game of Connect Four.
fn stubborn_human() -> String {
    "1\n2\n3\n4\n5\n6\n7\n".repeat(21)
}

#[test]
fn human_against_human() {
    let record = play("connect4", "human", "human", "1\n2\n1\n2\n1\n2\n1\n");
    let expected = json!({
        "version": 1, "game": "connect4:7x6", "first": "human", "second": "human",
        "moves": ["1", "2", "1", "2", "1", "2", "1"], "result": "first", "reason": "line",
    });
    assert_eq!(record, expected);
}

#[test]
fn a_human_gets_the_same_game_from_the_ai_and_from_a_server() {
    let server = Server::start(&[]);
    let local = play("connect4", "human", "ai,depth=3", &stubborn_human());
    let remote = play("connect4", "human", &format!("{},depth=3", server.address), &stubborn_human());
    assert_eq!(local["moves"], remote["moves"]);
}

#[test]
fn generators_play_the_same_game_wherever_they_run() {
    let (alpha, beta) = (Server::start(&[]), Server::start(&[]));
    let (one, other) = ("strategy=0,depth=1", "strategy=1,depth=2");
    for game in ["hexabang:7x6", "renju:7x7", "connect4:5x4", "othello:6x6"] {
        let local = play(game, &format!("ai,{one}"), &format!("ai,{other}"), "");
        let second = format!("shp://{},{other}", beta.address);
        assert_eq!(play(game, &format!("ai,{one}"), &second, "")["moves"], local["moves"]);
        assert_eq!(play(game, &format!("{},{one}", alpha.address), &second, "")["moves"], local["moves"]);
    }
}

#[test]
fn a_game_serves_moves_to_others_while_it_waits_for_its_human() {
    let mut host = Process::start(&mut crate::support::hexabang(&["play", "--serve", "0"]));
    let address = host.stderr.wait_for_address();
    play("connect4:4x4", "ai,depth=1", &format!("{address},depth=1"), "");
    host.finish().exited(0);
}

#[test]
fn each_game_draws_a_fresh_seed() {
    let random = "ai,strategy=random";
    let args =
        [&QUICKLY[..], &["--game", "gomoku", "--first", random, "--second", random, "--move-limit", "9"]];
    let [one, other] = [(); 2].map(|()| run(&args.concat()).exited(0).json());
    assert_ne!(one["moves"], other["moves"]);
    assert_eq!(one["moves"].as_array().unwrap().len(), 9);
}

#[test]
#[ignore = "needs Python"]
fn the_python_example_plays_both_its_games_and_refuses_another() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/generator.py");
    let mut generator = Process::start(command("python3").args([script, "0"]));
    let address = generator.stderr.wait_for_address().to_string();
    play("hexabang:8x8", &address, "ai,depth=2", "");
    play("gomoku:9x9", "ai,depth=2", &address, "");
    let refused = run(&["play", "--game", "othello", "--first", &address, "--second", "ai"]).exited(1);
    assert_contains(&refused.stderr, "bad-game");
}
