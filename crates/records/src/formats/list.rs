//! Plain move lists, one game a line. A comment such as `# gomoku:15x15` names the game from there on.

use hexabang_engine::{Game, Move, Rules, Variant};

use super::detect::UNKNOWN_KIND;
use super::{Found, Parser};
use crate::error::Result;
use crate::input::{Line, Lines};
use crate::reader::Context;
use crate::text::quote;
use crate::{Error, ListLine, Record};

/// Stands for a game without moves, since a blank line is nothing.
const NO_MOVES: &str = "-";

/// Other programs read transcripts of this game, and do not expect a comment above them.
fn transcript_rules() -> Rules {
    Variant::Othello.into()
}

pub(crate) struct Games {
    lines: Lines,
    stated: Option<Rules>,
}

impl Games {
    pub(crate) fn new(lines: Lines) -> Self {
        Self { lines, stated: None }
    }

    /// The next line that has moves, without its comment, unless `belongs` refuses it.
    fn next_moves(&mut self, belongs: fn(&str) -> bool) -> Result<Option<Line>> {
        loop {
            self.lines.text.start_game();
            let has_no_moves = |text: &str| ListLine::new(text).is_ok_and(|line| line.content.is_empty());
            let Some(line) = self.lines.next_if(|text| belongs(text) || has_no_moves(text))? else {
                return Ok(None);
            };
            let ListLine { content, comment } =
                ListLine::new(&line.text).map_err(|error| Error::at(line.number, error))?;
            if !content.is_empty() {
                return Ok(Some(Line { text: content, ..line }));
            }
            self.stated = comment.parse().ok().or(self.stated);
        }
    }

    fn new_game(&self, line: &Line, context: &mut Context) -> Result<Game> {
        if continues_a_game(&line.text) {
            return Err(Error::at(line.number, format!("{} starts after move 1", quote(&line.text))));
        }
        let moves = without_move_numbers(&line.text);
        if self.stated.is_none() {
            context.choices.get_or_insert_with(|| choices(&moves));
        }
        let named = self.stated.or(context.given);
        let rules = named.or_else(|| guess_rules(&moves)).ok_or_else(|| why_no_rules(line, &moves))?;
        play(Game::new(rules), line, context).map_err(|error| match (named, error) {
            (None, Error::Invalid { line, cause }) => {
                Error::at(line, format!("{cause}; if that is not the game, name it"))
            }
            (_, error) => error,
        })
    }
}

impl Parser for Games {
    fn next_game(&mut self, context: &mut Context) -> Result<Option<Found>> {
        let Some(first) = self.next_moves(|_| true)? else { return Ok(None) };
        let mut game = self.new_game(&first, context);
        while let Some(line) = self.next_moves(continues_a_game)? {
            game = game.and_then(|game| play(game, &line, context));
        }
        Ok(Some((first.number.into(), game.map(|game| Record::new(game, "", "")))))
    }
}

fn play(mut game: Game, Line { number, text }: &Line, context: &mut Context) -> Result<Game> {
    match context.play_list(&mut game, &without_move_numbers(text), *number)? {
        Ok(()) => Ok(game),
        Err(error) => Err(Error::at(*number, format!("in {}, {error}", game.rules()))),
    }
}

fn why_no_rules(line: &Line, moves: &str) -> Error {
    const UNNAMED: &str =
        "a move list does not say which game it is; name it, for example with `--game gomoku`";
    let starts_with_cell = matches!(moves.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9', ..]);
    match starts_with_cell {
        true => Error::at(line.number, UNNAMED),
        false => {
            Error::at(line.number, format!("{UNKNOWN_KIND}: it has {} in place of moves", quote(&line.text)))
        }
    }
}

/// The games that a bare list may be, likeliest first.
fn choices(moves: &str) -> Vec<Rules> {
    let mut transcript = Game::new(transcript_rules());
    if transcript.play_list(moves).is_ok() && transcript.outcome().is_some() {
        return vec![transcript_rules()];
    }
    guess_rules(moves).into_iter().chain(Variant::ALL.iter().map(|&variant| variant.into())).collect()
}

/// Whether what [`write`] makes of `game` may be taken for another game. A whole game of Othello is not
/// one by chance.
pub(crate) fn is_ambiguous(game: &Game) -> bool {
    game.rules() == transcript_rules() && !game.moves().is_empty() && game.outcome().is_none()
}

/// Only columns are bare digits, and only Othello must open on one of four cells.
fn guess_rules(moves: &str) -> Option<Rules> {
    if moves.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return if moves.contains(':') {
            "gomoku:unbounded".parse().ok()
        } else {
            Some(Variant::ConnectFour.into())
        };
    }
    Game::new(transcript_rules()).play(moves.get(..2)?.parse().ok()?).is_ok().then(transcript_rules)
}

/// A line that starts with a move number other than `1.` goes on from the line above.
fn continues_a_game(list: &str) -> bool {
    list.trim_start_matches('"')
        .split_once('.')
        .and_then(|(number, _)| number.parse::<u32>().ok())
        .is_some_and(|number| number > 1)
}

fn without_move_numbers(list: &str) -> String {
    let words = list.split([' ', '\t', ',', ';', '\u{a0}']).map(strip_move_number);
    let mut moves = String::new();
    for word in words.filter(|word| !["", NO_MOVES].contains(word)) {
        moves.extend([if moves.is_empty() { "" } else { " " }, word]);
    }
    moves
}

/// `12.f5` and `12...f5` without their number.
pub(crate) fn strip_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if after_digits.starts_with('.') { after_digits.trim_start_matches('.') } else { word }
}

pub(crate) fn write(game: &Game, previous: Option<Rules>) -> String {
    let rules = game.rules();
    let is_implied = rules == previous.unwrap_or_else(transcript_rules) && !game.moves().is_empty();
    let heading = if is_implied { String::new() } else { format!("# {rules}\n") };
    let moves = match game.moves() {
        [] => NO_MOVES.to_owned(),
        _ if rules == transcript_rules() => transcript_moves(game).map(|mv| mv.to_string()).collect(),
        moves => moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "),
    };
    format!("{heading}{moves}\n")
}

/// The moves of an Othello game as its players write them: a pass shows only if nothing follows it.
pub(crate) fn transcript_moves(game: &Game) -> impl Iterator<Item = Move> {
    let last = game.moves().len().saturating_sub(1);
    game.moves()
        .iter()
        .enumerate()
        .filter(move |&(ply, &mv)| mv != Move::Pass || ply == last)
        .map(|(_, &mv)| mv)
}
