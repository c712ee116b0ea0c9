//! Saving, loading and pasting.

use serde_json::json;

use crate::tab::{Tab, computer, human};

#[tokio::test]
async fn every_format_on_offer_loads_again_whatever_is_on_the_board() {
    for (game, moves) in [
        ("renju", "h8 i9"),
        ("othello", "f5 d6"),
        ("hexabang:9x7", "e4 e5"),
        ("gomoku:unbounded", "0:0 -3:9"),
    ] {
        let mut tab = Tab::playing(game, [human("a"), human("b")]).await;
        let state = tab.paste(moves).await;
        for format in state["formats"].as_array().unwrap() {
            let file = tab.ask(json!({"type": "save", "extension": format["extension"]}), "file").await;
            let load = json!({"type": "load", "name": file["name"], "bytes": file["text"].as_str().unwrap().as_bytes()});
            let loaded = Tab::playing("connect4", [human("a"), human("b")]).await.ask(load, "state").await;
            assert_eq!(loaded["position"], state["position"], "{game} as {format}");
        }
    }
}

#[tokio::test]
async fn a_file_of_several_games_asks_which() {
    let mut tab = Tab::playing("connect4", [human("a"), human("b")]).await;
    let mut load = json!({"type": "load", "name": "two.txt", "bytes": b"44\n1212121\n"});
    let choice = tab.ask(load.clone(), "choose").await;
    assert_eq!(choice["games"][1], "2. Player 1 – Player 2, 1–0, 7 moves");
    load["index"] = json!(1);
    assert_eq!(tab.ask(load, "state").await["ending"], json!({"winner": 0, "reason": "line"}));
}

#[tokio::test]
async fn an_unfinished_game_goes_on_with_the_human_to_move() {
    let mut tab = Tab::playing("gomoku", [human("a"), computer(1)]).await;
    assert_eq!(tab.paste("h8").await["setup"]["seats"], json!([computer(1), human("a")]));
}

#[tokio::test]
async fn a_bad_list_names_its_move_and_costs_nothing() {
    let mut tab = Tab::playing("hexabang", [human("a"), human("b")]).await;
    tab.click(0, 7, 7).await;
    let text = tab.refusal(json!({"type": "load", "name": "", "bytes": b"e5 a1"})).await;
    assert!(text.contains("a1") && text.contains("touches no stone"), "{text}");
    assert_eq!(tab.click(1, 8, 7).await["moves"], json!(["h8", "i8"]));
}
