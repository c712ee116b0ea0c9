//! A session with a page's manners.

use std::time::Duration;

use hexabang_engine::{Game, Move};
use hexabang_play::{Command, Fault, FaultKind, Machine, News, Resources, Session};
use hexabang_view::Point;
use serde_json::{Value, json};

use crate::driver::{answer_all, requests, wait};

pub(crate) fn human(name: &str) -> Value {
    json!({"kind": "human", "name": name})
}

pub(crate) fn computer(depth: u32) -> Value {
    json!({"kind": "computer", "name": "", "strength": {"depth": depth, "strategy": "count"}})
}

pub(crate) fn setup(game: &str, seats: [Value; 2]) -> Value {
    json!({"game": game, "seats": seats, "clock": null, "opening": null})
}

pub(crate) struct Board(pub(crate) Session);

impl Board {
    pub(crate) fn blank() -> Self {
        Self(Session::blank(Resources::for_owner(2)))
    }

    pub(crate) fn of_visitor() -> Self {
        Self(Session::blank(Resources::for_owner(1).for_visitors()))
    }

    pub(crate) fn of(setup: Value) -> Self {
        let mut board = Self::blank();
        board.send(json!({"type": "new", "setup": setup}));
        board
    }

    /// Two humans, after these moves.
    pub(crate) fn after(game: &str, moves: &str) -> Self {
        let mut board = Self::of(setup(game, [human("Ada"), human("Kim")]));
        board.play(moves);
        board
    }

    pub(crate) fn restored(saved: &Value) -> Self {
        let mut board = Self::blank();
        board.send(json!({"type": "restore", "saved": saved}));
        board
    }

    pub(crate) fn reloaded(&self) -> Self {
        Self::restored(&self.state()["saved"])
    }

    pub(crate) fn obey(&mut self, command: Value) -> Result<Value, String> {
        let command = serde_json::from_value(command).map_err(|error| error.to_string())?;
        self.0.obey(command).map(|reply| json!(reply)).map_err(|error| error.to_string())
    }

    #[track_caller]
    pub(crate) fn send(&mut self, command: Value) -> Value {
        self.obey(command).unwrap()
    }

    #[track_caller]
    pub(crate) fn refusal(&mut self, command: Value) -> String {
        self.obey(command).unwrap_err()
    }

    /// Sends a command that has no fields, and returns the state after it.
    #[track_caller]
    pub(crate) fn press(&mut self, name: &str) -> Value {
        self.send(json!({"type": name}));
        self.state()
    }

    pub(crate) fn look(&mut self, ply: usize) {
        self.send(json!({"type": "look", "ply": ply}));
    }

    #[track_caller]
    pub(crate) fn play(&mut self, moves: &str) {
        for mv in moves.split_whitespace() {
            let command = Command::Play { ply: self.game().moves().len(), mv: mv.parse().unwrap() };
            self.0.obey(command).unwrap();
        }
    }

    /// Where a click makes this move.
    pub(crate) fn cell(&self, mv: &str) -> Point {
        match mv.parse().unwrap() {
            Move::Place(cell) => Point::of(cell, self.game().rules()),
            _ => Point { x: mv.parse::<i32>().unwrap() - 1, y: 0 },
        }
    }

    #[track_caller]
    pub(crate) fn branch(&mut self, moves: &str) {
        for mv in moves.split_whitespace() {
            self.send(
                json!({"type": "branch", "ply": self.state()["position"]["ply"], "cell": self.cell(mv)}),
            );
        }
    }

    /// Loads a file, answering `game` if asked which one it holds.
    #[track_caller]
    pub(crate) fn load(&mut self, file: &Value, game: &str) -> Value {
        let bytes = file["text"].as_str().unwrap().as_bytes();
        let mut load = json!({"type": "load", "name": file["name"], "bytes": bytes});
        if let Some(options) = self.send(load.clone())["options"].as_array() {
            load["game"] = options.iter().find(|option| option["game"] == game).expect(game)["game"].clone();
            self.send(load);
        }
        self.state()
    }

    /// Presses one of the buttons that the state offers.
    #[track_caller]
    pub(crate) fn choose(&mut self, label: &str) -> Value {
        let choices = self.state()["choices"].take();
        let choice = choices.as_array().unwrap().iter().find(|choice| choice["label"] == label);
        self.send(choice.unwrap_or_else(|| panic!("no {label} in {choices}"))["command"].clone());
        self.state()
    }

    pub(crate) fn save(&mut self, extension: &str) -> Value {
        self.send(json!({"type": "save", "extension": extension}))
    }

    /// What a page is shown, with what it would store.
    pub(crate) fn state(&self) -> Value {
        let mut state = json!(self.0.page_snapshot());
        state["saved"] = json!(self.0.saved());
        state
    }

    pub(crate) fn advice(&self) -> Value {
        json!(self.0.advice())
    }

    pub(crate) fn names(&self) -> [String; 2] {
        self.0.snapshot().players.map(|player| player.name)
    }

    /// The moves of the tree in preorder, each with its number and its comment.
    pub(crate) fn tree(&self) -> String {
        let nodes = self.0.snapshot().tree.nodes.into_iter();
        let words = nodes.filter_map(|node| Some(format!("{}.{} {}", node.number, node.name?, node.comment)));
        words.map(|words| words.trim().to_owned()).collect::<Vec<_>>().join(" ")
    }

    /// Lets generators answer, a tenth of a second at a time.
    #[track_caller]
    pub(crate) fn until(&mut self, is_it: impl Fn(&Self) -> bool) {
        for _ in 0..100 {
            if is_it(self) {
                return;
            }
            answer_all(&mut self.0);
            wait(&mut self.0, Duration::from_millis(100));
        }
        panic!("it never happened");
    }

    #[track_caller]
    pub(crate) fn until_ply(&mut self, ply: usize) {
        self.until(|board| board.game().moves().len() == ply);
    }

    /// Lets so many seconds go by, in which no generator answers.
    pub(crate) fn wait(&mut self, seconds: u64) {
        wait(&mut self.0, Duration::from_secs(seconds));
    }

    /// Has the first generator that is being asked fail in this way.
    pub(crate) fn fail(&mut self, kind: FaultKind, message: &str) {
        self.0.hear(requests(&self.0)[0].id, News::Failed(Fault::new(kind, message)));
    }

    pub(crate) fn game(&self) -> Game {
        self.0.snapshot().facts.board
    }
}

pub(crate) fn can(state: &Value, command: &str) -> bool {
    state["can"].as_array().unwrap().contains(&json!(command))
}
