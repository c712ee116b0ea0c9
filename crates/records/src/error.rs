//! What can go wrong in reading and writing records.

use std::io;
use std::path::PathBuf;

use crate::text::one_line;
use crate::{Format, MAX_FILE_BYTES};

/// Why records could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a valid record.
    #[error("line {line}: {cause}")]
    Invalid {
        /// Where the fault is, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// The text holds nothing but blank lines and comments.
    #[error("it holds no game")]
    NoGame,
    /// The input is past [`MAX_FILE_BYTES`].
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The name of a file does not say which format to write.
    #[error("the name must end in .jsonl, .sgf, .psq, .pgn or .txt")]
    UnknownExtension,
    /// The format has no way to write these games.
    #[error("a .{} file cannot hold {what}; .jsonl and .sgf can", format.extension())]
    Unwritable {
        /// The format asked for.
        format: Format,
        /// What does not fit.
        what: String,
    },
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One of the above, in a named file.
    #[error("{}: {error}", one_line(&path.to_string_lossy()))]
    InFile {
        /// The file.
        path: PathBuf,
        /// What went wrong with it.
        error: Box<Error>,
    },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn at(line: usize, cause: impl ToString) -> Self {
        Self::Invalid { line, cause: one_line(&cause.to_string()) }
    }
}
