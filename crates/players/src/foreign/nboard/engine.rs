//! Playing under NBoard, or another board that speaks its protocol.

use std::time::{Duration, Instant};

use hexabang_engine::{Game, Move, Score, SearchOptions, Side};
use hexabang_records::Error;
use hexabang_records::ggf::{TimedGame, move_text, parse_move};

use super::DISC;
use crate::foreign::serve::{AFTER_FAREWELL, Responder, Step, Task, Urgency, tighter, usable};
use crate::foreign::split_command;
use crate::{Answer, Fault, Thought};
use hexabang_view::printable;

/// `set depth` is for the middle game. An ending is solved from twice as many empty cells, up to this.
const MOST_SOLVED_CELLS: u32 = 20;

/// The game and the depth as the board has given them.
pub(in crate::foreign) struct Engine {
    options: SearchOptions,
    depth: Option<u32>,
    /// Or why it was refused. Searching the game before would answer for the wrong position.
    position: Result<TimedGame, String>,
    /// The position being searched.
    searched: Game,
    purpose: Purpose,
    began: Instant,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Go,
    Hint(usize),
    /// The value of each position of the game, from the last to the first.
    Review,
}

impl Responder for Engine {
    fn command(&mut self, line: &str) -> Step {
        let (word, rest) = split_command(line);
        let (setting, value) = split_command(rest);
        Step::Say(match (word.as_str(), setting.as_str()) {
            ("nboard", _) => "set myname Hexabang\n".to_owned(),
            ("ping", number) => format!("pong {}\n", number.parse::<i64>().unwrap_or_default()),
            ("learn", _) => "learned\n".to_owned(),
            ("set", "depth") => {
                self.depth = value.parse().ok().or(self.depth);
                String::new()
            }
            ("set", "game") => self.set(TimedGame::parse(value).map_err(cause)),
            ("move", _) => self.play(rest),
            ("go", _) => return self.begin(Purpose::Go),
            ("hint", count) => return self.begin(Purpose::Hint(count.parse().unwrap_or(1).max(1))),
            ("analyze", _) => return self.begin(Purpose::Review),
            ("quit", _) => return Step::Leave(String::new()),
            // Version 1 sends a move bare.
            (mv, "") if mv.len() == 2 && parse_move(mv).is_some() => self.play(mv),
            _ => String::new(),
        })
    }

    fn conclude(&mut self, outcome: Result<Answer, Fault>) -> String {
        let Answer { mv, mut thought } = match outcome {
            Ok(answer) => answer,
            Err(fault) => {
                // That also ends a review.
                self.purpose = Purpose::Go;
                return format!("status {fault}\n");
            }
        };
        if thought.pv.first() != Some(&mv) {
            thought.pv = vec![mv];
        }
        let seconds = self.began.elapsed().as_secs_f64();
        let statistics = format!("nodestats {} {seconds:.2}\n", thought.nodes.unwrap_or_default());
        match self.purpose {
            Purpose::Go => {
                let discs = value(&thought, self.searched.turn())
                    .map(|(discs, _)| format!("{discs:.2}"))
                    .unwrap_or_default();
                format!("{statistics}=== {}/{discs}/{seconds:.2}\n", move_text(mv))
            }
            Purpose::Hint(_) => format!("{}{statistics}status\n", self.search_line(&thought)),
            Purpose::Review => {
                value(&thought, Side::First).map(|(discs, _)| self.review_line(discs)).unwrap_or_default()
            }
        }
    }

    fn report(&self, _rank: usize, thought: &Thought) -> String {
        // The protocol cannot say that a value is only a bound.
        let is_a_value = thought.bound.is_none() || thought.proof.is_some();
        if is_a_value && self.purpose != Purpose::Review { self.search_line(thought) } else { String::new() }
    }

    fn go_on(&mut self) -> Option<Step> {
        (self.purpose == Purpose::Review && self.searched.undo().is_some()).then(|| self.think(None))
    }

    fn urgency(&self, line: &str) -> Urgency {
        match split_command(line).0.as_str() {
            "ping" => Urgency::Within(Duration::ZERO),
            "quit" => Urgency::Within(AFTER_FAREWELL),
            // A board sends the new position first, and then the `ping` that ends a hint.
            "set" | "move" | "" => Urgency::Aside,
            _ => Urgency::InTurn,
        }
    }
}

