//! Piskvork's `.psq`: a header, `x,y,milliseconds` from 1 at the top left, the players, a status.

use hexabang_engine::{Cell, Game, Move, Rules, Size};

use crate::error::Result;
use crate::format::Games;
use crate::replay::{Replay, as_drawn, first_that_fits, five_in_a_row_variants, parse_size};
use crate::text::{numbered_lines, one_line, quote};
use crate::{Error, Record};

const MAGIC: &str = "Piskvorky";
/// Stands for a player without a name, since a blank line is nothing.
const NO_NAME: &str = "?";

/// One game's lines, sorted by kind.
struct Sheet<'a> {
    line: usize,
    size: Size,
    /// Names stand in the order of the seats, and either seat may open.
    second_seat_opens: bool,
    moves: Vec<(usize, &'a str, Cell)>,
    trailer: Vec<(usize, &'a str)>,
}

pub(crate) fn is_header(line: &str) -> bool {
    line.get(..MAGIC.len()).is_some_and(|start| start.eq_ignore_ascii_case(MAGIC))
}

pub(crate) fn read(text: &str, rules: Option<Rules>, games: &mut Games) -> Result<()> {
    let mut lines = numbered_lines(text).peekable();
    while let Some((number, header)) = lines.next() {
        let mut sheet = Sheet::new(number, header)?;
        while let Some((number, line)) =
            lines.next_if(|(_, line)| !is_header(line) || parse_header(line).is_none())
        {
            sheet.add(number, line)?;
        }
        games.push(sheet.into_record(rules)?, number)?;
    }
    Ok(())
}

fn parse_header(header: &str) -> Option<(Size, bool)> {
    let mut fields = header.get(MAGIC.len()..).filter(|_| is_header(header))?.split(',');
    Some((parse_size(fields.next()?)?, fields.nth(1).is_some_and(|opener| opener.trim() == "1")))
}

impl<'a> Sheet<'a> {
    fn new(line: usize, header: &str) -> Result<Self> {
        let wrong =
            || Error::at(line, format!("expected a header like `{MAGIC} 15x15`, found {}", quote(header)));
        let (size, second_seat_opens) = parse_header(header).ok_or_else(wrong)?;
        Ok(Self { line, size, second_seat_opens, moves: Vec::new(), trailer: Vec::new() })
    }

    fn add(&mut self, number: usize, line: &'a str) -> Result<()> {
        const TRAILER_LINES: usize = 3;
        let broken =
            |(number, line)| Error::at(number, format!("expected `x,y,time`, found {}", quote(line)));
        match (parse_move(line), self.trailer.first()) {
            (Some(_), None) if self.moves.len() > Game::MAX_MOVES => {
                return Err(Error::at(number, "there are more moves than any board has cells"));
            }
            (Some(cell), None) => self.moves.push((number, line, cell)),
            // Moves go on, so what looked like a name was a damaged move.
            (Some(_), Some(&earlier)) if line.matches(',').count() > 1 => return Err(broken(earlier)),
            (None, None) if looks_like_move(line) => return Err(broken((number, line))),
            _ if self.trailer.len() < TRAILER_LINES => self.trailer.push((number, line)),
            _ => {}
        }
        Ok(())
    }

    fn into_record(self, given: Option<Rules>) -> Result<Record> {
        let [first, second] = self.names();
        first_that_fits(&five_in_a_row_variants(given), |variant| {
            let rules = Rules::new(variant, self.size).map_err(|error| Error::at(self.line, error))?;
            let mut replay = Replay::new(Game::new(rules));
            for &(line, text, cell) in &self.moves {
                replay.play(Move::Place(as_drawn(rules, cell)), text, line)?;
            }
            Ok(replay.into_record(first, second))
        })
    }

    fn names(&self) -> [&'a str; 2] {
        // Outside tournaments Piskvork writes the status alone.
        let mut names = match self.trailer[..] {
            [(_, one), (_, two), ..] if one != "-1" => [one, two],
            _ => [NO_NAME; 2],
        };
        if self.second_seat_opens {
            names.reverse();
        }
        names.map(|name| if name == NO_NAME { "" } else { name })
    }
}

fn parse_move(line: &str) -> Option<Cell> {
    let mut numbers = line.trim_end_matches(',').split(',').map(|number| number.trim().parse::<i32>().ok());
    let cell = Cell::new(numbers.next()??.checked_sub(1)?, numbers.next()??.checked_sub(1)?);
    numbers.all(|time| time.is_some()).then_some(cell)
}

fn looks_like_move(line: &str) -> bool {
    let has_separator = line.contains([',', ';', '\t']);
    has_separator && line.split([',', ';', '\t']).take(2).any(|field| field.trim().parse::<i64>().is_ok())
}

pub(crate) fn write(record: &Record) -> String {
    let rules = record.game.rules();
    let (width, height) = rules.dimensions().unwrap_or_default();
    // `0:0` seats two humans, so that Piskvork starts no engine on loading.
    let mut lines = vec![format!("{MAGIC} {width}x{height}, 0:0, 0")];
    let drawn = record.game.stones().map(|(cell, _)| as_drawn(rules, cell));
    lines.extend(drawn.map(|Cell { x, y }| format!("{},{},0", x + 1, y + 1)));
    lines.extend([name_line(&record.first), name_line(&record.second), "-1".to_owned()]);
    lines.join("\r\n") + "\r\n"
}

/// The format has no quoting, so a name that would pass for something else is put in brackets.
fn name_line(name: &str) -> String {
    match one_line(name).trim() {
        "" => NO_NAME.to_owned(),
        name if looks_like_move(name) || is_header(name) || name == "-1" => {
            format!("({})", name.replace([',', ';'], " "))
        }
        name => name.to_owned(),
    }
}
