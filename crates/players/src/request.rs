//! The terms on which a generator is asked.

use std::time::Duration;

use hexabang_engine::SearchOptions;
use hexabang_play::{Terms, Thought};
use tokio_util::sync::CancellationToken;

/// The terms on which a move is asked for.
#[derive(Clone, Debug)]
pub struct Ask {
    pub options: SearchOptions,
    /// By how much an answer may overstep the `time` or the `clock` of the options.
    pub margin: Duration,
    /// Cancel this to have the best move so far.
    pub move_now: CancellationToken,
}

impl Ask {
    pub fn new(options: SearchOptions) -> Self {
        Self { options, margin: Terms::DEFAULT_MARGIN, move_now: CancellationToken::new() }
    }

    /// The same terms, with `spent` off the game clock.
    pub(super) fn after(&self, spent: Duration) -> Self {
        let mut ask = self.clone();
        ask.options.clock = ask.options.clock.map(|clock| clock.saturating_sub(spent));
        ask
    }
}

/// Hears of a line of play and its rank, from 1. Any call, even with an empty thought, is a sign of life.
pub(crate) type Progress<'a> = &'a mut (dyn FnMut(usize, Thought) + Send);
