//! Writing a record as one SGF tree.

use hexabang_engine::{Game, Outcome, Side, Variant};

use super::{NOTES, REASON, colour, point};
use crate::replay::set_up;
use crate::text::one_line;
use crate::{Reason, Record};

const MOVES_A_LINE: usize = 10;

pub(crate) fn write(record: &Record) -> String {
    let mut lines = vec![format!("(;{}", game_properties(record)), people_and_result(record)];
    lines.extend(set_up(&record.game).as_ref().map(position));
    lines.extend(moves(&record.game).chunks(MOVES_A_LINE).map(<[String]>::concat));
    lines.retain(|line| !line.is_empty());
    lines.join("\n") + ")\n"
}

fn property(name: &str, text: &str) -> String {
    format!("{name}[{}]", one_line(text).replace('\\', "\\\\").replace(']', "\\]"))
}

fn game_properties(record: &Record) -> String {
    let rules = record.game.rules();
    let number = if rules.variant() == Variant::Othello { 2 } else { 4 };
    let board = match rules.dimensions() {
        Some((width, height)) if width == height => format!("SZ[{width}]RU[{}]", rules.variant()),
        Some((width, height)) => format!("SZ[{width}:{height}]RU[{}]", rules.variant()),
        None => format!("RU[{rules}]"),
    };
    format!("FF[4]GM[{number}]CA[UTF-8]AP[Hexabang:{}]{board}", env!("CARGO_PKG_VERSION"))
}

fn people_and_result(record: &Record) -> String {
    let variant = record.game.rules().variant();
    let named = Side::BOTH.into_iter().filter(|&side| !record.name(side).is_empty());
    let mut text: String =
        named.map(|side| property(&format!("P{}", colour(variant, side)), record.name(side))).collect();
    text.extend(NOTES.iter().filter_map(|(key, name)| Some(property(name, record.note(key)?))));
    text.extend(record.result.map(|outcome| property("RE", &result(record, outcome))));
    text.extend(
        record
            .reason
            .filter(|_| record.game.outcome().is_none())
            .map(|reason| property(REASON, reason.name())),
    );
    text
}

fn result(record: &Record, outcome: Outcome) -> String {
    let Outcome::Win(winner) = outcome else { return "0".to_owned() };
    let margin = match (record.game.final_discs(), record.reason) {
        (Some(lead), _) => lead.abs().to_string(),
        (_, Some(Reason::Resign)) => "R".to_owned(),
        (_, Some(Reason::Time)) => "T".to_owned(),
        (_, Some(Reason::IllegalMove | Reason::Disconnect)) => "F".to_owned(),
        _ => String::new(),
    };
    format!("{}+{margin}", colour(record.game.rules().variant(), winner))
}

fn position(start: &Game) -> String {
    let rules = start.rules();
    let list = |name: &str, cells: Vec<_>| {
        let points: String =
            cells.into_iter().map(|cell| format!("[{}]", point::write(rules, cell))).collect();
        if points.is_empty() { points } else { format!("{name}{points}") }
    };
    let usual = Game::new(rules);
    let mut text = list(
        "AE",
        usual.stones().map(|(cell, _)| cell).filter(|&cell| start.stone(cell).is_none()).collect(),
    );
    for side in Side::BOTH {
        let cells = start.stones().filter(|&(_, owner)| owner == side).map(|(cell, _)| cell).collect();
        text += &list(&format!("A{}", colour(rules.variant(), side)), cells);
    }
    text + &property("PL", colour(rules.variant(), start.turn()))
}

/// A Connect Four move is written as the cell where it lands, which any viewer can draw.
fn moves(game: &Game) -> Vec<String> {
    let (rules, mut game) = (game.rules(), game.clone());
    let mut nodes = Vec::new();
    while let (cell, Some(_)) = (game.last_cell(), game.undo()) {
        let point = cell.map(|cell| point::write(rules, cell)).unwrap_or_default();
        nodes.push(format!(";{}[{point}]", colour(rules.variant(), game.turn())));
    }
    nodes.reverse();
    nodes
}
