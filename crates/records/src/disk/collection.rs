//! A file of games, of which one is being played and the others must come to no harm.

use std::fs;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hexabang_engine::{Game, Rules, Side};
use tempfile::SpooledTempFile;

use super::draft::begins_with;
use crate::board::same_position;
use crate::error::{Result, naming};
use crate::writer::Progress;
use crate::{Draft, Encoding, Error, Format, Reader, Record, Writer};

/// A file in which one game is saved again and again, among others that stay as they are.
///
/// Whenever a save would lose anything that this collection did not write itself, the file is first
/// copied as by [`Draft::commit_keeping_copy`]. The other games wait as text in a temporary file, so a
/// large collection takes little memory and is parsed only on opening and at the first save.
#[derive(Debug, Default)]
pub struct Collection {
    path: PathBuf,
    encoding: Option<Encoding>,
    /// The file as it was found, until the first save has read the other games from it.
    found: Option<Reader>,
    /// Where the present game belongs: past the end until it has been written.
    index: usize,
    count: usize,
    /// The games of the file as it was found that cannot be read. A save leaves them to the copy.
    bad_games: usize,
    /// What has the present game's place in the file, or will have once a save succeeds.
    present: Option<Record>,
    others: Option<Others>,
    /// The file as it was when it was known to hold nothing that a save would lose.
    expendable: Option<Stamp>,
    copy: Option<PathBuf>,
}

/// Shows whether another program has written to a file.
type Stamp = (u64, SystemTime);

/// The games around the present one.
#[derive(Debug)]
struct Others {
    format: Format,
    before: Spool,
    /// The text of the game that follows the present one depends on it, so it is held as a record.
    after: Option<(Record, Spool)>,
}

/// The text of a run of games.
#[derive(Debug)]
struct Spool {
    text: SpooledTempFile,
    end: Progress,
}

