//! The seats and clocks of a game, as our own file formats keep them.
//!
//! A file may come from anybody. So a seat is read here and not as a typed [`Player`], which could name a program
//! to run or a file to read.

use std::time::Duration;

use hexabang_engine::Side;
use hexabang_protocol::SearchKey;
use hexabang_records::Record;
use serde::{Deserialize, Serialize};

use crate::form::Setup;
use crate::names::give_default_names;
use crate::{Player, PlayerKind, Referee};

/// The options that make a player's strength and its clock.
const KEYS: [SearchKey; 8] = {
    use SearchKey::*;
    [Strategy, Depth, Nodes, Time, Level, Variety, Clock, Inc]
};
const HOSTED: &str = "hosted:";

#[derive(Default, Deserialize, Serialize)]
struct Seat {
    /// Such as `ai,level=5,clock=60000`. Another program is not written down.
    player: Option<String>,
    /// The milliseconds on its clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<u32>,
}

/// Writes the referee's seats into `record`, by colour.
pub(crate) fn write(referee: &Referee, record: &mut Record) {
    let seat = |side| Seat {
        player: describe(referee.player(side)),
        left: referee.clock(side).map(|left| left.as_millis().try_into().unwrap_or(u32::MAX)),
    };
    record.set_seats(serde_json::to_value(Side::BOTH.map(seat)).ok());
}

/// The player of `side` in `record`, without its name.
pub(crate) fn player(record: &Record, side: Side) -> Option<Player> {
    parse(&seat(record, side).player?)
}

/// The same if it is a human or the local AI, whom a file may seat without asking.
pub fn local_player_in(record: &Record, side: Side) -> Option<Player> {
    player(record, side).filter(Player::is_local)
}

/// The milliseconds that `side` has left, if `successor` has the clock that they were counted on.
pub(crate) fn time_left(record: &Record, side: Side, successor: &Player) -> Option<u64> {
    let has_same_clock = player(record, side)?.options.clock == successor.options.clock;
    seat(record, side).left.filter(|_| has_same_clock).map(u64::from)
}

/// Both players by colour, if a page's form can describe them.
pub(crate) fn setup(record: &Record) -> Option<Setup> {
    let mut players = [player(record, Side::First)?, player(record, Side::Second)?];
    give_default_names(&mut players);
    Some(Setup::of(record.game.rules(), &players, None)).filter(|setup| setup.players().is_ok())
}

fn seat(record: &Record, side: Side) -> Seat {
    record.seats().and_then(|seats| Seat::deserialize(seats.get(side.index())?).ok()).unwrap_or_default()
}

fn describe(player: &Player) -> Option<String> {
    let kind = match &player.kind {
        PlayerKind::Human | PlayerKind::Ai => player.kind.to_string(),
        PlayerKind::Remote(address) => address.to_string(),
        PlayerKind::Hosted(name) => format!("{HOSTED}{name}"),
        PlayerKind::Foreign(_) | PlayerKind::Stdio(_) => return None,
    };
    let option = |key: SearchKey| Some(format!(",{}={}", key.name(), key.get(&player.options)?));
    Some(kind + &KEYS.into_iter().filter_map(option).collect::<String>())
}

fn parse(text: &str) -> Option<Player> {
    let mut parts = text.split(',');
    let mut player = Player::new(match parts.next()? {
        "human" => PlayerKind::Human,
        "ai" => PlayerKind::Ai,
        other => match other.strip_prefix(HOSTED) {
            Some(name) => PlayerKind::hosted(name).ok()?,
            None => PlayerKind::Remote(other.parse().ok()?),
        },
    });
    for part in parts {
        let (name, value) = part.split_once('=')?;
        SearchKey::named(name).filter(|key| KEYS.contains(key))?.set(&mut player.options, value).ok()?;
    }
    if player.options.clock.is_some() {
        player.options.increment.get_or_insert(Duration::ZERO);
    }
    Some(player)
}
