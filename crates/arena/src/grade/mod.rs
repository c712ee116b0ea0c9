//! Grading a course's entrants, each alone and all on the same tasks.
//!
//! An entrant is checked for conformance, set some tactics, and then plays the levels from the bottom up.
//! Whatever goes wrong is part of its [`Row`].

mod exam;
mod row;

use std::collections::BTreeMap;
use std::num::{NonZeroUsize, ParseIntError};
use std::thread::available_parallelism;
use std::time::Duration;

use clap::builder::RangedI64ValueParser as Range;
use futures_util::{StreamExt, stream};
use hexabang_engine::Rules;
use hexabang_players::PlayerKind;
use tokio::sync::Mutex;

use self::exam::Tasks;
pub use self::row::{Failure, Row, Stage, csv, table};
use crate::{Entrant, Roster};

/// What every entrant is asked. The comments are the help of `hexabang grade`.
#[derive(Debug, clap::Args)]
pub struct Settings {
    /// The game, with an optional size
    #[arg(short = 'g', long = "game", value_name = "GAME", default_value = "hexabang")]
    pub rules: Rules,

    /// Milliseconds for a move, for an entrant with no limit of its own
    #[arg(long, value_name = "MS", default_value = "100", value_parser = milliseconds)]
    time: Duration,

    /// Milliseconds by which a move may be late
    #[arg(long, value_name = "MS", default_value = "2000", value_parser = milliseconds)]
    margin: Duration,

    /// How many tactics to set
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = Range::<usize>::from(1..=1000))]
    tactics: usize,

    /// Games against each level; it takes more than half of the points to beat one
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = Range::<usize>::from(1..=1000))]
    games: usize,

    /// The highest level to try; 0 plays no games
    #[arg(long, value_name = "LEVEL", default_value_t = 10, value_parser = Range::<u8>::from(0..=10))]
    max_level: u8,

    /// How many entrants to grade at once [default: one a core]
    #[arg(short = 'j', long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,

    /// Where the tactics, the openings and the levels' moves come from.
    #[arg(skip)]
    pub seed: u64,
}

fn milliseconds(text: &str) -> Result<Duration, ParseIntError> {
    text.parse::<u32>().map(|count| Duration::from_millis(count.into()))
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
    let at_once = settings.concurrency.or(available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let mut exams = exams.buffer_unordered(at_once);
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
