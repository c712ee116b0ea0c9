//! Why a game ended.

use std::fmt;
use std::str::FromStr;

/// Why a game ended, which is separate from who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// The winner made a line.
    Line,
    /// Neither Othello player could move, and the discs were counted.
    Discs,
    /// The board was full, or both Renju players passed.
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

#[doc(hidden)]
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
