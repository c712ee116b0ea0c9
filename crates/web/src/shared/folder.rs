//! Shared games on disk.
//!
//! A game's file has a line of JSON for each change, each the whole game, and its last complete line
//! counts. A line is added and synced before anybody is shown a move, so a crash or a power cut can leave only
//! the end of one unwritten.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hexabang_records::Draft;
use serde::de::DeserializeOwned;

/// A file that would pass this is begun again.
const MOST_FILE_BYTES: usize = 128 * 1024;
const EXTENSION: &str = "jsonl";

pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

impl Folder {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        create_private_folder(path)?;
        let lock = File::create(path.join("lock"))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another board is using that folder"),
            TryLockError::Error(error) => error,
        })?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub(super) fn names(&self) -> io::Result<Vec<String>> {
        let name = |entry: fs::DirEntry| {
            Some(entry.file_name().to_str()?.strip_suffix(EXTENSION)?.strip_suffix('.')?.to_owned())
        };
        Ok(fs::read_dir(&self.path)?.flatten().filter_map(name).collect())
    }

    pub(super) fn read<T: DeserializeOwned>(&self, name: &str) -> io::Result<T> {
        let bytes = fs::read(self.file(name))?;
        let mut lines = bytes.rsplit(|&byte| byte == b'\n');
        let last = lines.find_map(|line| serde_json::from_slice(line).ok());
        last.ok_or_else(|| io::Error::other("the file has no complete line"))
    }

    /// Adds `line` to a file that is known to have `length` bytes, or else begins it again. Returns its length.
    pub(super) fn write(&self, name: &str, line: &str, length: Option<usize>) -> io::Result<usize> {
        match length.map(|length| length + line.len()).filter(|&longer| longer <= MOST_FILE_BYTES) {
            Some(longer) => {
                let mut file = File::options().append(true).open(self.file(name))?;
                file.write_all(line.as_bytes())?;
                file.sync_data().map(|()| longer)
            }
            None => replace(&self.file(name), line).map(|()| line.len()),
        }
    }

    pub(super) fn remove(&self, name: &str) {
        _ = fs::remove_file(self.file(name));
    }

    fn file(&self, name: &str) -> PathBuf {
        self.path.join(format!("{name}.{EXTENSION}"))
    }
}

/// Leaves the old text or the new one. The files hold secrets, so only their owner may read them.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.make_private()?;
    draft.write_all(text.as_bytes())?;
    draft.commit()
}
