//! The example clients and generators.

#[path = "../../examples/client.rs"]
#[allow(dead_code, reason = "its `main` is not called here")]
mod client;

use std::process::Command;

use crate::support::{self, Process, Server};

#[test]
fn the_rust_client_plays_a_game_out_or_reports_the_refusal() {
    let (tokens, rules) = (crate::harness::TextFile::new("secret"), "gomoku:3x3".parse().unwrap());
    let (open, guarded) = (Server::start(&[]), Server::start(&["--tokens", tokens.path()]));
    assert_eq!(client::play(&open.address.to_string(), rules).unwrap().to_string(), "draw");
    let refusal = client::play(&guarded.address.to_string(), rules).unwrap_err();
    support::assert_contains(&refusal.to_string(), "unauthorized");
}

#[test]
#[ignore = "needs Python"]
fn the_python_generator_beats_random_moves_from_either_side() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/generator.py");
    let mut generator = Process::start(Command::new("python3").args([script, "0"]));
    let address = generator.stderr.wait_for_address().to_string();
    for (game, side, other) in [("hexabang:28x9", "first", "--second"), ("gomoku", "second", "--first")] {
        let players = [&format!("--{side}"), &address, other, "ai,strategy=random,seed=1"];
        let finished =
            support::run(&[&["play", "--game", game, "--delay", "0", "--json"], &players[..]].concat());
        let record = finished.exited(0).json();
        assert_eq!([&record["result"], &record["reason"]], [side, "line"], "{record}");
    }
}
