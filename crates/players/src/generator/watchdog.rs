//! Noticing that a generator is late or silent.

use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use crate::{Ask, Fault, FaultKind};

/// Expires after the move's time and the margin or, with no time limit, after a long silence.
pub(super) async fn expired(ask: &Ask, silence: Duration, sign_of_life: &Notify) -> Fault {
    let message = if let Some(time) = ask.options.time {
        sleep(time.saturating_add(ask.margin)).await;
        format!("did not answer in time ({time:?} and a margin of {:?})", ask.margin)
    } else {
        // A player may think in silence for as long as its game clock allows.
        let silence = if ask.options.clock.is_some() { Duration::MAX } else { silence };
        while timeout(silence, sign_of_life.notified()).await.is_ok() {}
        format!("timed out: it was silent for {silence:?}")
    };
    Fault::new(FaultKind::Time, message)
}
