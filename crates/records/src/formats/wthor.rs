//! The `.wtb` files of the WTHOR base: a header, then 68 bytes for each game of Othello.
//!
//! A game names its tournament and players by their places in two files beside it.

use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;
use hexabang_engine::{Cell, Game, Move, Outcome, Side, Variant};

use super::{Found, Input, Parser};
use crate::error::{Place, Result, naming};
use crate::input::Source;
use crate::reader::Context;
use crate::record::key;
use crate::replay::{Replay, refusal};
use crate::{Encoding, Error, MAX_FILE_BYTES, Record};

pub(super) const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const CELLS: i32 = 64;

/// Where things are in the header.
const GAME_COUNT: usize = 4;
const YEAR: usize = 10;
const BOARD_SIZE: usize = 12;
const HOLDS_PUZZLES: usize = 13;

/// Where things are in a game.
const TOURNAMENT: usize = 0;
const PLAYERS: [usize; 2] = [2, 4];
const BLACK_DISCS: usize = 6;
const MOVES: usize = 8;

/// The files of names, and the bytes of each name.
const PLAYER_FILE: (&str, usize) = ("WTHOR.JOU", 20);
const TOURNAMENT_FILE: (&str, usize) = ("WTHOR.TRN", 26);

pub(super) fn is_header(header: &[u8], file_bytes: u64) -> bool {
    // The first byte is the century in which the file was made.
    header.len() == HEADER_BYTES && matches!(header[0], 19 | 20) && stated_bytes(header) == file_bytes
}

fn stated_bytes(header: &[u8]) -> u64 {
    let count = u64::from(number_at(header, GAME_COUNT)) | u64::from(number_at(header, GAME_COUNT + 2)) << 16;
    HEADER_BYTES as u64 + count * GAME_BYTES as u64
}

fn number_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

pub(super) struct Games {
    input: Input,
    bytes: BufReader<Source>,
    offset: u64,
    year: u16,
    players: Vec<String>,
    tournaments: Vec<String>,
}

impl Games {
    pub(super) fn new(input: &Input) -> Self {
        let bytes = BufReader::new(input.source.clone());
        Self { input: input.clone(), bytes, offset: 0, year: 0, players: Vec::new(), tournaments: Vec::new() }
    }

    fn read_header(&mut self, context: &mut Context) -> Result<()> {
        let header: [u8; HEADER_BYTES] = self.next_bytes()?;
        let wrong = |offset: usize, cause: &str| Err(Error::at(Place::Byte(offset as u64), cause));
        let (stated, found) = (stated_bytes(&header), self.input.source.length);
        if ![0, 8].contains(&header[BOARD_SIZE]) {
            return wrong(BOARD_SIZE, "this is not a WTHOR file of games on 8x8");
        } else if header[HOLDS_PUZZLES] != 0 {
            return wrong(HOLDS_PUZZLES, "this WTHOR file holds puzzles, not games");
        } else if stated != found {
            return wrong(
                GAME_COUNT,
                &format!("the header promises {stated} bytes, but the file has {found}"),
            );
        }
        self.year = number_at(&header, YEAR);
        self.players = self.names(PLAYER_FILE, context)?;
        self.tournaments = self.names(TOURNAMENT_FILE, context)?;
        Ok(())
    }

    fn next_bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.bytes.read_exact(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => Error::at(Place::Byte(self.offset), "the file is cut short"),
            _ => error.into(),
        })?;
        self.offset += N as u64;
        Ok(bytes)
    }

    fn names(&self, (file, width): (&str, usize), context: &mut Context) -> Result<Vec<String>> {
        let Some(path) = self.input.path.as_deref().and_then(|games| find_beside(games, file)) else {
            context
                .omit(format!("without {file} in the same folder, there are numbers in place of its names"));
            return Ok(Vec::new());
        };
        let most_bytes = HEADER_BYTES + (width << u16::BITS);
        let bytes =
            naming(&path, || Ok(Source::open(&path, MAX_FILE_BYTES as u64)?.next_bytes(most_bytes)?))?;
        // The format defines its names as Latin-1, which Windows-1252 extends.
        let encoding = self.input.given_encoding.unwrap_or(Encoding(WINDOWS_1252));
        let name = |(index, field): (usize, &[u8])| {
            let text = field.split(|&byte| byte == 0).next().unwrap_or_default();
            Ok(encoding.decode_field(text, (HEADER_BYTES + index * width) as u64)?.trim().to_owned())
        };
        let fields = bytes.get(HEADER_BYTES..).unwrap_or_default().chunks_exact(width);
        naming(&path, || fields.enumerate().map(name).collect())
    }

    fn record(&self, bytes: &[u8; GAME_BYTES], start: u64, context: &mut Context) -> Result<Record> {
        let mut replay = Replay::new(Game::new(Variant::Othello.into()), context);
        let codes = (start + MOVES as u64..).zip(&bytes[MOVES..]).filter(|&(_, &code)| code != 0);
        for (offset, &code) in codes {
            let (row, column, place) = (i32::from(code / 10), i32::from(code % 10), Place::Byte(offset));
            if !(1..=8).contains(&row) || !(1..=8).contains(&column) {
                return Err(refusal(&replay.game, &code.to_string(), "is not a cell", place));
            }
            let mv = Move::Place(Cell::new(column - 1, row - 1));
            replay.play(mv, &mv.to_string(), place)?;
        }
        let name = |names: &[String], kind, offset| {
            let number = number_at(bytes, offset);
            names.get(usize::from(number)).cloned().unwrap_or_else(|| format!("{kind} {number}"))
        };
        let [black, white] = PLAYERS.map(|offset| name(&self.players, "player", offset));
        let mut record = replay.into_record(&black, &white, Place::Byte(start))?;
        record.set_extra(key::EVENT, Some(name(&self.tournaments, "tournament", TOURNAMENT)));
        record.set_extra(key::DATE, (self.year != 0).then(|| self.year.to_string()));
        let (discs, place) = (i32::from(bytes[BLACK_DISCS]), Place::Byte(start + BLACK_DISCS as u64));
        if discs > CELLS {
            return Err(Error::at(place, format!("black cannot have {discs} discs")));
        }
        record.claim_discs([discs, CELLS - discs]);
        Ok(context.settle(record, (Some(Outcome::of_lead(Side::First, 2 * discs - CELLS)), None), place))
    }
}

impl Parser for Games {
    fn next_game(&mut self, context: &mut Context) -> Result<Option<Found>> {
        if self.offset == 0 {
            self.read_header(context)?;
        }
        let start = self.offset;
        if start == self.input.source.length {
            return Ok(None);
        }
        let bytes = self.next_bytes()?;
        Ok(Some((Place::Byte(start), self.record(&bytes, start, context))))
    }
}

/// The file of this name, in either case, in the folder of `path`.
fn find_beside(path: &Path, name: &str) -> Option<PathBuf> {
    let mut entries = fs::read_dir(std::path::absolute(path).ok()?.parent()?).ok()?.flatten();
    entries
        .find(|entry| entry.file_name().eq_ignore_ascii_case(name) && entry.path().is_file())
        .map(|entry| entry.path())
}
