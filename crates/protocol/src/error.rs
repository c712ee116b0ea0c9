//! What can go wrong: a request that is refused, and a reply that makes no sense.

use std::fmt::Display;

use crate::words::{keywords, printable};

keywords! {
    /// The word after `error`.
    ErrorCode {
        /// A malformed line, a bad value, or an unknown or repeated key.
        Syntax = "syntax",
        /// No such verb.
        UnknownCommand = "unknown-command",
        /// No such game, or not at that size.
        BadGame = "bad-game",
        /// A `board` that cannot be set up.
        BadPosition = "bad-position",
        /// Anything wrong inside `moves`.
        IllegalMove = "illegal-move",
        /// There is no move to make.
        GameOver = "game-over",
        /// The line or the game is longer than the protocol allows.
        TooLong = "too-long",
        /// The server is full. The same request may succeed later.
        Busy = "busy",
        /// The server wants a valid token first.
        Unauthorized = "unauthorized",
        /// The generator's own fault. An unknown code reads as this one.
        Internal = "internal",
    }
}

/// An `error` reply: a code for programs and a sentence for people.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{code}{}{text}", if text.is_empty() { "" } else { " " })]
pub struct Refusal {
    code: ErrorCode,
    text: String,
}

impl Refusal {
    /// A refusal whose text is made safe to send and to show: printable ASCII on one line.
    pub fn new(code: ErrorCode, text: impl Display) -> Self {
        Self { code, text: printable(&text.to_string()) }
    }

    pub(crate) fn syntax(text: impl Display) -> Self {
        Self::new(ErrorCode::Syntax, text)
    }

    /// The kind of fault.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The cause, in words.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A line from a generator that is not SHP. The message is safe to show in a terminal.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadReply(pub(crate) String);
