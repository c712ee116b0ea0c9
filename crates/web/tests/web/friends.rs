//! Games between two people, through disconnections and restarts.

use std::fs;
use std::time::Duration;

use hexabang_engine::{Game, Move, Variant};
use hexabang_view::Point;
use hexabang_web::{Hosting, Listener};
use serde_json::json;

use crate::board::{Board, invitation, key_in};
use crate::tab::{PATIENCE, Tab};

/// A board on which the first legal move each time soon ends the game.
fn small(variant: Variant) -> Game {
    Game::new(format!("{}:6x6", variant.name()).parse().unwrap())
}

#[tokio::test]
async fn a_timed_game_of_each_kind_is_finished_through_a_disconnection_and_a_restart() {
    for &variant in Variant::ALL {
        let (mut game, mut board) = (small(variant), Board::open().await);
        let keys = board.keys(&game.rules().to_string()).await;
        let mut tabs = Vec::new();
        while game.outcome().is_none() {
            let (ply, mv) = (game.moves().len(), game.legal_moves()[0]);
            if ply == 4 {
                board = board.killed_and_restarted().await;
            }
            if [0, 2, 4].contains(&ply) {
                tabs =
                    vec![board.join(&keys[0]).await, board.join(&keys[1]).await, board.join(&keys[2]).await];
            }
            let click = json!({"type": "play", "ply": ply, "cell": Point::filled_by(mv, &game)});
            tabs[game.turn().index()].send(click).await;
            game.play(mv).unwrap();
            if game.must_pass() {
                game.play(Move::Pass).unwrap();
            }
            tabs[2].at_ply(game.moves().len()).await;
        }
        for tab in &mut tabs[..2] {
            let over = tab.until("state", |state| !state["ending"].is_null()).await;
            assert_eq!(
                over["ending"]["winner"],
                json!(game.outcome().unwrap().winner().map(|side| side.index()))
            );
            assert!(over["clocks"][0].as_u64().unwrap() <= 3_600_000, "{variant}");
        }
    }
}

#[tokio::test]
async fn the_other_side_sees_who_is_there() {
    let board = Board::open().await;
    let [host, guest, watcher, _] = board.keys("gomoku").await;
    let (mut host, guest, _watcher) =
        (board.join(&host).await, board.join(&guest).await, board.join(&watcher).await);
    let is_seen = |state: &serde_json::Value, present: [bool; 2]| {
        state["shared"]["present"] == json!(present) && state["shared"]["watchers"] == 1
    };
    host.until("state", |state| is_seen(state, [true, true])).await;
    drop(guest);
    host.until("state", |state| is_seen(state, [true, false])).await;
}

#[tokio::test]
async fn the_host_cannot_use_the_invitation_to_take_the_friends_seat() {
    let board = Board::open().await;
    let (_, joined) = board.knock(&board.invite("gomoku").await, "joined").await;
    let invitation = key_in(&joined["invite"]);
    let (mut trial, joined) = board.knock(&invitation, "joined").await;
    let shared = trial.until("state", |_| true).await["shared"].take();
    assert_eq!(
        [&joined["invited"], &shared["awaiting"], &shared["side"]],
        [&json!(true), &json!(true), &json!(null)]
    );

    let peeked = board.accept(&invitation).await;
    let (_friend, joined) = board.knock(&board.accept(&invitation).await, "joined").await;
    assert_eq!(joined["invite"], json!(null));
    board.knock(&peeked, "closed").await;
    let mut late = board.connect("shared", "").await;
    late.ask(json!({"type": "accept", "key": invitation}), "joined").await;
    assert_eq!(late.refusal(json!({"type": "resign"})).await, "you are only watching");
}

