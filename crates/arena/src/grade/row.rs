//! An entrant's marks, and the table and the spreadsheet that they are shown in.

use serde::Serialize;

use crate::summary::Table;
use crate::{Entrant, Roster, spreadsheet};

/// A spreadsheet's cell holds 32,767 characters, and the end of a dialogue is what explains a failure.
const DIALOGUE_LINES: usize = 12;

/// The marks of one entrant. It serialises as a line of `hexabang grade --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// Its name in the roster.
    pub name: String,
    /// Whether it passed every required check, and then made every move legally and in time.
    pub conforms: bool,
    /// The share of the tactics that it solved, from 0 to 1.
    pub tactics: f64,
    /// How many it solved.
    pub tactics_solved: usize,
    /// How many there were.
    pub tactics_set: usize,
    /// The highest level that it beat, or 0.
    pub level: u8,
    /// Its mean time for a move in the tactics and the games, if it made any.
    pub ms_per_move: Option<f64>,
    /// Its first fault or, with none, the first tactic that it missed.
    pub failure: Option<Failure>,
}

/// What an entrant got wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// When.
    pub stage: Stage,
    /// What, on one line.
    pub message: String,
    /// The last lines sent (`>`) and received (`<`), with notes and standard error (`#`).
    pub dialogue: String,
}

/// A part of the grading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// The required checks of SHP.
    Conformance,
    /// The positions with a proven answer.
    Tactics,
    /// The games against the levels.
    Levels,
}

impl Row {
    pub(super) fn new(entrant: &Entrant, tactics_set: usize) -> Self {
        let name = entrant.name.clone();
        Self {
            name,
            conforms: true,
            tactics: 0.0,
            tactics_solved: 0,
            tactics_set,
            level: 0,
            ms_per_move: None,
            failure: None,
        }
    }

    pub(super) fn fail(&mut self, stage: Stage, message: String, dialogue: &str) {
        self.conforms = false;
        self.failure.get_or_insert_with(|| Failure { stage, message, dialogue: dialogue.to_owned() });
    }

    fn time(&self) -> String {
        self.ms_per_move.map(|time| format!("{time:.1}")).unwrap_or_default()
    }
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
        let conforms = if row.conforms { "yes" } else { "NO" }.to_owned();
        let tactics = format!("{}/{} ({:.0}%)", row.tactics_solved, row.tactics_set, 100.0 * row.tactics);
        vec![row.name.clone(), conforms, tactics, row.level.to_string(), row.time()]
    };
    let mut text = Table([headings].into_iter().chain(rows.iter().map(cells)).collect())
        .to_string()
        .trim_end()
        .to_owned();
    for (row, failure) in rows.iter().filter_map(|row| Some((row, row.failure.as_ref()?))) {
        text += &format!("\n\n{}: {}", row.name, failure.message);
        text.extend(failure.last_lines().into_iter().flat_map(|line| ["\n    ", line]));
    }
    text
}

/// The marks as CSV, followed by the other columns of the `roster` that they are of.
pub fn csv(roster: &Roster, rows: &[Row]) -> String {
    let line = |own: Vec<String>, others: &[String]| [&own, others].concat();
    let headings = ["name", "conforms", "tactics", "level", "ms_per_move", "failure", "dialogue"];
    let marks = rows.iter().zip(&roster.entrants).map(|(row, entrant)| {
        let failure =
            row.failure.as_ref().map(|failure| (failure.message.clone(), failure.last_lines().join("\n")));
        let (message, dialogue) = failure.unwrap_or_default();
        let (conforms, tactics) = (row.conforms.to_string(), format!("{:.3}", row.tactics));
        line(
            vec![row.name.clone(), conforms, tactics, row.level.to_string(), row.time(), message, dialogue],
            &entrant.others,
        )
    });
    spreadsheet::write(
        [line(headings.map(String::from).to_vec(), &roster.other_columns)].into_iter().chain(marks),
    )
}
