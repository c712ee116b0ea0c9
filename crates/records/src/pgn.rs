//! Othello in the PGN in which the WTHOR base is published: tags, then numbered moves without passes.

use std::cmp::Ordering;

use hexabang_engine::{Game, Move, Outcome, Rules, Side, Variant};

use crate::error::Result;
use crate::format::Games;
use crate::list::{strip_move_number, transcript_moves};
use crate::replay::Replay;
use crate::text::{numbered_lines, one_line, quote};
use crate::{Error, MAX_NESTING, Reason, Record};

const NOTES: [(&str, &str); 2] = [("event", "Event"), ("date", "Date")];
const TAGS: [&str; 7] = ["game", "black", "white", "result", "termination", "event", "date"];
const PASSES: [&str; 5] = ["pass", "pa", "ps", "--", "@@"];

/// The game being read.
struct Entry {
    line: usize,
    tags: [Option<String>; TAGS.len()],
    replay: Replay,
    /// Whether its moves have begun, so that another tag starts the next game.
    in_moves: bool,
    /// Whether a result has followed its moves, so that anything else starts the next game.
    closed: bool,
}

/// The comment or the variations that are open.
#[derive(Default)]
struct Asides {
    in_comment: bool,
    variations: usize,
    since: usize,
}

pub(crate) fn read(text: &str, rules: Option<Rules>, games: &mut Games) -> Result<()> {
    let rules = rules.filter(|rules| rules.variant() == Variant::Othello).unwrap_or(Variant::Othello.into());
    let mut entry: Option<Entry> = None;
    let mut asides = Asides::default();
    for (number, line) in numbered_lines(text).filter(|(_, line)| !line.starts_with('%')) {
        let mut rest = line;
        while !asides.is_open() && rest.starts_with('[') {
            let (name, value, after) = parse_tag(rest).ok_or_else(|| {
                Error::at(number, format!("expected `[Name \"value\"]`, found {}", quote(rest)))
            })?;
            finish(entry.take_if(|entry| entry.in_moves || entry.tag(&name).is_some()), games)?;
            entry.get_or_insert_with(|| Entry::new(rules, number)).set_tag(&name, value, number)?;
            rest = after.trim_start();
        }
        for word in asides.strip(rest, number)?.split_whitespace() {
            finish(entry.take_if(|entry| entry.closed), games)?;
            entry.get_or_insert_with(|| Entry::new(rules, number)).add_word(word, number)?;
        }
    }
    if asides.is_open() {
        return Err(Error::at(asides.since, "this comment or variation is never closed"));
    }
    finish(entry, games)
}

fn finish(entry: Option<Entry>, games: &mut Games) -> Result<()> {
    entry.map_or(Ok(()), |entry| {
        let line = entry.line;
        games.push(entry.into_record(), line)
    })
}

/// A tag's name in lower case, its value, and what follows it on the line.
fn parse_tag(line: &str) -> Option<(String, String, &str)> {
    let (name, quoted) = line.strip_prefix('[')?.split_once('"')?;
    let (mut chars, mut value) = (quoted.chars(), String::new());
    loop {
        match chars.next()? {
            '\\' => value.push(chars.next()?),
            '"' => match chars.as_str().trim_start().strip_prefix(']') {
                Some(after) => return Some((name.trim().to_ascii_lowercase(), value, after)),
                None => value.push('"'),
            },
            other => value.push(other),
        }
    }
}

impl Entry {
    fn new(rules: Rules, line: usize) -> Self {
        let replay = Replay::new(Game::new(rules));
        Self { line, tags: Default::default(), replay, in_moves: false, closed: false }
    }

    fn tag(&self, name: &str) -> Option<&str> {
        self.tags[TAGS.iter().position(|&known| known == name)?].as_deref()
    }

    fn set_tag(&mut self, name: &str, value: String, line: usize) -> Result<()> {
        match (name, value.parse::<Rules>()) {
            ("fen", _) => {
                return Err(Error::at(line, "a game from a set-up position is not supported in PGN"));
            }
            ("game", Ok(rules)) => self.replay = Replay::new(Game::new(rules)),
            _ => {}
        }
        if let Some(index) = TAGS.iter().position(|&known| known == name) {
            self.tags[index] = Some(value);
        }
        Ok(())
    }

