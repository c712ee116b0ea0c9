//! Making a record of the main line of an SGF tree.

use std::collections::BTreeMap;

use hexabang_engine::{Cell, Game, Move, Outcome, Rules, Side, Variant};

use super::tree::{MainLine, Property, Trees};
use super::{NOTES, REASON, colour, point, side_of};
use crate::error::Result;
use crate::format::Games;
use crate::replay::{Replay, first_that_fits, five_in_a_row_variants, parse_size};
use crate::text::quote;
use crate::{Error, Reason, Record};

const WANTED: &[&str] =
    &["B", "W", "AB", "AW", "AE", "PL", "GM", "SZ", "RU", "PB", "PW", "RE", "TE", "EV", "DT", REASON];

pub(crate) fn read(text: &str, given: Option<Rules>, games: &mut Games) -> Result<()> {
    for tree in Trees::new(text, WANTED) {
        let tree = tree?;
        let record = first_that_fits(&variants(&tree, given)?, |variant| {
            record(&tree, rules(&tree, variant, given)?)
        })?;
        games.push(record, tree.line)?;
    }
    Ok(())
}

/// The games that the tree may be, likeliest first.
fn variants(tree: &MainLine, given: Option<Rules>) -> Result<Vec<Variant>> {
    let number = tree.text("GM").map(str::trim);
    if number == Some("2") {
        return Ok(vec![Variant::Othello]);
    }
    if let Some(variant) = tree.text("RU").and_then(|name| named_variant(name, number == Some("4"))) {
        return Ok(vec![variant]);
    }
    match (number, given) {
        (None, Some(given)) => Ok(vec![given.variant()]),
        (Some("4"), _) | (_, Some(_)) => Ok(five_in_a_row_variants(given)),
        // Gomoku players use Go editors, which write any number; the board gives them away.
        _ if tree.text("SZ").and_then(parse_size) == Some(Rules::from(Variant::Gomoku).size()) => {
            Ok(five_in_a_row_variants(None))
        }
        _ => Err(Error::at(
            tree.find("GM").map_or(tree.line, |property| property.line),
            "this is Go or another game, not GM[2] or GM[4]; to read it as Gomoku, say `--game gomoku`",
        )),
    }
}

fn named_variant(name: &str, is_five_in_a_row: bool) -> Option<Variant> {
    let name = name.trim().to_ascii_lowercase();
    match name.as_str() {
        // The numbers are Gomocup's.
        "0" | "freestyle" if is_five_in_a_row => Some(Variant::Gomoku),
        "1" | "standard" if is_five_in_a_row => Some(Variant::GomokuExact),
        "4" if is_five_in_a_row => Some(Variant::Renju),
        _ => name.parse().ok().map(Rules::variant),
    }
}

fn rules(tree: &MainLine, variant: Variant, given: Option<Rules>) -> Result<Rules> {
    let Some(Property { value, line, .. }) = tree.find("SZ") else {
        let named = tree.text("RU").and_then(|name| name.trim().parse().ok());
        return Ok(named.or(given).filter(|rules| rules.variant() == variant).unwrap_or(variant.into()));
    };
    let size =
        parse_size(value).ok_or_else(|| Error::at(*line, format!("{} is not a size", quote(value))))?;
    Rules::new(variant, size).map_err(|error| Error::at(*line, error))
}

