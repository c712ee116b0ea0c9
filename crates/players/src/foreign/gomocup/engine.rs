//! Playing under somebody else's Gomocup manager.

use std::time::Duration;

use hexabang_engine::{Decision, Game, Move, Rules, SearchOptions, Variant};
use hexabang_view::Value;

use super::board::Board;
use super::info::Info;
use super::yixin::{self, Command};
use super::{cells, parse_numbers, rule_number};
use crate::foreign::serve::{AFTER_FAREWELL, Responder, Step, Task, Urgency};
use crate::foreign::split_command;
use crate::{Answer, Fault, Thought};

/// The board and the limits as the manager has given them.
pub(in crate::foreign) struct Engine {
    options: SearchOptions,
    info: Info,
    /// Or why its size was refused. A move on the board before would be off this one.
    board: Result<Board, String>,
    expected: Expected,
    is_yixin: bool,
    /// What the search is about, and in which form its outcome is wanted.
    asked: Option<(Game, Form)>,
}

/// What the next line is.
#[derive(Clone, Copy)]
enum Expected {
    Command,
    /// A stone or `DONE`, which ends this list.
    Stone(List),
    FileName,
}

#[derive(Clone, Copy)]
enum List {
    Board,
    YixinBoard,
    Swap2,
}

#[derive(Clone, Copy)]
enum Form {
    /// A line for each move.
    Moves,
    /// The same, after the values of the best.
    RankedMoves,
    Swap2,
    YixinSwap2,
}

type Response = Result<Step, String>;

impl Responder for Engine {
    fn command(&mut self, line: &str) -> Step {
        let (word, rest) = split_command(line);
        let response = match (word.as_str(), std::mem::replace(&mut self.expected, Expected::Command)) {
            ("end", _) => Ok(Step::Leave(String::new())),
            (_, Expected::FileName) => Ok(silence()),
            ("done", Expected::Stone(list)) => self.finish(list),
            (_, Expected::Stone(list)) => Ok(self.list(list, line.trim())),
            (_, Expected::Command) => match Command::parse(&word, rest) {
                Some(command) => self.carry_out_yixin(command, &word),
                None => self.carry_out(&word, rest),
            },
        };
        response.unwrap_or_else(|why| say(format!("ERROR {why}")))
    }

    fn conclude(&mut self, outcome: Result<Answer, Fault>) -> String {
        let message = match &outcome {
            Ok(answer) if self.is_yixin => self.summary(None, &answer.thought),
            Ok(Answer { thought: Thought { depth: Some(depth), nodes: Some(nodes), .. }, .. }) => {
                format!("MESSAGE depth {depth} nodes {nodes}\n")
            }
            _ => String::new(),
        };
        message + &self.conclude_decision(outcome.map(|answer| Decision::Moves(vec![answer.mv])))
    }

    fn conclude_decision(&mut self, outcome: Result<Decision, Fault>) -> String {
        let answer = outcome.map_err(|fault| fault.to_string()).and_then(|decision| self.answer(&decision));
        answer.unwrap_or_else(|why| format!("ERROR {why}\n"))
    }

    fn report(&self, rank: usize, thought: &Thought) -> String {
        let (Some((game, form)), Ok(board)) = (&self.asked, &self.board) else { return String::new() };
        let is_ranked = matches!(form, Form::RankedMoves);
        let mut text = String::new();
        if self.info.shows_detail() {
            text += &yixin::marks(rank, thought, game.turn(), board.grid);
        }
        if self.info.shows_detail() || is_ranked {
            text += &self.summary(is_ranked.then_some(rank), thought);
        }
        text
    }

    fn urgency(&self, line: &str) -> Urgency {
        match split_command(line).0.as_str() {
            "yxstop" | "stop" => Urgency::Within(Duration::ZERO),
            "end" => Urgency::Within(AFTER_FAREWELL),
            // Yixin-Board sends whatever its user does, without regard to a search.
            word if self.is_yixin || word.starts_with("yx") || is_part_of_list(word) => Urgency::Aside,
            "info" | "" => Urgency::Aside,
            _ => Urgency::InTurn,
        }
    }
}

