//! `hexabang solve`: the exact results of a file of positions.

mod answer;
mod problem;
mod tally;

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Context;
use hexabang_engine::{Rules, SearchOptions, Searcher, Variant};

use answer::Answer;
use problem::Problem;
use tally::Tally;

const EXAMPLES: &str = "\
Examples:
  echo 4453 | hexabang solve --game connect4 -
  hexabang solve --game connect4 --no-book --threads 2 positions.txt
  hexabang solve --game othello endings.obf
  echo h8,a1,i8,a3,j8,a5 | hexabang solve --game gomoku --time 2000 -

Lines, each with an optional answer that is checked:
  Connect Four   4453 -2                     moves and score, as in Pascal Pons's sets
  Othello        --XO...-- X; G8:+18;        a board and its mover (.obf), or moves
  the others     h8,i9,h9; result=first      moves, and keys as in SHP's solve";

/// Five in a row can seldom be solved to the end, so its positions have a limit unless one is given.
const FIVE_IN_A_ROW_TIME: Duration = Duration::from_secs(10);
const LONGEST_LINE: u64 = 1 << 20;

/// Solve each position of a file, and check the answers that it gives
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// One position a line; - reads standard input
    file: PathBuf,
    /// The game, as NAME or NAME:WIDTHxHEIGHT
    #[arg(long)]
    game: Rules,
    /// How many threads work on each position
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=SearchOptions::MAX_THREADS as i64))]
    threads: u16,
    /// Search even the positions that are in the opening book
    #[arg(long)]
    no_book: bool,
    /// Give up on a position after so many milliseconds [default: never; five in a row: 10000]
    #[arg(long, value_name = "MS")]
    time: Option<u64>,
    /// Give up on a position after so many nodes
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The size of the transposition table in MiB [default: up to 64]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    table: Option<u32>,
}

impl Args {
    fn options(&self) -> SearchOptions {
        let may_never_end = !matches!(self.game.variant(), Variant::ConnectFour | Variant::Othello);
        let fallback = (may_never_end && self.nodes.is_none()).then_some(FIVE_IN_A_ROW_TIME);
        let mut options = SearchOptions::default();
        options.time = self.time.map(Duration::from_millis).or(fallback);
        options.nodes = self.nodes;
        options.threads = self.threads.into();
        options.book = !self.no_book;
        options.table_bytes = self.table.map(|mebibytes| (mebibytes as usize).saturating_mul(1 << 20));
        options
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let (lines, count) = open(&args.file)?;
    let (options, mut searcher, mut tally) = (args.options(), Searcher::new(), Tally::new(count));
    for (index, line) in lines.enumerate() {
        let line = line.context("cannot read standard input")?;
        let Some(text) = problem::content(&line) else { continue };
        match Problem::parse(args.game, text) {
            Ok(problem) => {
                let solution = searcher.solve(&problem.game, &options, &AtomicBool::new(false)).ok();
                let answer = Answer::new(&problem.game, solution.as_ref());
                tally.print(&answer.line(&problem))?;
                tally.count(index + 1, &problem, &answer, solution.map_or(0, |solution| solution.nodes));
            }
            Err(error) => tally.reject(index + 1, &error),
        }
    }
    tally.finish()
}

type Lines = Box<dyn Iterator<Item = io::Result<String>>>;

/// The lines, and how many positions they hold if that is known ahead.
fn open(path: &Path) -> anyhow::Result<(Lines, Option<u64>)> {
    let text = if path == Path::new("-") {
        let mut input = io::stdin().lock();
        let is_utf16 = input.fill_buf().context("cannot read standard input")?.contains(&0);
        if !is_utf16 {
            return Ok((Box::new(lines_as_they_come(input)), None));
        }
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).context("cannot read standard input")?;
        hexabang_records::decode(&bytes)
    } else {
        hexabang_records::read_text(path)?
    };
    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let count = lines.iter().filter_map(|line| problem::content(line)).count();
    Ok((Box::new(lines.into_iter().map(Ok)), Some(count as u64)))
}

/// So that a person or a program can wait for each answer before asking the next question.
fn lines_as_they_come(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let chunks = std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) {
            Ok(0) => None,
            Ok(length) if length as u64 == LONGEST_LINE => Some(Err(io::Error::other("a line is too long"))),
            read => Some(read.map(|_| hexabang_records::decode(&bytes))),
        }
    });
    // Where lines end in a bare carriage return, one chunk holds them all.
    chunks.flat_map(|chunk| match chunk {
        Ok(text) => text.lines().map(|line| Ok(line.to_owned())).collect(),
        Err(error) => vec![Err(error)],
    })
}
