//! Positions that are dear to read or to lay out.

use std::sync::mpsc;

use hexabang_server::Config;

use crate::harness::{Client, Host, assert_starts, field};

/// 4,095 stones, each with a region of the unbounded board to itself.
fn far_flung() -> String {
    let stones: Vec<_> = (0..4095).map(|n| format!("{}:{}", n % 64 * 50, n / 64 * 50)).collect();
    format!("game=gomoku:unbounded moves={}", stones.join(","))
}

/// Each double three depends on the next, all over the board.
fn striped(side: usize) -> String {
    let row = &"...xx.".repeat(side)[..side];
    format!("game=renju:{side}x{side} board={} turn=first", vec![row; side].join("/"))
}

/// A quiet game of so many moves, written without commas.
fn spaced_renju(moves: u8) -> String {
    let cells = (0..moves).map(|n| format!("{}{}", char::from(b'a' + n % 7 * 2), 1 + n / 7 * 2));
    format!("game=renju moves={}", cells.collect::<String>())
}

#[test]
fn no_board_is_built_that_the_memory_cannot_hold() {
    let host = Host::start(&["--memory", "64"]);
    let position = far_flung();
    for rest in ["depth=1", "time=0", "time=5000\nstop"] {
        for mut client in [(); 6].map(|()| host.asked(&format!("move {position} {rest}"))) {
            let answer = client.answer();
            assert!(answer.starts_with("error busy") || field(&answer, "nodes").unwrap() == "0", "{answer}");
        }
    }
    assert_eq!(host.metric("nodes_total"), 0);
    #[cfg(target_os = "linux")]
    {
        let status = std::fs::read_to_string(format!("/proc/{}/status", host.process.id())).unwrap();
        let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1).unwrap();
        assert!(peak.parse::<u32>().unwrap() <= 64 * 1024, "{peak} KiB");
    }
    host.wait_until_idle();
}

#[test]
fn a_search_that_is_stopped_before_it_has_a_slot_answers_without_a_board() {
    let host = Host::start(&["--max-searches", "1"]);
    let _running = host.asked(crate::harness::LONG);
    host.wait_for("searches", 1);
    let position = far_flung();
    let mut client = host.asked(&format!("move {position} time=500000\nstop"));
    let answer = client.answer();
    assert_eq!(["cut", "nodes"].map(|key| field(&answer, key).unwrap()), ["stop", "0"]);
    assert_eq!(client.answer(), "ok");
    assert_starts(&client.ask(&format!("show {position},{}", field(&answer, "move").unwrap())), "ok");
}

#[test]
fn a_striped_renju_board_is_answered_or_refused_as_a_position() {
    let host = Host::start(&[]);
    let mut client = host.connect();
    for side in [15, 21, 29, 64] {
        for request in ["legal", "move depth=2", "solve nodes=100"] {
            let answer = client.ask(&format!("{request} {}", striped(side)));
            assert!(answer.starts_with("ok") || answer.starts_with("error bad-position"), "{answer}");
        }
    }
}

/// The server's one worker thread is kept busy, so whatever is answered meanwhile ran on an I/O thread.
#[test]
fn only_small_positions_are_read_on_a_thread_that_others_wait_for() {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().max_blocking_threads(1).enable_all().build().unwrap();
    let listeners = runtime.block_on(async { hexabang_server::listen(&[], 0).unwrap() });
    let address = listeners[0].local_addr().unwrap();
    runtime.spawn(hexabang_server::run(listeners, Config::default(), std::future::pending()));
    let (release, released) = mpsc::channel::<()>();
    runtime.spawn_blocking(move || released.recv());

    let dear = [
        striped(15),
        far_flung(),
        "game=gomoku:unbounded moves=0:0,99:99".into(),
        "game=gomoku:64x64".into(),
        spaced_renju(49),
    ];
    let waiting = dear.map(|position| {
        let mut client = Client::connect(address);
        client.send(&format!("show {position}"));
        assert_starts(&client.line(), "info time=");
        client
    });
    assert_starts(&Client::connect(address).ask("move game=hexabang moves=h8 depth=1"), "ok move=");
    assert_starts(&Client::connect(address).ask(&format!("show {}", spaced_renju(48))), "ok ");
    drop(release);
    for mut client in waiting {
        assert_starts(&client.answer(), "ok ");
    }
}
