//! A session under random commands, answers, delays and restarts.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;
use std::time::Duration;

use fastrand::Rng;
use hexabang_engine::Side;
use hexabang_play::{Fault, FaultKind, Machine, News, Question, Request, Shelf, Snapshot, Stage};
use hexabang_view::Point;
use serde_json::{Value, json};

use crate::board::{Board, computer, human, setup};
use crate::driver::{answer, requests, wait};
use crate::library::{Library, Piece, pieces};

const QUICK_SEEDS: u64 = 3;
const SEEDS: u64 = 12;
const STEPS: usize = 150;
/// Small boards, so that games end and Othello has passes.
const GAMES: [&str; 4] = ["hexabang:6x6", "gomoku:7x7", "connect4:4x4", "othello:4x4"];
const BUTTONS: &str = "undo undo undo redo redo hint move-now resign end pause resume step retry use-local claim \
    rematch play-from-here back back forward first last last undo-edit edit edit-done edit-cancel edit-cancel";

const ENTERING: [&str; 8] = ["play", "branch", "comment", "put", "edit-done", "load", "resign", "claim"];

struct Run {
    board: Board,
    random: Rng,
    /// Every request so far, open or not.
    asked: Vec<Request>,
    late_answers: usize,
    library: Library,
    /// All that has been entered and not deleted on purpose.
    entered: BTreeSet<Piece>,
}

#[test]
fn every_state_can_be_stored_no_clock_runs_backward_and_no_late_answer_is_played() {
    let (late_answers, _) = random_runs(0..QUICK_SEEDS);
    assert!(late_answers > 0, "no answer came late");
}

#[test]
#[ignore = "slow in a debug build"]
fn the_same_holds_in_enough_runs_to_reach_every_mood() {
    let (late_answers, moods) = random_runs(0..SEEDS);
    assert!(late_answers > 30, "only {late_answers} answers came late");
    for mood in ["turn", "thinking", "paused", "failed", "over", "study", "edit"] {
        assert!(moods.contains(&json!(mood)), "no run came to {mood}");
    }
}

/// Checks every step of a run from each seed. Returns how many answers came late, and the mood after each step.
fn random_runs(seeds: std::ops::Range<u64>) -> (usize, Vec<Value>) {
    let (mut late_answers, mut moods) = (0, Vec::new());
    for seed in seeds {
        let mut run = Run::new(seed);
        for step in 0..STEPS {
            let done = run.step();
            run.check_stored(&format!("seed {seed}, step {step}: {done}"));
            moods.push(run.board.state()["status"]["mood"].take());
        }
        late_answers += run.late_answers;
    }
    (late_answers, moods)
}

#[test]
fn whatever_was_entered_can_still_be_reached_unless_it_was_deleted_on_purpose() {
    let (mut kinds, mut shelves) = (HashSet::new(), Vec::new());
    for seed in 0..SEEDS {
        let mut run = Run::new(SEEDS + seed);
        for step in 0..STEPS {
            let done = match run.random.u8(..20) {
                0 => run.open_another(),
                1 => run.annotate(step),
                2 => run.paste(),
                _ => run.step(),
            };
            run.library.keep(&mut run.board);
            let reached = run.library.pieces();
            let lost: Vec<_> = run.entered.difference(&reached).collect();
            assert!(lost.is_empty(), "seed {seed}, step {step}: {done} lost {lost:?}");
            kinds.extend(run.entered.iter().map(discriminant));
        }
        shelves.extend(run.library.shelves());
    }
    assert_eq!(kinds.len(), 4, "some kind of thing was never entered");
    assert!([Shelf::Unfinished, Shelf::Studies, Shelf::Finished].iter().all(|shelf| shelves.contains(shelf)));
}

fn any_seat(random: &mut Rng) -> Value {
    if random.u8(..3) == 0 { computer(1) } else { human(["", "Ada"][random.usize(..2)]) }
}

