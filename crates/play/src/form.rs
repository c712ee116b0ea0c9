//! Players and games as a form describes them, and as they are stored.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hexabang_engine::{OpeningRule, Rules, SearchOptions, Strategy};
use serde::{Deserialize, Serialize};

use crate::error::within;
use crate::names::{LONGEST_NAME, give_default_names, is_default_name, tidy_name};
use crate::text::Text;
use crate::{Address, Document, Error, Player, PlayerKind, Terms};

/// The level of a newcomer's opponent.
pub const DEFAULT_LEVEL: u8 = 5;
const CLOCK_SECONDS: RangeInclusive<u32> = 1..=36_000;
const INCREMENT_SECONDS: RangeInclusive<u32> = 0..=600;

/// A game to be played.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Setup {
    pub(crate) game: Text<Rules>,
    pub(crate) seats: [Seat; 2],
    pub(crate) clock: Option<TimeControl>,
    pub(crate) opening: Option<Text<OpeningRule>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) struct TimeControl {
    seconds: u32,
    increment: u32,
}

/// A player. An empty name stands for one such as "You" or "Computer 2".
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Seat {
    Human {
        name: String,
    },
    Computer {
        name: String,
        strength: Strength,
    },
    /// A generator that speaks SHP.
    Remote {
        name: String,
        strength: Strength,
        address: String,
    },
    /// A generator that the host has named, at the strength that the host gave it.
    Hosted {
        name: String,
        generator: String,
    },
    /// Any player, as it was typed in `folder`. It may name a program or a file, so a page cannot seat it.
    Typed {
        player: String,
        folder: Option<Folder>,
    },
}

/// How well a generator plays.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Strength {
    Level { level: u8 },
    Depth { depth: u32, strategy: Text<Strategy> },
}

/// An absolute path as JSON.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Folder {
    Unicode(String),
    /// In the system's own units, which serde knows only for Unix and Windows.
    #[cfg_attr(not(any(unix, windows)), serde(skip))]
    Other(OsString),
}

impl Setup {
    pub(crate) fn of(game: Rules, players: &[Player; 2], opening: Option<OpeningRule>) -> Self {
        let clock = TimeControl::of(&players[0]).filter(|&clock| TimeControl::of(&players[1]) == Some(clock));
        let seats = players.each_ref().map(|player| Seat::of(player, clock));
        Self { game: Text(game), seats, clock, opening: opening.map(Text) }
    }

    /// The game that the form describes.
    pub(crate) fn document(&self, terms: Terms) -> Result<Document, Error> {
        Document::of_rules(self.game.0, self.opening.map(|rule| rule.0), self.players()?, terms)
    }

    pub(crate) fn players(&self) -> Result<[Player; 2], Error> {
        let mut players = [self.seats[0].player(self.clock)?, self.seats[1].player(self.clock)?];
        give_default_names(&mut players);
        Ok(players)
    }
}

impl Seat {
    /// The form for `player`, if one says all that there is to say of it.
    pub(crate) fn of(player: &Player, clock: Option<TimeControl>) -> Self {
        let (name, strength) = (player.name.clone(), Strength::of(&player.options));
        let form = name.and_then(|name| match &player.kind {
            PlayerKind::Human => Some(Self::Human { name }),
            PlayerKind::Ai => Some(Self::Computer { name, strength: strength? }),
            PlayerKind::Hosted(generator) => Some(Self::Hosted { name, generator: generator.clone() }),
            PlayerKind::Remote(at) => {
                Some(Self::Remote { name, strength: strength?, address: at.to_string() })
            }
            _ => None,
        });
        form.filter(|form| form.player(clock).is_ok_and(|again| again == *player)).unwrap_or_else(|| {
            let folder = std::path::absolute(player.folder().unwrap_or(Path::new("."))).ok();
            let in_json = |path: PathBuf| {
                path.into_os_string().into_string().map_or_else(Folder::Other, Folder::Unicode)
            };
            Self::Typed { player: player.to_string(), folder: folder.map(in_json) }
        })
    }

    /// The nearest that a page's form comes to `player`. A name that nobody chose is left to be given again.
    pub(crate) fn for_form(player: &Player) -> Self {
        let name = player.name.clone().filter(|name| !is_default_name(name)).unwrap_or_default();
        let strength = Strength::of(&player.options).unwrap_or(Strength::Level { level: DEFAULT_LEVEL });
        match &player.kind {
            PlayerKind::Human => Self::Human { name },
            PlayerKind::Remote(at) => Self::Remote { name, strength, address: at.to_string() },
            PlayerKind::Hosted(generator) => {
                let name = if name == *generator { String::new() } else { name };
                Self::Hosted { name, generator: generator.clone() }
            }
            PlayerKind::Ai | PlayerKind::Foreign(_) | PlayerKind::Stdio(_) => {
                Self::Computer { name, strength }
            }
        }
    }

