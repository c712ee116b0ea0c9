//! Playing under somebody else's GTP controller.

use std::time::Duration;

use hexabang_engine::{Move, Rules, SearchOptions, Side, Size};
use hexabang_records::Record;
use hexabang_view::Ending;

use super::board::Board;
use super::clocks::Clocks;
use super::{Columns, GAMES, colour, game_name, game_named, parse_colour};
use crate::foreign::serve::{Responder, Step, Task, Urgency};
use crate::{Answer, Fault};

const COMMANDS: [&str; 28] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "time_settings",
    "time_left",
    "final_score",
    "showboard",
    "set_game",
    "list_games",
    "gogui-interrupt",
    "gogui-setup",
    "gogui-setup_player",
    "gogui-rules_game_id",
    "gogui-rules_board",
    "gogui-rules_board_size",
    "gogui-rules_legal_moves",
    "gogui-rules_side_to_move",
    "gogui-rules_final_result",
];
const SYNTAX: &str = "syntax error";
const ILLEGAL: &str = "illegal move";

/// The text after `=`, or after `?`.
type Response = Result<String, &'static str>;

/// The board and the clocks as the controller has given them.
pub(in crate::foreign) struct Engine {
    options: SearchOptions,
    board: Board,
    columns: Columns,
    clocks: Clocks,
    id: String,
    /// Who is to play the move being searched, if it is to be played.
    mover: Option<Side>,
}

impl Responder for Engine {
    fn command(&mut self, line: &str) -> Step {
        let line =
            line.split('#').next().unwrap_or_default().replace('\t', " ").replace(char::is_control, "");
        let mut words = line.split_whitespace().peekable();
        self.id = words
            .next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()))
            .unwrap_or_default()
            .to_owned();
        let (name, arguments) =
            (words.next().unwrap_or_default().to_ascii_lowercase(), words.collect::<Vec<_>>());
        let response = match (name.as_str(), &arguments[..]) {
            ("", _) if self.id.is_empty() => return Step::Say(String::new()),
            ("quit", _) => return Step::Leave(self.frame(Ok(String::new()))),
            ("genmove" | "reg_genmove", [colour]) => match self.ask(colour, name == "genmove") {
                Ok(step) => return step,
                Err(why) => Err(why),
            },
            (name, arguments) => match self.describe(name, arguments) {
                Some(response) => response,
                None => self.carry_out(name, arguments).map(|()| String::new()),
            },
        };
        Step::Say(self.frame(response))
    }

    fn conclude(&mut self, outcome: Result<Answer, Fault>) -> String {
        match outcome {
            Ok(answer) => self.answer(answer.mv),
            Err(fault) => format!("?{} {fault}\n\n", self.id),
        }
    }

    /// A controller that sends ahead wants each answer in full. GoGui interrupts with a comment.
    fn urgency(&self, line: &str) -> Urgency {
        if line.trim() == "# interrupt" { Urgency::Within(Duration::ZERO) } else { Urgency::InTurn }
    }
}

impl Engine {
    pub(in crate::foreign) fn new(rules: Rules, options: SearchOptions) -> Self {
        let (board, columns, clocks) = (Board::new(rules), Columns::STANDARD, Clocks::default());
        Self { options, board, columns, clocks, id: String::new(), mover: None }
    }

    fn frame(&self, response: Response) -> String {
        match response {
            Ok(text) => format!("={} {text}\n\n", self.id),
            Err(why) => format!("?{} {why}\n\n", self.id),
        }
    }

    /// The response to a command that only asks.
    fn describe(&self, name: &str, arguments: &[&str]) -> Option<Response> {
        let game = self.board.game();
        Some(Ok(match (name, arguments) {
            ("protocol_version", _) => "2".to_owned(),
            ("name", _) => "Hexabang".to_owned(),
            ("version", _) => env!("CARGO_PKG_VERSION").to_owned(),
            ("known_command", [name]) => COMMANDS.contains(name).to_string(),
            ("list_commands", _) => COMMANDS.join("\n"),
            ("list_games", _) => GAMES.map(|game| game.0).join("\n"),
            ("final_score", _) => return Some(self.board.final_score().ok_or("cannot score")),
            ("showboard", _) => self.board.picture(self.columns),
            ("gogui-rules_game_id", _) => game_name(game.rules().variant())?.to_owned(),
            ("gogui-rules_board", _) => self.board.bare_picture(),
            ("gogui-rules_board_size", _) => self.board.size().to_string(),
            ("gogui-rules_side_to_move", _) => colour(game.turn()).to_owned(),
            ("gogui-rules_legal_moves", _) => {
                game.legal_moves().into_iter().map(|mv| self.columns.vertex(mv)).collect::<Vec<_>>().join(" ")
            }
            ("gogui-rules_final_result", _) => match Ending::of(&Record::new(game.clone(), "", "")) {
                Some(ending) => ending.to_string(),
                None => "The game is not over.".to_owned(),
            },
            _ => return None,
        }))
    }