fn any_setup(random: &mut Rng) -> Value {
    let game = GAMES[random.usize(..GAMES.len())];
    let mut setup = setup(game, [any_seat(random), any_seat(random)]);
    if random.bool() {
        setup["clock"] = json!({"seconds": 30, "increment": random.u8(..2)});
    }
    if game.starts_with("gomoku") {
        setup["opening"] = json!("swap2");
    }
    setup
}

impl Run {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (board, library) = (Board::of(any_setup(&mut random)), Library::default());
        Self { board, random, asked: Vec::new(), late_answers: 0, library, entered: BTreeSet::new() }
    }

    /// Does one thing, and says what.
    fn step(&mut self) -> String {
        let open = requests(&self.board.0);
        self.asked.extend(open.iter().cloned());
        match self.random.u8(..20) {
            0 => self.restart(),
            1..=3 => self.delay(),
            4..=7 if !open.is_empty() => self.answer(&open),
            8 | 9 => self.answer_late(&open),
            _ => self.command(),
        }
    }

    fn restart(&mut self) -> String {
        self.library.reload(&mut self.board);
        "restart".into()
    }

    fn open_another(&mut self) -> String {
        self.library.open_any(&mut self.board, &mut self.random);
        "open a game from the list".into()
    }

    fn annotate(&mut self, step: usize) -> String {
        let node = self.board.0.snapshot().tree.current;
        self.give(json!({"type": "comment", "node": node, "text": format!("Step {step}")}))
    }

    fn paste(&mut self) -> String {
        let moves = [(); 3].map(|()| self.random.u8(1..=7).to_string());
        let record = json!({"version": 1, "game": "connect4", "moves": moves}).to_string();
        self.give(json!({"type": "load", "name": "", "bytes": record.as_bytes()}))
    }

    /// Within a turn, time only comes off a clock, and a human pays exactly what has passed outside the editor.
    fn delay(&mut self) -> String {
        let (before, time) = (self.board.0.snapshot(), Duration::from_millis(self.random.u64(..12_000)));
        wait(&mut self.board.0, time);
        let after = self.board.0.snapshot();
        if after.moves == before.moves
            && after.facts.are_colours_open == before.facts.are_colours_open
            && after.turn == before.turn
        {
            assert!(Side::BOTH.into_iter().all(|side| after.clock(side) <= before.clock(side)));
            if let Stage::Human(side) = before.facts.stage {
                let paid = if before.editor.is_some() { Duration::ZERO } else { time };
                assert_eq!(after.clock(side), before.clock(side).map(|left| left - paid));
                assert_eq!(after.clock(!side), before.clock(!side));
            }
        }
        format!("wait {time:?}")
    }

    fn answer(&mut self, open: &[Request]) -> String {
        let request = &open[self.random.usize(..open.len())];
        let kind = [FaultKind::Disconnect, FaultKind::Time, FaultKind::Resign][self.random.usize(..3)];
        let news = match self.random.u8(..8) {
            0 => vec![News::Started],
            1 => vec![News::Failed(Fault::new(kind, "failed"))],
            _ => answer(request, 50),
        };
        news.iter().for_each(|news| self.board.0.hear(request.id, news.clone()));
        format!("{news:?}")
    }

    fn answer_late(&mut self, open: &[Request]) -> String {
        let is_late =
            |old: &&Request| old.question != Question::Lines && open.iter().all(|now| now.id != old.id);
        let Some(request) = self.asked.iter().rfind(is_late) else { return "nothing".into() };
        let before = (self.board.state(), self.board.advice());
        answer(request, 50).into_iter().for_each(|news| self.board.0.hear(request.id, news));
        assert_eq!((self.board.state(), self.board.advice()), before);
        self.late_answers += 1;
        "a late answer".into()
    }

    fn command(&mut self) -> String {
        let command = any_command(&self.board.0.snapshot(), &mut self.random);
        self.give(command)
    }

    /// Gives a command, and notes what it has entered and what it was meant to delete.
    fn give(&mut self, command: Value) -> String {
        let (state, before) = (self.board.state(), pieces(&self.board));
        let document = self.board.0.snapshot().facts.document;
        if self.board.obey(command.clone()).is_err() {
            assert_eq!(self.board.state(), state, "{command} was refused, and yet changed something");
            return command.to_string();
        }
        let (name, after) = (command["type"].as_str().unwrap(), pieces(&self.board));
        let is_same_document = self.board.0.snapshot().facts.document == document;
        let gone = before.difference(&after).filter(|piece| piece.may_be_deleted_by(name, is_same_document));
        gone.for_each(|piece| _ = self.entered.remove(piece));
        if ENTERING.contains(&name) {
            self.entered.extend(after.difference(&before).cloned());
        }
        command.to_string()
    }

    fn check_stored(&self, place: &str) {
        let again = self.board.reloaded();
        let passing = passing_parts(&self.board.0.snapshot());
        let [mut stored, mut opened] = [&self.board, &again].map(Board::state);
        // Listed last, undo would return to the game that this one replaced. After a restart the list of games does.
        stored["can"].as_array_mut().unwrap().pop_if(|command| command == "undo");
        for path in passing {
            _ = [&mut stored, &mut opened].map(|state| state.pointer_mut(path).map(Value::take));
        }
        assert_same(&opened, &stored, &format!("after {place}, state"));
        assert_eq!((again.tree(), again.0.record()), (self.board.tree(), self.board.0.record()), "{place}");
    }
}

