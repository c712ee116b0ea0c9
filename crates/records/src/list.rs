//! Plain move lists, one game a line. A comment such as `# gomoku:15x15` names the game from there on.

use hexabang_engine::{Game, Move, Rules, Variant};

use crate::error::Result;
use crate::format::Games;
use crate::text::numbered_lines;
use crate::{Error, Record};

/// Stands for a game without moves, since a blank line is nothing.
const NO_MOVES: &str = "-";

pub(crate) fn read(text: &str, mut rules: Option<Rules>, games: &mut Games) -> Result<()> {
    let mut numbered: Option<(usize, Game)> = None;
    for (number, line) in numbered_lines(text) {
        let (list, comment) = line.split_once('#').unwrap_or((line, ""));
        if list.is_empty() {
            rules = comment.trim().parse().ok().or(rules);
            continue;
        }
        let moves = without_move_numbers(list);
        match &mut numbered {
            Some((_, game)) if continues_a_game(list) => play(game, &moves, number)?,
            _ => {
                let game = new_game(rules, &moves, number)?;
                finish(numbered.replace((number, game)), games)?;
            }
        }
    }
    finish(numbered, games)
}

fn finish(numbered: Option<(usize, Game)>, games: &mut Games) -> Result<()> {
    numbered.map_or(Ok(()), |(line, game)| games.push(Record::new(game, "", ""), line))
}

fn new_game(rules: Option<Rules>, moves: &str, line: usize) -> Result<Game> {
    const UNKNOWN: &str =
        "a move list does not say which game it is; name it, for example with `--game gomoku`";
    let mut game = Game::new(rules.or_else(|| guess_rules(moves)).ok_or_else(|| Error::at(line, UNKNOWN))?);
    play(&mut game, moves, line).map_err(|error| match (rules, error) {
        (None, Error::Invalid { line, cause }) => {
            Error::at(line, format!("{cause}; if that is not the game, name it"))
        }
        (_, error) => error,
    })?;
    Ok(game)
}

fn play(game: &mut Game, moves: &str, line: usize) -> Result<()> {
    let rules = game.rules();
    game.play_list(moves).map_err(|error| Error::at(line, format!("in {rules}, {error}")))
}

/// Only columns are bare digits, and only Othello must open on one of four cells.
fn guess_rules(moves: &str) -> Option<Rules> {
    let othello = Rules::from(Variant::Othello);
    if moves.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return if moves.contains(':') {
            "gomoku:unbounded".parse().ok()
        } else {
            Some(Variant::ConnectFour.into())
        };
    }
    Game::new(othello).play(moves.get(..2)?.parse().ok()?).is_ok().then_some(othello)
}

/// A line that starts with a move number other than `1.` goes on from the line above.
fn continues_a_game(list: &str) -> bool {
    list.split_once('.').and_then(|(number, _)| number.parse::<u32>().ok()).is_some_and(|number| number > 1)
}

fn without_move_numbers(list: &str) -> String {
    let words = list.split([' ', '\t', ',', ';', '\u{a0}']).map(strip_move_number);
    words.filter(|word| !["", NO_MOVES].contains(word)).collect::<Vec<_>>().join(" ")
}

/// `12.f5` and `12...f5` without their number.
pub(crate) fn strip_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    if after_digits.starts_with('.') { after_digits.trim_start_matches('.') } else { word }
}

pub(crate) fn write(records: &[Record]) -> String {
    let othello = Rules::from(Variant::Othello);
    // Other programs read transcripts, and do not expect a comment above them.
    let mut stated = othello;
    let mut text = String::new();
    for Record { game, .. } in records {
        if game.rules() != stated || game.moves().is_empty() {
            stated = game.rules();
            text += &format!("# {stated}\n");
        }
        let moves: Vec<String> = game.moves().iter().map(Move::to_string).collect();
        text += &match stated {
            _ if moves.is_empty() => NO_MOVES.to_owned(),
            _ if stated == othello => transcript_moves(game).map(|mv| mv.to_string()).collect(),
            _ => moves.join(" "),
        };
        text.push('\n');
    }
    text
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
