//! Our own format: one JSON object a line, each with its version.

use std::fmt::Display;
use std::str::FromStr;

use hexabang_engine::{Game, Move, Side};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::error::Result;
use crate::format::Games;
use crate::replay::set_up;
use crate::text::quote;
use crate::{Error, Record};

const VERSION: u64 = 1;

#[derive(Serialize)]
struct Written<'a> {
    version: u64,
    game: String,
    first: &'a str,
    second: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<String>,
    moves: Vec<String>,
    result: Option<String>,
    reason: Option<&'static str>,
    #[serde(flatten)]
    extra: &'a Map<String, Value>,
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let start = set_up(&self.game);
        let written = Written {
            version: VERSION,
            game: self.game.rules().to_string(),
            first: &self.first,
            second: &self.second,
            board: start.as_ref().map(Game::start_diagram),
            turn: start.map(|start| start.turn().to_string()),
            moves: self.game.moves().iter().map(Move::to_string).collect(),
            result: self.result.map(|outcome| outcome.to_string()),
            reason: self.reason.map(|reason| reason.name()),
            extra: &self.extra,
        };
        written.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Keys(Map::deserialize(deserializer)?).into_record().map_err(serde::de::Error::custom)
    }
}

impl Record {
    /// The record as one line of JSON, without a line end.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record is strings and JSON values")
    }

    /// Reads what [`Record::to_json`] writes.
    pub fn from_json(line: &str) -> Result<Self> {
        Keys(serde_json::from_str(line).map_err(syntax)?).into_record().map_err(|cause| Error::at(1, cause))
    }
}

/// Objects may also span lines, as they do once `jq` has been over them.
pub(crate) fn read(text: &str, games: &mut Games) -> Result<()> {
    let mut objects = serde_json::Deserializer::from_str(text).into_iter();
    let (mut line, mut counted) = (1, 0);
    loop {
        let start = text.len() - text[objects.byte_offset()..].trim_ascii_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let keys = match objects.next() {
            None => return Ok(()),
            Some(Err(error)) if error.is_eof() => return Err(Error::at(line, "the record is cut short")),
            Some(Err(error)) if error.line() > line && text[start..].starts_with("{\"") => {
                return Err(Error::at(line, format!("the record is cut short, or not JSON: {error}")));
            }
            Some(keys) => Keys(keys.map_err(syntax)?),
        };
        games.push(keys.into_record().map_err(|cause| Error::at(line, cause))?, line)?;
    }
}

fn syntax(error: serde_json::Error) -> Error {
    if error.is_data() {
        return Error::at(error.line(), "expected one JSON object for each game, with no list around them");
    }
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    Error::at(error.line(), format!("not a JSON record: {cause} at column {}", error.column()))
}

/// The keys of a record that have not been read yet.
struct Keys(Map<String, Value>);

impl Keys {
    fn into_record(mut self) -> Result<Record, String> {
        self.check_version()?;
        let game = self.game()?;
        let (first, second) = (self.text("first")?, self.text("second")?);
        let record = Record::new(game, first.unwrap_or_default(), second.unwrap_or_default());
        let (result, reason) = (self.parsed("result")?, self.parsed("reason")?);
        if let (Some(stated), Some(shown)) = (result, record.result)
            && stated != shown
        {
            return Err(format!("`result` is {stated}, but the result on the board is {shown}"));
        }
        Ok(Record { extra: self.0, ..record.or_claimed(result, reason) })
    }

    fn check_version(&mut self) -> Result<(), String> {
        match self.0.remove("version").as_ref().map(Value::as_f64) {
            Some(Some(version)) if version == VERSION as f64 => Ok(()),
            Some(Some(version)) => {
                Err(format!("this is a version {version} record; only {VERSION} can be read"))
            }
            Some(None) => Err("`version` must be a number".to_owned()),
            None => Err("`version` is missing".to_owned()),
        }
    }

    fn game(&mut self) -> Result<Game, String> {
        let rules = self.parsed("game")?.ok_or("`game` is missing")?;
        let mut game = match (self.text("board")?, self.parsed::<Side>("turn")?) {
            (None, None) => Game::new(rules),
            (Some(board), Some(turn)) => {
                Game::from_diagram(rules, &board, turn).map_err(|error| format!("`board`: {error}"))?
            }
            _ => return Err("`board` and `turn` go together".to_owned()),
        };
        let Some(Value::Array(moves)) = self.0.remove("moves") else {
            return Err("`moves` must be a list".to_owned());
        };
        for (number, mv) in (1..).zip(&moves) {
            // A Connect Four column is easily written as a number.
            let text = mv.as_str().map_or_else(|| mv.to_string(), |text| text.trim().to_owned());
            let refusal = |why: &dyn Display| format!("move {number}, {}, {why}", quote(&text));
            let mv = text.parse().map_err(|_| refusal(&"is not a move"))?;
            game.play_with_implied_pass(mv).map_err(|why| refusal(&why))?;
        }
        Ok(game)
    }

    fn text(&mut self, key: &str) -> Result<Option<String>, String> {
        match self.0.remove(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(format!("`{key}` must be a string")),
        }
    }

    fn parsed<T: FromStr<Err: Display>>(&mut self, key: &str) -> Result<Option<T>, String> {
        let parse = |text: String| {
            text.trim().parse().map_err(|error| format!("`{key}` is {}: {error}", quote(&text)))
        };
        self.text(key)?.map(parse).transpose()
    }
}
