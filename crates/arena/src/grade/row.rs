//! An entrant's marks, and the table and the spreadsheet that they are shown in.

use serde::Serialize;

use crate::summary::Table;
use crate::{Entrant, Roster, spreadsheet};

/// A spreadsheet's cell holds 32,767 characters, and the end of a dialogue is what explains a failure.
const DIALOGUE_LINES: usize = 12;

/// The marks of one entrant. It serialises as a line of `hexabang grade --json`.
///
/// An entrant that could not be graded has `None` for every mark, and its `failure` says why.
#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    /// Whether it passed every required check, and then made every move legally and in time.
    pub conforms: Option<bool>,
    /// The share of the tactics that it solved, from 0 to 1. A tiny board may have no tactics.
    pub tactics: Option<f64>,
    pub tactics_solved: Option<usize>,
    pub tactics_set: Option<usize>,
    /// The highest level that it beat, or 0.
    pub level: Option<u8>,
    /// Its mean time for a move in the tactics and the games, if it made any.
    pub ms_per_move: Option<f64>,
    /// Its first fault or, with none, the first tactic that it missed.
    pub failure: Option<Failure>,
}

#[derive(Serialize)]
pub struct Failure {
    pub stage: Stage,
    /// What, on one line.
    pub message: String,
    /// The last lines sent (`>`) and received (`<`), with notes and standard error (`#`).
    pub dialogue: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// The required checks of SHP.
    Conformance,
    /// The positions with a proven answer.
    Tactics,
    /// The games against the levels.
    Levels,
}

impl Row {
    /// A row without marks, for an entrant that was not graded because of `cause`.
    pub fn ungraded(entrant: &Entrant, cause: &str) -> Self {
        let message = format!("not graded: {cause}");
        let failure = Failure { stage: Stage::Conformance, message, dialogue: String::new() };
        Self { name: entrant.name.clone(), failure: Some(failure), ..Self::default() }
    }

    fn time(&self) -> String {
        cell(self.ms_per_move.map(|time| format!("{time:.1}")))
    }
}

/// A missing mark is an empty cell, which a spreadsheet leaves out of a sum or a mean.
fn cell(mark: Option<impl ToString>) -> String {
    mark.map(|mark| mark.to_string()).unwrap_or_default()
}

impl Failure {
    fn last_lines(&self) -> Vec<&str> {
        let lines: Vec<&str> = self.dialogue.lines().collect();
        lines[lines.len().saturating_sub(DIALOGUE_LINES)..].to_vec()
    }
}

/// The marks in columns, and under them each entrant's first failure with the end of its dialogue.
pub fn table(rows: &[Row]) -> String {
    let headings = ["Entrant", "Conforms", "Tactics", "Level", "ms/move"].map(String::from).to_vec();
    let cells = |row: &Row| {
        let conforms = row.conforms.map_or("not graded", |conforms| if conforms { "yes" } else { "NO" });
        let (solved, set) = (cell(row.tactics_solved), cell(row.tactics_set));
        let tactics = row.tactics.map(|share| format!("{solved}/{set} ({:.0}%)", 100.0 * share));
        vec![row.name.clone(), conforms.to_owned(), cell(tactics), cell(row.level), row.time()]
    };
    let table = Table([headings].into_iter().chain(rows.iter().map(cells)).collect());
    let mut text = table.to_string().trim_end().to_owned();
    for (row, failure) in rows.iter().filter_map(|row| Some((row, row.failure.as_ref()?))) {
        text += &format!("\n\n{}: {}", row.name, failure.message);
        text.extend(failure.last_lines().into_iter().flat_map(|line| ["\n    ", line]));
    }
    text
}

/// The marks as CSV, followed by the other columns of the `roster` that they are of.
pub fn csv(roster: &Roster, rows: &[Row]) -> String {
    let headings = ["name", "conforms", "tactics", "level", "ms_per_move", "failure", "dialogue"];
    let mut lines = vec![[&headings.map(String::from)[..], &roster.other_columns].concat()];
    for (row, entrant) in rows.iter().zip(&roster.entrants) {
        let message = cell(row.failure.as_ref().map(|failure| &failure.message));
        let dialogue = cell(row.failure.as_ref().map(|failure| failure.last_lines().join("\n")));
        let (conforms, tactics) = (cell(row.conforms), cell(row.tactics.map(|share| format!("{share:.3}"))));
        let marks = [row.name.clone(), conforms, tactics, cell(row.level), row.time(), message, dialogue];
        lines.push([&marks[..], &entrant.others].concat());
    }
    spreadsheet::write(lines)
}
