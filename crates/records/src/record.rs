//! One game, finished or not, with who played it and how it ended.

use std::fmt;
use std::str::FromStr;

use hexabang_engine::{Game, Outcome, Side, Variant};

/// A game, finished or not.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The rules and every move.
    pub game: Game,
    /// The first player's name; empty if it is not known.
    pub first: String,
    /// The second player's name; empty if it is not known.
    pub second: String,
    /// Who won, unless the game is unfinished.
    pub result: Option<Outcome>,
    /// Why the game ended. Another program's file may give a result without it.
    pub reason: Option<Reason>,
    /// Further keys of the JSON line, which are read and written as they are. SGF and PGN keep
    /// `event` and `date` as well.
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl Record {
    /// The record of `game`, with its result if the board shows one.
    pub fn new(game: Game, first: impl Into<String>, second: impl Into<String>) -> Self {
        let result = game.outcome();
        let reason = result.map(|outcome| match outcome {
            _ if game.rules().variant() == Variant::Othello => Reason::Discs,
            Outcome::Win(_) => Reason::Line,
            Outcome::Draw => Reason::Full,
        });
        Self { game, first: first.into(), second: second.into(), result, reason, extra: Default::default() }
    }

    /// The same game, ended in this way.
    #[must_use]
    pub fn ended(self, outcome: Outcome, reason: Reason) -> Self {
        Self { result: Some(outcome), reason: Some(reason), ..self }
    }

    /// The name of the player on `side`.
    pub fn name(&self, side: Side) -> &str {
        [&self.first, &self.second][side.index()]
    }

    /// Takes a file's word for the result where the board is silent.
    pub(crate) fn or_claimed(self, result: Option<Outcome>, reason: Option<Reason>) -> Self {
        if self.result.is_some() { self } else { Self { result, reason: result.and(reason), ..self } }
    }

    pub(crate) fn note(&self, key: &str) -> Option<&str> {
        self.extra.get(key)?.as_str()
    }

    pub(crate) fn set_note(&mut self, key: &str, text: Option<&str>) {
        self.extra.extend(text.map(|text| (key.to_owned(), text.into())));
    }
}

/// Why a game ended, which is separate from who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// The winner made a line.
    Line,
    /// Neither Othello player could move, and the discs were counted.
    Discs,
    /// The player to move had no legal cell.
    Full,
    /// The loser gave up.
    Resign,
    /// The loser took too long.
    Time,
    /// The loser made an illegal move, or answered nonsense.
    IllegalMove,
    /// The loser hung up or crashed.
    Disconnect,
    /// The game reached its limit of moves.
    MoveLimit,
}

impl Reason {
    /// Every reason.
    pub const ALL: &[Self] = &[
        Self::Line,
        Self::Discs,
        Self::Full,
        Self::Resign,
        Self::Time,
        Self::IllegalMove,
        Self::Disconnect,
        Self::MoveLimit,
    ];

    /// Its name in a record.
    pub const fn name(self) -> &'static str {
        ["line", "discs", "full", "resign", "time", "illegal-move", "disconnect", "move-limit"][self as usize]
    }

    /// The reason in another program's words, such as "White win by time forfeit".
    pub(crate) fn from_phrase(phrase: &str) -> Option<Self> {
        const CLUES: [(&str, Reason); 5] = [
            ("resign", Reason::Resign),
            ("time", Reason::Time),
            ("illegal", Reason::IllegalMove),
            ("forbidden", Reason::IllegalMove),
            ("crash", Reason::Disconnect),
        ];
        let phrase = phrase.to_ascii_lowercase();
        let by_clue = || CLUES.into_iter().find(|(clue, _)| phrase.contains(clue)).map(|(_, reason)| reason);
        phrase.parse().ok().or_else(by_clue)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// No [`Reason`] has that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a reason is one of {}", Reason::ALL.iter().map(|reason| reason.name()).collect::<Vec<_>>().join(", "))]
#[non_exhaustive]
pub struct ParseReasonError;

impl FromStr for Reason {
    type Err = ParseReasonError;

    fn from_str(text: &str) -> Result<Self, ParseReasonError> {
        Self::ALL
            .iter()
            .copied()
            .find(|reason| text.eq_ignore_ascii_case(reason.name()))
            .ok_or(ParseReasonError)
    }
}
