//! How the game is put into words.

use std::time::Duration;

use hexabang_engine::{Cell, Game, Move, Outcome, Rules, Score, Side, Variant};
use hexabang_records::Reason;
use hexabang_table::{Ending, Thought};

/// The colour of `side`, to start a sentence with.
pub(crate) fn colour(game: &Game, side: Side) -> String {
    let mut name = game.rules().variant().colour(side).to_owned();
    name[..1].make_ascii_uppercase();
    name
}

/// Such as "White wins with five in a row."
pub(crate) fn ending(game: &Game, ending: &Ending) -> String {
    let discs = |side: Side| format!("{} discs to {}", game.stone_count(side), game.stone_count(!side));
    let Outcome::Win(side) = ending.outcome else {
        return match ending.reason {
            Reason::Discs => format!("Draw, by {}.", discs(Side::First)),
            Reason::MoveLimit => "Draw: the game has reached its limit of moves.".to_owned(),
            _ => "Draw: no move is left.".to_owned(),
        };
    };
    let (winner, loser) = (colour(game, side), game.rules().variant().colour(!side));
    match ending.reason {
        Reason::Line if game.rules().variant() == Variant::ConnectFour => {
            format!("{winner} wins with four in a row.")
        }
        Reason::Line => format!("{winner} wins with five in a row."),
        Reason::Discs => format!("{winner} wins by {}.", discs(side)),
        Reason::Resign => format!("{winner} wins: {loser} resigned."),
        Reason::Time => format!("{winner} wins on time."),
        reason => format!("{winner} wins: {loser} forfeits ({reason})."),
    }
}

/// Such as "depth 6, score +35"; nothing if the generator did not search, or did not say.
pub(crate) fn thought(game: &Game, thought: &Thought) -> Option<String> {
    if thought.depth == Some(0) {
        return None;
    }
    let parts =
        [thought.depth.map(|depth| format!("depth {depth}")), thought.score.map(|value| score(game, value))];
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

fn score(game: &Game, score: Score) -> String {
    match score.win_in() {
        Some((side, plies)) => format!("{} wins in {plies}", game.rules().variant().colour(side)),
        None => format!("score {:+}", score.0),
    }
}

/// Minutes and seconds, rounded up so that 0:00 means that the time is gone.
pub(crate) fn clock(left: Duration) -> String {
    let seconds = left.as_millis().div_ceil(1000);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The label of a column, as moves write it.
pub(crate) fn column(rules: Rules, x: i32) -> String {
    match rules.move_at(Cell::new(x, 0)) {
        Move::Place(_) => Cell::column_letters(x.unsigned_abs()),
        Move::Point(_) => x.to_string(),
        drop => drop.to_string(),
    }
}

/// The label of a row, as moves write it.
pub(crate) fn row(rules: Rules, y: i32) -> String {
    if rules.dimensions().is_some() { y + 1 } else { y }.to_string()
}
