//! When visitors use something up, whoever holds most of it gives way.
//!
//! The visitors come through a pretended proxy, which gives each its address.

use std::time::Duration;

use futures_util::SinkExt;
use hexabang_web::{Hosting, VisitorLimits};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;

use crate::board::{Board, invitation, key_in};
use crate::tab::{Tab, human, new_game};

const GREEDY: &str = "192.0.2.1";
const MODEST: &str = "192.0.2.2";

async fn behind_proxy(change: impl FnOnce(&mut VisitorLimits)) -> Board {
    Board::with(|hosting| proxied(hosting, change)).await
}

fn proxied(hosting: &mut Hosting, change: impl FnOnce(&mut VisitorLimits)) {
    hosting.public_url = Some("https://games.example.org".parse().unwrap());
    change(&mut hosting.limits);
}

/// A new board, and the first message on it. Whatever the visitor claims as an address comes before the real one.
async fn visit(board: &Board, address: &str) -> (Tab, Value) {
    let forwarded = format!("198.51.100.7, {address}");
    let headers = [("origin", "https://games.example.org"), ("x-forwarded-for", &forwarded)];
    let mut tab = Tab::connect_to(&board.address, "socket", &headers).await.unwrap();
    let first = tab.next().await.unwrap();
    (tab, first)
}

/// The host's key to a new game, asked for on a new connection, unless it is refused.
async fn invite(board: &Board, address: &str) -> Option<Value> {
    let (mut tab, _) = visit(board, address).await;
    tab.send(invitation("gomoku")).await;
    loop {
        let mut update = tab.next().await.unwrap();
        match update["type"].as_str().unwrap() {
            "invited" => return Some(update["key"].take()),
            "refused" => return None,
            _ => {}
        }
    }
}

/// Takes the other seat of the game.
async fn accept(board: &Board, host: &Value) -> Tab {
    let invitation = key_in(&board.knock(host, "joined").await.1["invite"]);
    board.join(&board.accept(&invitation).await).await
}

async fn is_gone(board: &Board, key: &Value) -> bool {
    let file = format!("{}.jsonl", key.as_str().unwrap().split_once('.').unwrap().0);
    board.knock(key, "closed").await;
    !board.folder.path().join(file).exists()
}

#[tokio::test]
async fn an_address_cannot_take_every_shared_game_by_reconnecting_or_by_a_restart() {
    let board = behind_proxy(|limits| limits.games = 4).await;
    let played = invite(&board, GREEDY).await.unwrap();
    accept(&board, &played).await;
    let untaken = invite(&board, GREEDY).await.unwrap();
    assert_eq!(invite(&board, GREEDY).await, None);

    let board = board.restarted_with(|hosting| proxied(hosting, |limits| limits.games = 4)).await;
    assert_eq!(invite(&board, GREEDY).await, None);
    for address in [MODEST, "192.0.2.3", "192.0.2.4"] {
        invite(&board, address).await.unwrap();
    }
    assert!(is_gone(&board, &untaken).await);
    assert_eq!(invite(&board, "192.0.2.5").await, None);
    board.join(&played).await;
}

#[tokio::test]
async fn games_under_way_never_make_room_and_one_that_is_over_and_deserted_does() {
    let board = behind_proxy(|limits| limits.games = 1).await;
    let key = invite(&board, GREEDY).await.unwrap();
    let (mut guest, mut host) = (accept(&board, &key).await, board.join(&key).await);
    host.click(0, 7, 7).await;
    assert_eq!(invite(&board, MODEST).await, None);
    guest.send(json!({"type": "resign"})).await;
    host.until("state", |state| !state["ending"].is_null()).await;
    assert_eq!(invite(&board, MODEST).await, None);

    drop((guest, host));
    while invite(&board, MODEST).await.is_none() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    assert!(is_gone(&board, &key).await);
}

#[tokio::test]
async fn the_address_with_most_boards_gives_up_its_oldest() {
    let board = behind_proxy(|limits| limits.boards = 2).await;
    let (mut oldest, mut newest) = (visit(&board, GREEDY).await.0, visit(&board, GREEDY).await.0);
    assert_eq!(visit(&board, GREEDY).await.1["type"], "closed");
    assert_eq!(visit(&board, MODEST).await.1["type"], "welcome");
    while oldest.next().await.is_some() {}
    newest.ask(new_game("gomoku", [human("a"), human("b")]), "state").await;
}

#[tokio::test]
async fn a_message_that_would_swell_is_refused_before_it_is_parsed() {
    let board = Board::open().await;
    let swelling = |count| format!("[{}]", vec![r#"{"":0}"#; count].join(","));
    let hidden = swelling(40_000).replace('"', "\\\"").replace('{', "\\u007b");
    for message in [
        // The first is not even whole, which a parser would have said.
        format!(r#"{{"type":"restore","saved":{}"#, swelling(109_000)),
        format!(r#"{{"type":"restore","saved":{{"tree":"{hidden}"}}}}"#),
        format!(r#"{{"type":"pause","padding":{}}}"#, swelling(5_000)),
        format!(r#"{{"type":"load","name":"","bytes":[],"padding":{}}}"#, swelling(5_000)),
    ] {
        let mut tab = board.visitor().await;
        tab.0.send(Message::text(message)).await.unwrap();
        assert_eq!(tab.until("refused", |_| true).await["text"], "the message has too many values");
    }
}

#[tokio::test]
async fn messages_in_flight_share_the_memory_and_whoever_hoards_it_gives_way() {
    let board = behind_proxy(|limits| limits.searches.memory = 64).await;
    let mut hoarders = Vec::new();
    for _ in 0..20 {
        hoarders.push(visit(&board, GREEDY).await.0);
    }
    // Each announces 700,000 bytes and sends none. Twenty of them cannot all be paid for.
    let head = [&[0x81, 0xff][..], &700_000_u64.to_be_bytes(), &[0; 4]].concat();
    for hoarder in &mut hoarders {
        hoarder.0.get_mut().write_all(&head).await.unwrap();
    }
    let closed = hoarders.iter_mut().map(|tab| Box::pin(async { while tab.next().await.is_some() {} }));
    tokio::time::timeout(Duration::from_secs(40), futures_util::future::select_all(closed)).await.unwrap();

    let (mut modest, _) = visit(&board, MODEST).await;
    modest.ask(new_game("gomoku", [human("a"), human("b")]), "state").await;
    modest.send(json!({"type": "pause", "padding": " ".repeat(700_000)})).await;
    modest.until("state", |state| state["paused"] == true).await;
}
