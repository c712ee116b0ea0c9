//! Saving and loading. Only bytes pass through here: the browser reads and writes the files.

use hexabang_engine::{Outcome, Rules, Side};
use hexabang_records::{Format, Record};
use serde::Serialize;

use crate::messages::Update;
use crate::problem::Problem;
use crate::setup::Seat;
use crate::sitting::{Opening, Sitting};

#[derive(Debug, Serialize)]
pub(crate) struct FileFormat {
    extension: &'static str,
    title: &'static str,
}

/// The formats in which a game of `rules` can be saved.
pub(crate) fn formats(rules: Rules) -> Vec<FileFormat> {
    let title = |format| match format {
        Format::Json => "JSON",
        Format::Sgf => "SGF",
        Format::Psq => "Piskvork",
        Format::Pgn => "PGN",
        _ => "Move list",
    };
    let suitable = Format::ALL.iter().copied().filter(|format| format.holds(rules));
    suitable.map(|format| FileFormat { extension: format.extension(), title: title(format) }).collect()
}

pub(crate) fn save(sitting: &Sitting, extension: &str) -> Result<Update, Problem> {
    let format =
        Format::ALL.iter().find(|format| format.extension() == extension).ok_or(Problem::NoSuch("format"))?;
    let name = format!("{}.{extension}", sitting.game().rules().variant());
    Ok(Update::File { name, text: hexabang_records::write(&[sitting.record()], *format)? })
}

/// The games in a file. One that does not name its game is read as the present one if it can be, and
/// otherwise as its format suggests: a bare transcript is Othello.
pub(crate) fn read(name: &str, bytes: &[u8], present: Rules) -> Result<Vec<Record>, Problem> {
    let format = Format::from_path(name).ok();
    let read_as = |rules| hexabang_records::read(bytes, format, rules);
    Ok(read_as(Some(present)).or_else(|error| read_as(None).map_err(|_| error))?)
}

/// A line by which to pick `record` from among others.
pub(crate) fn title(number: usize, record: &Record) -> String {
    let result = match record.result {
        Some(Outcome::Win(Side::First)) => "1–0",
        Some(Outcome::Win(Side::Second)) => "0–1",
        Some(Outcome::Draw) => "½–½",
        None => "unfinished",
    };
    let [first, second] = names(record);
    format!("{number}. {first} – {second}, {result}, {} moves", record.game.moves().len())
}

/// A game that is finished, or left to two humans, keeps its players' names. Otherwise it goes on with
/// the players of `present`, a lone human to move: that is when people save.
pub(crate) fn take_up(record: Record, present: &Sitting) -> Result<Sitting, Problem> {
    let mut setup = present.setup().clone();
    let (turn, is_finished) = (record.game.turn(), record.result.is_some());
    let humans = [turn, !turn].map(|side| setup.seats[side.index()].is_human());
    if !record.first.is_empty() && (is_finished || humans == [true, true]) {
        setup.seats = names(&record).map(Seat::human);
    } else if !is_finished && humans == [false, true] {
        setup.seats.reverse();
    }
    Sitting::new(
        setup,
        Opening { paused: true, pace: present.referee().pace(), ..Opening::of_record(record) },
    )
}

fn names(record: &Record) -> [&str; 2] {
    [(&record.first, "Player 1"), (&record.second, "Player 2")]
        .map(|(name, otherwise)| if name.is_empty() { otherwise } else { name })
}
