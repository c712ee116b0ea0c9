//! Tables that are kept from one timed `move` of a connection to its next.
//!
//! Much of a search was already done for the move before, so such a table is worth about 60 Elo. It is still only
//! a cache: it is the first memory to be given up, and goes when its connection rests or ends.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hexabang_engine::Searcher;
use hexabang_net::{Budget, Holder, Lease, Standing};
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

/// Long enough for a human opponent's move.
const LONGEST_REST: Duration = Duration::from_secs(120);

/// All kept tables, by the number of their [`Keeper`].
#[derive(Clone, Default)]
pub(super) struct KeptTables(Arc<Mutex<HashMap<u64, Kept>>>);

struct Kept {
    searcher: Searcher,
    since: Instant,
    _lease: Lease,
    _expiry: AbortOnDropHandle<()>,
}

/// One connection's right to its own table, and to no other.
pub(crate) struct Keeper {
    number: u64,
    tables: KeptTables,
}

impl KeptTables {
    pub(super) fn keeper(&self) -> Keeper {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Keeper { number: NEXT.fetch_add(1, Ordering::Relaxed), tables: self.clone() }
    }

    /// Leases `bytes` of `budget`. Kept tables make room first, the longest unused before the others.
    pub(super) fn lease(&self, budget: &Arc<Budget>, holder: &Holder, bytes: usize) -> Option<Lease> {
        // The lock keeps another search from taking the room that is made.
        let mut tables = self.lock();
        while budget.used().saturating_add(bytes) > budget.capacity()
            && let Some((&oldest, _)) = tables.iter().min_by_key(|(_, kept)| kept.since)
        {
            tables.remove(&oldest);
        }
        budget.lease(holder, bytes)
    }

    fn remove(&self, number: u64) -> Option<Searcher> {
        let kept = self.lock().remove(&number);
        kept.map(|kept| kept.searcher)
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<u64, Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Keeper {
    /// The searcher of the connection's last timed move, if it is still there. Its memory is no longer paid for.
    pub(super) fn take(&self) -> Option<Searcher> {
        self.tables.remove(self.number)
    }

    /// Keeps `searcher` on what is left of the `lease` that it searched on.
    pub(super) fn keep(&self, searcher: Searcher, mut lease: Lease) {
        // Evicting it would not free it, so only `KeptTables::lease` may.
        lease.set_standing(Standing::Kept);
        if lease.holder().evicted.is_cancelled() || !lease.resize(searcher.memory_held()) {
            return;
        }
        let (number, tables) = (self.number, self.tables.clone());
        let expiry = tokio::spawn(async move {
            sleep(LONGEST_REST).await;
            tables.remove(number);
        });
        let kept =
            Kept { searcher, since: Instant::now(), _lease: lease, _expiry: AbortOnDropHandle::new(expiry) };
        self.tables.lock().insert(number, kept);
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        self.take();
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;
    use std::sync::atomic::AtomicBool;

    use hexabang_engine::{Game, SearchOptions};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_table_goes_when_its_connection_has_rested() {
        let (budget, keeper) = (Budget::new(1 << 30), KeptTables::default().keeper());
        let (mut searcher, mut options) = (Searcher::new(), SearchOptions::default());
        options.depth = Some(2);
        searcher
            .search(&Game::new("gomoku".parse().unwrap()), &options, &AtomicBool::new(false), |_| {})
            .unwrap();
        keeper.keep(searcher, budget.lease(&Holder::new(Ipv4Addr::LOCALHOST.into()), 1 << 20).unwrap());
        sleep(LONGEST_REST / 2).await;
        assert!(budget.used() > 0);
        sleep(LONGEST_REST).await;
        assert_eq!((budget.used(), keeper.take().is_some()), (0, false));
    }
}
