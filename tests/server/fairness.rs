//! How searches share the server.

use std::sync::Arc;

use hexabang_engine::{Game, Move, SearchOptions, Variant};
use hexabang_protocol::Choice;
use hexabang_server::{Backend, ChoiceFuture, Config};

use crate::harness::{BRIEF, Client, Host, LONG, assert_starts, field, is_info};

#[test]
fn short_requests_pass_long_ones_even_when_every_slot_is_taken() {
    let host = Host::start(&["--max-searches", "1"]);
    let _running = host.asked(LONG);
    host.wait_for("searches", 1);
    let _waiting = host.asked(LONG);
    host.wait_for("queue", 1);

    let mut client = host.connect();
    for request in
        ["move game=hexabang moves=h8 depth=2", BRIEF, "move game=othello time=20", "move game=renju time=0"]
    {
        let answer = client.ask(request);
        assert_eq!((field(&answer, "move").is_some(), field(&answer, "cut")), (true, None), "{answer}");
    }
    assert_eq!(host.metric("queue"), 1);
}

#[test]
fn a_waiting_search_shows_life_and_can_be_stopped_and_past_the_queue_comes_busy() {
    let host = Host::start(&["--max-searches", "1", "--max-queue", "1"]);
    let mut running = host.asked(LONG);
    host.wait_for("searches", 1);
    let mut waiting = host.asked(LONG);
    assert!(is_info(&waiting.line()));

    let mut late = host.connect();
    assert_eq!(late.ask(LONG), "error busy the queue is full");
    assert_eq!(field(&waiting.ask("stop"), "cut").unwrap(), "stop");

    late.send(LONG);
    host.wait_for("queue", 1);
    assert_eq!(field(&running.ask("stop"), "cut").unwrap(), "stop");
    while field(&late.line(), "depth").is_none() {}
    assert_eq!([host.metric("searches"), host.metric("queue")], [1, 0]);
}

#[test]
fn clients_that_vanish_take_their_searches_with_them() {
    let host = Host::start(&["--max-searches", "1"]);
    let clients: Vec<_> = (0..10).map(|_| host.asked(LONG)).collect();
    host.wait_for("queue", 9);
    drop(clients);
    host.wait_until_idle();
}

/// Plays the column that the seed names, and panics without one.
struct Erratic;

impl Backend for Erratic {
    fn name(&self) -> String {
        "erratic".into()
    }

    fn variants(&self) -> &[Variant] {
        &[Variant::ConnectFour]
    }

    fn search<'a>(&'a self, _: &'a Game, options: &'a SearchOptions) -> ChoiceFuture<'a> {
        assert!(options.seed > 0, "the panic that this test wants");
        Box::pin(async { Ok(Choice::new(Move::Drop(options.seed as u8 - 1))) })
    }
}

#[test]
fn a_panic_or_an_illegal_move_in_a_search_costs_that_request_alone() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let listeners = runtime.block_on(async { hexabang_server::listen(&[], 0).unwrap() });
    let address = listeners[0].local_addr().unwrap();
    let mut config = Config { backend: Some(Arc::new(Erratic)), ..Config::default() };
    (config.limits.max_searches, config.limits.max_queue) = (1, 0);
    runtime.spawn(hexabang_server::run(listeners, config, std::future::pending()));

    let mut client = Client::connect(address);
    assert_starts(&client.ask("move game=connect4"), "error internal");
    assert_eq!(
        client.ask("move game=connect4 seed=9"),
        "error internal the engine's move 9 is off the board"
    );
    assert_starts(&client.ask("move game=connect4 seed=2"), "ok move=2 ");
    assert_eq!(client.ask("move game=othello"), "error bad-game erratic does not play othello");
    assert_eq!(field(&client.ask("about"), "games").unwrap(), "connect4");
}
