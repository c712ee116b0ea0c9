//! One side's game clock.

use std::time::Duration;

/// The clock of each seat that has one.
pub(super) type Clocks = [Option<Clock>; 2];

/// Time left, and time owed. A generator may overstep its clock by the margin, but what it oversteps
/// is remembered: otherwise it could go on for ever, taking just under the margin for every move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Clock {
    pub(super) left: Duration,
    pub(super) owed: Duration,
}

impl Clock {
    pub(super) fn new(left: Duration) -> Self {
        Self { left, owed: Duration::ZERO }
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.owed = self.owed.saturating_add(time.saturating_sub(self.left));
        self.left = self.left.saturating_sub(time);
    }

    pub(super) fn add(&mut self, increment: Duration) {
        self.left = self.left.saturating_add(increment.saturating_sub(self.owed));
        self.owed = self.owed.saturating_sub(increment);
    }
}

/// Whole milliseconds, as JSON has them.
pub(crate) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_increment_first_pays_what_is_owed() {
        let ms = Duration::from_millis;
        let mut clock = Clock::new(ms(100));
        clock.spend(ms(130));
        assert_eq!(clock, Clock { left: ms(0), owed: ms(30) });
        clock.add(ms(20));
        assert_eq!(clock, Clock { left: ms(0), owed: ms(10) });
        clock.add(ms(25));
        assert_eq!(clock, Clock::new(ms(15)));
    }
}
