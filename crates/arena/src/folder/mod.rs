//! The results folder. What a match needs in order to resume is on the disk before it counts.

mod description;
mod journal;

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use hexabang_engine::Game;
use hexabang_table::printable;

use crate::error::Result;
use crate::openings::{Book, move_list};
use crate::played::Played;
use crate::{Error, Settings};
use journal::Journal;

const LOCK: &str = "lock";
const DESCRIPTION: &str = "run.json";
const GAMES: &str = "games.jsonl";
const OPENINGS: &str = "openings.txt";
const REPORT: &str = "report.html";
const FAULTS: &str = "faults";

pub(crate) struct Folder {
    path: PathBuf,
    games: Journal,
    openings: Journal,
    /// The system releases the lock when the process ends, however it ends.
    _lock: File,
}

impl Folder {
    /// Takes the folder, which is made if need be, and loads the openings and games that it holds.
    pub(crate) fn open(
        path: &Path,
        settings: &Settings,
        book: &mut Book,
        mut take_game: impl FnMut(Played) -> Result<(), String>,
    ) -> Result<Self> {
        fs::create_dir_all(path).map_err(Error::io(path))?;
        let lock = lock(path)?;
        check_owner(path, settings)?;

        let take_opening = |line: &str| {
            let mut game = Game::new(settings.rules);
            game.play_list(line).map_err(|error| error.to_string())?;
            book.push(game);
            Ok(())
        };
        // `h12` cut short reads as `h1`, so only its line feed shows that an opening is whole.
        let openings = Journal::open(path.join(OPENINGS), |_| false, take_opening)?;

        let take_line = |line: &str| if line.trim().is_empty() { Ok(()) } else { take_game(line.parse()?) };
        let games = Journal::open(path.join(GAMES), |line| line.parse::<Played>().is_ok(), take_line)?;
        Ok(Self { path: path.to_owned(), games, openings, _lock: lock })
    }

    /// Writes down which match the folder belongs to.
    pub(crate) fn dedicate(&self, settings: &Settings) -> Result<()> {
        self.write(Path::new(DESCRIPTION), &format!("{:#}\n", description::describe(settings))).map(drop)
    }

    pub(crate) fn add_opening(&mut self, opening: &Game) -> Result<()> {
        self.openings.append(&move_list(opening))
    }

    pub(crate) fn add_game(&mut self, played: &Played) -> Result<()> {
        self.games.append(&played.to_string())
    }

    /// Keeps the dialogue of the game that is about to become line `number` of the games.
    pub(crate) fn add_dialogue(&self, number: usize, text: &str) -> Result<()> {
        let faults = self.path.join(FAULTS);
        fs::create_dir_all(&faults).map_err(Error::io(&faults))?;
        self.write(&Path::new(FAULTS).join(format!("game-{number}.txt")), text).map(drop)
    }

    pub(crate) fn write_report(&self, html: &str) -> Result<PathBuf> {
        self.write(Path::new(REPORT), html)
    }

    fn write(&self, name: &Path, text: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        hexabang_records::write_atomically(&path, text.as_bytes()).map_err(Error::io(&path))?;
        Ok(path)
    }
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

/// Refuses a folder that holds the games of another match, or in which a stranger's file would be overwritten.
fn check_owner(folder: &Path, settings: &Settings) -> Result<()> {
    let has_contents = |name: &str| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() > 0);
    let path = folder.join(DESCRIPTION);
    if !has_contents(DESCRIPTION) {
        let foreign = [GAMES, OPENINGS, REPORT].into_iter().find(|name| has_contents(name));
        let cause = format!("it is in the way, and no {DESCRIPTION} says that a match wrote it");
        return foreign.map_or(Ok(()), |name| Err(Error::invalid(&folder.join(name), cause)));
    }
    let differences = description::differences(&path, &hexabang_records::read_text(&path)?, settings)?;
    if differences.is_empty() {
        Ok(())
    } else if has_contents(GAMES) {
        Err(Error::OtherMatch { folder: folder.to_owned(), differences: printable(&differences.join("; ")) })
    } else {
        // That match never finished a game, most likely because of a mistake that is now being mended.
        let openings = folder.join(OPENINGS);
        fs::write(&openings, "").map_err(Error::io(&openings))
    }
}
