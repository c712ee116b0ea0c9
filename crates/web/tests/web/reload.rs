//! A game that the page has stored is taken up again.

use serde_json::{Value, json};

use crate::tab::{Tab, human};

fn version_1() -> Value {
    serde_json::from_str(include_str!("saved-1.json")).unwrap()
}

async fn restore(saved: &Value) -> (Tab, Value) {
    let mut tab = Tab::open().await;
    let state = tab.ask(json!({"type": "restore", "saved": saved}), "state").await;
    (tab, state)
}

#[tokio::test]
async fn version_1_is_read() {
    let (_, state) = restore(&version_1()).await;
    assert_eq!(state["setup"], version_1()["setup"]);
    assert_eq!(state["moves"], json!(["e5", "e6"]));
    assert_eq!(
        (&state["clocks"][1], &state["pace"], &state["turn"]),
        (&json!(281_500), &json!(500), &json!(0))
    );
}

#[tokio::test]
async fn changing_a_player_after_a_reload_does_not_refill_the_clock() {
    let (mut tab, _) = restore(&version_1()).await;
    let state = tab.ask(json!({"type": "seat", "side": 1, "seat": human("b")}), "state").await;
    assert_eq!(state["clocks"][1], 281_500);
}

#[tokio::test]
async fn a_game_that_is_over_stays_over() {
    for order in ["resign", "end"] {
        let mut tab = Tab::playing("othello", [human("a"), human("b")]).await;
        tab.paste("f5d6").await;
        let before = tab.order(order).await;
        let (_, after) = restore(&before["saved"]).await;
        for key in ["ending", "position", "saved"] {
            assert_eq!(after[key], before[key], "{key} after {order}");
        }
    }
}

#[tokio::test]
async fn a_later_version_and_a_damaged_game_are_refused_by_name() {
    let mut tab = Tab::open().await;
    let later = tab.refusal(json!({"type": "restore", "saved": {"version": 2}})).await;
    assert!(later.contains("another version"), "{later}");

    let mut saved = version_1();
    saved["record"]["moves"][1] = json!("a1");
    let damaged = tab.refusal(json!({"type": "restore", "saved": saved})).await;
    assert!(damaged.contains("damaged") && damaged.contains("a1"), "{damaged}");
}
