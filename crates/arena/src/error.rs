//! Why a match could not be played.

use std::io;
use std::path::{Path, PathBuf};

use hexabang_players::Fault;
use hexabang_view::printable;

/// Why a match could not start or go on. The games already in its folder are safe.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings do not make a match.
    #[error("{0}")]
    Settings(String),
    /// The folder belongs to a match with other settings.
    #[error("{} holds a match with different settings: {differences}", shown(.folder))]
    OtherMatch {
        /// The results folder.
        folder: PathBuf,
        /// Each setting that differs, with both of its values.
        differences: String,
    },
    /// The folder is locked.
    #[error("another match is running in {}", shown(.0))]
    InUse(PathBuf),
    /// A player could not be started, which is never counted as a lost game.
    #[error("{name} cannot play: {fault}")]
    Unavailable {
        /// The player's name in the match.
        name: String,
        /// What went wrong, with the dialogue.
        fault: Fault,
    },
    /// A file does not hold what it should.
    #[error("{}: {}", shown(.path), printable(.cause))]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong, and on which line.
        cause: String,
    },
    /// A file of openings or settings could not be read.
    #[error(transparent)]
    Unreadable(#[from] hexabang_records::Error),
    /// The operating system refused to read or write the folder.
    #[error("{}: {error}", shown(.path))]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The refusal.
        error: io::Error,
    },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn invalid(path: &Path, cause: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), cause: cause.to_string() }
    }

    /// For `map_err`.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Io { path: path.to_owned(), error }
    }
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
