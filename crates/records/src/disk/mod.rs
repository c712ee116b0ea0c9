//! Records on disk.

mod collection;
mod draft;

use std::io::{self, Write};
use std::path::Path;

pub use collection::Collection;
pub use draft::Draft;

use crate::error::{Result, naming};
use crate::input::Source;
use crate::{Encoding, MAX_FILE_BYTES, decode};

/// Reads any text file of at most [`MAX_FILE_BYTES`] and [`decode`]s it.
pub fn read_text(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Result<String> {
    let path = path.as_ref();
    naming(path, || decode(&Source::open(path, MAX_FILE_BYTES as u64)?.next_bytes(MAX_FILE_BYTES)?, encoding))
}

/// Replaces a file with `bytes`, as a [`Draft`] does.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::new(path)?;
    draft.write_all(bytes)?;
    draft.commit()
}
