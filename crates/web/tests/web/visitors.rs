//! What a visitor can do, and each thing that one must not be able to.

use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::time::Duration;

use futures_util::SinkExt;
use hexabang_web::public_url;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::board::{Board, invitation};
use crate::tab::{Tab, computer, get, human, new_game, status};

fn hosted(name: &str) -> Value {
    json!({"kind": "hosted", "name": "", "generator": name})
}

async fn is_visitor(mut tab: Tab) -> bool {
    tab.until("welcome", |_| true).await["visitor"] == true
}

#[tokio::test]
async fn a_visitor_plays_opens_gets_a_hint_and_has_a_game_reviewed() {
    let board = Board::open().await;
    let mut tab = board.visitor().await;
    let mut swap2 = new_game("gomoku", [computer(1), human("")]);
    swap2["setup"]["opening"] = json!("swap2");
    tab.send(swap2).await;
    tab.at_ply(3).await;

    tab.send(new_game("connect4", [human(""), computer(1)])).await;
    tab.click(0, 3, 0).await;
    tab.at_ply(2).await;
    tab.send(json!({"type": "hint"})).await;
    tab.until("advice", |advice| !advice["hint"].is_null()).await;
    tab.send(json!({"type": "analyse", "on": true})).await;
    tab.until("advice", |advice| advice["graph"][1].is_object() && advice["best"][2].is_object()).await;
}

#[tokio::test]
async fn a_visitors_search_ends_at_the_hosts_limit_however_deep_it_is_set() {
    let board = Board::with(|hosting| hosting.limits.searches.max_time = Duration::from_millis(200)).await;
    let mut tab = board.visitor().await;
    tab.send(new_game("gomoku", [computer(100), human("")])).await;
    tab.at_ply(1).await;
    let threads = json!({"type": "analysis", "lines": 1, "threads": 2, "remote": null});
    assert_eq!(tab.refusal(threads).await, "the number of threads must be from 1 to 1");
}

#[tokio::test]
async fn a_visitor_cannot_make_the_program_dial_an_address() {
    let (board, target) = (Board::open().await, TcpListener::bind("127.0.0.1:0").unwrap());
    let address = target.local_addr().unwrap();
    let remote = json!({"kind": "remote", "name": "", "strength": {"level": 1}, "address": address});
    let mut tab = board.visitor().await;
    let mut saved = tab.saved_after(new_game("gomoku", [human("a"), human("b")])).await;

    let mut smuggled = saved.clone();
    smuggled["analysis"]["remote"] = json!(address);
    smuggled["analysing"] = json!(true);
    saved["setup"]["seats"][0] = remote.clone();
    tab.send(json!({"type": "restore", "saved": smuggled})).await;
    let advice = tab.until("advice", |advice| advice["best"][0].is_object()).await;
    assert_eq!(advice["settings"]["remote"], json!(null));

    tab.send(json!({"type": "restore", "saved": saved})).await;
    let state = tab.until("state", |state| state["moves"] == json!([]) && state["turn"] == 0).await;
    assert_eq!(state["players"][0]["seat"]["kind"], "computer");
    tab.at_ply(1).await;

    let mut invited = invitation("gomoku");
    invited["setup"]["seats"][1] = remote.clone();
    assert!(tab.refusal(invited).await.contains("two human players"));
    for request in [
        new_game("gomoku", [remote.clone(), human("b")]),
        json!({"type": "seat", "side": 0, "seat": remote}),
        json!({"type": "analysis", "lines": 1, "threads": 1, "remote": address}),
        json!({"type": "test", "id": 1, "address": address}),
    ] {
        assert_eq!(tab.refusal(request).await, "only the board's owner can name an address");
    }
    target.set_nonblocking(true).unwrap();
    assert!(target.accept().is_err());
}

