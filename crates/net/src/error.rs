//! Why a server cannot start, or cannot reload its files.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

/// A fault in the server's set-up. No message quotes a token or a key.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address is taken, or is not this machine's.
    #[error("cannot listen on {address}")]
    Listen {
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        source: io::Error,
    },
    /// A file cannot be read as text.
    #[error(transparent)]
    Text(#[from] hexabang_records::Error),
    /// A file of tokens, certificates or keys makes no sense.
    #[error("{}: {problem}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
}

impl Error {
    /// A fault in the file at `path`.
    pub fn file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}
