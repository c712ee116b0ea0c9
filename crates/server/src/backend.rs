//! Putting another engine behind the server.

use std::pin::Pin;

use hexabang_engine::{Game, SearchOptions, Variant};
use hexabang_protocol::{Choice, Refusal};

pub type ChoiceFuture<'a> = Pin<Box<dyn Future<Output = Result<Choice, Refusal>> + Send + 'a>>;

/// An engine that answers `move` in place of the built-in one, from another process or thread.
///
/// The server still checks positions, queues requests and answers every other verb but `open`. It awaits at most
/// [`Limits::max_searches`](crate::Limits::max_searches) searches at a time. Their memory is not in its budgets.
pub trait Backend: Send + Sync {
    /// What `about` calls it.
    fn name(&self) -> String;

    /// The games that it plays. Asking for a move in any other is `bad-game`.
    fn variants(&self) -> &[Variant];

    /// Chooses a move in a game that is not over. The times in `options` are what is left of them.
    ///
    /// At a `stop`, the time limit or a shutdown, the future is dropped and the server answers with
    /// [`Game::quick_move`]. A panic, or an illegal move, is an `internal` error for this request alone.
    fn search<'a>(&'a self, game: &'a Game, options: &'a SearchOptions) -> ChoiceFuture<'a>;
}
