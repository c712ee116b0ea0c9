//! Swap2, stone by stone.

use serde_json::{Value, json};

use crate::board::{Board, computer, human, setup};

fn swap2(game: &str, seats: [Value; 2]) -> Value {
    let mut setup = setup(game, seats);
    setup["opening"] = json!("swap2");
    setup
}

fn after_three_stones() -> Board {
    let mut board = Board::of(swap2("gomoku", [human("Ada"), human("Kim")]));
    board.play("h8 h9 c3");
    board
}

#[test]
fn the_openers_stones_are_shown_undone_and_stored_one_at_a_time() {
    let mut board = Board::of(swap2("gomoku", [human("Ada"), human("Kim")]));
    board.play("h8 h9");
    let mut board = board.reloaded();
    let state = board.state();
    assert_eq!((&state["position"]["ply"], &state["status"]["headline"]), (&json!(2), &json!("Ada to move")));
    assert_eq!(board.press("undo")["moves"], json!(["h8"]));
}

#[test]
fn each_choice_gives_the_colours_that_the_rule_says() {
    let mut stayed = after_three_stones();
    stayed.play("i9");
    let mut swapped = after_three_stones();
    swapped.choose("Take black");
    let [mut opener_took_black, mut opener_played] = [(); 2].map(|()| {
        let mut board = after_three_stones();
        board.choose("Place two stones");
        board.play("i9 j10");
        board.reloaded()
    });
    opener_took_black.choose("Take black");
    opener_played.play("k11");

    for (board, black, mover) in [
        (stayed, "Ada", "Ada"),
        (swapped, "Kim", "Ada"),
        (opener_took_black, "Ada", "Kim"),
        (opener_played, "Kim", "Kim"),
    ] {
        let board = board.reloaded();
        assert_eq!((board.0.record().first.as_str(), &board.state()["choices"]), (black, &json!([])));
        assert_eq!(board.state()["status"]["headline"], format!("{mover} to move"));
    }
}

#[test]
fn a_swap_survives_a_file_and_is_undone_and_a_rematch_lets_the_other_player_open() {
    let mut board = after_three_stones();
    board.choose("Take black");
    let file = board.save("sgf");
    board.load(&file, "");
    assert_eq!(board.names(), ["Kim", "Ada"]);
    board.press("undo");
    assert_eq!(
        (board.names(), board.state()["choices"].as_array().unwrap().len()),
        (["Ada".into(), "Kim".into()], 2)
    );
    assert_eq!(board.press("rematch")["status"]["headline"], "Kim to move");
}

#[test]
fn playing_from_within_the_openers_stones_is_an_ordinary_game() {
    let mut board = after_three_stones();
    board.choose("Take black");
    board.look(1);
    board.press("play-from-here");
    board.play("a1");
    assert_eq!(board.names(), ["Ada", "Kim"]);
    assert_eq!(board.reloaded().press("undo")["moves"], json!(["h8"]));
}

#[test]
fn the_computer_opens_and_only_five_in_a_row_has_the_rule() {
    let mut board = Board::of(swap2("hexabang", [computer(1), human("")]));
    board.until_ply(3);
    board.choose("Take white");
    board.until_ply(4);
    assert_eq!(board.names(), ["You", "Computer"]);
    board.refusal(json!({"type": "new", "setup": swap2("othello", [human(""), human("")])}));
}
