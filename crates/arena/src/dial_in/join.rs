//! The entrant's end: staying connected to a league, on behalf of any player.

use std::cell::RefCell;
use std::convert::Infallible;
use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use futures_util::future::select_all;
use hexabang_engine::Rules;
use hexabang_net::Stream;
use hexabang_players::{Access, Address, Fault, Generator, Player};
use hexabang_protocol::{Body, Greeting, Reply};
use hexabang_view::printable;

use super::messages::{Join, LEAGUE_NAME, Welcome};
use super::relay::Relay;
use super::wire::{ALLOWANCE, PATIENCE, Wire, within};
use super::{Farewell, GameResult};

/// The mean wait before dialling again.
const PAUSE: Duration = Duration::from_millis(500);

/// What [`join`] reports. A lasting problem is reported once.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JoinEvent {
    /// The league has let the entrant in.
    #[non_exhaustive]
    Joined {
        /// The entrant's name in the roster.
        name: String,
        /// The league's game.
        rules: Rules,
    },
    /// A game is over.
    #[non_exhaustive]
    Played {
        /// How it went.
        result: GameResult,
        /// After a forfeit, the last lines to (`>`) and from (`<`) the player.
        dialogue: String,
    },
    /// The player cannot be started or reached, so its games wait.
    PlayerAway(Fault),
    /// The league cannot be reached, and why.
    LeagueAway(String),
    /// The league has ended. It may be run again.
    Ended,
}

/// A failure that reconnecting cannot fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// The access has no token.
    #[error("a league needs a token")]
    NoToken,
    /// The player is human, or does not play the league's game.
    #[error("{0}")]
    Unfit(String),
    /// The other end is no league, or not one that can be trusted.
    #[error("{0}")]
    NoLeague(String),
    /// The league does not accept the token, or no longer.
    #[error("the league refuses: {0}")]
    Refused(String),
    /// The same token has been shown on a newer connection.
    #[error("another program has joined with the same token")]
    Replaced,
}

/// Why a connection ended.
pub(super) enum Parting {
    Passing(JoinEvent),
    Final(JoinError),
}

impl From<io::Error> for Parting {
    fn from(error: io::Error) -> Self {
        Self::Passing(JoinEvent::LeagueAway(printable(&error.to_string())))
    }
}

impl From<JoinError> for Parting {
    fn from(error: JoinError) -> Self {
        Self::Final(error)
    }
}

impl From<Farewell> for Parting {
    fn from(farewell: Farewell) -> Self {
        match farewell {
            Farewell::Ended => Self::Passing(JoinEvent::Ended),
            Farewell::Replaced => JoinError::Replaced.into(),
            Farewell::Withdrawn => JoinError::Refused("the token has been withdrawn".to_owned()).into(),
        }
    }
}

/// Plays in the league at `address` with the moves of `player`, in up to `concurrency` games at once.
///
/// It dials again whenever the league or the player is away, and so ends only with an error or when dropped.
pub async fn join(
    address: &Address,
    access: &Access,
    player: &Player,
    concurrency: NonZeroUsize,
    tell: impl FnMut(JoinEvent),
) -> Result<Infallible, JoinError> {
    let token = access.token().ok_or(JoinError::NoToken)?;
    let caller = |number| {
        let request = Join { token: token.clone(), concurrency, number: NonZeroUsize::new(number) };
        Caller { address, access, player, request }
    };
    let callers: Vec<Caller> = (1..=concurrency.get()).map(caller).collect();
    let teller = RefCell::new(Teller { tell, last: None });
    let tell = |event| teller.borrow_mut().tell(event);
    select_all(callers.iter().map(|caller| Box::pin(caller.stay_connected(&tell)))).await.0
}

/// Passes events on, leaving out repeats.
struct Teller<F> {
    tell: F,
    last: Option<JoinEvent>,
}

impl<F: FnMut(JoinEvent)> Teller<F> {
    fn tell(&mut self, event: JoinEvent) {
        let is_news = match (&self.last, &event) {
            (Some(JoinEvent::PlayerAway(_)), JoinEvent::PlayerAway(_)) => false,
            (Some(JoinEvent::LeagueAway(_) | JoinEvent::Ended), JoinEvent::LeagueAway(_)) => false,
            (last, _) => last.as_ref() != Some(&event),
        };
        if is_news {
            self.last = Some(event.clone());
            (self.tell)(event);
        }
    }
}

/// One of an entrant's connections.
struct Caller<'a> {
    address: &'a Address,
    access: &'a Access,
    player: &'a Player,
    request: Join,
}

impl Caller<'_> {
    async fn stay_connected(&self, tell: &impl Fn(JoinEvent)) -> Result<Infallible, JoinError> {
        loop {
            let Err(parting) = self.attend(tell).await;
            match parting {
                Parting::Passing(event) => tell(event),
                Parting::Final(error) => return Err(error),
            }
            // Random jitter keeps a whole class from reconnecting at the same moment.
            tokio::time::sleep(PAUSE.mul_f64(0.5 + fastrand::f64())).await;
        }
    }

    async fn attend(&self, tell: &impl Fn(JoinEvent)) -> Result<Infallible, Parting> {
        let human = || JoinError::Unfit("a human cannot play in a league".to_owned());
        let generator = Generator::new(self.player).ok_or_else(human)?;
        let mut wire = self.connect().await?;
        let Welcome { name, rules } = self.show_token(&mut wire).await?;
        self.player.check(rules).map_err(|fault| JoinError::Unfit(format!("{}: {fault}", self.player)))?;

        let mut relay = Relay::new(wire, generator, self.player.options.clone(), rules);
        relay.greet().await?;
        tell(JoinEvent::Joined { name, rules });
        relay.serve(tell).await
    }

    async fn connect(&self) -> Result<Wire, Parting> {
        let address = self.address;
        let no_league = |cause| Parting::from(JoinError::NoLeague(format!("{address}: {cause}")));
        let mut wire = match within(PATIENCE, hexabang_players::connect(address, self.access)).await {
            // That is how TLS reports a certificate that cannot be trusted, or a peer that has no TLS.
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                return Err(no_league(error.to_string()));
            }
            connected => Wire::new(Stream::new(connected?, PATIENCE), ALLOWANCE),
        };
        let hint = if address.is_tls() { "" } else { " (a league with TLS needs shps://)" };
        let no_greeting = |error| io::Error::other(format!("{error} instead of greeting{hint}"));
        let line = within(PATIENCE, wire.read()).await.map_err(no_greeting)?;
        match Greeting::parse(line.as_bytes()) {
            Ok(greeting) if greeting.name().starts_with(LEAGUE_NAME) => Ok(wire),
            Ok(greeting) => Err(no_league(format!("it is a generator ({}), not a league", greeting.name()))),
            Err(why) => Err(no_league(why.to_string())),
        }
    }

    async fn show_token(&self, wire: &mut Wire) -> Result<Welcome, Parting> {
        wire.write(&self.request.line()).await?;
        let reply = Reply::parse(within(PATIENCE, wire.read()).await?.as_bytes());
        let welcome = match reply.map(|reply| reply.body) {
            Ok(Body::Error(refusal)) => return Err(JoinError::Refused(refusal.text().to_owned()).into()),
            Ok(Body::Ok(fields)) => Welcome::read(&fields),
            _ => None,
        };
        let unknown =
            || JoinError::NoLeague(format!("{}: its game is unknown to this version", self.address));
        Ok(welcome.ok_or_else(unknown)?)
    }
}
