//! Ending a search early.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hexabang_protocol::Cut;
use tokio::sync::Notify;

/// The order to answer now: a flag for the engine to poll, and a wake-up for a request that still waits.
#[derive(Default)]
pub(super) struct Halt {
    pub(super) flag: AtomicBool,
    pub(super) cut: OnceLock<Cut>,
    wake: Notify,
}

impl Halt {
    /// The first reason given is the one that the answer names.
    pub(super) fn raise(&self, cut: Cut) {
        self.cut.get_or_init(|| cut);
        self.flag.store(true, Relaxed);
        self.wake.notify_one();
    }

    pub(super) fn is_raised(&self) -> bool {
        self.flag.load(Relaxed)
    }

    pub(super) async fn raised(&self) {
        while !self.is_raised() {
            self.wake.notified().await;
        }
    }
}
