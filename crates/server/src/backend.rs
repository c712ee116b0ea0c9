//! Putting another engine behind the server.

use std::sync::atomic::AtomicBool;

use hexabang_engine::{Game, SearchOptions, Variant};
use hexabang_protocol::{Analysis, Choice, Refusal};

/// An engine that answers `move` in place of the built-in one.
///
/// The server still checks positions, queues requests and answers every other verb. It calls
/// [`search`](Self::search) on a thread that may block, at most [`Limits::max_searches`] at a time, and
/// answers `busy` to a request that ends while it still waits for one. What the backend allocates is
/// outside [`Limits::memory`].
///
/// [`Limits::max_searches`]: crate::Limits::max_searches
/// [`Limits::memory`]: crate::Limits::memory
pub trait Backend: Send + Sync {
    /// What `about` calls it.
    fn name(&self) -> String;

    /// The games that it plays. Asking for a move in any other is `bad-game`.
    fn variants(&self) -> &[Variant];

    /// Chooses a move in a game that is not over. The times in `options` are what is left of them.
    ///
    /// `stop` is raised when the client sends `stop` or leaves, at [`Limits::max_time`], and at shutdown.
    /// A panic, or an illegal move, is an `internal` error for this request alone.
    ///
    /// [`Limits::max_time`]: crate::Limits::max_time
    fn search(
        &self,
        game: &Game,
        options: &SearchOptions,
        stop: &AtomicBool,
        progress: &mut dyn FnMut(Analysis),
    ) -> Result<Choice, Refusal>;
}
