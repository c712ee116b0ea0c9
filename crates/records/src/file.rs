//! Records on disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use hexabang_engine::Rules;

use crate::error::Result;
use crate::{Error, Format, MAX_FILE_BYTES, Record, decode};

/// Reads every game in a file, in the format that its extension names or else that it looks like.
///
/// `rules` says which game is meant where the file does not, as for [`read`](crate::read).
pub fn load(path: impl AsRef<Path>, rules: Option<Rules>) -> Result<Vec<Record>> {
    let path = path.as_ref();
    naming(path, || crate::read(&read_bytes(path)?, Format::from_path(path).ok(), rules))
}

/// Writes games in the format that the extension names. The file is replaced whole or not at all.
pub fn save(path: impl AsRef<Path>, records: &[Record]) -> Result<()> {
    let path = path.as_ref();
    naming(path, || {
        let text = crate::write(records, Format::from_path(path)?)?;
        Ok(write_atomically(path, text.as_bytes())?)
    })
}

/// Reads any text file of at most [`MAX_FILE_BYTES`] and [`decode`]s it.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    naming(path, || Ok(decode(&read_bytes(path)?)))
}

/// Replaces a file so that, whenever the program or the machine stops, it has its old contents or its
/// new ones. A symbolic link is followed, even to a file that is not there yet, and the file keeps its
/// permissions.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(&path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // Renaming would replace a pipe or a device rather than write to it.
        return fs::write(path, bytes);
    }
    let path = follow_links(path.as_ref())?;
    let folder = path.parent().unwrap_or(&path);
    // Made by hand because a temporary file is private, and a saved game should follow the umask.
    let mut draft =
        tempfile::Builder::new().prefix(".saving-").make_in(folder, |name| File::create_new(name))?;
    draft.write_all(bytes)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Unlike [`fs::canonicalize`], this does not need the last link to lead to anything.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    const LIMIT: u64 = MAX_FILE_BYTES as u64;
    let file = File::open(path)?;
    if file.metadata()?.len() > LIMIT {
        return Err(Error::TooLarge);
    }
    // A pipe does not know its length.
    let mut bytes = Vec::new();
    file.take(LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(bytes) }
}

fn naming<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| Error::InFile { path: path.to_owned(), error: Box::new(error) })
}
