//! The games as `replay.js` wants them, with the effect of each move worked out.

use hexabang_engine::{Cell, Game, Move, Rules, Side, Variant};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Settings;
use crate::played::Played;

/// A column and a row as drawn, from the top left.
type Point = [i64; 2];

/// Empty cells shown round the stones of the unbounded board.
const BORDER: i64 = 2;

#[derive(Serialize)]
struct Ply {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<Point>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    flips: Vec<Point>,
}

/// JSON that cannot end the `script` element that holds it.
pub(super) fn data(settings: &Settings, games: &[Played]) -> String {
    let (rules, start) = (settings.rules, Game::new(settings.rules));
    let stones = |side| start.stones().filter(move |stone| stone.1 == side).map(|stone| stone.0);
    let labels = labels(rules);
    let board = json!({
        "look": look(rules.variant()),
        "columns": labels.as_ref().map(|labels| &labels.0),
        "rows": labels.as_ref().map(|labels| &labels.1),
        "colours": Side::BOTH.map(|side| rules.variant().colour(side)),
        "start": Side::BOTH.map(|side| stones(side).map(projection(&start)).collect::<Vec<_>>()),
        "names": settings.names(),
    });
    // Game by game, because the JSON values of a long match would fill the memory.
    let games: Vec<String> = games.iter().map(|played| describe(played).to_string()).collect();
    format!("[{board},\n{}]", games.join(",\n")).replace('<', "\\u003c")
}

fn look(variant: Variant) -> &'static str {
    match variant {
        Variant::ConnectFour => "frame",
        Variant::Othello => "baize",
        _ if variant.is_hexagonal() => "hexagons",
        _ => "lines",
    }
}

/// The names of the columns from the left, and of the rows from the top.
fn labels(rules: Rules) -> Option<(Vec<String>, Vec<String>)> {
    let (width, height) = rules.dimensions()?;
    let has_numbered_columns = rules.variant() == Variant::ConnectFour;
    let column = |x: u32| if has_numbered_columns { (x + 1).to_string() } else { Cell::column_letters(x) };
    let row = |y: i32| match (has_numbered_columns, rules.first_row_on_top()) {
        (true, _) => String::new(),
        (_, true) => (y + 1).to_string(),
        (_, false) => (height - y).to_string(),
    };
    Some(((0..width.unsigned_abs()).map(column).collect(), (0..height).map(row).collect()))
}

/// Where each cell of `game` is drawn.
fn projection(game: &Game) -> impl Fn(Cell) -> Point + Copy {
    let rules = game.rules();
    let least =
        |axis: fn(Cell) -> i32| game.stones().map(|(cell, _)| i64::from(axis(cell))).min().unwrap_or(0);
    let (left, top) = (least(|cell| cell.x) - BORDER, least(|cell| cell.y) - BORDER);
    move |Cell { x, y }| match rules.dimensions() {
        None => [i64::from(x) - left, i64::from(y) - top],
        Some(_) if rules.first_row_on_top() => [x.into(), y.into()],
        Some((_, height)) => [x.into(), (height - 1 - y).into()],
    }
}

fn describe(played: &Played) -> Value {
    let game = &played.record.game;
    let point = projection(game);
    let mut board = game.clone();
    let take_back = || {
        let (cell, flips) = (board.last_cell().map(point), board.last_flips().concat());
        let name = board.undo().as_ref().map(Move::to_string)?;
        Some(Ply { name, cell, flips: flips.into_iter().map(point).collect() })
    };
    let mut plies: Vec<Ply> = std::iter::from_fn(take_back).collect();
    plies.reverse();
    json!({
        "players": played.notes.fixture.players,
        "score": (["0–1", "½–½", "1–0"][played.half_points(Side::First)]),
        "ending": ending(played),
        "fault": played.forfeiter().is_some(),
        "opening": played.notes.opening,
        "plies": plies,
        "line": game.winning_line().into_iter().map(point).collect::<Vec<_>>(),
    })
}

fn ending(played: &Played) -> String {
    let game = &played.record.game;
    let colour = |side| game.rules().variant().colour(side);
    let result = played.outcome.winner().map_or("drawn".to_owned(), |side| format!("{} won", colour(side)));
    let discs = game.final_discs().map(|_| Side::BOTH.map(|side| game.stone_count(side)));
    let detail = played.notes.fault.clone().or(discs.map(|[first, second]| format!("{first} to {second}")));
    format!("{result} ({}{})", played.reason, detail.map(|text| format!(": {text}")).unwrap_or_default())
}
