//! One `move` or `solve`, and the engine calls that answer it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hexabang_engine::{Game, SearchOptions, Searcher};
use hexabang_protocol::{Analysis, Choice, Cut, ErrorCode, Refusal};
use tokio::sync::Notify;
use tokio::time::Instant;

use crate::Backend;
use crate::interpret::Answer;

/// What a waiting request holds: its futures and channel, then the board and history of its game.
const REQUEST_BYTES: usize = 16 * 1024;
const STONE_BYTES: usize = 256;

/// What is asked, and of whom.
pub(crate) enum Goal {
    Move,
    Solve,
    ForeignMove(Arc<dyn Backend>),
}

/// A request that both its connection and its search thread can see.
pub(crate) struct Search {
    pub(crate) goal: Goal,
    pub(crate) game: Game,
    pub(crate) options: SearchOptions,
    pub(crate) started: Instant,
    pub(crate) halt: Halt,
}

/// The outcome of one run of a search.
pub(crate) struct Found {
    pub(crate) choice: Choice,
    /// The best moves in order, if several were asked for.
    ranking: Vec<Analysis>,
    /// Whether it was interrupted before its own limits.
    pub(crate) stopped: bool,
}

impl Search {
    /// Refuses a game in which there is no move to look for.
    pub(crate) fn check(&self) -> Result<(), Refusal> {
        let variant = self.game.rules().variant();
        match (&self.goal, self.game.outcome()) {
            (Goal::ForeignMove(backend), _) if !backend.variants().contains(&variant) => {
                Err(Refusal::new(ErrorCode::BadGame, format!("{} does not play {variant}", backend.name())))
            }
            (_, Some(result)) => Err(Refusal::new(ErrorCode::GameOver, format!("the result is {result}"))),
            _ if self.game.moves().len() >= Game::MAX_MOVES => {
                Err(Refusal::new(ErrorCode::TooLong, format!("a game has at most {} moves", Game::MAX_MOVES)))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn is_foreign(&self) -> bool {
        matches!(self.goal, Goal::ForeignMove(_))
    }

    /// Whether the answer must be the same wherever it is asked, which fixes the size of its table.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.options.depth.is_some() || self.options.nodes.is_some() || self.options.level.is_some()
    }

    /// How long the client expects to wait, if it has said.
    pub(crate) fn time_allowed(&self) -> Option<Duration> {
        match self.goal {
            Goal::Solve => self.options.time,
            _ => Searcher::time_to_search(&self.options),
        }
    }

    /// The options, less the time that has passed.
    pub(crate) fn options_now(&self) -> SearchOptions {
        let left = |time: Duration| time.saturating_sub(self.started.elapsed());
        let mut options = self.options.clone();
        if options.clock.is_none() {
            options.time = self.time_allowed();
        }
        (options.time, options.clock) = (options.time.map(left), options.clock.map(left));
        options
    }

    /// An upper bound on what the request holds apart from its runs.
    pub(crate) fn bytes_to_hold(&self) -> usize {
        REQUEST_BYTES + STONE_BYTES * self.game.stones().count()
    }

    /// An upper bound on what a run with `options` allocates.
    pub(crate) fn bytes_to_run(&self, options: &SearchOptions) -> usize {
        match self.goal {
            Goal::Move => Searcher::memory_to_search(&self.game, options),
            Goal::Solve => Searcher::memory_to_solve(&self.game, options),
            Goal::ForeignMove(_) => 0,
        }
    }

    /// The part of [`Self::bytes_to_run`] that is the table.
    pub(crate) fn table_bytes(&self, options: &SearchOptions) -> usize {
        let mut without = options.clone();
        without.table_bytes = Some(0);
        self.bytes_to_run(options).saturating_sub(self.bytes_to_run(&without))
    }

    /// Searches on this thread, for no longer than `cutoff`.
    pub(crate) fn run(
        &self,
        options: &SearchOptions,
        cutoff: Duration,
        progress: &mut dyn FnMut(Analysis),
    ) -> Result<Found, Refusal> {
        let (game, stop, several) = (&self.game, &self.halt.flag, options.lines > 1);
        let mut searcher = Searcher::new().stop_after(cutoff);
        let over = |over| Refusal::new(ErrorCode::GameOver, over);
        guarded(|| match &self.goal {
            Goal::Move => {
                let report = searcher.search(game, options, stop, |line| {
                    let mut analysis = Analysis::from(line);
                    analysis.rank.take_if(|_| !several);
                    progress(analysis);
                });
                let report = report.map_err(over)?;
                let ranking = report.lines.iter().filter(|_| several).map(Analysis::from).collect();
                Ok(Found { stopped: report.stopped, ranking, choice: report.into() })
            }
            Goal::Solve => {
                let solution = searcher.solve(game, options, stop).map_err(over)?;
                Ok(Found { stopped: solution.stopped, ranking: Vec::new(), choice: solution.into() })
            }
            Goal::ForeignMove(backend) => {
                let choice = backend.search(game, options, stop, progress)?;
                game.check(choice.best).map_err(|why| {
                    Refusal::new(ErrorCode::Internal, format!("the engine's move {} {why}", choice.best))
                })?;
                Ok(Found { stopped: self.halt.is_raised(), ranking: Vec::new(), choice })
            }
        })
    }

    pub(crate) fn answer(&self, Found { mut choice, ranking, stopped }: Found) -> Answer {
        choice.cut = self.halt.cut.get().copied().filter(|_| stopped);
        choice.analysis.time = Some(self.started.elapsed());
        let ok = if matches!(self.goal, Goal::Solve) { choice.to_solve_fields() } else { choice.to_fields() };
        Answer { info: ranking.iter().map(Analysis::to_fields).collect(), ok }
    }
}

/// Makes a panic cost one request and no more.
pub(crate) fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    // Whatever the panic left half done belongs to this request, and is dropped with it.
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(failed()))
}

pub(crate) fn failed() -> Refusal {
    Refusal::new(ErrorCode::Internal, "the engine failed on this request; the server's log has the cause")
}

/// The order to answer now: a flag for the engine to poll, and a wake-up for a request that still waits.
#[derive(Default)]
pub(crate) struct Halt {
    flag: AtomicBool,
    cut: OnceLock<Cut>,
    wake: Notify,
}

impl Halt {
    /// The first reason given is the one that the answer names.
    pub(crate) fn raise(&self, cut: Cut) {
        self.cut.get_or_init(|| cut);
        self.flag.store(true, Relaxed);
        self.wake.notify_one();
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.flag.load(Relaxed)
    }

    pub(crate) async fn raised(&self) {
        while !self.is_raised() {
            self.wake.notified().await;
        }
    }
}
