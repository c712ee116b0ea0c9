//! What a page stores so that a reload keeps its game.
//!
//! It outlives the program that wrote it, so it is versioned; `tests/web/saved-1.json` must stay readable.

use std::time::Duration;

use hexabang_records::Record;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::problem::Problem;
use crate::setup::Setup;
use crate::sitting::{Opening, Sitting};

const VERSION: u64 = 1;

#[derive(Debug, Deserialize, Serialize)]
pub(crate) struct Saved {
    version: u64,
    setup: Setup,
    /// The game, as in a `.jsonl` record.
    record: Record,
    /// Whether it was ended without a result.
    abandoned: bool,
    /// The milliseconds left. The page brings them up to date as it closes.
    clocks: Option<[u64; 2]>,
    paused: bool,
    /// Milliseconds a move, in a game without a human.
    pace: u64,
}

impl Saved {
    pub(crate) fn of(sitting: &Sitting) -> Self {
        let referee = sitting.referee();
        Self {
            version: VERSION,
            setup: sitting.setup().clone(),
            record: sitting.record(),
            abandoned: sitting.is_abandoned(),
            clocks: sitting.clocks().map(|clocks| clocks.map(milliseconds)),
            paused: referee.is_paused(),
            pace: milliseconds(referee.pace()),
        }
    }

    pub(crate) fn restore(stored: Value) -> Result<Sitting, Problem> {
        if stored["version"].as_u64().is_some_and(|version| version != VERSION) {
            return Err(Problem::OtherVersion);
        }
        let saved = Self::deserialize(stored).map_err(Problem::Damaged)?;
        let opening = Opening {
            clocks: saved.clocks.map(|clocks| clocks.map(Duration::from_millis)),
            paused: saved.paused,
            pace: Duration::from_millis(saved.pace),
            ..Opening::of_record(saved.record)
        };
        let mut sitting = Sitting::new(saved.setup, opening)?;
        if saved.abandoned {
            sitting.abandon()?;
        }
        Ok(sitting)
    }
}

pub(crate) fn milliseconds(time: Duration) -> u64 {
    time.as_millis().try_into().unwrap_or(u64::MAX)
}