/// Names the innermost key at which the two differ.
fn assert_same(one: &Value, other: &Value, path: &str) {
    for (key, value) in one.as_object().into_iter().flatten() {
        assert_same(value, &other[key], &format!("{path}.{key}"));
    }
    assert_eq!(one, other, "{path}");
}

fn any_command(snapshot: &Snapshot, random: &mut Rng) -> Value {
    let (shown, node) = (&snapshot.facts.shown, snapshot.tree.current);
    let (ply, side) = (shown.moves().len(), random.u8(..2));
    let cell = random.choice(shown.legal_moves()).and_then(|mv| Point::filled_by(mv, shown));
    let cell = cell.unwrap_or(Point { x: 0, y: 0 });
    match random.u8(..40) {
        0 => json!({"type": "new", "setup": any_setup(random)}),
        1 => json!({"type": "seat", "side": side, "seat": any_seat(random)}),
        2 | 3 => json!({"type": "branch", "ply": ply, "cell": cell}),
        4 => json!({"type": random.choice(["promote", "delete", "comment"]), "node": node, "text": "Why?"}),
        5 => json!({"type": "put", "cell": cell, "side": side}),
        6 => json!({"type": "analyse", "on": random.bool()}),
        7 | 8 => json!({"type": random.choice(["swap", "place-two"]), "ply": ply}),
        9..=24 => json!({"type": "play", "ply": ply, "cell": cell}),
        _ => json!({"type": random.choice(BUTTONS.split(' ').collect::<Vec<_>>())}),
    }
}

/// What a restart is meant to change. Nodes get new ids, a generator is asked afresh if it had failed or its move
/// was waiting, a pause ends if a human plays, and undo reopens a game that a generator gave up.
fn passing_parts(snapshot: &Snapshot) -> Vec<&'static str> {
    let mut parts = vec!["/tree"];
    match &snapshot.facts.stage {
        _ if snapshot.paused && snapshot.facts.has_human() => {
            parts.extend(["/paused", "/saved/paused", "/running", "/failure", "/status", "/can"]);
        }
        Stage::Failed(_) => parts.extend(["/running", "/failure", "/status", "/can"]),
        // A single step that is under way comes back as a pause.
        Stage::Thinking(_) if snapshot.paused => parts.extend(["/running", "/can"]),
        Stage::Thinking(_) | Stage::Paused => parts.push("/running"),
        Stage::Over(_) => parts.push("/can"),
        Stage::Human(_) => {}
    }
    parts
}
