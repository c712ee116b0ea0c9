//! A file of games, of which one is being played and the others must come to no harm.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hexabang_engine::{Game, Rules, Side};
use hexabang_records::{Format, Record};

pub(crate) struct Collection {
    path: PathBuf,
    records: Vec<Record>,
    /// Where the present game belongs: past the end until it has been written.
    index: usize,
    /// The file still has the text that `records` were read from.
    is_as_read: bool,
    /// Where that text was copied to, until the user has been told.
    copy: Option<PathBuf>,
}

impl Collection {
    /// Whatever the file holds now will be replaced.
    pub(super) fn fresh(path: &Path) -> Self {
        Self::read_from(path, Vec::new(), 0)
    }

    pub(crate) fn read_from(path: &Path, records: Vec<Record>, index: usize) -> Self {
        Self { path: path.to_owned(), is_as_read: !records.is_empty(), records, index, copy: None }
    }

    /// Finds `game` again where it was left. If something else is there by now, it goes to the end.
    pub(super) fn rejoin(path: &Path, game: &Game, index: Option<usize>) -> anyhow::Result<Self> {
        if !fs::metadata(path).is_ok_and(|file| file.len() > 0) {
            return Ok(Self::fresh(path));
        }
        let records = hexabang_records::load(path, Some(game.rules()))?;
        let index = index.filter(|&index| records.get(index).is_some_and(|record| record.game == *game));
        let index = index.unwrap_or(records.len());
        Ok(Self::read_from(path, records, index))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn index(&self) -> usize {
        self.index
    }

    pub(super) fn is_at(&self, path: &Path) -> bool {
        matches!((fs::canonicalize(&self.path), fs::canonicalize(path)), (Ok(one), Ok(other)) if one == other)
    }

    /// Refuses a game of `rules` after the present one, if the file could not hold it.
    pub(super) fn check_room(&self, rules: Rules) -> anyhow::Result<()> {
        let is_full = format_for(&self.path, rules)? == Format::Psq && self.next_index() > 0;
        ensure!(!is_full, "{} can hold only one game", self.path.display());
        Ok(())
    }

    pub(super) fn turn_page(&mut self) {
        self.index = self.next_index();
    }

    /// A game in which nothing happened gives up its place.
    fn next_index(&self) -> usize {
        let is_blank = |record: &Record| record.game.moves().is_empty() && record.result.is_none();
        let is_free = !self.is_as_read && self.records.get(self.index).is_some_and(is_blank);
        if is_free { self.index } else { self.records.len() }
    }

    pub(super) fn write(&mut self, record: Record) -> anyhow::Result<()> {
        if self.is_as_read && self.path.is_file() && self.would_lose_something(&record) {
            let failure = || format!("cannot make a copy of {} before rewriting it", self.path.display());
            self.copy = Some(copy_aside(&self.path).with_context(failure)?);
        }
        self.is_as_read = false;
        match self.records.get_mut(self.index) {
            Some(place) => *place = record,
            None => self.records.push(record),
        }
        Ok(hexabang_records::save(&self.path, &self.records)?)
    }

    /// Says, once, that the file was copied.
    pub(super) fn take_news(&mut self) -> Option<String> {
        let (copy, path) = (self.copy.take()?, self.path.display());
        Some(format!("Saving does not keep all that {path} held, so the original is now {}.", copy.display()))
    }

    /// Comments, variations and unknown tags never reach a record, so only the text can show them.
    fn would_lose_something(&self, new: &Record) -> bool {
        let rewritten =
            Format::from_path(&self.path).and_then(|to| hexabang_records::write(&self.records, to));
        let is_ours =
            rewritten.is_ok_and(|text| fs::read(&self.path).is_ok_and(|old| old == text.as_bytes()));
        let is_overwritten = |old: &Record| {
            let is_renamed = |side| !["", new.name(side)].contains(&old.name(side));
            old.result.is_some() || Side::BOTH.into_iter().any(is_renamed)
        };
        !is_ours || self.records.get(self.index).is_some_and(is_overwritten)
    }
}

pub(super) fn format_for(path: &Path, rules: Rules) -> anyhow::Result<Format> {
    let format = Format::from_path(path).with_context(|| path.display().to_string())?;
    ensure!(format.holds(rules), "{} cannot hold {rules}; .jsonl and .sgf can", path.display());
    Ok(format)
}

/// Copies `games.sgf` to the first of `games.old1.sgf`, `games.old2.sgf` and so on that is free.
fn copy_aside(path: &Path) -> io::Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut number = 1;
    loop {
        let copy = path.with_extension(format!("old{number}.{extension}"));
        match File::create_new(&copy) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            reserved => {
                let file = reserved?;
                fs::copy(path, &copy)?;
                return file.sync_all().map(|()| copy);
            }
        }
    }
}
