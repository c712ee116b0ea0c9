//! When to try again, and when to give up.

use std::time::Duration;

use tokio::time::Instant;

use crate::Fault;
use crate::setback::Setback;

const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How long a server may be away: enough to restart it.
const LONGEST_ABSENCE: Duration = Duration::from_secs(10);
/// A server that hangs up on the same request this often will go on doing so.
const MOST_HANG_UPS: u32 = 6;

/// The setbacks of one request.
pub(super) struct Backoff {
    timeout: Duration,
    pause: Duration,
    hang_ups: u32,
    /// When the present spell of being away or busy began.
    since: Option<Instant>,
}

impl Backoff {
    pub(super) fn new(timeout: Duration) -> Self {
        Self { timeout, pause: FIRST_PAUSE, hang_ups: 0, since: None }
    }

    /// How long to wait before the next attempt, or the fault to give up with.
    pub(super) fn pause_after(&mut self, setback: Setback) -> Result<Duration, Fault> {
        let waited = self.since.get_or_insert_with(Instant::now).elapsed();
        match setback {
            Setback::Unreachable(_) | Setback::TurnedAway(_)
                if waited < self.timeout.min(LONGEST_ABSENCE) => {}
            Setback::Busy(_) if waited < self.timeout => {}
            Setback::HungUp(_) if self.hang_ups + 1 < MOST_HANG_UPS => {
                self.hang_ups += 1;
                self.since = None;
            }
            hopeless => return Err(hopeless.fault().clone()),
        }
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        // Clients that were turned away together should not come back together.
        Ok(self.pause.mul_f64(0.5 + fastrand::f64() / 2.0))
    }
}
