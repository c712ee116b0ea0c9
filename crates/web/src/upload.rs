//! A file that is too large for one message. The owner's page sends it in parts, and it waits on disk.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use base64::Engine;
use hexabang_records::{Format, Source};
use serde::Deserialize;

/// The bytes from `offset` on, in Base64, of a file with this name and size.
#[derive(Deserialize)]
pub(crate) struct Part {
    name: String,
    size: u64,
    offset: u64,
    data: String,
}

/// The parts so far. The file has no name, so it goes when this does.
pub(crate) struct Upload(File);

impl Upload {
    /// Adds `part` to what came `before` it. The first part begins a new file.
    pub(crate) fn extended(before: Option<Self>, part: &Part) -> io::Result<Self> {
        let bytes = base64::prelude::BASE64_STANDARD.decode(&part.data).map_err(io::Error::other)?;
        let limit = Format::max_bytes_of(&part.name);
        if part.size.max(part.offset.saturating_add(bytes.len() as u64)) > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        let mut file = before.filter(|_| part.offset > 0).map_or_else(tempfile::tempfile, |it| Ok(it.0))?;
        if file.seek(SeekFrom::End(0))? != part.offset {
            return Err(io::Error::other("a part of the file is missing; choose it again"));
        }
        file.write_all(&bytes)?;
        Ok(Self(file))
    }

    pub(crate) fn source(&self) -> Option<Source> {
        Source::from_file(self.0.try_clone().ok()?, u64::MAX).ok()
    }
}