impl Engine {
    pub(in crate::foreign) fn new(rules: Rules, options: SearchOptions) -> Self {
        let (info, board) = (Info::new(rule_number(rules).unwrap_or_default()), Ok(Board::new(rules)));
        Self { options, info, board, expected: Expected::Command, is_yixin: false, asked: None }
    }

    fn carry_out(&mut self, word: &str, rest: &str) -> Response {
        let cell = |board: &Board| board.grid.parse(rest).ok_or("expected X,Y");
        match word {
            "start" | "rectstart" => self.start(word, rest)?,
            "restart" => self.board()?.clear(),
            "takeback" => self.board().and_then(|board| board.take_back(cell(board)?))?,
            "begin" => return self.think(Task::Move, Form::Moves),
            "turn" => {
                self.board().and_then(|board| board.place(cell(board)?, false))?;
                return self.think(Task::Move, Form::Moves);
            }
            "board" => return Ok(self.begin_list(List::Board)),
            "swap2board" => return Ok(self.begin_list(List::Swap2)),
            "about" => {
                return Ok(say(format!("name=\"Hexabang\", version=\"{}\"", env!("CARGO_PKG_VERSION"))));
            }
            "info" => {
                // It gets no answer, not even an error.
                self.info.note(rest);
                return Ok(silence());
            }
            "" | "stop" => return Ok(silence()),
            // What follows one of Yixin-Board's commands that we do not carry out.
            _ if self.is_yixin && is_part_of_list(word) => return Ok(silence()),
            _ => return Ok(say("UNKNOWN command")),
        }
        Ok(say("OK"))
    }

    fn carry_out_yixin(&mut self, command: Command, word: &str) -> Response {
        self.is_yixin = true;
        Ok(match command {
            Command::Board => self.begin_list(List::YixinBoard),
            Command::ShowInfo => Step::Say(yixin::limits()),
            Command::ShowForbidden => {
                let (variant, board) = (self.variant()?, self.board()?);
                Step::Say(yixin::forbidden(&board.game_for_black(variant)?, board.grid))
            }
            Command::BestMoves(count) => self.think_with(Task::Move, Form::RankedMoves, count)?,
            Command::Balance { has_bias: true, .. } => say("ERROR a balance is only found around 0"),
            Command::Balance { stones, .. } => self.think(Task::Balance(stones), Form::Moves)?,
            Command::BeginSwap2 => {
                self.board()?.clear();
                self.think(Task::Swap2, Form::YixinSwap2)?
            }
            Command::DecideSwap2 => self.think(Task::Swap2, Form::YixinSwap2)?,
            Command::Silent => silence(),
            Command::Unsupported { is_followed_by_file } => {
                self.expected = if is_followed_by_file { Expected::FileName } else { Expected::Command };
                say(format!("UNKNOWN Hexabang does not offer {}", hexabang_play::excerpt(word, 40)))
            }
        })
    }

    /// Yixin-Board's `START` has the width and the height, with a space between them.
    fn start(&mut self, word: &str, size: &str) -> Result<(), String> {
        let spaced =
            size.split_once(' ').and_then(|(width, height)| parse_numbers(&format!("{width},{height}")));
        self.is_yixin |= word == "start" && spaced.is_some();
        let lengths = parse_numbers(size).or(spaced).or(parse_numbers(size).map(|[side]| [side, side]));
        self.board = lengths
            .ok_or_else(|| "expected a size".to_owned())
            .and_then(|lengths| Board::of_size(lengths, self.is_yixin));
        self.board().map(drop)
    }

    fn board(&mut self) -> Result<&mut Board, String> {
        self.board.as_mut().map_err(|why| why.clone())
    }

    fn variant(&self) -> Result<Variant, String> {
        self.info.variant(self.is_yixin)
    }

