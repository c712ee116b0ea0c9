//! Making a record of an SGF tree.

use hexabang_engine::{Game, Move, Outcome, Side, Variant};

use super::charset::LabelCheck;
use super::syntax::{COMMENT, GameTree, Property, Token, next_tree};
use super::{LEVEL_DISCS, NOTES, PRESCRIBED, REASON, SEATS, colour, point, rules, side_of};
use crate::error::Result;
use crate::formats::{Found, Input, Parser};
use crate::input::Text;
use crate::reader::{Claim, Context};
use crate::replay::{Replay, TreeBuilder, cut_variation, mover, refusal};
use crate::{Encoding, Error, Reason, Record, Tree};

const SETUP: [&str; 3] = ["AB", "AW", "AE"];
const LATE_SETUP: &str = "stones are set up in the middle of the game";

pub(crate) struct Games {
    text: Text,
    /// The encoding in use, if only the first game's label, or its lack of one, speaks for it.
    presumed: Option<Encoding>,
}

impl Games {
    pub(crate) fn new(input: &Input) -> Self {
        let presumed = input.given_encoding.is_none().then(|| input.label.unwrap_or(Encoding::UTF_8));
        Self { text: input.text(), presumed }
    }
}

impl Parser for Games {
    fn next_game(&mut self, context: &mut Context) -> Result<Option<Found>> {
        let tree = next_tree(&mut self.text, LabelCheck::new(self.presumed), context)?;
        Ok(tree.map(|tree| (tree.line.into(), record(&tree, context))))
    }
}

fn record(tree: &GameTree, context: &mut Context) -> Result<Record> {
    let variants = rules::variants(tree, context)?;
    let claim = |record: &Record| claimed_result(tree, record.game.rules().variant());
    let mut record = context.best_reading(
        &variants,
        |record| claim(record).0,
        |variant, context| main_line(tree, variant, context),
    )?;
    NOTES.iter().for_each(|(key, name)| record.set_extra(key, tree.text(name)));
    record.set_seats(tree.text(SEATS).and_then(|seats| serde_json::from_str(seats).ok()));
    record.set_prescribed_moves(prescribed_moves(tree));
    let is_annotated =
        |token: &Token| matches!(token, Token::Open | Token::Property(Property { name: COMMENT, .. }));
    if tree.tokens.iter().any(is_annotated) {
        record.set_variations(variations(tree, record.game.start(), context)?);
    }
    if let Some(lead) = claimed_lead(tree).filter(|_| record.game.rules().variant() == Variant::Othello) {
        record.claim_lead(lead);
    }
    let claimed = claim(&record);
    Ok(context.settle(record, claimed, tree.line))
}

/// c-gomoku-cli marks each with a comment.
fn prescribed_moves(tree: &GameTree) -> usize {
    let is_mark = |property: &&Property| property.name == COMMENT && &*property.value == "opening move";
    let stated = tree.text(PRESCRIBED).and_then(|count| count.trim().parse().ok());
    stated.unwrap_or_else(|| tree.main_line().filter(is_mark).count())
}

fn main_line(tree: &GameTree, variant: Variant, context: &mut Context) -> Result<Record> {
    let mut replay =
        Replay::new(rules::start(tree, rules::rules(tree, variant, context.given)?, context)?, context);
    let mut resigned = None;
    for property in tree.main_line().skip_while(|property| side_of(variant, property.name).is_none()) {
        match side_of(variant, property.name) {
            Some(side) if property.is_resignation() => resigned = Some(side),
            Some(side) => {
                replay.play_as(side, property.to_move(&replay.game)?, &property.text(), property.line)?
            }
            None if SETUP.contains(&property.name) => return Err(Error::at(property.line, LATE_SETUP)),
            None => {}
        }
    }
    let name = |side| tree.text(&format!("P{}", colour(variant, side))).unwrap_or_default();
    let record = replay.into_record(name(Side::First), name(Side::Second), tree.line)?;
    Ok(record.or_claimed(resigned.map(|side| Outcome::Win(!side)), Some(Reason::Resign)))
}

/// The main line has been checked. A variation that breaks the rules is kept up to that point, since
/// players write such lines to show a foul.
fn variations(tree: &GameTree, start: Game, context: &mut Context) -> Result<Tree> {
    let mut builder = TreeBuilder::new(start, context);
    // The depth at which each open variation began, and how many were open where one was cut.
    let (mut forks, mut cut) = (Vec::new(), None);
    let mut is_main_line = true;
    for token in &tree.tokens {
        match token {
            Token::Open => forks.push(builder.depth()),
            Token::Close => {
                cut = cut.filter(|&level| level < forks.len());
                builder.back_to(forks.pop().unwrap_or_default());
                is_main_line = false;
            }
            Token::Property(_) if cut.is_some() => {}
            Token::Property(property) => match add(&mut builder, property)? {
                // That is the setup, or the foul or the passes that ended the game.
                Err(_) if is_main_line => {}
                Err(error) => {
                    builder.context.omit(cut_variation(&error));
                    cut = Some(forks.len());
                }
                Ok(()) => {}
            },
        }
    }
    Ok(builder.tree)
}

/// The inner error is why the property has no place in the tree.
fn add(builder: &mut TreeBuilder, property: &Property) -> Result<Result<()>> {
    let Property { name, ref value, line } = *property;
    let side = match side_of(builder.game.rules().variant(), name) {
        Some(side) if !property.is_resignation() => side,
        _ if name == COMMENT => {
            return builder.comment(value).map(Ok).map_err(|error| Error::at(line, error));
        }
        _ if SETUP.contains(&name) => return Ok(Err(Error::at(line, LATE_SETUP))),
        _ => return Ok(Ok(())),
    };
    let played = match property.to_move(&builder.game) {
        Ok(mv) if side == mover(&builder.game, mv) => {
            builder.play(mv, line.into())?.map_err(|why| why.to_string())
        }
        Ok(_) => Err("is out of turn".to_owned()),
        Err(error) => return Ok(Err(error)),
    };
    Ok(played.map_err(|why| refusal(&builder.game, &property.text(), why, line)))
}

impl Property {
    fn is_resignation(&self) -> bool {
        self.value.eq_ignore_ascii_case("resign")
    }

    fn text(&self) -> String {
        format!("{}[{}]", self.name, self.value.trim())
    }

    fn to_move(&self, game: &Game) -> Result<Move> {
        let (rules, value) = (game.rules(), self.value.trim());
        match (point::parse(rules, value), value.parse()) {
            _ if point::is_pass(rules, value) => Ok(Move::Pass),
            (Some(cell), _) => Ok(rules.move_at(cell)),
            (None, Ok(column)) => Ok(column),
            (None, Err(_)) => Err(refusal(game, &self.text(), "is not a point", self.line)),
        }
    }
}

fn claimed_result(tree: &GameTree, variant: Variant) -> Claim {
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

/// Black's lead in discs, from a result such as `W+24`.
fn claimed_lead(tree: &GameTree) -> Option<i32> {
    let result = tree.text("RE")?.trim();
    if result == LEVEL_DISCS {
        return Some(0);
    }
    let (winner, margin) = result.split_once('+')?;
    let margin = i32::from(margin.parse::<u16>().ok()?);
    Some(if side_of(Variant::Othello, winner)? == Side::First { margin } else { -margin })
}
