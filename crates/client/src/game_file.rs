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
        if let Some(number) = self.number {
            records = vec![records.swap_remove(index_of(number.get(), &records)?)];
        }
        check_rules(self.game, &records)?;
        Ok(records)
    }
}

/// Where the game that `--number` names is in `records`.
pub(crate) fn index_of(number: usize, records: &[Record]) -> anyhow::Result<usize> {
    let missing = || wrong_call(format!("there is no game {number}: the file holds {}", records.len()));
    number.checked_sub(1).filter(|&index| index < records.len()).ok_or_else(missing)
}

/// Refuses a `--game` that contradicts the file.
pub(crate) fn check_rules(given: Option<Rules>, records: &[Record]) -> anyhow::Result<()> {
    let mut stated = records.iter().map(|record| record.game.rules());
    match given.and_then(|given| stated.find(|rules| rules.variant() != given.variant())) {
        Some(other) => Err(wrong_call(format!("--game does not fit: the file says that it holds {other}"))),
        None => Ok(()),
    }
}

fn read_standard_input(rules: Option<Rules>) -> anyhow::Result<Vec<Record>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(hexabang_records::read(&bytes, None, rules)?)
}
