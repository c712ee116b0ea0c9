//! `hexabang analyze`.

mod json;
mod text;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use hexabang_engine::{Game, Line, Rules, SearchOptions, Searcher};
use hexabang_play::analysis::{Judgement, examine, judge_against, review_nodes};
use hexabang_records::Record;

use crate::game_file;

const EXAMPLES: &str = "\
Examples:
  hexabang analyze game.sgf
  hexabang analyze run1/games.jsonl --number 7 --time 1000
  hexabang analyze game.psq --game renju --depth 8 --json
  echo 4453 | hexabang analyze - --lines all --time 5000

? marks a mistake and ?? a blunder. \"Wins in 3\" counts the winner's own moves.";

/// How many moves are ranked in a record that has none of its own.
const DEFAULT_LINES: usize = 3;

/// Score each move of a saved game, mark the mistakes and give the better moves
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: game_file::Args,

    /// Milliseconds for each search; a move takes one to three
    #[arg(long, value_name = "MS")]
    time: Option<u64>,

    /// The most plies to look ahead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(SearchOptions::MAX_DEPTH)))]
    depth: Option<u32>,

    /// The most positions for each search [default: about a tenth of a second's worth, with no other limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Also rank this many moves, or all, in each position up to the last [default: 3 for a lone diagram]
    #[arg(long, value_name = "N|all", value_parser = crate::terminal::parse_lines)]
    lines: Option<usize>,

    /// How many threads search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    threads: u8,

    /// Print a line of JSON for each move
    #[arg(long)]
    json: bool,
}

impl Args {
    fn options(&self, rules: Rules, lines: Option<usize>) -> SearchOptions {
        let mut options = SearchOptions::default();
        let default = (self.depth.is_none() && self.time.is_none()).then(|| review_nodes(rules));
        (options.time, options.nodes) = (self.time.map(Duration::from_millis), self.nodes.or(default));
        (options.depth, options.threads) = (self.depth, self.threads.into());
        options.lines = lines.unwrap_or(1);
        options
    }
}

/// What was found in one position of a game.
struct Finding<'a> {
    position: &'a Game,
    /// Of the move that was played there, unless the record ends there.
    judgement: Option<Judgement>,
    /// The ranked moves, if they are wanted.
    lines: &'a [Line],
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    for numbered in args.input.games()? {
        let (number, record) = numbered?;
        if args.json {
            go_over(&record, &args, |finding| outln!("{}", json::row(number, finding)))?;
        } else {
            text::heading(number, &record)?;
            text::summary(&record, &go_over(&record, &args, text::finding)?)?;
        }
    }
    Ok(())
}

/// Shows each finding as it comes, and so stops searching if nobody reads them any more.
fn go_over(
    record: &Record,
    args: &Args,
    show: impl Fn(&Finding<'_>) -> std::io::Result<()>,
) -> std::io::Result<Vec<Judgement>> {
    let moves = record.game.moves();
    let lines = args.lines.or(moves.is_empty().then_some(DEFAULT_LINES));
    let (options, never) = (args.options(record.game.rules(), lines), AtomicBool::new(false));
    let (mut searcher, mut position, mut judgements) = (Searcher::new(), record.game.start(), Vec::new());
    for ply in 0..moves.len() + usize::from(lines.is_some()) {
        let Some(report) = examine(&mut searcher, &position, &options, &never) else { break };
        let judge = |&played| judge_against(&mut searcher, &position, &report, played, &options, &never);
        let fair =
            |judged: Judgement| judged.under(record.opening_rule()).excusing(record.prescribed_moves());
        let judgement = moves.get(ply).and_then(judge).map(fair);
        show(&Finding { position: &position, judgement, lines: lines.map_or(&[], |_| &report.lines) })?;
        judgements.extend(judgement);
        if judgement.is_none_or(|judgement| position.play(judgement.played).is_err()) {
            break;
        }
    }
    Ok(judgements)
}