#[tokio::test]
async fn a_wrong_key_opens_nothing_and_no_state_holds_a_key() {
    let board = Board::open().await;
    let keys = board.keys("gomoku").await;
    let name = keys[0].as_str().unwrap().split_once('.').unwrap().0;
    for wrong in [
        String::new(),
        name.to_owned(),
        format!("{name}."),
        format!("{name}.{}", "0".repeat(32)),
        "../owner.x".into(),
    ] {
        let (mut tab, _) = board.knock(&json!(wrong), "closed").await;
        assert_eq!(tab.next().await, None);
    }
    let (mut watcher, joined) = board.knock(&keys[2], "joined").await;
    let told = format!("{joined}{}", watcher.until("state", |_| true).await);
    assert!([0, 1, 3].iter().all(|&key| !told.contains(keys[key].as_str().unwrap())));
    assert_eq!(
        board.connect("shared", "").await.refusal(json!({"type": "resign"})).await,
        "join the game first"
    );
}

#[tokio::test]
async fn a_seat_takes_no_command_of_a_private_board_and_no_long_message() {
    let board = Board::open().await;
    let keys = board.keys("gomoku").await;
    let (mut host, _guest) = (board.join(&keys[0]).await, board.join(&keys[1]).await);
    for command in [
        json!({"type": "hint"}),
        json!({"type": "analyse", "on": true}),
        json!({"type": "seat", "side": 1, "seat": crate::tab::computer(1)}),
        json!({"type": "position", "text": "game=othello"}),
    ] {
        assert!(host.refusal(command).await.contains("not possible in a game with a friend"));
    }
    host.send(json!({"type": "rename", "name": "x".repeat(5000)})).await;
    while let Some(update) = host.next().await {
        assert_ne!(update["players"][0]["seat"]["name"], "x".repeat(60));
    }
}

#[tokio::test]
async fn a_fifth_tab_on_a_seat_closes_the_oldest() {
    let board = Board::open().await;
    let (key, mut tabs) = (board.invite("gomoku").await, Vec::<Tab>::new());
    for _ in 0..5 {
        tabs.push(board.join(&key).await);
    }
    assert!(tabs[0].until("closed", |_| true).await["text"].as_str().unwrap().contains("other tabs"));
}

#[tokio::test]
async fn version_1_is_read_and_a_later_one_is_left_alone() {
    let line = include_str!("shared-1.jsonl");
    let board = Board::with(|hosting| {
        hosting.limits.expiry = Duration::MAX;
        fs::write(hosting.folder.join("old.jsonl"), line).unwrap();
        fs::write(hosting.folder.join("new.jsonl"), line.replacen("\"version\":1", "\"version\":2", 1))
            .unwrap();
    })
    .await;
    let mut guest = board.join(&json!(format!("old.{}", "b".repeat(32)))).await;
    let state = guest.until("state", |_| true).await;
    assert_eq!((&state["moves"], &state["clocks"]), (&json!(["4", "3"]), &json!([55_000, 53_000])));
    assert_eq!(
        (&state["running"], &state["shared"]["offer"]["text"]),
        (&json!(null), &json!("Ada offers a draw."))
    );
    board.knock(&json!(format!("new.{}", "b".repeat(32))), "closed").await;
    assert!(board.folder.path().join("new.jsonl").exists());
}

#[tokio::test]
async fn games_are_limited_in_number_and_expire_with_their_files() {
    let board = Board::with(|hosting| hosting.limits.games = 1).await;
    board.invite("gomoku").await;
    assert!(board.visitor().await.refusal(invitation("gomoku")).await.contains("at most 1 shared games"));

    let board = Board::with(|hosting| {
        (hosting.limits.games, hosting.limits.expiry) = (1, Duration::from_millis(300))
    })
    .await;
    let mut tab = board.connect("shared", "").await;
    tab.send(json!({"type": "join", "key": board.invite("gomoku").await})).await;
    assert!(tab.until("closed", |_| true).await["text"].as_str().unwrap().contains("expired"));
    assert_eq!(fs::read_dir(board.folder.path()).unwrap().count(), ["lock", "owner"].len());
    board.invite("gomoku").await;
}

