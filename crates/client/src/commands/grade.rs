//! `hexabang grade`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use hexabang_arena::Roster;
use hexabang_arena::grade::{self, Row, Settings};
use hexabang_records::Draft;

use crate::exit::wrong_call;

const EXAMPLES: &str = "\
Examples:
  hexabang grade roster.csv --game hexabang --csv marks.csv
  hexabang grade roster.csv --game connect4 --seed 2718 --time 50 --json

A broken entrant is a row like any other, so the exit status is 0 whatever the marks. One that cannot be
started or reached is not graded, and its marks are left empty.";

/// Mark each entrant of a roster: conformance, tactics, and the highest level that it beats
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A CSV file with the columns name and player
    roster: PathBuf,

    #[command(flatten)]
    encoding: crate::encoding::Args,

    #[command(flatten)]
    settings: Settings,

    /// Decides the tactics and the openings [default: a new one, which is printed]
    #[arg(long)]
    seed: Option<u64>,

    /// Also write the marks to this file, with the roster's other columns
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Print a line of JSON for each entrant, instead of the table
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    access: crate::access::Args,
}

impl Args {
    /// Begun before the grading, so that a wrong path costs no work.
    fn spreadsheet(&self) -> anyhow::Result<Option<Draft>> {
        let Some(path) = &self.csv else { return Ok(None) };
        if path.canonicalize().is_ok_and(|path| self.roster.canonicalize().is_ok_and(|roster| roster == path))
        {
            return Err(wrong_call("--csv would overwrite the roster"));
        }
        Draft::new(path).map(Some).with_context(|| format!("cannot write {}", path.display()))
    }
}

pub(crate) fn run(mut args: Args) -> anyhow::Result<()> {
    let mut roster = Roster::load(&args.roster, args.encoding.given, args.settings.rules)?;
    let credentials = args.access.credentials([])?;
    for player in roster.entrants.iter_mut().filter_map(|entrant| entrant.player.as_mut()) {
        credentials.grant(player);
    }
    args.settings.seed = args.seed.unwrap_or_else(grade::random_seed);
    let (settings, spreadsheet) = (&args.settings, args.spreadsheet()?);
    if args.seed.is_none() {
        errln!("The tasks are drawn from a new seed; --seed {} sets them again.", settings.seed);
    }

    let mut marks = Marks::new(&roster, args.json);
    let grading = grade::grade(&roster, settings, |index, row| marks.add(index, row));
    let graded = super::block_on(async { Ok(super::until_interrupted(grading).await?) });

    // The marks go to both places before an error is reported, so that a failure in one loses nothing.
    let printed = marks.print_the_rest();
    let written = spreadsheet.map_or(Ok(()), |draft| write_csv(draft, &grade::csv(&roster, &marks.rows)));
    written.context("cannot write --csv").and(graded).and(printed.map_err(Into::into))?;
    let (done, all) = (marks.done.len(), marks.rows.len());
    ensure!(done == all, "interrupted after {done} of {all} entrants");
    Ok(())
}

fn write_csv(mut draft: Draft, csv: &str) -> io::Result<()> {
    draft.write_all(csv.as_bytes())?;
    if let Some(copy) = draft.commit_keeping_copy()? {
        errln!("The marks that were there are kept in {}", copy.display());
    }
    Ok(())
}

/// A row for every entrant, filled in as each is graded.
struct Marks {
    rows: Vec<Row>,
    /// The indices of the rows that are filled in.
    done: HashSet<usize>,
    as_json: bool,
    /// How many lines of JSON have been printed.
    printed: usize,
}

impl Marks {
    fn new(roster: &Roster, as_json: bool) -> Self {
        let rows = roster.entrants.iter().map(|entrant| Row::ungraded(entrant, "the run was interrupted"));
        Self { rows: rows.collect(), done: HashSet::new(), as_json, printed: 0 }
    }

    fn add(&mut self, index: usize, row: Row) {
        self.done.insert(index);
        errln!("finished {} of {}: {}", self.done.len(), self.rows.len(), row.name);
        self.rows[index] = row;
        // Lines keep the roster's order. One that cannot be printed is tried again, and reported, at the end.
        while self.as_json && self.done.contains(&self.printed) && self.print_line().is_ok() {}
    }

    fn print_line(&mut self) -> io::Result<()> {
        outln!("{}", serde_json::to_string(&self.rows[self.printed])?)?;
        self.printed += 1;
        Ok(())
    }

    fn print_the_rest(&mut self) -> io::Result<()> {
        if self.as_json {
            (self.printed..self.rows.len()).try_for_each(|_| self.print_line())
        } else {
            outln!("{}", grade::table(&self.rows))
        }
    }
}