#[doc(hidden)]
impl Collection {
    /// A collection of one game, which will replace whatever the file holds now.
    pub fn fresh(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), ..Self::default() }
    }

    /// Opens a file at the game with this `index`, from 0. `rules` are as for [`Reader::open`].
    pub fn open(
        path: impl AsRef<Path>,
        encoding: Option<Encoding>,
        rules: Option<Rules>,
        index: usize,
    ) -> Result<(Self, Record)> {
        let collection = Self::read(path.as_ref(), encoding, rules, index)?;
        let count = collection.count + collection.bad_games;
        let missing = Error::NoSuchGame { number: index.saturating_add(1), count };
        let record = collection.present.clone().ok_or(missing)?;
        Ok((collection, record))
    }

    /// Finds `game` again where it was left. If something else is there by now, it goes to the end.
    pub fn rejoin(
        path: impl AsRef<Path>,
        encoding: Option<Encoding>,
        game: &Game,
        index: Option<usize>,
    ) -> Result<Self> {
        if !fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
            return Ok(Self::fresh(path));
        }
        let mut collection =
            Self::read(path.as_ref(), encoding, Some(game.rules()), index.unwrap_or(usize::MAX))?;
        let is_the_game =
            |found: &Record| found.game.moves() == game.moves() && same_position(&found.game, game);
        if !collection.present.as_ref().is_some_and(is_the_game) {
            (collection.index, collection.present) = (collection.count, None);
        }
        Ok(collection)
    }

    fn read(path: &Path, encoding: Option<Encoding>, rules: Option<Rules>, index: usize) -> Result<Self> {
        let reader = Reader::open(path, rules)?.with_encoding(encoding)?;
        let found = Some(reader.again(rules).skipping_bad_games());
        let mut collection = Self { found, encoding, index, ..Self::fresh(path) };
        let (mut games, mut place) = (reader.surviving_bad_games(), 0);
        while let Some(record) = games.next() {
            // After any other fault, nobody can tell where the next game begins.
            let is_harmless = games.is_at_bad_game() || collection.present.is_some();
            match record {
                Ok(record) if place == index => {
                    (collection.index, collection.present) = (collection.count, Some(record));
                    collection.count += 1;
                }
                Ok(_) => collection.count += 1,
                Err(error) if place == index || !is_harmless || error.undecodable().is_some() => {
                    return Err(error);
                }
                Err(_) => collection.bad_games += 1,
            }
            place += 1;
        }
        Ok(collection)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The encoding that was named for the file, until a save has made it UTF-8.
    pub fn encoding(&self) -> Option<Encoding> {
        self.encoding
    }

    /// The place of the present game, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many games there are, counting the present one once it has been written.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether `path` is another name for the file.
    pub fn is_at(&self, path: &Path) -> bool {
        matches!((fs::canonicalize(&self.path), fs::canonicalize(path)), (Ok(one), Ok(other)) if one == other)
    }

    /// Refuses a game of `rules` after the present one, if the file could not hold it.
    pub fn check_room(&self, rules: Rules) -> Result<()> {
        let count = if self.present_is_blank() { self.count } else { self.count + 1 };
        naming(&self.path, || Format::for_saving(&self.path, rules)?.check_count(count))
    }

    /// Starts another game, at the end of the file. A game in which nothing happened gives up its place.
    pub fn next_game(&mut self) {
        if !self.present_is_blank() {
            self.index = self.count;
        }
    }

    fn present_is_blank(&self) -> bool {
        let is_blank = |record: &Record| {
            let mut blank = Record::new(Game::new(record.game.rules()), &record.first, &record.second);
            blank.set_seats(record.seats().cloned());
            *record == blank
        };
        self.found.is_none() && self.index < self.count && self.present.as_ref().is_some_and(is_blank)
    }

    /// Saves the file with `record` as the present game. If that fails, the next save will include it.
    pub fn write(&mut self, record: &Record) -> Result<()> {
        let path = self.path.clone();
        naming(&path, || {
            let format = Format::for_saving(&path, record.game.rules())?;
            format.check(record)?;
            format.check_count(self.count.max(self.index + 1))?;
            self.set_others_aside(format, record)?;
            self.present = Some(record.clone());
            self.count = self.count.max(self.index + 1);
            self.save()
        })
    }

    /// The copy that a save has made of the file, once, so that the user can be told.
    pub fn take_copy(&mut self) -> Option<PathBuf> {
        self.copy.take()
    }

    /// Brings `others` up to date with the place of the present game, which is to be `record`.
    fn set_others_aside(&mut self, format: Format, record: &Record) -> Result<()> {
        if let Some(others) = &mut self.others {
            if others.before.end.count < self.index {
                let mut writer = Spool::writer(format, Progress::default());
                others.write_around(self.present.as_ref(), &mut writer)?;
                *others = Others { format, before: Spool::from(writer), after: None };
            }
            return Ok(());
        }
        let games = self.found.as_ref().map(Reader::restarted).into_iter().flatten();
        let (mut others, replaced) = Others::read(games, format, self.index)?;
        if !replaced.as_ref().is_some_and(|old| is_overwritten(old, record)) {
            // What no record holds, such as an unknown tag, shows only in the text.
            let mut rewritten = Spool::writer(format, Progress::default());
            others.write_around(replaced.as_ref(), &mut rewritten)?;
            self.expendable = stamp(&self.path).filter(|_| Spool::from(rewritten).holds_all_of(&self.path));
        }
        (self.found, self.others) = (None, Some(others));
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let Some(others) = &mut self.others else { return Ok(()) };
        let mut writer = Writer::new(Draft::new(&self.path)?, others.format);
        others.write_around(self.present.as_ref(), &mut writer)?;
        if stamp(&self.path) == self.expendable {
            writer.into_inner().commit()?;
        } else if let Some(copy) = writer.into_inner().commit_keeping_copy()? {
            self.copy = Some(copy);
        }
        (self.expendable, self.encoding) = (stamp(&self.path), None);
        Ok(())
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// Going on with a game loses nothing. Replacing a result, a name or a part of a study does.
fn is_overwritten(old: &Record, new: &Record) -> bool {
    let is_renamed = |side| !["", new.name(side)].contains(&old.name(side));
    old.result.is_some()
        || Side::BOTH.into_iter().any(is_renamed)
        || old.annotated_tree().is_some_and(|study| !new.tree().includes(&study))
        || old.extra.keys().any(|key| !new.extra.contains_key(key))
}

impl Others {
    /// Also returns the game at `index`.
    fn read(
        mut games: impl Iterator<Item = Result<Record>>,
        format: Format,
        index: usize,
    ) -> Result<(Self, Option<Record>)> {
        let mut before = Spool::writer(format, Progress::default());
        games.by_ref().take(index).try_for_each(|record| before.write(&record?))?;
        let (present, next) = (games.next().transpose()?, games.next().transpose()?);
        let mut others = Self { format, before: Spool::from(before), after: None };
        if let Some(next) = next {
            let mut rest = Spool::writer(format, Progress::after(index + 1, &next));
            games.try_for_each(|record| rest.write(&record?))?;
            others.after = Some((next, Spool::from(rest)));
        }
        Ok((others, present))
    }

    fn write_around(&mut self, present: Option<&Record>, writer: &mut Writer<impl Write>) -> Result<()> {
        self.before.copy_to(writer)?;
        present.map_or(Ok(()), |record| writer.write(record))?;
        if let Some((next, rest)) = &mut self.after {
            writer.write(next)?;
            rest.copy_to(writer)?;
        }
        Ok(())
    }
}

impl From<Writer<SpooledTempFile>> for Spool {
    fn from(writer: Writer<SpooledTempFile>) -> Self {
        Self { end: writer.progress, text: writer.into_inner() }
    }
}

impl Spool {
    fn writer(format: Format, progress: Progress) -> Writer<SpooledTempFile> {
        const HELD_IN_MEMORY: usize = 4 << 20;
        let mut writer = Writer::new(SpooledTempFile::new(HELD_IN_MEMORY), format);
        writer.progress = progress;
        writer
    }

    fn copy_to(&mut self, writer: &mut Writer<impl Write>) -> io::Result<()> {
        self.text.rewind()?;
        writer.copy(&mut self.text, self.end)
    }

    fn holds_all_of(mut self, path: &Path) -> bool {
        self.text.rewind().and_then(|()| begins_with(self.text, path)).unwrap_or(false)
    }
}
