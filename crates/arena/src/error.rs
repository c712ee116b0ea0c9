//! Why a match, a league or an entrant cannot go on.

use std::io;
use std::path::Path;

use hexabang_players::Fault;
use hexabang_view::printable;

/// Whatever the error, the games already in a folder are safe.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// What was asked for makes no sense, or does not fit the folder.
    #[error("{0}")]
    Settings(String),
    /// A player could not be started, which is never counted as a lost game.
    #[error("{name} cannot play: {fault}")]
    Unavailable { name: String, fault: Fault },
    #[error(transparent)]
    Unreadable(#[from] hexabang_records::Error),
    #[error("{0}")]
    Other(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn invalid(path: &Path, cause: impl ToString) -> Self {
        Self::Other(format!("{}: {}", shown(path), printable(&cause.to_string())))
    }

    /// For `map_err`.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::invalid(path, error)
    }
}

pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
