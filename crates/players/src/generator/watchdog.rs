//! Noticing that a generator is late or silent.

use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{Ask, Fault, FaultKind};

/// Expires after the move's time and the margin or, with no time limit, after a long silence.
pub(super) struct Watchdog {
    move_time: Option<Duration>,
    margin: Duration,
    silence: Duration,
    sign_of_life: Notify,
}

impl Watchdog {
    pub(super) fn start(ask: &Ask, silence: Duration) -> Self {
        // A player may think in silence for as long as its game clock allows.
        let silence = if ask.options.clock.is_some() { Duration::MAX } else { silence };
        Self { move_time: ask.options.time, margin: ask.margin, silence, sign_of_life: Notify::new() }
    }

    pub(super) fn heard(&self) {
        self.sign_of_life.notify_one();
    }

    pub(super) async fn expired(&self) -> Fault {
        let message = if let Some(time) = self.move_time {
            sleep(time.saturating_add(self.margin)).await;
            format!("did not answer in time ({time:?} and a margin of {:?})", self.margin)
        } else {
            while timeout(self.silence, self.sign_of_life.notified()).await.is_ok() {}
            format!("timed out: it was silent for {:?}", self.silence)
        };
        Fault::new(FaultKind::Time, message)
    }
}
