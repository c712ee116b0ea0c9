//! The arguments of a command that reads game records.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Context;
use hexabang_engine::Rules;
use hexabang_records::{MAX_FILE_BYTES, Record};

use crate::exit::wrong_call;

/// The name of standard input or output, where a file is expected.
pub(crate) const STANDARD_STREAM: &str = "-";

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The game records to read (.jsonl, .sgf, .psq, .pgn or .txt), or - for standard input
    file: PathBuf,

    /// Which game the file holds, where it does not say, such as renju or connect4:9x7
    #[arg(short, long)]
    game: Option<Rules>,

    /// Take only this game of the file, counted from 1
    #[arg(short, long, value_name = "N")]
    number: Option<NonZeroUsize>,
}

impl Args {
    /// The number, in the file, of the first game that [`Self::read`] returns.
    pub(crate) fn first_number(&self) -> usize {
        self.number.map_or(1, usize::from)
    }

    pub(crate) fn read(&self) -> anyhow::Result<Vec<Record>> {
        let mut records = if self.file == Path::new(STANDARD_STREAM) {
            read_standard_input(self.game).context("standard input")?
        } else {
            hexabang_records::load(&self.file, self.game)?
        };
        match self.number.map(usize::from) {
            Some(number) if number > records.len() => {
                return Err(wrong_call(format!(
                    "there is no game {number}: the file holds {}",
                    records.len()
                )));
            }
            Some(number) => records = vec![records.swap_remove(number - 1)],
            None => {}
        }
        let mut stated = records.iter().map(|record| record.game.rules());
        match self.game.and_then(|given| stated.find(|rules| rules.variant() != given.variant())) {
            Some(other) => {
                Err(wrong_call(format!("--game does not fit: the file says that it holds {other}")))
            }
            None => Ok(records),
        }
    }
}

fn read_standard_input(rules: Option<Rules>) -> anyhow::Result<Vec<Record>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(hexabang_records::read(&bytes, None, rules)?)
}
