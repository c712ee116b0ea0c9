//! What a connection and the task of its game say to each other.

use std::sync::Arc;

use hexabang_play::{Command, Error, Reply};
use serde::Deserialize;
use tokio::sync::{mpsc, oneshot, watch};

pub(super) const NO_SUCH_GAME: &str =
    "There is no such game. The link may be incomplete, or the game may have expired.";

/// Unbounded, so that leaving cannot fail. A connection waits for each answer before it asks again.
pub(super) type Door = mpsc::UnboundedSender<Message>;

pub(super) enum Message {
    Knock(String, Wish, oneshot::Sender<Admission>),
    Command(u64, Box<Command>, oneshot::Sender<Result<Reply, Error>>),
    Leave(u64),
}

/// What somebody wants with a key.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Wish {
    /// With an invitation this is only to watch, so that its sender can try it.
    Join,
    /// To take the seat that an invitation offers.
    Accept,
}

pub(super) enum Admission {
    Refused(&'static str),
    /// The key to the guest's seat, in exchange for the invitation.
    Seat(String),
    Joined(Visit),
}

pub(super) struct Visit {
    pub(super) number: u64,
    pub(super) screen: watch::Receiver<Screen>,
    /// Whether its key was the invitation.
    pub(super) is_invited: bool,
    pub(super) invitation: Option<String>,
    pub(super) watchers_key: String,
}

/// The latest state as JSON, or why the connection is to end. One who reads slowly skips states.
pub(super) type Screen = Result<Arc<str>, &'static str>;