#[tokio::test]
async fn a_visitor_cannot_start_a_program_or_touch_a_path() {
    let board = Board::open().await;
    let proof = board.folder.path().join("ran");
    let mut tab = board.visitor().await;
    let mut saved = tab.saved_after(new_game("gomoku", [human("a"), human("b")])).await;
    for player in [format!("stdio:touch {}", proof.display()), format!("ai,weights={}", proof.display())] {
        for seat in [json!({"kind": "typed", "player": player}), hosted(&player)] {
            saved["setup"]["seats"][0] = seat.clone();
            let mut invited = invitation("gomoku");
            invited["setup"]["seats"][0] = seat.clone();
            for request in
                [new_game("gomoku", [seat, human("")]), json!({"type": "restore", "saved": saved}), invited]
            {
                let refusal = tab.refusal(request).await;
                assert!(
                    refusal.contains("command line") || refusal.contains("generator's name"),
                    "{refusal}"
                );
            }
        }
    }
    let owner = board.folder.path().join("owner");
    assert_eq!(tab.refusal(json!({"type": "load", "name": owner, "bytes": []})).await, "it holds no game");
    assert_eq!(status(&get(&board.address, "/owner", "Host: localhost").await), "404");
    assert!(!proof.exists());
}

#[tokio::test]
async fn a_visitor_plays_a_named_generator_and_learns_nothing_of_it() {
    let board = Board::with(|hosting| {
        let named = [("Quick", "ai,strategy=random"), ("Broken", "stdio:/no/such/secret-program")];
        hosting.generators = named.map(|(name, player)| (name.to_owned(), player.parse().unwrap())).into();
    })
    .await;
    let mut tab = board.visitor().await;
    assert_eq!(tab.until("welcome", |_| true).await["generators"], json!(["Broken", "Quick"]));
    tab.send(new_game("gomoku", [hosted("Quick"), human("")])).await;
    let state = tab.at_ply(1).await;
    assert_eq!(
        (&state["players"][0]["name"], &state["setup"]["seats"][0]),
        (&json!("Quick"), &hosted("Quick"))
    );
    let saved = tab.saved_after(json!({"type": "last"})).await;
    tab.ask(json!({"type": "restore", "saved": saved}), "state").await;
    assert!(
        tab.refusal(new_game("gomoku", [hosted("Other"), human("")])).await.contains("no such generator")
    );

    tab.send(new_game("gomoku", [hosted("Broken"), human("")])).await;
    let failed = tab.until("state", |state| state["failure"].is_object()).await;
    assert!(!failed.to_string().contains("secret-program"), "{failed}");
    tab.send(json!({"type": "use-local"})).await;
    tab.at_ply(1).await;
}

#[tokio::test]
async fn only_the_owners_link_makes_an_owner_even_from_loopback_and_after_a_restart() {
    let board = Board::open().await;
    let key = board.owners_key().await;
    assert!(!is_visitor(board.connect("socket", &format!("another, owner.{key}")).await).await);
    for wrong in [String::new(), "0".repeat(32)] {
        assert!(is_visitor(board.connect("socket", &wrong).await).await, "{wrong}");
    }
    assert_eq!(status(&get(&board.address, "/?owner=guess", "Host: localhost").await), "403");
    assert_eq!(board.killed_and_restarted().await.owners_key().await, key);
}

#[tokio::test]
async fn behind_a_proxy_visitors_stay_visitors_and_links_have_the_public_address() {
    const PUBLIC: &str = "https://games.example.org";
    let board = Board::with(|hosting| hosting.public_url = Some(PUBLIC.parse().unwrap())).await;
    for host in ["games.example.org", &board.address] {
        let headers = [("host", host), ("origin", PUBLIC), ("x-forwarded-for", "127.0.0.1")];
        assert!(is_visitor(Tab::connect_to(&board.address, "socket", &headers).await.unwrap()).await);
    }
    let (_, joined) = board.knock(&board.invite("gomoku").await, "joined").await;
    assert!(joined["invite"]["url"].as_str().unwrap().starts_with("https://games.example.org/#game="));
    assert!(joined["invite"]["qr"][0].as_str().unwrap().starts_with("11111110"));
    for wrong in ["games.example.org", "https://example.org/games", "ftp://example.org", "*"] {
        assert!(public_url(wrong).is_err(), "{wrong}");
    }
}

#[tokio::test]
async fn a_cookie_makes_no_owner_and_the_owners_link_deletes_it() {
    let board = Board::open().await;
    let cookies = format!("theme=dark; hexabang-owner-8080={}", board.owners_key().await);
    let headers = [("origin", &*format!("http://{}", board.address)), ("cookie", &*cookies)];
    assert!(is_visitor(Tab::connect_to(&board.address, "socket", &headers).await.unwrap()).await);

    let page =
        get(&board.address, &board.owners_path, &format!("Host: localhost\r\nCookie: {cookies}")).await;
    let set: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("set-cookie: ")).collect();
    assert_eq!(set, ["hexabang-owner-8080=; Path=/; Max-Age=0"]);
    assert!(page.contains("cache-control: no-store"));
}

