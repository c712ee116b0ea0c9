//! Games, and the help that goes with them.

use serde_json::{Value, json};

use crate::tab::{Tab, computer, human, new_game};

/// A depth that no test waits for.
const ENDLESS: u32 = 100;

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[tokio::test]
async fn an_illegal_move_is_refused_with_its_cause_and_a_late_one_is_dropped() {
    let mut tab = Tab::playing("hexabang", [human("a"), human("b")]).await;
    tab.click(0, 7, 7).await;
    let far = json!({"type": "play", "ply": 1, "cell": {"x": 0, "y": 0}});
    assert_eq!(tab.refusal(far).await, "a1 touches no stone");
    tab.send(json!({"type": "play", "ply": 0, "cell": {"x": 6, "y": 7}})).await;
    assert_eq!(tab.click(1, 8, 7).await["moves"], json!(["h8", "i8"]));
}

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
async fn a_lower_depth_takes_effect_on_the_move_being_searched() {
    let mut tab = Tab::playing("gomoku", [computer(ENDLESS), human("b")]).await;
    tab.send(json!({"type": "seat", "side": 0, "seat": computer(1)})).await;
    assert_eq!(tab.at_ply(1).await["setup"]["seats"][0], computer(1));
}

#[tokio::test]
async fn the_human_resigns_even_on_the_computers_turn_and_a_rematch_swaps_sides() {
    let mut tab = Tab::playing("gomoku", [computer(ENDLESS), human("b")]).await;
    assert_eq!(tab.order("resign").await["ending"], json!({"winner": 0, "reason": "resign"}));
    tab.send(json!({"type": "rematch"})).await;
    let rematch = tab.until("state", |state| state["ending"].is_null()).await;
    assert_eq!(rematch["setup"]["seats"], json!([human("b"), computer(ENDLESS)]));
}

#[tokio::test]
async fn an_ended_game_takes_no_move_until_that_is_undone() {
    let mut tab = Tab::playing("connect4", [human("a"), human("b")]).await;
    tab.click(0, 3, 0).await;
    assert_eq!(tab.order("end").await["ending"], json!({"winner": null, "reason": "abandoned"}));
    assert_eq!(
        tab.refusal(json!({"type": "play", "ply": 1, "cell": {"x": 3, "y": 0}})).await,
        "the game is over"
    );
    assert_eq!(tab.order("undo").await["moves"], json!(["4"]));
    tab.click(1, 3, 0).await;
}

#[tokio::test]
async fn a_flag_falls() {
    let mut request = new_game("gomoku", [human("a"), human("b")]);
    request["setup"]["clock"] = json!({"seconds": 1, "increment": 0});
    let mut tab = Tab::open().await;
    tab.send(request).await;
    let over = tab.until("state", |state| !state["ending"].is_null()).await;
    assert_eq!(
        (&over["ending"], &over["clocks"]),
        (&json!({"winner": 1, "reason": "time"}), &json!([0, 1000]))
    );
}

#[tokio::test]
async fn an_earlier_position_can_be_looked_at_and_played_from() {
    let mut tab = Tab::playing("connect4", [human("a"), human("b")]).await;
    tab.paste("4453").await;
    let earlier = tab.ask(json!({"type": "look", "ply": 1}), "state").await;
    assert_eq!((length(&earlier["position"]["stones"]), length(&earlier["moves"])), (1, 4));
    assert_eq!(tab.order("play-from-here").await["moves"], json!(["4"]));
}

#[tokio::test]
async fn a_hint_names_the_cell_where_the_stone_would_land() {
    let mut tab = Tab::playing("connect4", [human("a"), human("b")]).await;
    tab.paste("121212").await;
    tab.send(json!({"type": "hint"})).await;
    let advice = tab.until("advice", |advice| !advice["hint"].is_null()).await;
    assert_eq!(advice["hint"], json!({"move": "1", "cell": {"x": 0, "y": 2}}));
}

#[tokio::test]
async fn analysis_scores_every_move_and_names_mistakes_only_after_the_game() {
    let mut tab = Tab::playing("connect4", [human("a"), human("b")]).await;
    tab.paste("121213").await;
    tab.send(json!({"type": "analyse", "on": true})).await;
    let during =
        tab.until("advice", |advice| length(&advice["graph"]) == 6 && length(&advice["best"]) > 0).await;
    assert_eq!((&during["best"][0]["move"], &during["mistakes"]), (&json!("1"), &json!([])));

    tab.click(6, 0, 0).await;
    let after = tab.until("advice", |advice| length(&advice["graph"]) == 7).await;
    let missed_block = after["mistakes"].as_array().unwrap().last().unwrap();
    assert_eq!((&missed_block["ply"], &missed_block["better"]["move"]), (&json!(5), &json!("1")));
    assert_eq!(after["graph"][6]["advantage"], 1.0);
}
