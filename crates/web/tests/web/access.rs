//! Who may use the board, and what no message can make it do.

use std::fs;
use std::path::Path;

use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::tab::{Tab, get, human, new_game, serve, status};

#[tokio::test]
async fn only_a_loopback_host_is_served() {
    let address = serve().await;
    assert!(address.starts_with("127.0.0.1:"));
    for host in [&address, "localhost:9000", "LOCALHOST", "[::1]:80", "[::1]"] {
        assert_eq!(status(&get(&address, "/", &format!("Host: {host}")).await), "200", "{host}");
    }
    for host in
        ["other.example", "localhost.other.example", "127.0.0.1.example:80", "localhost:80@other.example", ""]
    {
        assert_eq!(status(&get(&address, "/", &format!("Host: {host}")).await), "403", "{host}");
    }
    assert_eq!(status(&get(&address, "/", "Accept: */*").await), "403");
}

#[tokio::test]
async fn only_the_page_itself_may_open_a_socket() {
    let address = serve().await;
    let look_alikes = [format!("http://{address}.example"), format!("https://{address}")];
    let foreign = ["http://other.example", "null", "http://127.0.0.1:1", &look_alikes[0], &look_alikes[1]];
    for origin in foreign.map(Some).into_iter().chain([None]) {
        let refused = Tab::connect(&address, origin).await.err();
        assert!(matches!(refused, Some(Error::Http(response)) if response.status() == 403), "{origin:?}");
    }
    let mut own = Tab::connect(&address, Some(&format!("http://{address}"))).await.unwrap();
    assert_eq!(own.next().await.unwrap()["type"], "welcome");
}

#[tokio::test]
async fn every_file_of_the_page_is_served_and_nothing_else() {
    let address = serve().await;
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("page");
    let mut unvisited = vec![page.clone()];
    while let Some(path) = unvisited.pop() {
        if path.is_dir() {
            unvisited.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension != "ts") {
            let name = path.strip_prefix(&page).unwrap().to_string_lossy().replace('\\', "/");
            let response = get(&address, &format!("/{name}"), "Host: localhost").await;
            assert!(response.ends_with(&fs::read_to_string(&path).unwrap()), "{name} is not embedded");
            assert!(response.contains("content-security-policy: default-src 'self'"));
        }
    }
    for path in ["/../Cargo.toml", "/%2e%2e/Cargo.toml", "/Cargo.toml", "/page/main.js", "/messages.d.ts"] {
        assert_eq!(status(&get(&address, path, "Host: localhost").await), "404", "{path}");
    }
}

#[tokio::test]
async fn a_message_over_the_limit_ends_its_connection() {
    let mut tab = Tab::playing("gomoku", [human("a"), human("b")]).await;
    let request = json!({"type": "pause"}).to_string();
    let padded = |length: usize| Message::text(request.clone() + &" ".repeat(length - request.len()));

    tab.0.send(padded(4 << 20)).await.unwrap();
    tab.until("state", |state| state["paused"] == true).await;

    // The program may hang up before all of it has been written.
    _ = tab.0.send(padded((4 << 20) + 1)).await;
    while let Some(update) = tab.next().await {
        assert_ne!(update["type"], "state");
    }
}

#[tokio::test]
async fn the_owners_quiet_socket_is_pinged_and_stays_open() {
    let mut tab = Tab::playing("gomoku", [human("a"), human("b")]).await;
    tokio::time::pause();
    tokio::time::sleep(std::time::Duration::from_secs(100)).await;
    tokio::time::resume();
    while !tab.0.next().await.unwrap().unwrap().is_ping() {}
    assert_eq!(tab.click(0, 7, 7).await["moves"], json!(["h8"]));
}

#[tokio::test]
async fn a_message_may_come_in_frames_with_a_ping_between_them() {
    let mut tab = Tab::playing("gomoku", [human("a"), human("b")]).await;
    let frame =
        |text: &'static str, kind, is_last| Message::Frame(Frame::message(text, OpCode::Data(kind), is_last));
    tab.0.send(frame("{\"type\":", Data::Text, false)).await.unwrap();
    tab.0.send(Message::Ping("echo".into())).await.unwrap();
    while tab.0.next().await.unwrap().unwrap() != Message::Pong("echo".into()) {}
    tab.0.send(frame("\"pause\"}", Data::Continue, true)).await.unwrap();
    tab.until("state", |state| state["paused"] == true).await;

    tab.0.send(frame("without a beginning", Data::Continue, true)).await.unwrap();
    while tab.next().await.is_some() {}
}

