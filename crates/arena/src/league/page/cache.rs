//! A document that is built once for all of its readers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hexabang_net::http::Bytes;
use tokio::sync::Mutex;

/// A document is kept for this many times as long as it took to build, which bounds its share of a core.
const KEPT_PER_BUILD: u32 = 30;

pub(super) struct Cache {
    /// It is kept for at least this long.
    shortest: Duration,
    /// With the time at which it goes stale.
    kept: Arc<Mutex<Option<(Bytes, Instant)>>>,
}

impl Cache {
    pub(super) fn new(shortest: Duration) -> Self {
        Self { shortest, kept: Arc::default() }
    }

    /// The document, from `build` on a thread of its own if it is stale. A reader that leaves meanwhile
    /// neither wastes the work nor lets another begin it again. There is none once the runtime shuts down.
    pub(super) async fn get(&self, build: impl FnOnce() -> String + Send + 'static) -> Option<Bytes> {
        let (mut kept, shortest) = (self.kept.clone().lock_owned().await, self.shortest);
        if let Some((document, _)) = kept.as_ref().filter(|(_, stale)| Instant::now() < *stale) {
            return Some(document.clone());
        }
        let rebuild = move || {
            let began = Instant::now();
            let document = Bytes::from(build());
            *kept = Some((document.clone(), Instant::now() + shortest.max(began.elapsed() * KEPT_PER_BUILD)));
            document
        };
        tokio::task::spawn_blocking(rebuild).await.ok()
    }
}
