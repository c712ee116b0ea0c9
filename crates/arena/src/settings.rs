//! Everything that decides the games of a match.

use std::time::Duration;

use hexabang_engine::{Game, Rules, SearchOptions};
use hexabang_table::Player;

use crate::error::Result;
use crate::schedule::Fixture;
use crate::{Error, Openings, Schedule, Sprt};

const DEFAULT_TIME: Duration = Duration::from_millis(100);

/// What to play. A results folder takes only the settings that it was started with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The game and its board.
    pub rules: Rules,
    /// Two or more players, none of them human.
    pub players: Vec<Player>,
    /// The `time`, `clock`, `increment`, `depth` and `nodes` of each player that does not set that limit.
    /// A player that is left without any limit has 100 ms a move.
    pub limits: SearchOptions,
    /// Which players meet.
    pub schedule: Schedule,
    /// The games of each pairing. `None` plays until the test has a verdict.
    pub games: Option<usize>,
    /// Whether a folder that was started with fewer games may be continued.
    pub extend: bool,
    /// A test that ends the match early. It needs exactly two players.
    pub sprt: Option<Sprt>,
    /// Where the games start.
    pub openings: Openings,
    /// Decides the generated openings, and the seed of each game.
    pub seed: u64,
    /// How late a move may be before it loses on time.
    pub margin: Duration,
    /// A game is drawn when it has this many moves.
    pub move_limit: usize,
}

impl Settings {
    /// The games of each pairing, unless the settings are changed.
    pub const DEFAULT_GAMES: usize = 100;
    /// The margin, unless the settings are changed.
    pub const DEFAULT_MARGIN: Duration = Duration::from_secs(1);

    /// A round robin from generated openings.
    pub fn new(rules: Rules, players: Vec<Player>) -> Self {
        Self {
            rules,
            players,
            limits: SearchOptions::default(),
            schedule: Schedule::default(),
            games: Some(Self::DEFAULT_GAMES),
            extend: false,
            sprt: None,
            openings: Openings::generated(None),
            seed: 0,
            margin: Self::DEFAULT_MARGIN,
            move_limit: Game::MAX_MOVES,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let require = |holds: bool, rule: &str| holds.then_some(()).ok_or(Error::Settings(rule.to_owned()));
        require(self.players.len() >= 2, "a match needs two or more players")?;
        require(!self.players.iter().any(Player::is_human), "a human cannot play in a match")?;
        require(self.sprt.is_none() || self.players.len() == 2, "an SPRT compares exactly two players")?;
        require(
            self.games.map_or(self.sprt.is_some(), |games| games > 0),
            "a match needs a number of games",
        )?;
        let has_clock = self.entrants().iter().any(|player| player.options.clock.is_some());
        require(has_clock || self.limits.increment.is_none(), "an increment needs a clock to be added to")?;
        require(self.openings.suit(self.rules), "the openings are for another game")?;
        self.check_opening_length(self.openings.longest(self.rules))?;
        let refusal = |player: &Player| Some((player.label(), player.check(self.rules).err()?));
        match self.players.iter().find_map(refusal) {
            Some((label, fault)) => Err(Error::Settings(format!("{label}: {fault}"))),
            None => Ok(()),
        }
    }

    /// Refuses an opening that would be drawn before anybody has moved.
    pub(crate) fn check_opening_length(&self, moves: usize) -> Result<()> {
        let limit = self.move_limit;
        let refusal =
            || format!("a move limit of {limit} leaves nothing to play after an opening of {moves} moves");
        (moves < limit).then_some(()).ok_or_else(|| Error::Settings(refusal()))
    }

    /// The players, each with all of its limits.
    pub(crate) fn entrants(&self) -> Vec<Player> {
        let mut players = self.players.clone();
        for options in players.iter_mut().map(|player| &mut player.options) {
            options.time = options.time.or(self.limits.time);
            options.clock = options.clock.or(self.limits.clock);
            options.increment = options.increment.or(options.clock.and(self.limits.increment));
            options.depth = options.depth.or(self.limits.depth);
            options.nodes = options.nodes.or(self.limits.nodes);
            if (options.clock, options.depth, options.nodes, options.level) == (None, None, None, None) {
                options.time.get_or_insert(DEFAULT_TIME);
            }
        }
        players
    }

    /// A name for each player. A label that is taken gets a number: `ai`, `ai #2`.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for label in self.players.iter().map(Player::label) {
            let numbered = (2..).map(|number| format!("{label} #{number}"));
            let free = [label.clone()].into_iter().chain(numbered).find(|name| !names.contains(name));
            names.extend(free);
        }
        names
    }

    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        self.schedule.pairings(self.players.len())
    }

    pub(crate) fn schedules(&self, fixture: Fixture) -> bool {
        self.pairings().contains(&fixture.pairing())
            && self.games.is_none_or(|games| fixture.number() < games)
    }
}
