//! The results folder. What a match or a league needs in order to resume is on the disk before it counts.

mod description;
mod journal;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use hexabang_engine::{Game, Rules};
use hexabang_table::printable;

use crate::error::Result;
use crate::openings::{move_list, replay};
use crate::played::Played;
use crate::{Error, Forfeit};
pub(crate) use description::{Description, stored_openings};
use journal::Journal;
pub(crate) use journal::Span;

const LOCK: &str = "lock";
pub(crate) const GAMES: &str = "games.jsonl";
const OPENINGS: &str = "openings.txt";
const REPORT: &str = "report.html";
pub(crate) const TOKENS: &str = "tokens.csv";
pub(crate) const STANDINGS: &str = "standings.csv";
const FAULTS: &str = "faults";

pub(crate) struct Folder {
    path: PathBuf,
    description: Description,
    games: Journal,
    openings: Journal,
    /// The system releases the lock when the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// Takes the folder, which is made if need be.
    pub(crate) fn open(path: &Path, description: Description) -> Result<Self> {
        fs::create_dir_all(path).map_err(Error::io(path))?;
        let lock = lock(path)?;
        check_owner(path, &description)?;
        let (games, openings) = (Journal::open(path.join(GAMES))?, Journal::open(path.join(OPENINGS))?);
        Ok(Self { path: path.to_owned(), description, games, openings, _lock: lock })
    }

    pub(crate) fn read_openings(&mut self, rules: Rules, mut take: impl FnMut(Game)) -> Result<()> {
        // `h12` cut short reads as `h1`, so only its line feed shows that an opening is whole.
        self.openings.read(|_| false, |line, _| replay(rules, line).map(&mut take))
    }

    /// Hands one game after another to `take`, which may say what is wrong with it.
    pub(crate) fn read_games(
        &mut self,
        mut take: impl FnMut(Played, Span) -> Result<(), String>,
    ) -> Result<()> {
        let take_line =
            |line: &str, span| if line.trim().is_empty() { Ok(()) } else { take(line.parse()?, span) };
        self.games.read(|line| line.parse::<Played>().is_ok(), take_line)
    }

    /// Writes down which settings the folder belongs to.
    pub(crate) fn dedicate(&self) -> Result<()> {
        let Description { file_name, settings, .. } = &self.description;
        write(&self.path.join(file_name), &format!("{settings:#}\n"))
    }

    pub(crate) fn add_opening(&mut self, opening: &Game) -> Result<()> {
        self.openings.append(&move_list(opening)).map(drop)
    }

    pub(crate) fn add_game(&mut self, played: &Played, forfeit: Option<&Forfeit>) -> Result<Span> {
        if let Some(Forfeit { game, player, fault }) = forfeit {
            let faults = self.path.join(FAULTS);
            fs::create_dir_all(&faults).map_err(Error::io(&faults))?;
            let text = format!("{player}: {fault}\n\n{}\n", fault.dialogue.trim_end());
            write(&dialogue_path(&self.path, *game), &text)?;
        }
        self.games.append(&played.to_string())
    }

    pub(crate) fn write_report(&self, html: &str) -> Result<PathBuf> {
        let path = self.path.join(REPORT);
        write(&path, html).map(|()| path)
    }
}

/// Where `folder` keeps the dialogue of the forfeit that is its game number `game`.
pub(crate) fn dialogue_path(folder: &Path, game: usize) -> PathBuf {
    folder.join(FAULTS).join(format!("game-{game}.txt"))
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    hexabang_records::write_atomically(path, text.as_bytes()).map_err(Error::io(path))
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK);
    let file = File::options().append(true).read(true).create(true).open(&path).map_err(Error::io(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse(folder.to_owned())),
        Err(TryLockError::Error(error)) => Err(Error::Io { path, error }),
    }
}

/// Refuses a folder that holds games of other settings, or in which a stranger's file would be overwritten.
fn check_owner(folder: &Path, description: &Description) -> Result<()> {
    let has_contents = |name: &str| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() > 0);
    let Description { noun, file_name, .. } = description;
    if !has_contents(file_name) {
        let foreign = [GAMES, OPENINGS].iter().chain(description.outputs).find(|name| has_contents(name));
        let cause = format!("it is in the way, and no {file_name} says that a {noun} wrote it");
        return foreign.map_or(Ok(()), |name| Err(Error::invalid(&folder.join(name), cause)));
    }
    let path = folder.join(file_name);
    let differences = description.differences(&path, &hexabang_records::read_text(&path, None)?)?;
    if differences.is_empty() {
        Ok(())
    } else if has_contents(GAMES) {
        Err(Error::OtherMatch { folder: folder.to_owned(), differences: printable(&differences.join("; ")) })
    } else {
        // No game was ever finished, most likely because of a mistake that is now being mended.
        let openings = folder.join(OPENINGS);
        fs::write(&openings, "").map_err(Error::io(&openings))
    }
}
