//! The Generic Game Format, in which the Othello servers publish their games and NBoard sends a position.
//!
//! Files are read by [`Reader`](crate::Reader). This module is for a single game with its clocks.
//!
//! ```
//! use std::time::Duration;
//! use hexabang_records::ggf::TimedGame;
//!
//! let timed = TimedGame::parse("(;GM[Othello]TI[1:00]B[F5//10]W[d6];)")?;
//! assert_eq!(timed.game.moves().len(), 2);
//! assert_eq!(timed.clocks[0], Some(Duration::from_secs(50)));
//! # Ok::<(), hexabang_records::Error>(())
//! ```

use std::time::Duration;

use hexabang_engine::{Game, Move, Outcome, Rules, Side, Variant};

use super::{Found, Parser};
use crate::board::{parse_size, usual_if_same};
use crate::error::Result;
use crate::input::Text;
use crate::reader::Context;
use crate::record::key;
use crate::replay::{Replay, refusal};
use crate::text::quote;
use crate::{Error, Reason, Record};

/// The names of the sides' moves, and the symbols of their discs.
const MOVE_TAGS: [&str; 2] = ["B", "W"];
const DISCS: [char; 2] = ['*', 'O'];

/// A game of Othello on 8x8 with what is left on each side's clock, if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimedGame {
    /// The position and the moves to it.
    pub game: Game,
    /// The first player's time, then the second's.
    pub clocks: [Option<Duration>; 2],
}

impl Default for TimedGame {
    fn default() -> Self {
        Self { game: Game::new(Variant::Othello.into()), clocks: [None; 2] }
    }
}

impl TimedGame {
    /// Reads one game. An error is an [`Error::Invalid`].
    pub fn parse(text: &str) -> Result<Self> {
        let mut timed = Self::default();
        for Tag { name, value, line } in tags(text, 1) {
            match name {
                "BO" => {
                    let board = parse_board(value).filter(|board| board.rules() == timed.game.rules());
                    timed.game = board.ok_or_else(|| Error::at(line, "the board is not 8x8"))?;
                }
                "TI" => timed.clocks = [parse_clock(value); 2],
                "TB" => timed.clocks[0] = parse_clock(value),
                "TW" => timed.clocks[1] = parse_clock(value),
                "B" | "W" => timed.play(value)?,
                _ => {}
            }
        }
        Ok(timed)
    }

    /// Plays `MOVE/EVAL/TIME`, and takes the time off the mover's clock.
    #[doc(hidden)]
    pub fn play(&mut self, text: &str) -> Result<()> {
        let mv = parse_move(text).ok_or_else(|| Error::at(1, "that is not a move"))?;
        self.game.play_with_implied_pass(mv).map_err(|why| Error::at(1, format!("{mv} {why}")))?;
        let spent = fields(text).nth(2).and_then(parse_clock).unwrap_or_default();
        let clock = &mut self.clocks[(!self.game.turn()).index()];
        *clock = clock.map(|clock| clock.saturating_sub(spent));
        Ok(())
    }
}

/// A game of Othello on 8x8. The moves carry no times, so `clock` is what both sides have left.
#[doc(hidden)]
pub fn write(game: &Game, clock: Duration) -> String {
    let start = game.start();
    let cells = start.start_diagram().replace('/', "").replace('x', "*").replace('o', "O").replace('.', "-");
    let sides = [start.turn(), !start.turn()].into_iter().cycle();
    let tag = |(side, &mv): (Side, _)| format!("{}[{}]", MOVE_TAGS[side.index()], move_text(mv));
    let moves: String = sides.zip(game.moves()).map(tag).collect();
    let (minutes, seconds, turn) = (clock.as_secs() / 60, clock.as_secs() % 60, DISCS[start.turn().index()]);
    format!(
        "(;GM[Othello]PC[Hexabang]PB[black]PW[white]RE[?]TI[{minutes}:{seconds:02}]TY[8]BO[8 {cells} {turn}]{moves};)"
    )
}

/// `F5`, or `PA` for a pass.
#[doc(hidden)]
pub fn move_text(mv: Move) -> String {
    if mv == Move::Pass { "PA".to_owned() } else { mv.to_string().to_uppercase() }
}

/// The move in `MOVE/EVAL/TIME`.
#[doc(hidden)]
pub fn parse_move(text: &str) -> Option<Move> {
    match fields(text).next()? {
        pass if pass.eq_ignore_ascii_case("PA") => Some(Move::Pass),
        cell => cell.parse().ok(),
    }
}

/// The fields of `MOVE/EVAL/TIME`. NBoard's own example has spaces between them.
fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.trim().split(['/', ' '])
}

#[derive(Clone, Copy)]
struct Tag<'a> {
    name: &'a str,
    value: &'a str,
    line: usize,
}

fn tags(text: &str, mut line: usize) -> impl Iterator<Item = Tag<'_>> + Clone {
    text.split(']').filter_map(move |tag| {
        line += tag.matches('\n').count();
        let (name, value) = tag.split_once('[')?;
        Some(Tag { name: name.trim_matches(|symbol: char| !symbol.is_ascii_alphabetic()), value, line })
    })
}

