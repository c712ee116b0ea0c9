//! The formats, and choosing among them.

use std::path::Path;

use hexabang_engine::{Rules, Variant};

use crate::error::Result;
use crate::replay::{FIVE_IN_A_ROW, set_up};
use crate::text::numbered_lines;
use crate::{Error, MAX_FILE_BYTES, MAX_GAMES, Record, decode, json, list, pgn, psq, sgf};

/// A way to write games down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Our own: one JSON object a line. It keeps everything.
    Json,
    /// The Smart Game Format, for every game.
    Sgf,
    /// Piskvork's, for one game of five in a row on squares.
    Psq,
    /// Othello with tags, as the WTHOR base is published.
    Pgn,
    /// Moves alone, one game a line. For Othello that is a transcript.
    MoveList,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Json, Self::Sgf, Self::Psq, Self::Pgn, Self::MoveList];

    /// The usual end of a file's name, without its dot.
    pub const fn extension(self) -> &'static str {
        ["jsonl", "sgf", "psq", "pgn", "txt"][self as usize]
    }

    /// The format that a file's extension names, in either case.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let extension = path.as_ref().extension().unwrap_or_default();
        let is_named = |format: &Self| extension.eq_ignore_ascii_case(format.extension());
        let json = extension.eq_ignore_ascii_case("json").then_some(Self::Json);
        Self::ALL.iter().copied().find(is_named).or(json).ok_or(Error::UnknownExtension)
    }

    /// Whether a game with these rules can be written in it.
    pub fn holds(self, rules: Rules) -> bool {
        match self {
            Self::Json | Self::Sgf | Self::MoveList => true,
            Self::Psq => FIVE_IN_A_ROW.contains(&rules.variant()) && rules.dimensions().is_some(),
            Self::Pgn => rules.variant() == Variant::Othello,
        }
    }

    /// The format whose first line `text` has. A move list has no such mark.
    fn of_text(text: &str) -> Option<Self> {
        let (_, line) = numbered_lines(text).next()?;
        match line.as_bytes()[0] {
            b'{' => Some(Self::Json),
            b'(' => Some(Self::Sgf),
            b'[' => Some(Self::Pgn),
            _ if psq::is_header(line) => Some(Self::Psq),
            _ => text.contains("\n(;").then_some(Self::Sgf),
        }
    }

    fn check(self, record: &Record) -> Result<()> {
        let rules = record.game.rules();
        let what = match self {
            _ if !self.holds(rules) => rules.to_string(),
            Self::Json | Self::Sgf => return Ok(()),
            _ if set_up(&record.game).is_some() => "a game that starts from a diagram".to_owned(),
            _ => return Ok(()),
        };
        Err(Error::Unwritable { format: self, what })
    }
}

/// Reads every game in the bytes of a file. There is at least one.
///
/// Without a `format`, and for `.txt`, which people call anything, the text decides. `rules` says which
/// game is meant where the file does not: in a bare move list, or among the kinds of five in a row.
pub fn read(bytes: &[u8], format: Option<Format>, rules: Option<Rules>) -> Result<Vec<Record>> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    let text = decode(bytes);
    let format = format.filter(|&format| format != Format::MoveList).or_else(|| Format::of_text(&text));
    let mut games = Games::default();
    match format.unwrap_or(Format::MoveList) {
        Format::Json => json::read(&text, &mut games),
        Format::Sgf => sgf::read(&text, rules, &mut games),
        Format::Psq => psq::read(&text, rules, &mut games),
        Format::Pgn => pgn::read(&text, rules, &mut games),
        Format::MoveList => list::read(&text, rules, &mut games),
    }?;
    if games.0.is_empty() { Err(Error::NoGame) } else { Ok(games.0) }
}

/// Writes games as the text of a file.
pub fn write(records: &[Record], format: Format) -> Result<String> {
    records.iter().try_for_each(|record| format.check(record))?;
    let each = |write: fn(&Record) -> String, gap| records.iter().map(write).collect::<Vec<_>>().join(gap);
    Ok(match format {
        Format::Json => each(|record| record.to_json() + "\n", ""),
        Format::Sgf => each(sgf::write, ""),
        Format::Psq if records.len() > 1 => {
            return Err(Error::Unwritable { format, what: format!("{} games, only one", records.len()) });
        }
        Format::Psq => each(psq::write, ""),
        Format::Pgn => each(pgn::write, "\n"),
        Format::MoveList => list::write(records),
    })
}

/// The games read so far.
#[derive(Default)]
pub(crate) struct Games(Vec<Record>);

impl Games {
    pub(crate) fn push(&mut self, record: Record, line: usize) -> Result<()> {
        if self.0.len() == MAX_GAMES {
            return Err(Error::at(line, format!("there are more games than the limit of {MAX_GAMES}")));
        }
        self.0.push(record);
        Ok(())
    }
}