    fn carry_out(&mut self, name: &str, arguments: &[&str]) -> Result<(), &'static str> {
        match (name, arguments) {
            ("komi", [komi]) => _ = komi.parse::<f64>().map_err(|_| SYNTAX)?,
            ("set_game", [name]) => {
                let variant;
                (variant, self.columns) = game_named(name).ok_or("unsupported game")?;
                self.reset(variant.into());
            }
            ("boardsize", [size]) => self.resize(number(size)?)?,
            ("clear_board", _) => self.reset(self.board.game().rules()),
            ("play", [colour, vertex]) => {
                let mv = self.columns.parse_vertex(vertex).ok_or(SYNTAX)?;
                self.board.play(side(colour)?, mv).ok_or(ILLEGAL)?;
            }
            ("undo", _) => self.board.undo().ok_or("cannot undo")?,
            ("time_settings", [main, period, stones]) => {
                self.clocks =
                    Clocks { settings: [number(main)?, number(period)?, number(stones)?], left: [None; 2] };
            }
            ("time_left", [colour, time, stones]) => {
                self.clocks.left[side(colour)?.index()] = Some([number(time)?, number(stones)?]);
            }
            ("gogui-interrupt", _) => {}
            ("gogui-setup", stones) => self.set_up(stones)?,
            ("gogui-setup_player", [colour]) => self.board.set_up(&[], side(colour)?).ok_or(ILLEGAL)?,
            _ if COMMANDS.contains(&name) => return Err(SYNTAX),
            _ => return Err("unknown command"),
        }
        Ok(())
    }

    fn reset(&mut self, rules: Rules) {
        self.board = Board::new(rules);
        self.clocks.left = [None; 2];
    }

    fn resize(&mut self, size: u32) -> Result<(), &'static str> {
        let size = size.try_into().unwrap_or(0);
        let rules =
            Rules::new(self.board.game().rules().variant(), Size::Bounded { width: size, height: size });
        self.reset(
            rules
                .ok()
                .filter(|&rules| crate::Dialect::Gtp.check(rules).is_ok())
                .ok_or("unacceptable size")?,
        );
        Ok(())
    }

    /// Takes pairs of a colour and a vertex.
    fn set_up(&mut self, words: &[&str]) -> Result<(), &'static str> {
        let stone = |pair: &[&str]| match self.columns.parse_vertex(pair.get(1)?)? {
            Move::Place(cell) => Some((cell, parse_colour(pair[0])?)),
            _ => None,
        };
        let stones: Vec<_> = words.chunks(2).map(stone).collect::<Option<_>>().ok_or(SYNTAX)?;
        self.board.set_up(&stones, self.board.game().turn()).ok_or("illegal position")
    }

    fn ask(&mut self, colour: &str, plays_answer: bool) -> Result<Step, &'static str> {
        let side = side(colour)?;
        self.mover = plays_answer.then_some(side);
        match self
            .board
            .with_turn(side)
            .filter(|game| self.board.game().outcome().or(game.outcome()).is_none())
        {
            Some(game) => {
                Ok(Step::Think(Task::Move, Box::new(game), self.clocks.limit(self.options.clone(), side)))
            }
            None => Ok(Step::Say(self.answer(Move::Pass))),
        }
    }

    fn answer(&mut self, mv: Move) -> String {
        let played = self.mover.map_or(Some(()), |side| self.board.play(side, mv));
        self.frame(played.map(|()| self.columns.vertex(mv)).ok_or("cannot move"))
    }
}

fn side(colour: &str) -> Result<Side, &'static str> {
    parse_colour(colour).ok_or(SYNTAX)
}

/// Controllers send a time below zero once it has run out.
fn number(text: &str) -> Result<u32, &'static str> {
    text.parse::<i32>().map(|number| number.max(0).unsigned_abs()).map_err(|_| SYNTAX)
}