    /// The player for this seat, with a full clock.
    pub(crate) fn player(&self, clock: Option<TimeControl>) -> Result<Player, Error> {
        let (name, kind, strength) = match self {
            Self::Human { name } => (name, PlayerKind::Human, None),
            Self::Computer { name, strength } => (name, PlayerKind::Ai, Some(strength)),
            Self::Remote { name, strength, address: at } => {
                (name, PlayerKind::Remote(address(at)?), Some(strength))
            }
            Self::Hosted { name, generator } => {
                (if name.is_empty() { generator } else { name }, PlayerKind::hosted(generator)?, None)
            }
            Self::Typed { .. } => return Err(Error::CommandLineOnly),
        };
        let mut player = Player::new(kind);
        player.name = tidy_name(name);
        strength.map(|strength| strength.apply(&mut player.options)).transpose()?;
        clock.map(|clock| clock.apply(&mut player.options)).transpose()?;
        Ok(player)
    }

    /// The same for a seat from the user's own files, which may be [`Seat::Typed`].
    pub(crate) fn trusted_player(&self, clock: Option<TimeControl>) -> Result<Player, Error> {
        let Self::Typed { player, folder } = self else { return self.player(clock) };
        let folder = folder.as_ref().map(|folder| match folder {
            Folder::Unicode(text) => PathBuf::from(text),
            Folder::Other(units) => PathBuf::from(units),
        });
        Ok(Player::parse_in(player, folder.filter(|folder| folder.is_dir()))?)
    }
}

impl Strength {
    pub(crate) fn of(options: &SearchOptions) -> Option<Self> {
        let by_depth = options.depth.map(|depth| Self::Depth { depth, strategy: Text(options.strategy) });
        options.level.map(|level| Self::Level { level }).or(by_depth)
    }

    /// So many steps stronger, unless that is out of range.
    pub(crate) fn adjusted(self, by: i8) -> Option<Self> {
        let other = match self {
            Self::Level { level } => Self::Level { level: level.checked_add_signed(by)? },
            Self::Depth { depth, strategy } => {
                Self::Depth { depth: depth.checked_add_signed(by.into())?, strategy }
            }
        };
        other.apply(&mut SearchOptions::default()).ok().map(|()| other)
    }

    pub(crate) fn apply(self, options: &mut SearchOptions) -> Result<(), Error> {
        match self {
            Self::Level { level } => options.level = Some(within("the level", level, SearchOptions::LEVELS)?),
            Self::Depth { depth, strategy } => {
                options.depth = Some(within("the depth", depth, 1..=SearchOptions::MAX_DEPTH)?);
                options.strategy = strategy.0;
            }
        }
        Ok(())
    }
}

impl TimeControl {
    pub(crate) fn of(player: &Player) -> Option<Self> {
        let seconds = |time: Duration| u32::try_from(time.as_secs()).ok();
        let increment = seconds(player.options.increment.unwrap_or_default())?;
        Some(Self { seconds: seconds(player.options.clock?)?, increment })
    }

    fn apply(self, options: &mut SearchOptions) -> Result<(), Error> {
        let duration = |seconds: u32| Some(Duration::from_secs(seconds.into()));
        options.clock = duration(within("the seconds on a clock", self.seconds, CLOCK_SECONDS)?);
        options.increment = duration(within("the seconds added a move", self.increment, INCREMENT_SECONDS)?);
        Ok(())
    }
}

/// Reads `host`, `host:port` or `shps://host:port`, as typed into a form.
pub fn address(text: &str) -> Result<Address, Error> {
    text.trim().parse().map_err(|_| Error::Address(text.chars().take(LONGEST_NAME).collect()))
}

/// A newcomer's opponent: the AI at a middling level.
pub fn default_opponent() -> Player {
    let mut player = Player::new(PlayerKind::Ai);
    player.options.level = Some(DEFAULT_LEVEL);
    player
}

/// Whom a newcomer finds seated.
pub(crate) fn default_players() -> [Player; 2] {
    let mut players = [Player::new(PlayerKind::Human), default_opponent()];
    give_default_names(&mut players);
    players
}
