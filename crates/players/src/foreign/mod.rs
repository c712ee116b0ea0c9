//! The protocols of other engines, both ways: Gomocup, GTP and NBoard.
//!
//! Each protocol's folder has a `manager`, with which we run somebody else's engine as a player, and an
//! `engine`, with which somebody else's manager runs one of our players.

mod gomocup;
mod gtp;
mod nboard;
mod pipes;
mod runner;
mod serve;
#[cfg(test)]
mod tests;

use hexabang_engine::{Cell, DiagramError, Game, Move, Rules, Side};
pub(super) use runner::Engine;
pub use serve::{serve, tighter};

use crate::{Dialect, Fault, FaultKind};
use hexabang_play::excerpt;

/// The game that is meant in `dialect` until a manager names another.
pub fn usual_game(dialect: Dialect) -> Rules {
    match dialect {
        Dialect::Gomocup => gomocup::usual_game(),
        Dialect::Gtp => gtp::usual_game(),
        Dialect::Nboard => nboard::GAME.into(),
    }
}

fn unreadable(answer: &str) -> Fault {
    let message = format!("answered with something that is not a move: {}", excerpt(answer, 80));
    Fault::new(FaultKind::IllegalMove, message)
}

/// The first word of a line in lower case, and the rest.
fn split_command(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

/// The position with these stones: as a list of moves if it can be one, since any generator reads those.
fn position(rules: Rules, stones: &[(Cell, Side)], turn: Side) -> Result<Game, DiagramError> {
    let cells = |side| stones.iter().filter(move |stone| stone.1 == side).map(|stone| stone.0);
    let mut game = Game::new(rules);
    let is_played_out = game.stones().next().is_none()
        && cells(Side::First).count() == cells(Side::Second).count() + turn.index()
        && alternate(cells(Side::First), cells(Side::Second))
            .into_iter()
            .all(|cell| game.play(Move::Place(cell)).is_ok())
        && !game.is_too_intricate();
    if is_played_out { Ok(game) } else { Game::from_stones(rules, stones.iter().copied(), turn) }
}

/// The items of both lists by turns, and then what is left of the longer.
fn alternate<T>(opener: impl IntoIterator<Item = T>, other: impl IntoIterator<Item = T>) -> Vec<T> {
    let (mut other, mut all) = (other.into_iter(), Vec::new());
    for item in opener {
        all.push(item);
        all.extend(other.next());
    }
    all.extend(other);
    all
}
