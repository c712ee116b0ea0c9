//! Grading a course's entrants, each alone and all on the same tasks.
//!
//! An entrant is checked for conformance, set some tactics, and then plays the levels from the bottom up.
//! Whatever goes wrong is part of its [`Row`].

mod exam;
mod row;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use hexabang_engine::Rules;
use hexabang_players::PlayerKind;
use tokio::sync::Mutex;

use self::exam::Tasks;
pub use self::row::{Failure, Row, Stage, csv, table};
use crate::{Entrant, Roster};

/// What every entrant is asked.
pub struct Settings {
    pub rules: Rules,
    /// Where the tactics, the openings and the levels' moves come from.
    pub seed: u64,
    pub tactics: usize,
    /// The games against each level, with each colour in turn. It takes more than half of the points to
    /// beat a level.
    pub games: usize,
    pub max_level: u8,
    /// The time for a move, for an entrant with no limit of its own.
    pub time: Duration,
    pub margin: Duration,
    pub concurrency: NonZeroUsize,
}

/// With a seed that everybody knows, a student could look up the tasks beforehand.
pub fn random_seed() -> u64 {
    fastrand::u32(..).into()
}

/// Hands `on_row` each entrant's row, with its index in the roster, as soon as it is done.
pub async fn grade(roster: &Roster, settings: &Settings, mut on_row: impl FnMut(usize, Row)) {
    let tasks = &Tasks::draw(settings).await;
    // Entrants at one address take turns, since it may serve one client at a time.
    let turns: BTreeMap<_, _> =
        roster.entrants.iter().filter_map(address).map(|at| (at, Mutex::new(()))).collect();
    let examine = async |(index, entrant): (usize, &Entrant)| {
        let _turn = match address(entrant) {
            Some(at) => Some(turns[&at].lock().await),
            None => None,
        };
        (index, exam::sit(entrant, settings, tasks).await)
    };
    let exams = stream::iter(roster.entrants.iter().enumerate()).map(examine);
    let mut exams = exams.buffer_unordered(settings.concurrency.get());
    while let Some((index, row)) = exams.next().await {
        on_row(index, row);
    }
}

fn address(entrant: &Entrant) -> Option<String> {
    match &entrant.player.as_ref()?.kind {
        PlayerKind::Remote(address) => Some(address.to_string()),
        _ => None,
    }
}
