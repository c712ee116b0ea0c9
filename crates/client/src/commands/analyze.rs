//! `hexabang analyze`.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hexabang_engine::{Score, SearchOptions, Side};
use hexabang_records::Record;
use hexabang_table::analysis::{Judgement, Verdict, analyze};
use hexabang_table::printable;
use serde_json::json;

use crate::game_file;

const EXAMPLES: &str = "\
Examples:
  hexabang analyze game.sgf
  hexabang analyze run1/games.jsonl --number 7 --time 1000
  hexabang analyze game.psq --game renju --depth 8 --json

Scores are for the first player. ? marks a mistake and ?? a blunder.";

const DEFAULT_TIME: Duration = Duration::from_millis(200);

/// Score each move of a saved game, mark the mistakes and give the better moves
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: game_file::Args,

    /// Milliseconds for each search; a move takes one to three [default: 200, with no other limit]
    #[arg(long, value_name = "MS")]
    time: Option<u64>,

    /// The most plies to look ahead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(SearchOptions::MAX_DEPTH)))]
    depth: Option<u32>,

    /// The most positions for each search
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// How many threads search
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    threads: u8,

    /// Print a line of JSON for each move
    #[arg(long)]
    json: bool,
}

impl Args {
    fn options(&self) -> SearchOptions {
        let mut options = SearchOptions::default();
        let default = (self.depth.is_none() && self.nodes.is_none()).then_some(DEFAULT_TIME);
        options.time = self.time.map(Duration::from_millis).or(default);
        (options.depth, options.nodes, options.threads) = (self.depth, self.nodes, self.threads.into());
        options
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let options = args.options();
    for (number, record) in (args.input.first_number()..).zip(args.input.read()?) {
        if args.json {
            judge_each(&record, &options, |judgement| outln!("{}", json_line(number, judgement)))?;
        } else {
            show_heading(number, &record)?;
            show_summary(&record, &judge_each(&record, &options, show_move)?)?;
        }
    }
    Ok(())
}

/// Shows each judgement as it comes, and stops searching if nobody reads them any more.
fn judge_each(
    record: &Record,
    options: &SearchOptions,
    show: impl Fn(&Judgement) -> io::Result<()>,
) -> io::Result<Vec<Judgement>> {
    let (stop, mut shown) = (AtomicBool::new(false), Ok(()));
    let judgements = analyze(&record.game, options, &stop, |judgement| {
        shown = show(judgement);
        stop.store(shown.is_err(), Ordering::Relaxed);
    });
    shown.map(|()| judgements)
}

fn json_line(number: usize, judgement: &Judgement) -> serde_json::Value {
    json!({
        "game": number,
        "number": judgement.ply + 1,
        "side": judgement.side.to_string(),
        "move": judgement.played.to_string(),
        "score": judgement.score.0,
        "verdict": judgement.verdict.to_string(),
        "best": judgement.best.to_string(),
        "best_score": judgement.best_score.0,
    })
}

fn player(record: &Record, side: Side) -> String {
    let colour = record.game.rules().variant().colour(side);
    match record.name(side) {
        "" => format!("{side} ({colour})"),
        name => format!("{} ({side}, {colour})", printable(name)),
    }
}

fn show_heading(number: usize, record: &Record) -> io::Result<()> {
    let [first, second] = Side::BOTH.map(|side| player(record, side));
    outln!("Game {number}, {}: {first} against {second}", record.game.rules())?;
    outln!("   #  side    move      score")
}

fn show_move(judgement: &Judgement) -> io::Result<()> {
    let Judgement { ply, side, played, score, best, best_score, verdict, .. } = *judgement;
    let mark = match verdict {
        Verdict::Mistake => "?",
        Verdict::Blunder => "??",
        _ => "",
    };
    let mut line = format!("{:4}  {side:6}  {:8}  {}", ply + 1, format!("{played}{mark}"), in_words(score));
    if !mark.is_empty() {
        line = format!("{line:43} {verdict}: {best} was better ({})", in_words(best_score));
    }
    outln!("{line}")
}

fn in_words(score: Score) -> String {
    match score.win_in() {
        Some((winner, plies)) => format!("{winner} wins in {plies}"),
        None => format!("{:+}", score.0),
    }
}

fn show_summary(record: &Record, judgements: &[Judgement]) -> io::Result<()> {
    let result = record.result.map_or("unfinished".to_owned(), |outcome| outcome.to_string());
    outln!("Result: {result}{}", record.reason.map(|reason| format!(" ({reason})")).unwrap_or_default())?;
    for side in Side::BOTH {
        let [mistakes, blunders] = [Verdict::Mistake, Verdict::Blunder].map(|verdict| {
            let count = judgements.iter().filter(|one| (one.side, one.verdict) == (side, verdict)).count();
            format!("{count} {verdict}{}", if count == 1 { "" } else { "s" })
        });
        outln!("{}: {mistakes}, {blunders}", player(record, side))?;
    }
    outln!()
}
