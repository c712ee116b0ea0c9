//! Where and when a search runs.
//!
//! 1. One that looks tiny is tried at once on the I/O thread, since a hand-over would cost more.
//! 2. Any other takes a long slot, or else a place in the queue, or else is refused as `busy`.
//! 3. While it waits it may have one brief run in the short lane, which is all that most requests need.
//! 4. If it must answer before a long slot comes, it answers with what it has.

use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hexabang_engine::SearchOptions;
use hexabang_protocol::{Analysis, ErrorCode, Refusal};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use crate::Shared;
use crate::limits::MIB;
use crate::metrics::Counted;
use crate::search::{Found, Search, failed};
use crate::slots::{Claim, Lane, Permit};

/// The longest that a search may occupy an I/O thread.
pub(crate) const GLANCE: Duration = Duration::from_micros(500);
/// The engine sizes a table to the work ahead, so a search that wants more than this is not tiny.
const GLANCE_TABLE: usize = 64 * 1024;
/// The longest run in the short lane.
const SHORT_RUN: Duration = Duration::from_millis(100);
/// Solvers recurse deeply. Only the part that is touched costs memory.
const STACK_BYTES: usize = 8 * MIB;

/// Answers `search` on this thread, if it looks tiny and ends within `cutoff`.
pub(crate) fn try_tiny(search: &Search, shared: &Shared, cutoff: Duration) -> Result<Option<Found>, Refusal> {
    let options = search.options_now();
    if search.is_foreign() || options.threads > 1 || search.table_bytes(&options) > GLANCE_TABLE {
        return Ok(None);
    }
    Ok(Some(glance(search, &options, shared, cutoff)?).filter(|found| !found.stopped))
}

fn glance(
    search: &Search,
    options: &SearchOptions,
    shared: &Shared,
    cutoff: Duration,
) -> Result<Found, Refusal> {
    search.run(options, cutoff, &mut |_| {}).inspect(|found| count_nodes(found, shared))
}

fn count_nodes(found: &Found, shared: &Shared) {
    shared.metrics.nodes.inc_by(found.choice.analysis.nodes.unwrap_or(0));
}

/// A search on its way through the slots.
pub(crate) struct Scheduled<'a> {
    pub(crate) search: &'a Arc<Search>,
    pub(crate) shared: &'a Arc<Shared>,
    pub(crate) claim: Claim<'a>,
    pub(crate) progress: mpsc::Sender<Analysis>,
}

