//! One game's file. It has three lines of JSON, in the order in which readers can stop: a [`Header`] for the
//! list, a record for an export, and the [`Saved`] session.

use std::io::{self, BufRead};
use std::time::SystemTime;

use hexabang_play::{Saved, Summary};
use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Header {
    version: u64,
    /// When something was last played or entered, in milliseconds since 1970.
    pub changed: u64,
    pub summary: Summary,
}

/// A stored game.
#[derive(Clone, Debug)]
pub struct Entry {
    pub header: Header,
    pub(crate) record: String,
    pub(crate) session: String,
}

impl Header {
    pub(crate) fn new(summary: Summary, changed: SystemTime) -> Self {
        let since_1970 = changed.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Self { version: VERSION, changed: since_1970.as_millis().try_into().unwrap_or(u64::MAX), summary }
    }

    pub(crate) fn parse(line: &str) -> io::Result<Self> {
        let header: Self = serde_json::from_str(line)?;
        match header.version {
            VERSION => Ok(header),
            _ => Err(io::Error::other(hexabang_play::Error::OtherVersion)),
        }
    }
}

impl Entry {
    pub(crate) fn read(file: &mut impl BufRead) -> io::Result<Self> {
        let header = Header::parse(&next_line(file)?)?;
        Ok(Self { header, record: next_line(file)?, session: next_line(file)? })
    }

    pub(crate) fn text(&self) -> io::Result<String> {
        Ok(format!("{}\n{}\n{}\n", serde_json::to_string(&self.header)?, self.record, self.session))
    }

    pub fn saved(&self) -> io::Result<Saved> {
        Saved::read(serde_json::from_str(&self.session)?).map_err(io::Error::other)
    }
}

pub(crate) fn next_line(file: &mut impl BufRead) -> io::Result<String> {
    file.lines().next().unwrap_or_else(|| Err(io::Error::other("the file is cut short")))
}
