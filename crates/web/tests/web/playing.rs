//! A game over the socket. What each command does is tested in the session's crate.

use serde_json::json;

use crate::tab::{Tab, computer, human, new_game};

/// A depth that no test waits for.
const ENDLESS: u32 = 100;

#[tokio::test]
async fn undo_while_the_computer_thinks_then_redo_and_move_now() {
    let mut tab = Tab::playing("gomoku", [human("a"), computer(ENDLESS)]).await;
    tab.click(0, 7, 7).await;
    tab.until("thinking", |_| true).await;
    assert_eq!(tab.order("undo").await["moves"], json!([]));
    assert_eq!(tab.order("redo").await["moves"], json!(["h8"]));
    tab.until("thinking", |_| true).await;
    tab.send(json!({"type": "move-now"})).await;
    assert_eq!(tab.at_ply(2).await["turn"], 0);
}

#[tokio::test]
async fn every_move_gets_a_state_of_its_own_and_then_advice() {
    let mut tab = Tab::playing("connect4", [human("a"), computer(1)]).await;
    tab.click(0, 3, 0).await;
    assert_eq!(tab.next().await.unwrap()["type"], "advice");
    assert_eq!(tab.until("state", |_| true).await["position"]["ply"], 2);
}

#[tokio::test]
async fn a_flag_falls() {
    let mut request = new_game("gomoku", [human("a"), human("b")]);
    request["setup"]["clock"] = json!({"seconds": 1, "increment": 0});
    let mut tab = Tab::open().await;
    tab.send(request).await;
    let over = tab.until("state", |state| !state["ending"].is_null()).await;
    assert_eq!((&over["ending"]["reason"], &over["clocks"]), (&json!("time"), &json!([0, 1000])));
}

#[tokio::test]
async fn what_one_program_stored_another_takes_up() {
    let mut tab = Tab::playing("othello", [human("a"), human("b")]).await;
    let stored = tab.click(0, 5, 4).await;
    let saved = tab.saved_after(json!({"type": "last"})).await;
    let restored = Tab::open().await.ask(json!({"type": "restore", "saved": saved}), "state").await;
    assert_eq!(restored, stored);
}

#[test]
fn a_page_hears_that_its_connection_is_alive_while_the_program_is_busy() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build();
    runtime.unwrap().block_on(async {
        let mut tab = Tab::playing("gomoku", [human("a"), human("b")]).await;
        // The only thread is taken until the page has been reassured.
        let (release, released) = std::sync::mpsc::channel::<()>();
        tokio::task::spawn_blocking(move || released.recv());
        tab.ask(json!({"type": "resign"}), "pong").await;
        drop(release);
        tab.until("state", |state| !state["ending"].is_null()).await;
    });
}