#[tokio::test]
async fn nonsense_is_refused_and_the_game_goes_on() {
    let mut tab = Tab::open().await;
    assert_eq!(tab.refusal(json!({"type": "undo"})).await, "there is nothing to undo");
    assert!(tab.refusal(json!({"type": "x".repeat(100_000)})).await.len() < 1000);
    tab.ask(new_game("gomoku", [human("a"), human("b")]), "state").await;
    let level = |level| json!({"kind": "computer", "name": "", "strength": {"level": level}});
    for (request, cause) in [
        (json!({}), "missing field `type`"),
        (json!({"type": "shell"}), "unknown variant"),
        (json!({"type": "seat", "side": 2, "seat": human("c")}), "a side is 0 or 1"),
        (json!({"type": "seat", "side": 0, "seat": level(11)}), "the level must be from 1 to 10"),
        (json!({"type": "play", "ply": 0, "cell": {"x": i32::MAX, "y": i32::MIN}}), "board"),
        (json!({"type": "play-from-here"}), "choose an earlier position"),
        (new_game("othello:7x7", [human("a"), human("b")]), "even"),
    ] {
        let text = tab.refusal(request).await;
        assert!(text.contains(cause), "{text}");
    }
    assert_eq!(tab.click(0, 7, 7).await["moves"], json!(["h8"]));
}

#[tokio::test]
async fn no_message_starts_a_program() {
    let folder = tempfile::tempdir().unwrap();
    let proof = folder.path().join("ran");
    let command = format!("gomocup:touch {}", proof.display());
    let remote =
        |host: &str| json!({"kind": "remote", "name": "", "strength": {"level": 1}, "address": host});
    let mut tab = Tab::playing("gomoku", [human("a"), human("b")]).await;
    let mut saved = tab.saved_after(json!({"type": "resume"})).await;

    for seat in [
        json!(command),
        json!({"kind": "typed", "player": command}),
        json!({"kind": "gomocup", "name": command}),
        remote(&command),
        remote(&format!("shp://{command}")),
    ] {
        saved["setup"]["seats"][0] = seat.clone();
        tab.refusal(json!({"type": "restore", "saved": saved})).await;
        tab.refusal(json!({"type": "seat", "side": 0, "seat": seat})).await;
        tab.refusal(new_game("gomoku", [seat, human("b")])).await;
    }
    let tested = tab.ask(json!({"type": "test", "id": 1, "address": command}), "tested").await;
    assert_eq!(tested["ok"], false);

    // The players of a record are names, whatever they look like.
    let record = json!({"version": 1, "game": "gomoku", "first": "gomocup:touch ran", "second": command, "moves": [], "result": "second", "reason": "resign"});
    tab.paste(&record.to_string()).await;
    assert_eq!(tab.order("play-from-here").await["players"][0]["seat"], human("a"));
    tab.click(0, 7, 7).await;
    assert!(!proof.exists());
}

#[tokio::test]
async fn no_message_reads_or_writes_a_path() {
    let folder = tempfile::tempdir().unwrap();
    let existing = folder.path().join("game.txt");
    fs::write(&existing, "h8 h9").unwrap();
    let mut tab = Tab::playing("gomoku", [human("a"), human("b")]).await;

    assert_eq!(tab.refusal(json!({"type": "load", "name": existing, "bytes": []})).await, "it holds no game");
    assert_eq!(tab.refusal(json!({"type": "save", "extension": existing})).await, "there is no such format");
    let saved = tab
        .ask(json!({"type": "save", "extension": "txt", "name": existing, "path": existing}), "file")
        .await;

    assert_eq!(saved["name"], "gomoku.txt");
    assert_eq!(fs::read_to_string(existing).unwrap(), "h8 h9");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
