//! The seam between a request and the family of games that answers it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Budget, Line, Proof, SearchOptions, budget::Limits, table::Table};
use crate::{Game, Move, Score, Variant, connect4, five, othello, score::Value};

/// Told of each line as the search finds it.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(&Line);

/// One search of a position that is not over.
pub(crate) struct Job<'a> {
    pub(crate) game: &'a Game,
    /// `lines` and `threads` are in range, and a level has been turned into limits.
    pub(crate) options: &'a SearchOptions,
    pub(crate) limits: &'a Limits<'a>,
    /// Empty, or as an earlier search of the same rules and for the same purpose left it.
    pub(crate) table: Table<'a>,
}

impl Job<'_> {
    pub(crate) fn budget(&self) -> Budget<'_> {
        Budget::new(self.limits)
    }

    /// The best line, for a `value` from the side of the player to move.
    pub(crate) fn line(&self, depth: u32, value: Value, pv: Vec<Move>, nodes: u64) -> Line {
        let score = Score::of_mover(self.game.turn(), value);
        Line { rank: 1, depth, score, pv, nodes, time: self.limits.elapsed() }
    }

    /// Runs `lead` here and `help` on each further thread, numbered from 1, until `lead` returns.
    ///
    /// A thread that the system refuses to start is done without.
    pub(crate) fn with_helpers<T>(
        &self,
        help: impl Fn(usize, Budget<'_>) + Sync,
        lead: impl FnOnce() -> T,
    ) -> T {
        let done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let _even_on_panic = RaiseOnDrop(&done);
            for number in 1..self.options.threads {
                let (help, budget) = (&help, self.budget().cancelled_by(&done));
                _ = std::thread::Builder::new().spawn_scoped(scope, move || help(number, budget));
            }
            lead()
        })
    }
}

struct RaiseOnDrop<'a>(&'a AtomicBool);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// What a search for a move found.
pub(crate) struct Finding {
    /// Best first. There is at least one, and each has at least one move.
    pub(crate) lines: Vec<Line>,
    pub(crate) proof: Option<Proof>,
}

/// What a solver found.
pub(crate) struct Verdict {
    pub(crate) best: Move,
    pub(crate) proof: Option<Proof>,
}

/// Games that share a board. The choice among families is made once a request, never once a node.
pub(crate) trait Family: Sync {
    fn perft(&self, game: &Game, depth: u32) -> u64;

    /// Strategy 0.
    fn count(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding;

    /// Strategy 1.
    fn pattern(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding;

    /// Strategy 2.
    fn reflex(&self, game: &Game, rng: &mut fastrand::Rng) -> Move;

    fn solve(&self, job: &Job<'_>) -> Verdict;

    /// An upper bound on the bytes that one thread needs beside the table.
    fn working_memory(&self, _game: &Game) -> usize {
        256 << 10
    }
}

impl Game {
    pub(crate) fn family(&self) -> &'static dyn Family {
        match self.rules().variant() {
            Variant::ConnectFour => &connect4::ConnectFour,
            Variant::Othello => &othello::Othello,
            _ => &five::FiveInARow,
        }
    }
}