#[tokio::test]
async fn a_name_is_refused_unless_it_is_the_public_one() {
    let refusal = get(&Board::open().await.address, "/", "Host: games.example.org").await;
    assert!(status(&refusal) == "403" && refusal.contains("--public-url"), "{refusal}");
}

#[tokio::test]
async fn another_site_is_kept_out_by_host_and_by_origin() {
    let board = Board::open().await;
    for (host, expected) in [
        ("192.0.2.7:8080", "200"),
        ("[2001:db8::1]", "200"),
        ("evil.example", "403"),
        ("a@localhost:1", "403"),
    ] {
        assert_eq!(status(&get(&board.address, "/", &format!("Host: {host}")).await), expected, "{host}");
    }
    for route in ["socket", "shared"] {
        for headers in [&[("origin", "http://evil.example")][..], &[("origin", "null")], &[]] {
            assert!(Tab::connect_to(&board.address, route, headers).await.is_err(), "{headers:?}");
        }
    }
}

#[tokio::test]
async fn boards_and_connections_beyond_their_limits_are_told_so() {
    let board = Board::with(|hosting| hosting.limits.boards = 1).await;
    let mut first = board.visitor().await;
    first.until("welcome", |_| true).await;
    assert!(board.visitor().await.next().await.unwrap()["text"].as_str().unwrap().contains("full"));
    assert!(!is_visitor(board.connect("socket", &board.owners_key().await).await).await);

    let all = Board::with(|hosting| hosting.limits.connections = 1).await;
    let each = Board::with(|hosting| hosting.limits.per_address = NonZeroUsize::MIN).await;
    for (board, why) in [(all, "full"), (each, "from your address")] {
        let mut socket = board.visitor().await;
        socket.until("welcome", |_| true).await;
        let response = get(&board.address, "/", "Host: localhost").await;
        assert!(status(&response) == "503" && response.contains(why), "{response}");
    }
}

#[tokio::test]
async fn a_flood_of_messages_is_refused_and_a_huge_one_ends_the_connection() {
    let board = Board::open().await;
    let mut tab = board.visitor().await;
    // Each of these costs as much as a second of short ones.
    let long = Message::text(json!({"type": "pause", "padding": " ".repeat(480_000)}).to_string());
    let mut refusals = 0;
    for _ in 0..200 {
        tab.0.send(long.clone()).await.unwrap();
        while let Some(update) = tab.next().await.filter(|update| update["type"] != "advice") {
            if update["type"] == "refused" {
                assert!(update["text"].as_str().unwrap().contains("too many messages"));
                refusals += 1;
                break;
            }
        }
        if refusals > 0 {
            break;
        }
    }
    assert_eq!(refusals, 1);
    _ = tab.0.send(Message::text(" ".repeat(1 << 20))).await;
    assert_eq!(tab.next().await, None);
}

#[tokio::test]
async fn a_visitors_board_holds_only_so_much() {
    let board = Board::open().await;
    let mut tab = board.visitor().await;
    let mut saved = tab.saved_after(new_game("gomoku", [human("a"), human("b")])).await;
    assert_eq!(saved["moveLimit"], 1024);
    saved["record"]["padding"] = json!(vec![0; 40_000]);
    assert!(tab.refusal(json!({"type": "restore", "saved": saved})).await.contains("values"));
    assert!(
        tab.refusal(json!({"type": "load", "name": "", "bytes": vec![9; 100_001]})).await.contains("100000")
    );
    assert_eq!(tab.ask(json!({"type": "pace", "milliseconds": 0}), "state").await["pace"], 50);
}

#[tokio::test]
async fn without_hosting_nobody_is_a_visitor_and_nothing_is_shared() {
    let mut tab = Tab::open().await;
    let welcome = tab.until("welcome", |_| true).await;
    assert_eq!((&welcome["visitor"], &welcome["canInvite"]), (&json!(false), &json!(false)));
    assert!(tab.refusal(invitation("gomoku")).await.contains("--listen"));
}