#[tokio::test]
async fn a_games_file_stays_small_however_often_it_changes() {
    let board = Board::open().await;
    let key = board.keys("gomoku").await[0].take();
    for connection in 0..5 {
        let mut host = board.join(&key).await;
        for change in 0..40 {
            let name = format!("{connection} {change}");
            host.send(json!({"type": "rename", "name": name})).await;
            host.until("state", |state| state["players"][0]["seat"]["name"] == name).await;
        }
    }
    let bytes: u64 =
        fs::read_dir(board.folder.path()).unwrap().flatten().map(|file| file.metadata().unwrap().len()).sum();
    assert!(bytes < 128 * 1024, "{bytes}");
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_user_can_read_the_files_with_secrets() {
    use std::os::unix::fs::PermissionsExt;
    let board = Board::open().await;
    board.keys("gomoku").await;
    let files =
        fs::read_dir(board.folder.path()).unwrap().flatten().filter(|file| file.file_name() != "lock");
    let modes: Vec<_> = files.map(|file| file.metadata().unwrap().permissions().mode() & 0o777).collect();
    assert_eq!(modes, [0o600; 2]);
}

#[tokio::test]
async fn two_programs_cannot_share_a_folder() {
    let board = Board::open().await;
    let second = Listener::host(0, Hosting::new(board.folder.path().to_owned()));
    assert!(second.err().unwrap().to_string().contains("another board"));
}

#[tokio::test]
async fn an_orderly_stop_stores_the_time_spent_on_the_move_even_just_after_a_restart() {
    let first = Board::open().await;
    let [host, guest, ..] = first.keys("gomoku").await;
    let mut board = first.killed_and_restarted().await;
    let (_host, mut guest) = (board.join(&host).await, board.join(&guest).await);
    let before = guest.until("state", |state| state["running"] == 0).await["clocks"][0].as_u64().unwrap();
    tokio::time::sleep(Duration::from_millis(100)).await;
    board.stop().await;
    let board = board.killed_and_restarted().await;
    let mut again = board.join(&host).await;
    let after = again.until("state", |_| true).await["clocks"][0].as_u64().unwrap();
    assert!(after + 50 < before, "{after} after {before}");
}

#[tokio::test(start_paused = true)]
async fn a_deserted_game_is_not_written_again_until_its_flag_falls() {
    // Paused time stands still while a blocking task runs, so none passes before the players have left.
    let (let_time_pass, signal) = std::sync::mpsc::channel();
    tokio::task::spawn_blocking(move || signal.recv_timeout(PATIENCE));
    let (board, mut request) = (Board::open().await, invitation("gomoku"));
    request["setup"]["clock"]["seconds"] = json!(6);
    let key = board.visitor().await.ask(request, "invited").await["key"].take();
    let (mut host, joined) = board.knock(&key, "joined").await;
    let guest = board.join(&board.accept(&key_in(&joined["invite"])).await).await;
    host.until("state", |state| state["running"] == 0).await;
    host.hang_up().await;
    guest.hang_up().await;
    let_time_pass.send(()).unwrap();

    let file =
        board.folder.path().join(format!("{}.jsonl", key.as_str().unwrap().split_once('.').unwrap().0));
    let stored_clocks = || -> Vec<u64> {
        let clock = |line: serde_json::Value| line["game"]["saved"]["clocks"][0].as_u64();
        let text = fs::read_to_string(&file).unwrap();
        text.lines().filter_map(|line| clock(serde_json::from_str(line).ok()?)).collect()
    };
    while !stored_clocks().contains(&0) {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    let mut clocks = stored_clocks();
    clocks.dedup();
    assert_eq!(clocks, [6000, 0]);
}

#[tokio::test]
async fn every_socket_answers_a_pages_ping() {
    let board = Board::open().await;
    let seated = board.join(&board.invite("gomoku").await).await;
    for mut tab in [board.visitor().await, board.connect("shared", "").await, seated] {
        tab.ask(json!({"type": "ping"}), "pong").await;
    }
}
