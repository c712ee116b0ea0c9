//! A board that is open to visitors, on loopback.

use std::fs;

use hexabang_web::{Hosting, Listener};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::task::JoinSet;

use crate::tab::{Tab, human, owners_key};

pub(crate) struct Board {
    pub(crate) address: String,
    pub(crate) owners_path: String,
    pub(crate) folder: TempDir,
    task: JoinSet<()>,
}

impl Board {
    pub(crate) async fn open() -> Self {
        Self::with(|_| {}).await
    }

    pub(crate) async fn with(change: impl FnOnce(&mut Hosting)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut hosting = Hosting::new(folder.path().to_owned());
        change(&mut hosting);
        let listener = Listener::host(0, hosting).unwrap();
        let url = listener.url();
        let (address, path) = url.split_once("://").unwrap().1.split_once('/').unwrap();
        let mut task = JoinSet::new();
        task.spawn(listener.run(hexabang_protocol::DEFAULT_PORT));
        Self { address: address.to_owned(), owners_path: format!("/{path}"), folder, task }
    }

    /// Another board, on the files as they would be if this one were killed in the middle of a write.
    pub(crate) async fn killed_and_restarted(&self) -> Self {
        self.restarted_with(|_| {}).await
    }

    pub(crate) async fn restarted_with(&self, change: impl FnOnce(&mut Hosting)) -> Self {
        Self::with(|hosting| {
            change(hosting);
            for file in
                fs::read_dir(self.folder.path()).unwrap().flatten().filter(|file| file.file_name() != "lock")
            {
                let torn: &[u8] = if file.file_name() == "owner" { b"" } else { b"{\"version\":1,\"ke" };
                fs::write(
                    hosting.folder.join(file.file_name()),
                    [&fs::read(file.path()).unwrap(), torn].concat(),
                )
                .unwrap();
            }
        })
        .await
    }

    /// Returns once every game has ended its task, which is when the folder's lock is let go.
    pub(crate) async fn stop(&mut self) {
        self.task.shutdown().await;
        let lock = fs::File::open(self.folder.path().join("lock")).unwrap();
        tokio::task::spawn_blocking(move || lock.lock()).await.unwrap().unwrap();
    }

    pub(crate) async fn owners_key(&self) -> String {
        owners_key(&self.address, &self.owners_path).await
    }

    pub(crate) async fn connect(&self, route: &str, key: &str) -> Tab {
        Tab::showing(&self.address, route, key).await
    }

    pub(crate) async fn visitor(&self) -> Tab {
        self.connect("socket", "").await
    }

    /// The host's key to a new timed game.
    pub(crate) async fn invite(&self, game: &str) -> Value {
        self.visitor().await.ask(invitation(game), "invited").await["key"].take()
    }

    /// The key to the seat that `invitation` offers.
    pub(crate) async fn accept(&self, invitation: &Value) -> Value {
        let mut tab = self.connect("shared", "").await;
        tab.ask(json!({"type": "accept", "key": invitation}), "seat").await["key"].take()
    }

    /// A connection that has shown `key`, and the answer of type `answer`.
    pub(crate) async fn knock(&self, key: &Value, answer: &str) -> (Tab, Value) {
        let mut tab = self.connect("shared", "").await;
        let answer = tab.ask(json!({"type": "join", "key": key}), answer).await;
        (tab, answer)
    }

    pub(crate) async fn join(&self, key: &Value) -> Tab {
        self.knock(key, "joined").await.0
    }

    /// The keys of a game that has been accepted: the host's, the guest's, a watcher's, and the invitation.
    pub(crate) async fn keys(&self, game: &str) -> [Value; 4] {
        let host = self.invite(game).await;
        let (_, joined) = self.knock(&host, "joined").await;
        let [invitation, watcher] = ["invite", "watch"].map(|link| key_in(&joined[link]));
        let guest = self.accept(&invitation).await;
        self.join(&guest).await;
        [host, guest, watcher, invitation]
    }
}

pub(crate) fn invitation(game: &str) -> Value {
    let setup =
        json!({"game": game, "seats": [human("Ada"), human("")], "clock": {"seconds": 3600, "increment": 0}});
    json!({"type": "invite", "setup": setup, "side": 0})
}

pub(crate) fn key_in(link: &Value) -> Value {
    link["url"].as_str().unwrap().split_once("#game=").unwrap().1.into()
}
