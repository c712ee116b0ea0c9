//! Moving in the games that earlier versions kept in `unfinished/`, a stored session in each file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use hexabang_play::{Resources, Saved, Session, Terms};

use crate::folder::unless_missing;
use crate::{Entry, Header, Store};

impl Store {
    /// Returns the files that had to stay, each with the reason.
    pub(crate) fn take_over_unfinished(&self) -> Vec<String> {
        let folder = self.state_folder.join("unfinished");
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|file| file.path());
        let mut paths: Vec<PathBuf> =
            paths.filter(|path| path.extension() == Some("jsonl".as_ref())).collect();
        paths.sort();
        let failure =
            |path: &PathBuf| self.take_over(path).err().map(|error| format!("{}: {error}", path.display()));
        let failures = paths.iter().filter_map(failure).collect();
        // This fails, as it should, if anything is left.
        _ = fs::remove_dir(folder);
        failures
    }

    /// The old file goes only once the new one is on the disk.
    fn take_over(&self, path: &Path) -> io::Result<()> {
        let lock = self.lock()?;
        let Some(bytes) = unless_missing(fs::read(path))? else { return Ok(()) };
        let saved = Saved::read(serde_json::from_slice(&bytes)?).map_err(io::Error::other)?;
        let session = serde_json::to_string(&saved)?;
        // The session only describes the game. Its players are stored as they were, even one that is missing now.
        let players = saved.clone().seat_players([None, None]).unwrap_or_else(|_| saved.placeholders());
        let document = saved.open(players, Terms::default()).map_err(io::Error::other)?;
        let revision = Session::new(document, Resources::for_owner(1)).revision();
        let header = Header::new(revision.summary, fs::metadata(path)?.modified()?);
        lock.add(&Entry { header, record: revision.record, session })?;
        fs::remove_file(path)
    }
}