    fn add_word(&mut self, word: &str, line: usize) -> Result<()> {
        self.in_moves = true;
        if word == "*" || parse_result(word).is_some() {
            self.closed = true;
            let stated = self.tag("result").and_then(parse_result).is_some();
            return if stated { Ok(()) } else { self.set_tag("result", word.to_owned(), line) };
        }
        let word = strip_move_number(word).trim_end_matches(['!', '?']);
        if word.is_empty() || word.starts_with('$') {
            Ok(())
        } else if PASSES.iter().any(|pass| word.eq_ignore_ascii_case(pass)) {
            self.replay.play(Move::Pass, word, line)
        } else {
            self.replay
                .game
                .play_list(word)
                .map_err(|error| self.replay.refusal(&error.text, error.reason, line))
        }
    }

    fn into_record(self) -> Record {
        let [_, black, white, result, termination, event, date] = self.tags.each_ref().map(Option::as_deref);
        let name = |tag| Option::filter(tag, |&name| name != "?").unwrap_or_default();
        let mut record = self.replay.into_record(name(black), name(white));
        record.set_note("event", event);
        record.set_note("date", date);
        record.or_claimed(result.and_then(parse_result), termination.and_then(Reason::from_phrase))
    }
}

/// Reads discs such as `33-31`, or points such as `1-0`.
fn parse_result(text: &str) -> Option<Outcome> {
    if text == "1/2-1/2" {
        return Some(Outcome::Draw);
    }
    let (black, white) = text.split_once('-')?;
    Some(match black.trim().parse::<u32>().ok()?.cmp(&white.trim().parse().ok()?) {
        Ordering::Greater => Outcome::Win(Side::First),
        Ordering::Less => Outcome::Win(Side::Second),
        Ordering::Equal => Outcome::Draw,
    })
}

impl Asides {
    fn is_open(&self) -> bool {
        self.in_comment || self.variations > 0
    }

    /// The part of a line that belongs to the main line of play.
    fn strip(&mut self, text: &str, line: usize) -> Result<String> {
        let mut kept = String::new();
        for symbol in text.chars() {
            let was_open = self.is_open();
            match symbol {
                _ if self.in_comment => self.in_comment = symbol != '}',
                ';' => break,
                '{' => self.in_comment = true,
                '(' if self.variations == MAX_NESTING => {
                    return Err(Error::at(line, format!("variations nest past the limit of {MAX_NESTING}")));
                }
                '(' => self.variations += 1,
                ')' if was_open => self.variations -= 1,
                _ if was_open => {}
                _ => kept.push(symbol),
            }
            if !was_open && self.is_open() {
                self.since = line;
                kept.push(' ');
            }
        }
        Ok(kept)
    }
}

pub(crate) fn write(record: &Record) -> String {
    let tag = |name: &str, value: &str| {
        format!("[{name} \"{}\"]\n", one_line(value).replace('\\', "\\\\").replace('"', "\\\""))
    };
    let mut text: String =
        NOTES.iter().filter_map(|(key, name)| Some(tag(name, record.note(key)?))).collect();
    for (name, player) in [("Black", &record.first), ("White", &record.second)] {
        text += &tag(name, if player.is_empty() { "?" } else { player });
    }
    text += &tag("Result", &result_text(record));
    if let Some(reason) = record.reason.filter(|&reason| reason != Reason::Discs) {
        text += &tag("Termination", reason.name());
    }
    if record.game.rules() != Variant::Othello.into() {
        text += &tag("Game", &record.game.rules().to_string());
    }
    let moves: Vec<String> = transcript_moves(&record.game).map(|mv| mv.to_string().to_uppercase()).collect();
    text.extend((1..).zip(moves.chunks(2)).map(|(number, pair)| format!("{number}. {}\n", pair.join(" "))));
    if moves.is_empty() {
        text += "*\n";
    }
    text
}

fn result_text(record: &Record) -> String {
    let (width, height) = record.game.rules().dimensions().unwrap_or_default();
    match (record.game.final_discs(), record.result) {
        (Some(lead), _) => format!("{}-{}", (width * height + lead) / 2, (width * height - lead) / 2),
        (None, Some(Outcome::Win(Side::First))) => "1-0".to_owned(),
        (None, Some(Outcome::Win(Side::Second))) => "0-1".to_owned(),
        (None, Some(Outcome::Draw)) => "1/2-1/2".to_owned(),
        (None, None) => "*".to_owned(),
    }
}