    fn begin_list(&mut self, list: List) -> Step {
        self.board.iter_mut().for_each(Board::clear);
        self.expected = Expected::Stone(list);
        silence()
    }

    fn list(&mut self, list: List, line: &str) -> Step {
        self.expected = Expected::Stone(list);
        if let Ok(board) = &mut self.board
            && !line.is_empty()
        {
            board.list(match (list, parse_numbers(line)) {
                (_, Some([x, y, owner @ (1 | 2)])) => Ok((board.grid.cell([x, y]), owner == 1)),
                (List::Swap2, _) => board
                    .grid
                    .parse(line)
                    .map(|cell| (cell, false))
                    .ok_or_else(|| "expected X,Y or DONE".to_owned()),
                _ => Err("expected X,Y,1 or X,Y,2 or DONE".to_owned()),
            });
        }
        silence()
    }

    fn finish(&mut self, list: List) -> Response {
        match list {
            List::Board => self.think(Task::Move, Form::Moves),
            List::YixinBoard => self.board()?.check().map(|()| silence()),
            List::Swap2 => self.think(Task::Swap2, Form::Swap2),
        }
    }

    fn think(&mut self, task: Task, form: Form) -> Response {
        self.think_with(task, form, 1)
    }

    fn think_with(&mut self, task: Task, form: Form, lines: usize) -> Response {
        let (variant, board) = (self.variant()?, self.board()?);
        let game = if let Task::Swap2 = task { board.opening(variant)? } else { board.game(variant)? };
        if game.outcome().is_some() {
            return Err("the game is over".to_owned());
        }
        let mut options = self.options.clone();
        (options.lines, options.analysis) = (lines, matches!(form, Form::RankedMoves));
        let options = self.info.limit(options, &game);
        self.asked = Some((game.clone(), form));
        Ok(Step::Think(task, Box::new(game), options))
    }

    fn answer(&mut self, decision: &Decision) -> Result<String, String> {
        let (game, form) = self.asked.take().ok_or("nothing was asked")?;
        let board = self.board()?;
        let moves = if let Decision::Moves(moves) = decision { moves.as_slice() } else { &[] };
        if moves.contains(&Move::Pass) {
            return Err("the protocol has no pass".to_owned());
        }
        let points: Vec<String> = cells(moves).map(|cell| board.grid.text(cell)).collect();
        Ok(match form {
            Form::Moves | Form::RankedMoves => {
                let owners = [true, false].into_iter().cycle();
                cells(moves).zip(owners).try_for_each(|(cell, is_ours)| board.place(cell, is_ours))?;
                points.join("\n") + "\n"
            }
            Form::Swap2 => {
                board.continue_opening(cells(moves))?;
                if moves.is_empty() { "SWAP\n".to_owned() } else { points.join(" ") + "\n" }
            }
            Form::YixinSwap2 => yixin::swap2(decision, game.moves().len(), board.grid),
        })
    }

    /// A line of the search, for the user to read.
    fn summary(&self, rank: Option<usize>, thought: &Thought) -> String {
        let (Some((game, _)), Some(depth), Some(score)) = (&self.asked, thought.depth, thought.score) else {
            return String::new();
        };
        let value = Value { score, proof: thought.proof, bound: thought.bound };
        let (value, line) = (value.text(game.rules().variant()), yixin::names(&thought.pv));
        let rank = rank.map(|rank| format!("({rank}) ")).unwrap_or_default();
        let nodes = thought.nodes.map(|nodes| format!(" nodes {nodes}")).unwrap_or_default();
        format!("MESSAGE {rank}depth {depth}{nodes}, {value}: {line}\n")
    }
}

fn is_part_of_list(word: &str) -> bool {
    word == "done" || word.starts_with(|first: char| first.is_ascii_digit())
}

fn say(line: impl std::fmt::Display) -> Step {
    Step::Say(format!("{line}\n"))
}

fn silence() -> Step {
    Step::Say(String::new())
}
