//! The server's first line.

use std::fmt;

use crate::words::{Words, decimal, printable, quoted};
use crate::{BadReply, VERSION};

/// `SHP 1 NAME`, which a generator sends as soon as a client connects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Greeting {
    name: String,
}

impl Greeting {
    /// The greeting of a generator called `name`, by custom `program/version`.
    pub fn new(name: &str) -> Self {
        Self { name: printable(name) }
    }

    /// Reads a greeting, and refuses any other version of the protocol.
    pub fn parse(line: &[u8]) -> Result<Self, BadReply> {
        let line = printable(&String::from_utf8_lossy(line));
        let mut words = Words::new(&line);
        let is_shp = words.next().is_some_and(|word| word.eq_ignore_ascii_case("SHP"));
        match words.next().and_then(decimal::<u32>) {
            Some(VERSION) if is_shp => Ok(Self::new(words.rest())),
            Some(other) if is_shp => Err(BadReply(format!("expected SHP version {VERSION}, got {other}"))),
            _ => Err(BadReply(format!("expected the greeting 'SHP {VERSION} NAME', got {}", quoted(&line)))),
        }
    }

    /// What the generator calls itself. May be empty.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl fmt::Display for Greeting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "SHP {VERSION} {}", self.name)
    }
}
