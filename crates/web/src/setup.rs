//! What the new-game dialog decides.

use std::ops::RangeInclusive;
use std::time::Duration;

use hexabang_engine::{Rules, SearchOptions, Strategy};
use hexabang_table::{Address, Player, PlayerError, PlayerKind, printable};
use serde::{Deserialize, Serialize};

use crate::messages::as_text;
use crate::problem::Problem;

const LONGEST_NAME: usize = 60;
const CLOCK_SECONDS: RangeInclusive<u32> = 1..=36_000;
const INCREMENT_SECONDS: RangeInclusive<u32> = 0..=600;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Setup {
    #[serde(with = "as_text")]
    pub(crate) game: Rules,
    /// The player who starts, then the other.
    pub(crate) seats: [Seat; 2],
    pub(crate) clock: Option<TimeControl>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct TimeControl {
    seconds: u32,
    increment: u32,
}

/// The players that a page may ask for. Another program is not among them.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(crate) enum Seat {
    Human { name: String },
    Computer { name: String, strength: Strength },
    Remote { name: String, strength: Strength, host: String, port: u16 },
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum Strength {
    Level {
        level: u8,
    },
    Depth {
        depth: u32,
        #[serde(with = "as_text")]
        strategy: Strategy,
    },
}

impl Seat {
    pub(crate) fn human(name: &str) -> Self {
        Self::Human { name: tidy(name) }
    }

    pub(crate) fn is_human(&self) -> bool {
        matches!(self, Self::Human { .. })
    }

    /// The player for this seat, with a full clock.
    pub(crate) fn player(&self, clock: Option<TimeControl>) -> Result<Player, Problem> {
        let (name, kind, strength) = match self {
            Self::Human { name } => (name, PlayerKind::Human, None),
            Self::Computer { name, strength } => (name, PlayerKind::Ai, Some(strength)),
            Self::Remote { name, strength, host, port } => {
                (name, PlayerKind::Remote(address(host, *port)?), Some(strength))
            }
        };
        let mut player = Player::new(kind);
        player.name = Some(tidy(name));
        if let Some(strength) = strength {
            strength.apply(&mut player.options)?;
        }
        if let Some(clock) = clock {
            clock.apply(&mut player.options)?;
        }
        Ok(player)
    }
}

impl Strength {
    fn apply(self, options: &mut SearchOptions) -> Result<(), Problem> {
        match self {
            Self::Level { level } => options.level = Some(within("the level", level, SearchOptions::LEVELS)?),
            Self::Depth { depth, strategy } => {
                options.depth = Some(within("the depth", depth, 1..=SearchOptions::MAX_DEPTH)?);
                options.strategy = strategy;
            }
        }
        Ok(())
    }
}

impl TimeControl {
    fn apply(self, options: &mut SearchOptions) -> Result<(), Problem> {
        let duration = |seconds: u32| Some(Duration::from_secs(seconds.into()));
        options.clock = duration(within("the seconds on a clock", self.seconds, CLOCK_SECONDS)?);
        options.increment = duration(within("the seconds added a move", self.increment, INCREMENT_SECONDS)?);
        Ok(())
    }
}

/// The address in the dialog's two fields. The host may start with `shps://`.
pub(crate) fn address(host: &str, port: u16) -> Result<Address, PlayerError> {
    if host.contains("://") { format!("{host}:{port}").parse() } else { Address::new(host, port, false) }
}

fn tidy(name: &str) -> String {
    printable(name).chars().take(LONGEST_NAME).collect()
}

fn within<T: Copy + Ord + Into<u32>>(
    what: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Problem> {
    let (least, most) = ((*range.start()).into(), (*range.end()).into());
    if range.contains(&value) { Ok(value) } else { Err(Problem::OutOfRange { what, least, most }) }
}
