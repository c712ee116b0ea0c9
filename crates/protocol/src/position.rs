//! A [`Game`] as the keys `game`, `board`, `turn` and `moves`.

use std::fmt;

use hexabang_engine::{Cell, Game, Rules, Side};

use crate::words::{Commas, quoted};
use crate::{ErrorCode, Refusal};

pub(crate) const KEYS: [&str; 4] = ["game", "board", "turn", "moves"];

/// Builds the game from the values of [`KEYS`].
pub(crate) fn read([name, board, turn, moves]: [Option<&str>; 4]) -> Result<Game, Refusal> {
    let name = name.ok_or_else(|| Refusal::syntax("the key game is missing"))?;
    let bad_game = |why| Refusal::new(ErrorCode::BadGame, format_args!("{}: {why}", quoted(name)));
    let rules: Rules = name.parse().map_err(bad_game)?;
    let mut game = match (board, turn) {
        (None, None) => Game::new(rules),
        (Some(board), Some(turn)) => {
            let bad_turn = |why| Refusal::syntax(format_args!("turn cannot be {}: {why}", quoted(turn)));
            Game::from_diagram(rules, board, turn.parse().map_err(bad_turn)?)
                .map_err(|why| Refusal::new(ErrorCode::BadPosition, why))?
        }
        _ => return Err(Refusal::syntax("board and turn go together")),
    };
    game.play_list(moves.unwrap_or_default()).map_err(|why| Refusal::new(ErrorCode::IllegalMove, why))?;
    Ok(game)
}

/// Writes each key with a space before it.
pub(crate) fn write(game: &Game, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(out, " game={}", game.rules())?;
    let mut start = game.clone();
    while start.undo().is_some() {}
    if start != Game::new(game.rules()) {
        write!(out, " board={} turn={}", diagram(&start), start.turn())?;
    }
    match game.moves() {
        [] => Ok(()),
        moves => write!(out, " moves={}", Commas(moves)),
    }
}

fn diagram(game: &Game) -> String {
    // On the unbounded board: the smallest diagram that holds every stone and has 0:0 in its middle.
    let around_zero = |coordinate: fn(Cell) -> i32| {
        let length = |at: i32| if at < 0 { -2 * at } else { 2 * at + 1 };
        let length = game.stones().map(|(cell, _)| length(coordinate(cell))).max().unwrap_or(1);
        -(length / 2)..length - length / 2
    };
    let (columns, rows) = match game.rules().dimensions() {
        Some((width, height)) => (0..width, 0..height),
        None => (around_zero(|cell| cell.x), around_zero(|cell| cell.y)),
    };
    let symbol = |x, y| match game.stone(Cell::new(x, y)) {
        Some(Side::First) => 'x',
        Some(Side::Second) => 'o',
        None => '.',
    };
    rows.map(|y| columns.clone().map(|x| symbol(x, y)).collect()).collect::<Vec<String>>().join("/")
}