impl Scheduled<'_> {
    pub(crate) async fn run(self) -> Result<Found, Refusal> {
        if self.search.halt.is_raised() && !self.search.is_foreign() {
            return self.last_resort();
        }
        let held = self.shared.memory.games.lease(self.search.bytes_to_hold());
        let _held = held.ok_or_else(|| busy("no memory is free for another game"))?;
        let threads = self.search.options.threads as u32;
        match self.claim.try_slots(Lane::Long, threads) {
            Some(slots) => self.run_long(slots).await,
            None => self.wait_in_queue(threads).await,
        }
    }

    async fn wait_in_queue(&self, threads: u32) -> Result<Found, Refusal> {
        let place = self.claim.place().ok_or_else(|| busy("the queue is full"))?;
        let waiting = (place, Counted::new(&self.shared.metrics.queue));
        let mut long_slots = pin!(self.claim.slots(Lane::Long, threads));
        let mut short_lane = self.short_lane_opens();
        let mut best = None;
        loop {
            tokio::select! {
                biased;
                () = self.search.halt.raised() => break,
                () = at(self.deadline()) => break,
                slots = &mut long_slots => {
                    drop(waiting);
                    return Ok(better(self.run_long(slots).await?, best));
                }
                slot = async { at(short_lane).await; self.claim.slots(Lane::Short, 1).await } => {
                    short_lane = None;
                    match self.run_short(slot).await? {
                        Some(found) if !found.stopped => return Ok(found),
                        unfinished => best = unfinished,
                    }
                }
            }
        }
        best.map_or_else(|| self.last_resort(), Ok)
    }

    fn deadline(&self) -> Option<Instant> {
        self.search.started.checked_add(self.search.time_allowed()?)
    }

    /// A search that will use all of its time gains from the short lane only at the end of it. Any other
    /// may turn out to be short.
    fn short_lane_opens(&self) -> Option<Instant> {
        match self.deadline() {
            _ if self.search.is_foreign() => None,
            Some(deadline) if !self.search.is_repeatable() => deadline.checked_sub(SHORT_RUN),
            _ => Some(self.search.started),
        }
    }

    async fn run_long(&self, slots: Permit) -> Result<Found, Refusal> {
        let tables = &self.shared.memory.tables;
        let mut options = self.search.options_now();
        if !self.search.is_repeatable() {
            // Its table only makes it stronger, so it keeps to its slots' part and leaves room for the rest.
            let part = tables.capacity() / self.shared.limits.max_searches * options.threads;
            let excess = self.search.bytes_to_run(&options).saturating_sub(part);
            options.table_bytes =
                (excess > 0).then(|| self.search.table_bytes(&options).saturating_sub(excess));
        }
        let bytes = self.search.bytes_to_run(&options);
        let Some(lease) = tables.lease(bytes) else {
            let (needed, all) = (bytes.div_ceil(MIB), tables.capacity() / MIB);
            return Err(busy(&format!(
                "this search needs {needed} MiB, and less is free of the {all} for tables"
            )));
        };
        let share = self.claim.table(bytes);
        let share =
            share.ok_or_else(|| busy("this token's searches hold its share of the memory for tables"))?;
        self.on_thread(options, Duration::MAX, (slots, lease, share)).await
    }

    /// Gives nothing for a search that is too large for the short lane.
    async fn run_short(&self, slot: Permit) -> Result<Option<Found>, Refusal> {
        let mut options = self.search.options_now();
        options.threads = 1;
        match self.shared.memory.short_tables.lease(self.search.bytes_to_run(&options)) {
            Some(lease) => self.on_thread(options, SHORT_RUN, (slot, lease)).await.map(Some),
            None => Ok(None),
        }
    }

    /// A thread cannot be aborted, so it owns its slot and its memory until it has really ended.
    async fn on_thread(
        &self,
        options: SearchOptions,
        cutoff: Duration,
        held: impl Send + 'static,
    ) -> Result<Found, Refusal> {
        let (search, shared, progress) =
            (Arc::clone(self.search), Arc::clone(self.shared), self.progress.clone());
        let held = (held, Counted::new(&shared.metrics.searches));
        let (answer, answered) = oneshot::channel();
        let span = tracing::Span::current();
        let work = move || {
            // A client that reads slowly misses some progress; the search does not wait for it.
            let result =
                span.in_scope(|| search.run(&options, cutoff, &mut |seen| _ = progress.try_send(seen)));
            drop(held);
            let _ = answer.send(result.inspect(|found| count_nodes(found, &shared)));
        };
        let thread = std::thread::Builder::new().name("search".into()).stack_size(STACK_BYTES);
        thread.spawn(work).map_err(|error| busy(&format!("cannot start a thread: {error}")))?;
        answered.await.unwrap_or_else(|_| Err(failed()))
    }

    /// The answer of a search that never had a slot.
    fn last_resort(&self) -> Result<Found, Refusal> {
        if self.search.is_foreign() {
            return Err(busy("the engine was not free in time"));
        }
        let mut options = self.search.options.clone();
        (options.threads, options.table_bytes) = (1, Some(GLANCE_TABLE));
        let mut found = glance(self.search, &options, self.shared, GLANCE)?;
        found.stopped = true;
        Ok(found)
    }
}

/// A long run that came at the last moment may have seen less than the short one before it.
fn better(long: Found, short: Option<Found>) -> Found {
    let progress = |found: &Found| (found.choice.proof.is_some(), found.choice.analysis.depth);
    short.filter(|short| progress(short) > progress(&long)).unwrap_or(long)
}

/// Waits until `time`, or for ever.
async fn at(time: Option<Instant>) {
    match time {
        Some(time) if time <= Instant::now() => {}
        Some(time) => sleep_until(time).await,
        None => pending().await,
    }
}

fn busy(why: &str) -> Refusal {
    Refusal::new(ErrorCode::Busy, why)
}
