//! `hexabang grade`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;
use hexabang_arena::Roster;
use hexabang_arena::grade::{self, Row, Settings};
use hexabang_engine::Rules;
use hexabang_records::Draft;

use crate::exit::wrong_call;

const EXAMPLES: &str = "\
Examples:
  hexabang grade roster.csv --game hexabang --csv marks.csv
  hexabang grade roster.csv --game connect4 --seed 2718 --time 50 --json

A broken entrant is a row like any other, so the exit status is 0 whatever the marks.";

/// Mark each entrant of a roster: conformance, tactics, and the highest level that it beats
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A CSV file with the columns name and player
    roster: PathBuf,

    #[command(flatten)]
    encoding: crate::encoding::Args,

    /// The game, with an optional size
    #[arg(short, long, default_value = "hexabang")]
    game: Rules,

    /// Milliseconds for a move, for an entrant with no limit of its own
    #[arg(long, value_name = "MS", default_value_t = 100)]
    time: u32,

    /// Milliseconds by which a move may be late
    #[arg(long, value_name = "MS", default_value_t = 2000)]
    margin: u32,

    /// How many tactics to set
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u16).range(1..=1000))]
    tactics: u16,

    /// Games against each level; it takes more than half of the points to beat one
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u16).range(1..=1000))]
    games: u16,

    /// The highest level to try; 0 plays no games
    #[arg(long, value_name = "LEVEL", default_value_t = 10, value_parser = value_parser!(u8).range(0..=10))]
    max_level: u8,

    /// Where the tactics and the openings come from
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How many entrants to grade at once [default: one a core]
    #[arg(short = 'j', long, value_name = "N")]
    concurrency: Option<NonZeroUsize>,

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
    fn settings(&self) -> Settings {
        let mut settings = Settings::new(self.game);
        (settings.time, settings.margin) =
            (Duration::from_millis(self.time.into()), Duration::from_millis(self.margin.into()));
        (settings.tactics, settings.games) = (self.tactics.into(), self.games.into());
        (settings.max_level, settings.seed) = (self.max_level, self.seed);
        let cores = || std::thread::available_parallelism().ok();
        settings.concurrency = self.concurrency.or_else(cores).unwrap_or(NonZeroUsize::MIN);
        settings
    }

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

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut roster = Roster::load(&args.roster, args.encoding.given, args.game)?;
    let credentials = args.access.credentials([])?;
    for player in roster.entrants.iter_mut().filter_map(|entrant| entrant.player.as_mut()) {
        credentials.grant(player);
    }
    let (settings, spreadsheet) = (args.settings(), args.spreadsheet()?);

    let (mut rows, mut shown) = (Vec::new(), Ok(()));
    let on_row = |row: &Row| {
        rows.push(row.clone());
        if !args.json {
            errln!("graded {} of {}: {}", rows.len(), roster.entrants.len(), row.name);
        } else if shown.is_ok() {
            shown = serde_json::to_string(row).map_err(Into::into).and_then(|line| outln!("{line}"));
        }
    };
    super::block_on(async {
        tokio::select! {
            _ = grade::grade(&roster, &settings, on_row) => Ok(()),
            signal = crate::signals::termination() => Ok(signal?),
        }
    })?;

    if let Some(mut draft) = spreadsheet {
        let written = draft.write_all(grade::csv(&roster, &rows).as_bytes());
        if let Some(copy) =
            written.and_then(|()| draft.commit_keeping_copy()).context("cannot write --csv")?
        {
            errln!("The marks that were there are kept in {}", copy.display());
        }
    }
    shown.and_then(|()| if args.json { Ok(()) } else { outln!("{}", grade::table(&rows)) })?;
    ensure!(
        rows.len() == roster.entrants.len(),
        "interrupted after {} of {} entrants",
        rows.len(),
        roster.entrants.len()
    );
    Ok(())
}
