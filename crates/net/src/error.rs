//! Why a server cannot start, or cannot reload its files.

use std::io;
use std::net::SocketAddr;
use std::path::Path;

/// A fault in the server's set-up. No message quotes a token or a key.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot listen on {address}")]
    Listen { address: SocketAddr, source: io::Error },
    #[error(transparent)]
    Text(#[from] hexabang_records::Error),
    #[error("{0}")]
    Other(String),
}

impl Error {
    pub fn file(path: &Path, problem: impl std::fmt::Display) -> Self {
        Self::Other(format!("{}: {problem}", path.display()))
    }
}
