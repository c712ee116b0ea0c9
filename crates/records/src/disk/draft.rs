//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::{NamedTempFile, TempPath};

const PREFIX: &str = ".saving-";
const RANDOM_LETTERS: usize = 6;

/// The new contents of a file. Whenever the program or the machine stops, the file has its old contents
/// or all of the new ones; a draft that is dropped changes nothing.
///
/// A symbolic link is followed, even to a file that is not there yet, and the file keeps its permissions.
/// A draft is a locked `.saving-*` file beside it. Starting one removes those of that folder that a
/// killed program left behind.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.txt");
/// std::fs::write(&path, "f5d6\n")?;
/// let mut draft = hexabang_records::Draft::new(&path)?;
/// draft.write_all(b"f5f6\n")?;
/// let copy = draft.commit_keeping_copy()?.unwrap();
/// assert!(copy.ends_with("games.old1.txt"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Draft {
    output: BufWriter<File>,
    /// The name that the caller gave, beside which a copy goes.
    path: PathBuf,
    /// The draft's own name and the one that it will take. A pipe or a device is written to directly,
    /// since renaming would replace it.
    rename: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// Starts to replace the file at `path`, which need not exist.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref().to_owned();
        if fs::metadata(&path).is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self { output: BufWriter::new(File::create(&path)?), path, rename: None });
        }
        let target = follow_links(&path)?;
        remove_abandoned_drafts(folder_of(&target));
        let (file, name) = locked_file_beside(&target, &target)?.into_parts();
        Ok(Self { output: BufWriter::new(file), path, rename: Some((name, target)) })
    }

    /// On Unix, lets only its owner read the file. Call it before writing a secret.
    #[doc(hidden)]
    pub fn make_private(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        self.output.get_ref().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        Ok(())
    }

    /// Puts the draft in the file's place.
    pub fn commit(mut self) -> io::Result<()> {
        self.output.flush()?;
        if let Some((name, target)) = self.rename {
            self.output.get_ref().sync_all()?;
            name.persist(&target)?;
            // The new name is on the disk only once its folder is. Not every system can sync a folder.
            let _ = File::open(folder_of(&target)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    /// Like [`Draft::commit`], but first copies `games.sgf` to the first of `games.old1.sgf`,
    /// `games.old2.sgf` and so on that is free, unless the draft begins with all that the file holds.
    ///
    /// Returns the copy. After an error the file is as it was, and there is no copy.
    pub fn commit_keeping_copy(mut self) -> io::Result<Option<PathBuf>> {
        self.output.flush()?;
        let mut written = self.output.get_ref();
        let copy = match &self.rename {
            Some((_, target))
                if target.exists() && !begins_with(written.rewind().map(|()| written)?, target)? =>
            {
                let failure =
                    |error: io::Error| io::Error::new(error.kind(), format!("cannot keep a copy: {error}"));
                Some(copy_aside(&self.path).map_err(failure)?)
            }
            _ => None,
        };
        self.commit().inspect_err(|_| copy.iter().for_each(|copy| _ = fs::remove_file(copy)))?;
        Ok(copy)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

/// A new file in the folder of `path`, with the permissions of `model` if that exists.
fn locked_file_beside(path: &Path, model: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    // Made by hand because a temporary file is private, and a saved game should follow the umask.
    let file = builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).make_in(folder_of(path), create_locked)?;
    if let Ok(metadata) = fs::metadata(model) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(file)
}

fn create_locked(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    // Where nothing can be locked, nothing is taken for abandoned either.
    let _ = file.lock();
    Ok(file)
}

/// The system releases a lock when its holder dies, so a draft that can be locked belongs to nobody.
fn remove_abandoned_drafts(folder: &Path) {
    let is_draft_name = |name: &str| {
        let letters = name.strip_prefix(PREFIX).unwrap_or_default();
        letters.len() == RANDOM_LETTERS && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_draft_name) && is_abandoned(&entry).unwrap_or(false) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(draft: &fs::DirEntry) -> io::Result<bool> {
    const TIME_TO_LOCK: Duration = Duration::from_secs(10);
    let metadata = draft.metadata()?;
    // A draft is locked after it is made and before it is written.
    let was_locked = metadata.len() > 0 || metadata.modified()?.elapsed().is_ok_and(|age| age > TIME_TO_LOCK);
    Ok(metadata.is_file() && was_locked && File::open(draft.path())?.try_lock().is_ok())
}

/// The copy gets its name only once it is whole.
fn copy_aside(path: &Path) -> io::Result<PathBuf> {
    let mut copy = locked_file_beside(&std::path::absolute(path)?, path)?;
    io::copy(&mut File::open(path)?, copy.as_file_mut())?;
    copy.as_file().sync_all()?;
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut number = 1;
    loop {
        let name = path.with_extension(format!("old{number}{extension}"));
        match copy.persist_noclobber(&name) {
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => copy = taken.file,
            named => return Ok(named.map(|_| name)?),
        }
        number += 1;
    }
}

/// Whether `whole` begins with all that the file at `start` holds.
pub(super) fn begins_with(whole: impl Read, start: &Path) -> io::Result<bool> {
    let (mut whole, mut start) = (BufReader::new(whole), BufReader::new(File::open(start)?));
    loop {
        let (one, other) = (whole.fill_buf()?, start.fill_buf()?);
        let length = one.len().min(other.len());
        if length == 0 || one[..length] != other[..length] {
            return Ok(other.is_empty());
        }
        whole.consume(length);
        start.consume(length);
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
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
