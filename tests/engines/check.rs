//! `hexabang check`, against generators that are right and generators with one fault each.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command as Program;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hexabang_protocol::{Command, Request};

use crate::support::{Finished, Process, Server, assert_contains, run};

/// Checks a generator that serves one client at a time and does the least it must, but for `tamper`.
fn check_minimal(greeting: &'static str, wait: &str, tamper: fn(&str, String) -> String) -> Finished {
    run(&["check", &start_minimal(greeting, tamper), "--game", "connect4", "--wait", wait])
}

fn start_minimal(greeting: &'static str, tamper: fn(&str, String) -> String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map_while(Result::ok) {
            let _ = stream.write_all(greeting.as_bytes());
            for line in BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok) {
                let answer = match Request::parse(line.as_bytes()) {
                    Ok(Request { command: Command::Move(game, _), id: None }) if game.outcome().is_none() => {
                        format!("ok move={}\n", game.legal_moves()[0])
                    }
                    _ => "error unknown-command\n".to_owned(),
                };
                let _ = stream.write_all(tamper(&line, answer).as_bytes());
            }
        }
    });
    address
}

const GREETING: &str = "SHP 1 test\n";

#[test]
fn our_server_offers_everything() {
    let server = Server::start(&[]);
    let report =
        run(&["check", &server.address.to_string(), "--game", "othello", "--wait", "60"]).exited(0).stdout;
    assert_contains(&report, "ok    lists the legal moves");
    assert_contains(&report, "0 failed");
}

/// A starter passes on a port and on its pipes, and plays a whole game.
fn starter_passes(interpreter: &str, file: &str) {
    let example = format!("{}/examples/{file}", env!("CARGO_MANIFEST_DIR"));
    let mut generator = Process::start(Program::new(interpreter).args([&example, "0"]));
    let report =
        run(&["check", &generator.stderr.wait_for_address().to_string(), "--wait", "60"]).exited(0).stdout;
    assert_contains(&report, "ok    plays legal moves in hexabang:15x15");
    assert_contains(&report, "no    plays othello (error bad-game");
    assert_contains(&report, "0 faulty");

    let piped = format!("stdio:{interpreter} '{example}' stdio");
    let played = run(&[
        "match",
        "--game",
        "gomoku",
        &piped,
        "ai,strategy=random",
        "--games",
        "2",
        "--margin",
        "60000",
    ]);
    assert_contains(&played.exited(0).stdout, "Games ended by: winning line 2");
}

#[test]
#[ignore = "needs Python"]
fn the_python_starter_passes() {
    starter_passes("python3", "generator.py");
}

#[test]
#[ignore = "needs Java"]
fn the_java_starter_passes() {
    starter_passes("java", "Generator.java");
}

#[cfg(unix)]
#[test]
fn a_program_is_checked_on_its_pipes_and_the_findings_come_as_json() {
    let mock = crate::mock::Mock::new("stdio", "move*) echo no idea >&2; exit 3;;");
    let report = run(&["check", &mock.spec(""), "--game", "connect4", "--json"]).exited(1).json();
    assert_eq!((&report["conforms"], &report["checks"][0]["result"]), (&false.into(), &"passed".into()));
    let failed = &report["checks"][1];
    assert_eq!((&failed["required"], &failed["result"]), (&true.into(), &"failed".into()));
    assert_contains(failed["cause"].as_str().unwrap(), "exit status: 3");
    assert_contains(failed["dialogue"].as_str().unwrap(), "# stderr: no idea");
}

#[test]
fn what_is_optional_does_not_fail_a_generator() {
    let crashes = |line: &str, answer| if line == "about" { "error internal oops\n".into() } else { answer };
    let report = check_minimal(GREETING, "3", crashes).exited(0).stdout;
    assert_contains(&report, "warn  knows `about`: it crashed: oops");
    assert_contains(&report, "no    knows `ping`");
    assert_contains(&report, "no    serves two clients at once");
}

#[test]
fn a_generator_may_finish_the_move_of_a_client_that_hung_up() {
    static IS_THINKING: AtomicBool = AtomicBool::new(false);
    let uninterruptible = |line: &str, answer| {
        let was_thinking = IS_THINKING.swap(line.ends_with("time=300"), Relaxed);
        if was_thinking && line.ends_with("time=10") { "error busy\n".into() } else { answer }
    };
    let report = check_minimal(GREETING, "3", uninterruptible).exited(0).stdout;
    assert_contains(&report, "ok    outlives a client that hangs up");
}

#[test]
fn each_fault_is_named_with_the_dialogue_that_shows_it() {
    type Tamper = fn(&str, String) -> String;
    let cases: [(&str, Tamper, &str, &str); 6] = [
        ("HELLO\n", |_, answer| answer, "FAIL  greets", "< HELLO"),
        ("SHP 1 test", |_, answer| answer, "no line feed", "< SHP 1 test"),
        (
            GREETING,
            |_, answer| answer.replace("move=2", "move=1"),
            "FAIL  plays legal moves in connect4:7x6: illegal move: 1 is a full column",
            "< ok move=1",
        ),
        (
            GREETING,
            |line, answer| if line.starts_with("dance") { "ok\n".into() } else { answer },
            "FAIL  answers an unknown verb",
            "> dance",
        ),
        (
            GREETING,
            |line, answer| {
                if line.starts_with("dance") { "error internal KeyError\n".into() } else { answer }
            },
            "FAIL  answers an unknown verb",
            "< error internal KeyError",
        ),
        (
            GREETING,
            |line, answer| if line.contains("x-note") { "\x1b[2Jwhat?\n".into() } else { answer },
            "FAIL  ignores keys",
            "< ?[2Jwhat?",
        ),
    ];
    std::thread::scope(|scope| {
        for (greeting, tamper, verdict, evidence) in cases {
            scope.spawn(move || {
                let report = check_minimal(greeting, "3", tamper).exited(1).stdout;
                assert_contains(&report, verdict);
                assert_contains(&report, evidence);
                assert_eq!(report.matches("FAIL").count(), 1, "{report}");
            });
        }
    });
}

#[test]
fn another_size_is_tried_only_if_no_board_is_named() {
    let only_7x6 = |line: &str, answer| match line {
        _ if line.contains("6x10") => "error internal IndexError\n".into(),
        _ if line.starts_with("move") && !line.contains("connect4") => "error bad-game\n".into(),
        _ => answer,
    };
    check_minimal(GREETING, "3", only_7x6).exited(0);
    let report = run(&["check", &start_minimal(GREETING, only_7x6), "--wait", "3"]).exited(1).stdout;
    assert_contains(&report, "FAIL  plays another size legally, or refuses it: it crashed");
    assert_contains(&report, "> move game=connect4:6x10");
}
