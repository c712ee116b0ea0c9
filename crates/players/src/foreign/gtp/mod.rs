//! The Go Text Protocol, version 2, as Othello and Gomoku programs use it.

mod board;
mod clocks;
mod engine;
mod manager;

pub(super) use engine::Engine;
use hexabang_engine::{Cell, Move, Rules, Side, Variant};
pub(super) use manager::Manager;

/// The names for `set_game`, an extension that Quarry introduced, and the columns that each implies.
/// The first for a game is the usual one.
const GAMES: [(&str, Variant, Columns); 5] = [
    ("Othello", Variant::Othello, Columns::QUARRY),
    ("Reversi", Variant::Othello, Columns::QUARRY),
    ("Gomoku", Variant::Gomoku, Columns::STANDARD),
    ("Gomoku-exact", Variant::GomokuExact, Columns::STANDARD),
    ("Renju", Variant::Renju, Columns::STANDARD),
];

pub(super) fn usual_game() -> Rules {
    GAMES[0].1.into()
}

fn game_name(variant: Variant) -> Option<&'static str> {
    GAMES.iter().find(|game| game.1 == variant).map(|game| game.0)
}

fn game_named(name: &str) -> Option<(Variant, Columns)> {
    GAMES.iter().find(|game| name.eq_ignore_ascii_case(game.0)).map(|game| (game.1, game.2))
}

fn colour(side: Side) -> &'static str {
    ["black", "white"][side.index()]
}

fn parse_colour(text: &str) -> Option<Side> {
    let is_meant =
        |&side: &Side| [colour(side), &colour(side)[..1]].iter().any(|name| text.eq_ignore_ascii_case(name));
    Side::BOTH.into_iter().find(is_meant)
}

/// The letters of the columns.
#[derive(Clone, Copy, Debug)]
struct Columns(&'static str);

impl Columns {
    /// The specification has no I.
    const STANDARD: Self = Self("ABCDEFGHJKLMNOPQRSTUVWXYZ");
    /// Quarry has one in Reversi.
    const QUARRY: Self = Self("ABCDEFGHIJKLMNOPQRSTUVWXY");

    fn letter(self, column: i32) -> char {
        self.0.chars().nth(column as usize).unwrap_or('?')
    }

    fn vertex(self, mv: Move) -> String {
        match mv {
            Move::Place(Cell { x, y }) => format!("{}{}", self.letter(x), y + 1),
            other => other.to_string(),
        }
    }

    fn parse_vertex(self, text: &str) -> Option<Move> {
        if text.eq_ignore_ascii_case("pass") {
            return Some(Move::Pass);
        }
        let (letter, row) = text.split_at_checked(1)?;
        let column = self.0.find(&letter.to_ascii_uppercase())?;
        Some(Move::Place(Cell::new(column as i32, i32::from(row.parse::<u8>().ok()?.checked_sub(1)?))))
    }
}

impl Default for Columns {
    fn default() -> Self {
        Self::STANDARD
    }
}
