//! The engine's front door: it turns a request into a job for the game's family.

use std::{sync::atomic::AtomicBool, time::Duration};

use super::{
    Finding, Job, Line, Progress, Report, SearchOptions, Solution, Strategy, budget::Limits,
    table::TableMemory,
};
use crate::{Game, Move, Rules, level};

/// No table is larger unless the caller says so.
const LARGEST_TABLE: usize = 64 << 20;
const SMALLEST_TABLE: usize = 1 << 10;
const TABLE_BYTES_PER_NODE: u64 = 16;
const NODES_PER_MILLISECOND: u64 = 2000;

/// A finished game has no move to search for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game is over")]
#[non_exhaustive]
pub struct GameOver;

/// Searches positions, one at a time.
///
/// It keeps its transposition table from one timed search to the next, which makes the later moves of a
/// game stronger. A search limited by depth, nodes or level starts with an empty one, to be repeatable.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use hexabang_engine::{Game, SearchOptions, Searcher};
///
/// let game = Game::new("othello".parse()?);
/// let mut options = SearchOptions::default();
/// options.depth = Some(3);
/// let stop = AtomicBool::new(false); // another thread may raise it
/// let report = Searcher::new().search(&game, &options, &stop, |line| println!("{}", line.score))?;
/// assert!(game.check(report.best).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Searcher {
    memory: TableMemory,
    /// What the entries in the table are about.
    contents: Option<(Rules, Purpose)>,
    cutoff: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Move(Strategy),
    Solve,
}

impl Searcher {
    /// A searcher that holds no memory yet.
    pub fn new() -> Searcher {
        Searcher::default()
    }

    /// Has each search end after `cutoff` as if its stop flag had been raised. Unlike a time limit, this
    /// plays no part in how the search is planned, so one that was not `stopped` is unaffected.
    pub fn stop_after(self, cutoff: Duration) -> Searcher {
        Searcher { cutoff: Some(cutoff), ..self }
    }

    /// Chooses a move. `progress` hears of each finished depth. Raising `stop` ends the search at once
    /// with the best move so far.
    pub fn search(
        &mut self,
        game: &Game,
        options: &SearchOptions,
        stop: &AtomicBool,
        mut progress: impl FnMut(&Line),
    ) -> Result<Report, GameOver> {
        self.search_with(game, options, stop, &mut progress)
    }

    /// Not generic, so that the engine is compiled once, here, and not in each caller.
    fn search_with(
        &mut self,
        game: &Game,
        options: &SearchOptions,
        stop: &AtomicBool,
        progress: Progress<'_>,
    ) -> Result<Report, GameOver> {
        let options = level::limit(game, move_options(options));
        self.run(game, &options, stop, Purpose::Move(options.strategy), |job| {
            let Finding { lines, proof } = level::choose(job, progress, find_move);
            let Line { depth, score, pv, .. } = lines[0].clone();
            let (nodes, time, stopped) = (job.limits.spent(), job.limits.elapsed(), job.limits.was_stopped());
            Report { best: pv[0], score, depth, pv, lines, proof, nodes, time, stopped }
        })
    }

    /// Proves the result of the position, if the limits of time and nodes allow.
    pub fn solve(
        &mut self,
        game: &Game,
        options: &SearchOptions,
        stop: &AtomicBool,
    ) -> Result<Solution, GameOver> {
        self.run(game, &solve_options(options), stop, Purpose::Solve, |job| {
            let verdict = game.family().solve(job);
            let (nodes, time, stopped) = (job.limits.spent(), job.limits.elapsed(), job.limits.was_stopped());
            Solution { best: verdict.best, proof: verdict.proof, nodes, time, stopped }
        })
    }

    /// An upper bound on the bytes that [`Searcher::search`] allocates, its table included.
    pub fn memory_to_search(game: &Game, options: &SearchOptions) -> usize {
        let options = level::limit(game, move_options(options));
        memory_needed(game, &options, Purpose::Move(options.strategy))
    }

    /// An upper bound on the bytes that [`Searcher::solve`] allocates, its table included.
    pub fn memory_to_solve(game: &Game, options: &SearchOptions) -> usize {
        memory_needed(game, &solve_options(options), Purpose::Solve)
    }

    /// How long [`Searcher::search`] takes over an ordinary move, if a time or a clock limits it.
    pub fn time_to_search(options: &SearchOptions) -> Option<Duration> {
        let never = AtomicBool::new(false);
        let limits = Limits::new(&move_options(options), &never);
        limits.share.into_iter().chain(limits.time).min()
    }

    /// The bytes that it holds between searches.
    pub fn memory_held(&self) -> usize {
        self.memory.bytes()
    }

