//! Why a request from the page was refused. The page shows the text.

use hexabang_table::{PlayerError, Refusal};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
    #[error("{what} must be from {least} to {most}")]
    OutOfRange { what: &'static str, least: u32, most: u32 },
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error(transparent)]
    Referee(#[from] Refusal),
    #[error("no game has been started")]
    NoGame,
    #[error("this tab's game was stored by another version of the program")]
    OtherVersion,
    #[error("this tab's stored game is damaged: {0}")]
    Damaged(serde_json::Error),
    #[error(transparent)]
    Record(#[from] hexabang_records::Error),
    #[error("too many connection tests are under way")]
    TooManyTests,
    #[error("there is no such {0}")]
    NoSuch(&'static str),
}
