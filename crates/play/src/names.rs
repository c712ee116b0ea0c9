//! What players are called, and which seat a name in a record belongs to.

use hexabang_engine::Side;
use hexabang_records::Record;
use hexabang_view::{YOU, colour, printable};

use crate::{Player, PlayerKind};

pub(crate) const LONGEST_NAME: usize = 60;

/// `name` fit to be shown, unless it is blank.
pub(crate) fn tidy_name(name: &str) -> Option<String> {
    Some(printable(name.trim()).chars().take(LONGEST_NAME).collect()).filter(|name: &String| !name.is_empty())
}

/// What to call a player of `record`.
pub(crate) fn name_in(record: &Record, side: Side) -> String {
    tidy_name(record.name(side)).unwrap_or_else(|| colour(record.game.rules().variant(), side))
}

/// Names whoever has no name, with a number if the opponent is of the same kind.
pub(crate) fn give_default_names(players: &mut [Player; 2]) {
    let nouns = players.each_ref().map(|player| match player.kind {
        PlayerKind::Human => "Player",
        PlayerKind::Ai => "Computer",
        _ => "Remote",
    });
    for (seat, player) in players.iter_mut().enumerate() {
        let default = match nouns[seat] {
            noun if nouns[0] == nouns[1] => format!("{noun} {}", seat + 1),
            _ if player.is_human() => YOU.to_owned(),
            noun => noun.to_owned(),
        };
        player.name.get_or_insert(default);
    }
}

pub(crate) fn is_default_name(name: &str) -> bool {
    name == YOU || ["Player 1", "Player 2"].contains(&name) || is_default_for_generator(name)
}

fn is_default_for_generator(name: &str) -> bool {
    let noun = name.strip_suffix(" 1").or(name.strip_suffix(" 2")).unwrap_or(name);
    ["Computer", "Remote"].contains(&noun)
}

/// `players` by colour, for going on with `record`. They keep their colours unless its names say otherwise.
pub fn seated_as_in(record: &Record, mut players: [Player; 2]) -> [Player; 2] {
    if likeness(record, [&players[1], &players[0]]) > likeness(record, players.each_ref()) {
        players.reverse();
    }
    players
}

/// Whether `record` looks like a game of these players, with either colours.
pub(crate) fn is_own_game(record: &Record, [one, other]: &[Player; 2]) -> bool {
    likeness(record, [one, other]).max(likeness(record, [other, one])) > 0
}

/// How well the names of `record` suit `players`, who are by colour.
fn likeness(record: &Record, players: [&Player; 2]) -> usize {
    let points = |side: Side| {
        let (name, player) = (record.name(side), players[side.index()]);
        let kind = name.split(',').next().unwrap_or_default();
        let suits_kind = match player.is_human() {
            true => kind == "human",
            false => kind == "ai" || is_default_for_generator(name),
        };
        2 * usize::from(name == player.label()) + usize::from(suits_kind)
    };
    Side::BOTH.into_iter().map(points).sum()
}
