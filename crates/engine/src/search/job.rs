//! The seam between a request and the family of games that answers it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{
    Budget, Finding, Limits, Line, SearchOptions,
    table::{Table, mix},
};
use crate::{Cell, Game, Move, Score, Side, score::Value};

/// Told of each line as the search finds it.
pub(crate) type Progress<'a> = &'a mut dyn FnMut(&Line);

/// One search of a position that is not over.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) game: &'a Game,
    /// `lines` and `threads` are in range, and a level has been turned into limits.
    pub(crate) options: &'a SearchOptions,
    pub(crate) limits: &'a Limits<'a>,
    /// Empty, or as an earlier search of the same rules and for the same purpose left it.
    pub(crate) table: Table<'a>,
    /// The job ends when the whole search has visited this many nodes, if its limits have not ended it.
    pub(crate) last_node: u64,
    /// The depth of the options, unless a search within the job has set its own.
    pub(crate) depth: Option<u32>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        game: &'a Game,
        options: &'a SearchOptions,
        limits: &'a Limits<'a>,
        table: Table<'a>,
    ) -> Self {
        Job { game, options, limits, table, last_node: u64::MAX, depth: options.depth }
    }

    /// The same job, ending after at most `nodes` more.
    pub(crate) fn for_nodes(&self, nodes: u64) -> Self {
        Job { last_node: self.last_node.min(self.limits.spent().saturating_add(nodes)), ..*self }
    }

    pub(crate) fn budget(&self) -> Budget<'a> {
        Budget::new(self.limits).up_to_nodes(self.last_node)
    }

    /// Whether a limit has run out.
    pub(crate) fn is_over(&self) -> bool {
        self.budget().poll().is_err()
    }

    /// Whether a move without an alternative is to be played after a brief look.
    pub(crate) fn hurries_only_move(&self) -> bool {
        self.depth.is_none() && !self.options.analysis
    }

    /// The answer when no search can be made.
    pub(crate) fn quick_move(&self) -> Finding {
        self.unsearched(self.game.quick_move().unwrap_or(Move::Pass))
    }

    /// A move that no search stands behind.
    pub(crate) fn unsearched(&self, mv: Move) -> Finding {
        Finding::of_line(self.line(0, 0, vec![mv], 0))
    }

    /// The best line, for a `value` from the side of the player to move.
    pub(crate) fn line(&self, depth: u32, value: Value, pv: Vec<Move>, nodes: u64) -> Line {
        let score = Score::of_mover(self.game.turn(), value);
        Line { rank: 1, depth, score, bound: None, proof: None, pv, nodes, time: self.limits.elapsed() }
    }

    /// Runs `lead` here and `help` on each further thread, numbered from 1, until `lead` returns.
    ///
    /// A thread that the system refuses to start is done without.
    pub(crate) fn with_helpers<T>(
        &self,
        help: &(dyn Fn(usize, Budget<'a>) + Sync),
        lead: &mut dyn FnMut() -> T,
    ) -> T {
        let done = Arc::new(AtomicBool::new(false));
        std::thread::scope(|scope| {
            let _even_on_panic = RaiseOnDrop(&done);
            for number in (1..self.options.threads).take_while(|_| !self.is_over()) {
                let budget = self.budget().cancelled_by(done.clone());
                _ = std::thread::Builder::new().spawn_scoped(scope, move || help(number, budget));
            }
            lead()
        })
    }

    /// Does `work` on each of the `tasks` in order, each thread taking the next, until the job is over.
    pub(crate) fn share_out<T: Sync>(&self, tasks: &[T], work: impl Fn(&T) + Sync) {
        let next = AtomicUsize::new(0);
        let take_tasks = || {
            let taken = std::iter::from_fn(|| tasks.get(next.fetch_add(1, Relaxed)));
            taken.take_while(|_| !self.is_over()).for_each(&work);
        };
        std::thread::scope(|scope| {
            for _ in 1..self.options.threads.min(tasks.len()) {
                _ = std::thread::Builder::new().spawn_scoped(scope, take_tasks);
            }
            take_tasks();
        });
    }
}

struct RaiseOnDrop<'a>(&'a AtomicBool);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Games that share a board. The choice among families is made once a request, never once a node.
pub(crate) trait Family: Sync {
    fn perft(&self, game: &Game, depth: u32) -> u64;

    /// Strategy 0.
    fn count(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding;

    /// Strategy 1.
    fn pattern(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding;

    /// Strategy 2. The default is that of the line games.
    fn reflex(&self, game: &Game, rng: &mut fastrand::Rng) -> Move {
        crate::reflex::choose(game, rng)
    }

    /// Proves the results of the job's lines, as far as its limits allow.
    fn solve(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding;

    /// An upper bound on the bytes that one thread needs beside the table.
    fn working_memory(&self, game: &Game) -> usize;

    /// The work before the first node that grows with the position, in nodes' worth.
    fn setup_cost(&self, game: &Game) -> u64 {
        game.stones().count() as u64
    }
}

/// Random numbers that depend on the position too, so that one seed serves a whole game.
pub(crate) fn position_rng(game: &Game, seed: u64) -> fastrand::Rng {
    let key = |(cell, side): (Cell, Side)| {
        mix((u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)).wrapping_mul(3) ^ side as u64)
    };
    fastrand::Rng::with_seed(game.stones().map(key).fold(mix(seed), u64::wrapping_add))
}