impl Engine {
    pub(in crate::foreign) fn new(options: SearchOptions) -> Self {
        let position = TimedGame::default();
        let (searched, position) = (position.game.clone(), Ok(position));
        Self { options, depth: None, position, searched, purpose: Purpose::Go, began: Instant::now() }
    }

    /// Takes the new position, or says why there is none.
    fn set(&mut self, position: Result<TimedGame, String>) -> String {
        self.position = position;
        self.position.as_ref().err().map(|why| format!("status {why}\n")).unwrap_or_default()
    }

    fn play(&mut self, mv: &str) -> String {
        let played = |mut position: TimedGame| position.play(mv).map(|()| position).map_err(cause);
        self.set(self.position.clone().and_then(played))
    }

    fn begin(&mut self, purpose: Purpose) -> Step {
        let TimedGame { game, clocks, .. } = match &self.position {
            Ok(position) => position,
            Err(why) => return Step::Say(format!("status {why}\n")),
        };
        (self.searched, self.purpose) = (game.clone(), purpose);
        match (game.final_discs(), purpose) {
            (None, Purpose::Go) => self.think(clocks[game.turn().index()]),
            (None, _) => self.think(None),
            (Some(_), Purpose::Go) => Step::Say(format!("=== {}\n", move_text(Move::Pass))),
            (Some(_), Purpose::Hint(_)) => Step::Say("status the game is over\n".to_owned()),
            (Some(discs), Purpose::Review) => Step::SayAndGoOn(self.review_line(discs.into())),
        }
    }

    fn think(&mut self, clock: Option<Duration>) -> Step {
        let empty = 64 - self.searched.stones().count() as u32;
        let is_solved = |depth: u32| empty <= depth.saturating_mul(2).min(MOST_SOLVED_CELLS);
        let mut options = self.options.clone();
        options.depth =
            tighter(options.depth, self.depth.map(|depth| if is_solved(depth) { 60 } else { depth }));
        options.clock = tighter(options.clock, clock.map(usable));
        options.analysis = self.purpose != Purpose::Go;
        options.lines = if let Purpose::Hint(count) = self.purpose { count } else { 1 };
        if options.analysis && options.depth.is_none() {
            options.time = options.time.or(Some(SearchOptions::DEFAULT_TIME));
        }
        self.began = Instant::now();
        Step::Think(Task::Move, Box::new(self.searched.clone()), options)
    }

    fn search_line(&self, thought: &Thought) -> String {
        let pv: Vec<String> = thought.pv.iter().map(|&mv| move_text(mv)).collect();
        let (discs, depth) = value(thought, self.searched.turn()).unwrap_or((0.0, "0".to_owned()));
        if pv.is_empty() { String::new() } else { format!("search {} {discs:.2} 0 {depth}\n", pv.join("-")) }
    }

    /// NBoard draws these as they are, on a graph of black's lead.
    fn review_line(&self, discs: f64) -> String {
        format!("analysis {} {discs:.2}\n", self.searched.moves().len())
    }
}

/// What is wrong with a command, which is one line and so needs no line number.
fn cause(error: Error) -> String {
    printable(&match error {
        Error::Invalid { cause, .. } => cause,
        other => other.to_string(),
    })
}

/// The discs by which `mover` leads, and the depth of that: `100%` if it is exact, and `100%W` if only
/// its sign is.
fn value(thought: &Thought, mover: Side) -> Option<(f64, String)> {
    let for_mover = |lead: i32| f64::from(Score(lead).for_side(mover));
    let sign = |winner: Option<Side>| winner.map_or(0.0, |winner| if winner == mover { 1.0 } else { -1.0 });
    Some(match (thought.proof, thought.score) {
        (Some(proof), _) => match proof.discs {
            Some(discs) => (for_mover(discs), "100%".to_owned()),
            None => (sign(proof.outcome.winner()), "100%W".to_owned()),
        },
        (None, score) => {
            let depth = thought.depth.unwrap_or_default().to_string();
            match score?.win_in() {
                Some((winner, _)) => (sign(Some(winner)), depth),
                None => ((for_mover(score?.0) / DISC).clamp(-64.0, 64.0), depth),
            }
        }
    })
}
