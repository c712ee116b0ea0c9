//! The clocks as a GTP controller has given them.

use std::time::Duration;

use hexabang_engine::{SearchOptions, Side};

use crate::foreign::serve::{tighter, usable};

#[derive(Default)]
pub(super) struct Clocks {
    /// Seconds of main time, seconds of a byo-yomi period, and stones to play in one.
    pub(super) settings: [u32; 3],
    /// Each side's seconds left, and the stones to play in them; 0 during main time.
    pub(super) left: [Option<[u32; 2]>; 2],
}

impl Clocks {
    /// The player's `options`, within the time that `side` has.
    pub(super) fn limit(&self, mut options: SearchOptions, side: Side) -> SearchOptions {
        let seconds = |seconds: u32| Duration::from_secs(seconds.into());
        let [main, period, stones] = self.settings;
        let (time, clock) = match self.left[side.index()] {
            // The specification's way to say that there is no limit.
            _ if period > 0 && stones == 0 => (None, None),
            Some([left, stones @ 1..=u32::MAX]) => (Some(seconds(left) / stones), None),
            Some([0, _]) | None if stones > 0 => (Some(seconds(period) / stones), None),
            Some([left, _]) => (None, Some(seconds(left))),
            None => (None, (main > 0).then(|| seconds(main))),
        };
        options.time = tighter(options.time, time.map(usable));
        options.clock = tighter(options.clock, clock.map(usable));
        options
    }
}
