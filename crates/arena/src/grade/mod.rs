//! Grading a course's entrants, each alone and all on the same tasks.
//!
//! An entrant is checked for conformance, set some tactics, and then plays the levels from the bottom up.
//! Whatever goes wrong is part of its [`Row`].
//!
//! ```no_run
//! use hexabang_arena::{Roster, grade};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let settings = grade::Settings::new("connect4".parse()?);
//! let roster = Roster::load("roster.csv", None, settings.rules)?;
//! let rows = grade::grade(&roster, &settings, |_, _| {}).await;
//! println!("{}", grade::table(&rows));
//! # Ok(()) }
//! ```

mod exam;
mod row;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use hexabang_engine::{Rules, SearchOptions};
use hexabang_players::PlayerKind;
use tokio::sync::Mutex;

use self::exam::Tasks;
pub use self::row::{Failure, Row, Stage, csv, table};
use crate::{Entrant, Roster};

/// What every entrant is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The game.
    pub rules: Rules,
    /// Where the tactics, the openings and the levels' moves come from.
    pub seed: u64,
    /// How many tactics are set.
    pub tactics: usize,
    /// The games against each level, with each colour in turn. It takes more than half of the points to
    /// beat a level.
    pub games: usize,
    /// The highest level that is tried.
    pub max_level: u8,
    /// The time for a move, for an entrant with no limit of its own.
    pub time: Duration,
    /// By how much a move may overstep its time.
    pub margin: Duration,
    /// How many entrants are graded at once.
    pub concurrency: NonZeroUsize,
}

impl Settings {
    /// 30 tactics and 6 games against each level, at 100 ms a move, for one entrant at a time.
    ///
    /// The seed is random. With one that everybody knows, a student could look up the tasks beforehand.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            seed: fastrand::u32(..).into(),
            tactics: 30,
            games: 6,
            max_level: *SearchOptions::LEVELS.end(),
            time: Duration::from_millis(100),
            margin: hexabang_play::Terms::DEFAULT_MARGIN,
            concurrency: NonZeroUsize::MIN,
        }
    }
}

/// A row for each entrant, in the roster's order. `on_row` gets each row, with its index, as soon as it is done.
pub async fn grade(roster: &Roster, settings: &Settings, mut on_row: impl FnMut(usize, &Row)) -> Vec<Row> {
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
    let mut rows = BTreeMap::new();
    while let Some((index, row)) = exams.next().await {
        on_row(index, &row);
        rows.insert(index, row);
    }
    rows.into_values().collect()
}

fn address(entrant: &Entrant) -> Option<String> {
    match &entrant.player.as_ref()?.kind {
        PlayerKind::Remote(address) => Some(address.to_string()),
        _ => None,
    }
}
