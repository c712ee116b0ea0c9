//! Players that are child processes.

use std::process::Command;

use crate::support::{Process, assert_contains};
use crate::{RANDOM, Venue};

/// A match against a Gomocup engine that runs `on_move` when it is asked for a move.
fn command(venue: &Venue, on_move: &str) -> Command {
    let script = format!(
        "while read -r line; do case $line in\n START*|RESTART*) echo OK;;\n DONE*|BEGIN*|TURN*) {on_move};;\nesac; done"
    );
    venue.write("engine.sh", script);
    let mut command = venue.command(&format!("{RANDOM} --game gomoku --games 2 --opening-plies 0 --depth 1"));
    command.arg("gomocup:sh engine.sh");
    command
}

#[test]
fn a_crash_is_a_disconnect_whose_standard_error_is_kept() {
    let venue = Venue::new();
    Process::start(&mut command(&venue, "echo out of cheese >&2; exit 3")).finish().exited(0);
    assert_eq!(venue.column("reason"), ["disconnect"; 2]);
    assert_contains(&venue.read("out/faults/game-1.txt"), "out of cheese");
}

#[test]
fn no_child_outlives_the_match() {
    let signals = if cfg!(target_os = "linux") { &["INT", "TERM", "KILL"][..] } else { &["INT", "TERM"] };
    for signal in signals {
        // The engine ignores its input, and holds a named pipe open for as long as it lives.
        let venue = Venue::new();
        assert!(Command::new("mkfifo").arg(venue.path("alive")).status().unwrap().success());
        let mut watcher = Process::start(Command::new("cat").arg(venue.path("alive")));
        let runner = Process::start(&mut command(&venue, "exec 3>alive; echo thinking >&3; exec sleep 200"));
        watcher.stdout.wait_for("thinking");
        runner.signal(signal);
        watcher.wait().exited(0);
        assert_ne!(runner.wait().code, Some(0));
    }
}
