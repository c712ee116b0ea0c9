//! What the page and the program say to each other, as JSON. The page's side is `page/messages.d.ts`.
//!
//! The two are always of one version, so only [`Saved`](crate::saved::Saved) has to stay readable. No request has a field
//! for a command or a path.

use hexabang_engine::Side;
use serde::{Deserialize, Serialize};

use crate::adviser::Advice;
use crate::catalogue::Catalogue;
use crate::position::Spot;
use crate::setup::{Seat, Setup};
use crate::state::State;

pub(crate) const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// A file travels as an array of numbers, at up to four characters a byte.
pub(crate) const MAX_FILE_BYTES: usize = 250_000;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Request {
    New {
        setup: Setup,
    },
    /// Left unparsed, so that its version can be read first.
    Restore {
        saved: serde_json::Value,
    },
    Play {
        ply: usize,
        cell: Spot,
    },
    Seat {
        side: SideIndex,
        seat: Seat,
    },
    Look {
        ply: usize,
    },
    Pace {
        milliseconds: u16,
    },
    Analyse {
        on: bool,
    },
    Test {
        id: u32,
        host: String,
        port: u16,
    },
    Save {
        extension: String,
    },
    /// `name` only hints at the format. `index` picks one of several games.
    Load {
        name: String,
        bytes: Vec<u8>,
        index: Option<usize>,
    },
    Undo,
    Redo,
    Hint,
    MoveNow,
    Resign,
    End,
    Rematch,
    PlayFromHere,
    Pause,
    Resume,
    Step,
    Retry,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Update {
    Welcome(Catalogue),
    State(Box<State>),
    Advice(Advice),
    Thinking {
        text: String,
    },
    Tested {
        id: u32,
        ok: bool,
        text: String,
    },
    File {
        name: String,
        text: String,
    },
    /// The file holds several games.
    Choose {
        games: Vec<String>,
    },
    /// What a dialog asked for has been done.
    Accepted,
    Refused {
        text: String,
    },
}

/// A side as 0 or 1, with which the page indexes its pairs.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(try_from = "usize", into = "usize")]
pub(crate) struct SideIndex(pub(crate) Side);

impl TryFrom<usize> for SideIndex {
    type Error = &'static str;

    fn try_from(index: usize) -> Result<Self, Self::Error> {
        Side::BOTH.get(index).copied().map(Self).ok_or("a side is 0 or 1")
    }
}

impl From<SideIndex> for usize {
    fn from(side: SideIndex) -> usize {
        side.0.index()
    }
}

/// For serde's `with`: a value that travels as the text that it prints and parses.
pub(crate) mod as_text {
    use std::fmt::Display;
    use std::str::FromStr;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(crate) fn serialize<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub(crate) fn deserialize<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<T, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