    /// Gives a test the job that a search for a move would get.
    #[cfg(test)]
    pub(crate) fn run_job<T>(
        &mut self,
        game: &Game,
        options: &SearchOptions,
        work: impl FnOnce(&Job<'_>) -> T,
    ) -> Result<T, GameOver> {
        self.run(game, options, &AtomicBool::new(false), Purpose::Move(Strategy::Pattern), work)
    }

    fn run<T>(
        &mut self,
        game: &Game,
        options: &SearchOptions,
        stop: &AtomicBool,
        purpose: Purpose,
        work: impl FnOnce(&Job<'_>) -> T,
    ) -> Result<T, GameOver> {
        if game.outcome().is_some() {
            return Err(GameOver);
        }
        let mut limits = Limits::new(options, stop);
        limits.cutoff = self.cutoff;
        let (contents, bytes) = (Some((game.rules(), purpose)), table_bytes(options, purpose));
        if options.is_repeatable() || self.contents != contents || self.memory.bytes() != bytes {
            (self.memory, self.contents) = (TableMemory::new(bytes), contents);
        }
        Ok(work(&Job { game, options, limits: &limits, table: self.memory.begin_search() }))
    }
}

impl Game {
    /// Chooses a move: [`Searcher::search`] without a stop flag or progress.
    pub fn search(&self, options: &SearchOptions) -> Result<Report, GameOver> {
        Searcher::new().search(self, options, &AtomicBool::new(false), |_| {})
    }

    /// Proves the result: [`Searcher::solve`] without a stop flag.
    pub fn solve(&self, options: &SearchOptions) -> Result<Solution, GameOver> {
        Searcher::new().solve(self, options, &AtomicBool::new(false))
    }

    /// The number of move sequences of exactly `depth` plies. A pass is a ply; a finished game has no moves.
    /// On the unbounded board the moves are those of [`Game::legal_moves`].
    pub fn perft(&self, depth: u32) -> u64 {
        if self.outcome().is_some() { u64::from(depth == 0) } else { self.family().perft(self, depth) }
    }
}

fn find_move(job: &Job<'_>, progress: Progress<'_>) -> Finding {
    let (game, mut rng) = (job.game, position_rng(job.game, job.options.seed));
    let unsearched = |mv: Move| Finding { lines: vec![job.line(0, 0, vec![mv], 0)], proof: None };
    match job.options.strategy {
        Strategy::Count => game.family().count(job, progress),
        Strategy::Pattern => game.family().pattern(job, progress),
        Strategy::Reflex => unsearched(game.family().reflex(game, &mut rng)),
        Strategy::Random => unsearched(rng.choice(game.legal_moves()).unwrap_or(Move::Pass)),
    }
}

/// Random numbers that depend on the position too, so that one seed serves a whole game.
pub(crate) fn position_rng(game: &Game, seed: u64) -> fastrand::Rng {
    let key = |(cell, side): (crate::Cell, crate::Side)| {
        super::table::mix(
            (u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32)).wrapping_mul(3) ^ side as u64,
        )
    };
    fastrand::Rng::with_seed(game.stones().map(key).fold(super::table::mix(seed), u64::wrapping_add))
}

fn move_options(asked: &SearchOptions) -> SearchOptions {
    let mut options = in_range(asked);
    if !options.is_repeatable() && options.clock.is_none() {
        options.time.get_or_insert(SearchOptions::DEFAULT_TIME);
    }
    options
}

fn solve_options(asked: &SearchOptions) -> SearchOptions {
    SearchOptions { depth: None, level: None, lines: 1, ..in_range(asked) }
}

fn in_range(asked: &SearchOptions) -> SearchOptions {
    let threads = asked.threads.clamp(1, SearchOptions::MAX_THREADS);
    SearchOptions { lines: asked.lines.max(1), threads, ..asked.clone() }
}

fn memory_needed(game: &Game, options: &SearchOptions, purpose: Purpose) -> usize {
    table_bytes(options, purpose).saturating_add(options.threads * game.family().working_memory(game))
}

/// A table that suits the work ahead. A repeatable search's must not depend on its time.
fn table_bytes(options: &SearchOptions, purpose: Purpose) -> usize {
    if !matches!(purpose, Purpose::Move(Strategy::Pattern) | Purpose::Solve) {
        return SMALLEST_TABLE;
    }
    let nodes_in = |time: Duration| (time.as_millis() as u64).saturating_mul(NODES_PER_MILLISECOND);
    let by_depth = options.depth.map(|depth| 3_u64.saturating_pow(depth).saturating_mul(32));
    let by_time = options.time.filter(|_| !options.is_repeatable()).map(nodes_in);
    let nodes = [options.nodes, by_depth, by_time].into_iter().flatten().min().unwrap_or(u64::MAX);
    let suitable = nodes.saturating_mul(TABLE_BYTES_PER_NODE).min(LARGEST_TABLE as u64) as usize;
    options.table_bytes.unwrap_or(suitable.next_power_of_two()).max(SMALLEST_TABLE) / SMALLEST_TABLE
        * SMALLEST_TABLE
}
