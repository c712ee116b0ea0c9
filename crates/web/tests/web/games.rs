//! Whose games a tab is shown. What the store does with them is tested in its own crate.

use hexabang_store::Store;
use hexabang_web::{Hosting, Listener};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tab::{Tab, get, human, new_game, status};

struct Board {
    address: String,
    owners_path: String,
    single_use_path: String,
    store: Store,
    _state: TempDir,
}

impl Board {
    fn open(is_public: bool) -> Self {
        let state = tempfile::tempdir().unwrap();
        let store = Store::in_state_folder(state.path().to_owned());
        let mut listener = match is_public {
            true => Listener::host(0, Hosting::new(state.path().join("shared"))).unwrap(),
            false => Listener::bind(0).unwrap(),
        };
        listener.keep_games(store.clone()).unwrap();
        let [(address, owners_path), (_, single_use_path)] =
            [listener.url(), listener.single_use_url().unwrap()].map(|url| {
                let (address, path) = url["http://".len()..].split_once('/').unwrap();
                (address.to_owned(), format!("/{path}"))
            });
        tokio::spawn(listener.run(hexabang_protocol::DEFAULT_PORT));
        Self { address, owners_path, single_use_path, store, _state: state }
    }

    async fn connect(&self, cookie: &str) -> Tab {
        let origin = format!("http://{}", self.address);
        Tab::connect_to(&self.address, "socket", &[("origin", &origin), ("cookie", cookie)]).await.unwrap()
    }

    async fn owner(&self) -> Tab {
        let response = get(&self.address, &self.owners_path, "Host: localhost").await;
        self.connect(response.split_once("set-cookie: ").unwrap().1.split_once(';').unwrap().0).await
    }

    /// The owner's tab after one move, and the id of its game.
    async fn owners_game(&self) -> (Tab, Value) {
        let mut tab = self.owner().await;
        tab.ask(new_game("gomoku", [human("Ada"), human("Kim")]), "state").await;
        let mut kept = tab.ask(json!({"type": "play", "ply": 0, "cell": {"x": 7, "y": 7}}), "kept").await;
        (tab, kept["id"].take())
    }
}

#[tokio::test]
async fn only_the_owner_is_shown_the_owners_games() {
    for is_public in [false, true] {
        let board = Board::open(is_public);
        let (mut owner, id) = board.owners_game().await;
        for cookie in ["", "hexabang-local-1=00000000000000000000000000000000"] {
            let mut other = board.connect(cookie).await;
            assert_eq!(other.until("welcome", |_| true).await["folder"], json!(null));
            assert!(other.refusal(json!({"type": "open", "id": id})).await.contains("owner"));
            for ask in ["list", "records", "header", "rename", "remove", "put-back"] {
                let answer =
                    other.ask(json!({"type": "games", "ask": ask, "id": id, "title": "x"}), "answer").await;
                assert!(answer["value"].is_null() && answer["failure"].is_string(), "{answer}");
            }
            other.ask(new_game("gomoku", [human("a"), human("b")]), "state").await;
            other.click(0, 1, 1).await;
        }
        let games =
            owner.ask(json!({"type": "games", "ask": "list"}), "answer").await["value"]["games"].take();
        assert_eq!((games.as_array().unwrap().len(), &games[0][0]), (1, &id));
        assert_eq!(games[0][1]["summary"]["title"], "");
    }
}

#[tokio::test]
async fn the_link_that_a_browser_is_started_with_works_once() {
    let board = Board::open(false);
    for expected in ["303", "403"] {
        assert_eq!(status(&get(&board.address, &board.single_use_path, "Host: localhost").await), expected);
    }
}

#[tokio::test]
async fn the_page_names_no_file_but_a_game_and_plants_no_path_for_the_terminal() {
    let board = Board::open(false);
    let (mut tab, id) = board.owners_game().await;
    let outside = format!("../games/{}", id.as_str().unwrap());
    assert!(tab.refusal(json!({"type": "open", "id": outside})).await.contains("file name"));

    let mut saved = json!(board.store.read(id.as_str().unwrap()).unwrap().saved().unwrap());
    saved["frontEnd"] = json!({"save": {"path": "elsewhere.sgf"}});
    tab.ask(json!({"type": "restore", "saved": saved}), "restored").await;
    let copy = tab.until("kept", |_| true).await["id"].take();
    assert_eq!(board.store.read(copy.as_str().unwrap()).unwrap().saved().unwrap().front_end, json!(null));
}

#[tokio::test]
async fn a_study_too_large_to_come_back_from_a_browser_opens_only_for_the_owner() {
    let board = Board::open(false);
    let (mut tab, id) = board.owners_game().await;
    let mut saved = json!(board.store.read(id.as_str().unwrap()).unwrap().saved().unwrap());
    saved["tree"]["record"] =
        json!(saved["tree"]["record"].as_str().unwrap().to_owned() + &" ".repeat(700_000));
    let restore = json!({"type": "restore", "saved": saved});
    assert!(board.connect("").await.refusal(restore.clone()).await.contains("too large"));
    tab.ask(restore, "restored").await;
}