fn record(tree: &MainLine, rules: Rules) -> Result<Record> {
    let variant = rules.variant();
    let first_move = tree.properties.iter().position(|property| side_of(variant, &property.name).is_some());
    let (before, after) = tree.properties.split_at(first_move.unwrap_or(tree.properties.len()));
    let opener = after.first().and_then(|property| side_of(variant, &property.name));
    let mut replay = Replay::new(start(rules, before, opener, tree.line)?);
    let mut resigned = None;
    for property in after {
        match side_of(variant, &property.name) {
            Some(side) if property.value.eq_ignore_ascii_case("resign") => resigned = Some(side),
            Some(side) => play(&mut replay, side, property)?,
            None if ["AB", "AW", "AE"].contains(&property.name.as_str()) => {
                return Err(Error::at(property.line, "stones are set up in the middle of the game"));
            }
            None => {}
        }
    }
    let name = |side| tree.text(&format!("P{}", colour(variant, side))).unwrap_or_default();
    let mut record = replay.into_record(name(Side::First), name(Side::Second));
    NOTES.iter().for_each(|(key, name)| record.set_note(key, tree.text(name)));
    let (result, reason) = claimed_result(tree, variant);
    Ok(record
        .or_claimed(resigned.map(|side| Outcome::Win(!side)), Some(Reason::Resign))
        .or_claimed(result, reason))
}

fn start(rules: Rules, properties: &[Property], opener: Option<Side>, line: usize) -> Result<Game> {
    let usual = Game::new(rules);
    let usual_stones: BTreeMap<Cell, Side> = usual.stones().collect();
    let (mut stones, mut turn, mut listed) = (usual_stones.clone(), None, 0);
    for Property { name, value, line } in
        properties.iter().filter(|property| !property.value.trim().is_empty())
    {
        if name == "PL" {
            turn = side_of(rules.variant(), value.trim());
        } else if let Some(letter) = name.strip_prefix('A') {
            let cells = point::parse_rectangle(rules, value.trim())
                .ok_or_else(|| Error::at(*line, format!("{} is not a cell of {rules}", quote(value))))?;
            // A few bytes can name a whole board, any number of times.
            listed += cells.len();
            if listed > 2 * Game::MAX_MOVES {
                return Err(Error::at(*line, "more stones are set up than any board holds"));
            }
            match side_of(rules.variant(), letter) {
                Some(side) => stones.extend(cells.into_iter().map(|cell| (cell, side))),
                None => cells.iter().for_each(|cell| _ = stones.remove(cell)),
            }
        }
    }
    let turn = turn.or(opener).unwrap_or(Side::First);
    if stones == usual_stones && turn == Side::First {
        return Ok(usual);
    }
    Game::from_stones(rules, stones, turn).map_err(|error| Error::at(line, error))
}

fn play(replay: &mut Replay, side: Side, Property { name, value, line }: &Property) -> Result<()> {
    let (rules, value) = (replay.game.rules(), value.trim());
    let text = format!("{name}[{value}]");
    let mv = match (point::parse(rules, value), value.parse()) {
        _ if point::is_pass(rules, value) => Move::Pass,
        (Some(cell), _) => rules.move_at(cell),
        (None, Ok(column)) => column,
        (None, Err(_)) => return Err(replay.refusal(&text, "is not a point", *line)),
    };
    let game = &replay.game;
    let mover = if game.must_pass() && mv != Move::Pass { !game.turn() } else { game.turn() };
    if side != mover && game.outcome().is_none() {
        return Err(replay.refusal(&text, "is out of turn", *line));
    }
    replay.play(mv, &text, *line)
}

fn claimed_result(tree: &MainLine, variant: Variant) -> (Option<Outcome>, Option<Reason>) {
    let text = tree.text("RE").unwrap_or_default().trim().to_ascii_lowercase();
    let (winner, margin) = text.split_once('+').unwrap_or_default();
    let drawn = ["0", "draw", "jigo"].contains(&text.as_str()).then_some(Outcome::Draw);
    let by_margin = match margin {
        "r" | "resign" => Some(Reason::Resign),
        "t" | "time" => Some(Reason::Time),
        _ => None,
    };
    // c-gomoku-cli says why in `TE`.
    let in_words = tree.text(REASON).or(tree.text("TE")).and_then(Reason::from_phrase);
    (side_of(variant, winner).map(Outcome::Win).or(drawn), in_words.or(by_margin))
}
