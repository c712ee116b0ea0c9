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

/// Names whoever has no name, with a number if the opponent is of the same kind. A program goes by its command.
pub(crate) fn give_default_names(players: &mut [Player; 2]) {
    let nouns = players.each_ref().map(|player| match player.kind {
        PlayerKind::Human => "Player",
        PlayerKind::Ai => "Computer",
        _ => "Remote",
    });
    for (seat, player) in players.iter_mut().enumerate() {
        let default = match nouns[seat] {
            _ if matches!(player.kind, PlayerKind::Foreign(_) | PlayerKind::Stdio(_)) => continue,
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

/// The name that `record` gives `side`, if somebody chose it: `Kim`, but not `Computer` or `ai,level=5`.
pub(crate) fn chosen_name(record: &Record, side: Side) -> Option<String> {
    let describes = |name: &str| ["human", "ai"].contains(&name) || name.contains([':', '=']);
    tidy_name(record.name(side)).filter(|name| !describes(name) && !is_default_name(name))
}

/// The colour of the AI, if the names in `record` show that it played somebody else.
pub fn computers_side(record: &Record) -> Option<Side> {
    let is_computer = |side| {
        let name = record.name(side);
        name.split(',').next() == Some("ai") || is_default_for_generator(name)
    };
    Side::BOTH.into_iter().find(|&side| is_computer(side) && !is_computer(!side))
}

/// The key of a JSON record under which an exported game has its title.
pub(crate) const TITLE_KEY: &str = "title";
pub(crate) const LONGEST_TITLE: usize = 100;

pub(crate) fn title_of(record: &Record) -> Option<&str> {
    record.extra.get(TITLE_KEY)?.as_str()
}