/// Reads the side's length, the cells from a1 and who is to move.
fn parse_board(text: &str) -> Option<Game> {
    let (length, symbols) = text.trim().split_at(text.trim().find(|symbol: char| !symbol.is_ascii_digit())?);
    let rules = Rules::new(Variant::Othello, parse_size(length)?).ok()?;
    let symbols: Vec<char> =
        symbols.chars().filter(|symbol| !symbol.is_whitespace()).take(Game::MAX_MOVES).collect();
    let (turn, cells) = symbols.split_last()?;
    let turn = if turn.eq_ignore_ascii_case(&DISCS[1]) { Side::Second } else { Side::First };
    let rows: Vec<String> = cells.chunks(length.parse().ok()?).map(String::from_iter).collect();
    Game::from_diagram(rules, &rows.join("/").replace(DISCS[0], "x"), turn).ok().map(usual_if_same)
}

/// Reads `[[HOURS:]MINUTES:]SECONDS`, before any increment. Zero is how boards write no clock.
fn parse_clock(text: &str) -> Option<Duration> {
    let mut parts = text.split(['/', ',']).next()?.split(':');
    let seconds = parts.try_fold(0.0, |sum, part| Some(sum * 60.0 + part.trim().parse::<f64>().ok()?))?;
    Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero())
}

/// Whether the first game of a text is GGF. SGF gives `GM` a number, and has no board in `BO`.
pub(crate) fn is_start(text: &str) -> bool {
    let Some((_, game)) = text.split_once("(;") else { return false };
    let mut heading = tags(game, 1).take_while(|tag| !MOVE_TAGS.contains(&tag.name));
    let has_board = heading.clone().any(|tag| tag.name == "BO" && parse_board(tag.value).is_some());
    has_board
        || heading.find(|tag| tag.name.eq_ignore_ascii_case("GM")).is_some_and(|tag| is_othello(tag.value))
}

fn is_othello(name: &str) -> bool {
    name.trim().parse() == Ok(Variant::Othello)
}

pub(crate) struct Games(pub(crate) Text);

impl Parser for Games {
    fn next_game(&mut self, context: &mut Context) -> Result<Option<Found>> {
        let Some(start) = self.0.find_opening()? else { return Ok(None) };
        let mut in_value = false;
        let text = self.0.take_while(|symbol| {
            in_value = symbol == '[' || in_value && symbol != ']';
            in_value || !['(', ')'].contains(&symbol)
        })?;
        if self.0.next_char()? != Some(')') {
            return Err(Error::at(start, "this game's `(;` is never closed"));
        }
        Ok(Some((start.into(), record(&text, start, context))))
    }
}

fn record(text: &str, line: usize, context: &mut Context) -> Result<Record> {
    let find = |name| tags(text, line).find(|tag| tag.name.eq_ignore_ascii_case(name));
    let value = |name| find(name).map(|tag| tag.value.trim());
    let mut replay = Replay::new(start(find("GM"), find("TY"), find("BO"))?, context);
    for Tag { name, value, line } in tags(text, line) {
        if let Some(side) = MOVE_TAGS.iter().position(|tag| name.eq_ignore_ascii_case(tag)) {
            let text = format!("{name}[{value}]");
            let mv = parse_move(value).ok_or_else(|| refusal(&replay.game, &text, "is not a move", line))?;
            replay.play_as(Side::BOTH[side], mv, &text, line)?;
        }
    }
    let [black, white] = ["PB", "PW"].map(|name| value(name).unwrap_or_default());
    let mut record = replay.into_record(black, white, line)?;
    // The time of day follows, and older archives give a count of seconds in place of both.
    record.set_extra(
        key::DATE,
        value("DT").and_then(|date| date.split('_').next()).filter(|day| day.contains(['.', '-'])),
    );
    let (outcome, reason) = value("RE").and_then(|result| claim_result(result, &mut record)).unzip();
    Ok(context.settle(record, (outcome, reason.flatten()), line))
}

fn start(game: Option<Tag>, kind: Option<Tag>, board: Option<Tag>) -> Result<Game> {
    let refused = |tag: Tag, why| {
        Err(Error::at(tag.line, format!("{} {why}", quote(&format!("{}[{}]", tag.name, tag.value)))))
    };
    match (game, kind, board) {
        (Some(game), ..) if !is_othello(game.value) => refused(game, "is not Othello"),
        (_, Some(kind), _) if kind.value.contains(['a', 'A']) => {
            refused(kind, "is anti-Othello, which is not played here")
        }
        (.., Some(board)) => {
            parse_board(board.value).map_or_else(|| refused(board, "is not a square board"), Ok)
        }
        _ => Ok(TimedGame::default().game),
    }
}

/// Reads black's lead in discs, and `:r` for a resignation, `:t` for a timeout or `:s` for an agreed score.
/// A lead that is a score in discs goes into `record`.
fn claim_result(text: &str, record: &mut Record) -> Option<(Outcome, Option<Reason>)> {
    let (lead, how) = text.split_once(':').unwrap_or((text, ""));
    let (width, height) = record.game.rules().dimensions()?;
    // Boards write 0 for a game in progress, and Edax a number that no board can show.
    let lead = lead.parse::<f64>().ok().filter(|&lead| lead.abs() <= f64::from(width * height))?;
    if lead == 0.0 && how.is_empty() {
        return None;
    }
    let reason = match how {
        "r" | "R" => Some(Reason::Resign),
        "t" | "T" => Some(Reason::Time),
        _ => None,
    };
    if reason.is_none() && lead.fract() == 0.0 {
        record.claim_lead(lead as i32);
    }
    // With komi, half a disc wins.
    Some((Outcome::of_lead(Side::First, lead.abs().ceil().copysign(lead) as i32), reason))
}
