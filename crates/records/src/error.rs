//! What can go wrong in reading and writing records.

use std::io;
use std::path::{Path, PathBuf};

use crate::input::usual_names;
use crate::text::one_line;
use crate::{Format, MAX_FILE_BYTES, MAX_NESTING, Undecodable};

/// Why records could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names and messages say it")]
pub enum Error {
    /// The text is not a valid record. Lines count from 1.
    #[error("line {line}: {cause}")]
    Invalid { line: usize, cause: String },
    /// The text holds nothing but blank lines and comments.
    #[error("it holds no game")]
    NoGame,
    /// The input is past the limit on the size of a file.
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The name of a file does not say which format to write.
    #[error("the name must end in .jsonl, .sgf, .psq, .pgn or .txt")]
    UnknownExtension,
    /// The format has no way to write these games.
    #[error("a .{} file cannot hold {what}; .jsonl and .sgf can", format.extension())]
    Unwritable { format: Format, what: String },
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One of the above, in a named file.
    #[error("{}: {error}", one_line(&path.to_string_lossy()))]
    InFile { path: PathBuf, error: Box<Error> },
    /// A binary file is not a valid record. Bytes count from 0.
    #[error("byte {offset}: {cause}")]
    #[non_exhaustive]
    InvalidBytes { offset: u64, cause: String },
    /// The file has fewer games than were asked for. Their numbers count from 1.
    #[error("there is no game {number}: the file holds {count}")]
    #[non_exhaustive]
    NoSuchGame { number: usize, count: usize },
    #[error("unknown encoding; try {}", usual_names())]
    UnknownEncoding,
    /// Some bytes are not text in the encoding that the file is read in.
    #[error("{}; name its encoding with --encoding, such as {}", .0, usual_names())]
    Undecodable(Undecodable),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Where something stands in a file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Line(usize),
    Byte(u64),
}

impl From<usize> for Place {
    fn from(line: usize) -> Self {
        Self::Line(line)
    }
}

impl Error {
    /// Where the text does not fit its encoding, if that is the cause, for a caller with advice of its own.
    #[doc(hidden)]
    pub fn undecodable(&self) -> Option<Undecodable> {
        match self {
            Self::Undecodable(misfit) => Some(*misfit),
            Self::InFile { error, .. } => error.undecodable(),
            _ => None,
        }
    }

    /// The message for somebody who has no command line. Advice about flags is always its last clause.
    #[doc(hidden)]
    pub fn without_advice(&self) -> String {
        let message = self.to_string();
        let is_advice =
            |clause: &str| ["--game", "--encoding", "name it"].iter().any(|it| clause.contains(it));
        message
            .rsplit_once("; ")
            .filter(|(_, last)| is_advice(last))
            .map_or(&*message, |(cause, _)| cause)
            .into()
    }

    pub(crate) fn at(place: impl Into<Place>, cause: impl ToString) -> Self {
        let cause = one_line(&cause.to_string());
        match place.into() {
            Place::Line(line) => Self::Invalid { line, cause },
            Place::Byte(offset) => Self::InvalidBytes { offset, cause },
        }
    }

    pub(crate) fn too_deep(place: impl Into<Place>) -> Self {
        Self::at(place, format!("variations nest past the limit of {MAX_NESTING}"))
    }
}

/// Runs `work`, and names the file in its error.
pub(crate) fn naming<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| match error {
        Error::InFile { .. } => error,
        _ => Error::InFile { path: path.to_owned(), error: Box::new(error) },
    })
}
