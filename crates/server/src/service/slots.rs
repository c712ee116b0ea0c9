//! The right to run a search.
//!
//! There are more slots than cores, and the operating system shares the cores among them, so a new
//! search starts at once beside long ones. When even those slots are full, a short lane is still open to
//! searches that need only a moment. The workers that read large positions are shared out alike.

use std::sync::Arc;

use hexabang_net::{Budget, Holder, Lease};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::Limits;
use crate::limits::{Memory, cores, workers};

/// The fewest places in the queue that a token gets, so that a small share can still play a few games.
const FEWEST_PLACES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lane {
    Long,
    Short,
    Worker,
}

/// Slots, places in the queue and room for tables: all of the server's, or one token's part of them.
pub(crate) struct Share {
    pub(crate) searches: usize,
    long: Arc<Semaphore>,
    short: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    queue: Arc<Budget>,
    tables: Arc<Budget>,
}

impl Share {
    /// `searches` of the long slots, and the same fraction of everything else.
    pub(crate) fn new(searches: usize, limits: &Limits) -> Self {
        let fraction = |whole: usize| whole.saturating_mul(searches).div_ceil(limits.max_searches);
        let places = fraction(limits.max_queue).max(FEWEST_PLACES).min(limits.max_queue);
        let counts = [searches, fraction(cores()), fraction(workers())];
        let [long, short, workers] = counts.map(|count| Arc::new(Semaphore::new(count)));
        let tables = Budget::new(fraction(Memory::new(limits, Memory::SERVER).tables.capacity()));
        Self { searches, long, short, workers, queue: Budget::new(places), tables }
    }

    fn lane(&self, lane: Lane) -> &Arc<Semaphore> {
        match lane {
            Lane::Long => &self.long,
            Lane::Short => &self.short,
            Lane::Worker => &self.workers,
        }
    }
}

/// Slots, held until dropped.
pub(crate) type Permit = Vec<OwnedSemaphorePermit>;

/// The shares that a request must fit into.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub(crate) token: Option<&'a Share>,
    pub(crate) server: &'a Share,
    pub(crate) holder: &'a Holder,
}

impl<'a> Claim<'a> {
    /// The most long slots that it can hold at once.
    pub(crate) fn searches(self) -> usize {
        self.token.unwrap_or(self.server).searches.min(self.server.searches)
    }

    pub(crate) fn places(self) -> usize {
        self.token.unwrap_or(self.server).queue.capacity().min(self.server.queue.capacity())
    }

    /// A place in the queue, unless it is full and no other address has to give way.
    pub(crate) fn place(self) -> Option<Vec<Lease>> {
        self.shares().map(|share| share.queue.lease(self.holder, 1)).collect()
    }

    /// Room for a table of `bytes` within the share. A share that is smaller than that still gets one.
    pub(crate) fn table(self, bytes: usize) -> Option<Lease> {
        let tables = &self.token.unwrap_or(self.server).tables;
        tables.lease(self.holder, bytes.min(tables.capacity()))
    }

    /// Slots for `threads`, if they are free now.
    pub(crate) fn try_slots(self, lane: Lane, threads: u32) -> Option<Permit> {
        self.shares().map(|share| share.lane(lane).clone().try_acquire_many_owned(threads).ok()).collect()
    }

    /// Waits for slots, first come first served. A token over its share waits in its own line, and so
    /// never stands in front of another.
    pub(crate) async fn slots(self, lane: Lane, threads: u32) -> Permit {
        let mut parts = Vec::new();
        for share in self.shares() {
            // Only a closed semaphore fails, and none is ever closed.
            parts.extend(Arc::clone(share.lane(lane)).acquire_many_owned(threads).await.ok());
        }
        parts
    }

    fn shares(self) -> impl Iterator<Item = &'a Share> {
        self.token.into_iter().chain([self.server])
    }
}
