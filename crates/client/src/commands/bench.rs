//! `hexabang bench`

use hexabang_engine::{Benchmark, SearchOptions};

const EXAMPLES: &str = "\
The node count is the signature of a search: it is the same on every machine, and changes only when the
search or the evaluation does.

Examples:
  hexabang bench
  hexabang bench --depth 4 --json";

/// Search fixed positions of each game on one thread, and print nodes, speed and a signature
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Search to this depth, instead of each game's own
    #[arg(short, long, value_parser = clap::value_parser!(u32).range(1..=SearchOptions::MAX_DEPTH.into()))]
    depth: Option<u32>,

    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let benchmarks = hexabang_engine::bench(args.depth);
    if args.json {
        return benchmarks.into_iter().try_for_each(|benchmark| Ok(outln!("{}", to_json(&benchmark))?));
    }
    outln!("{:<20}{:>20}{:>10}{:>14}", "game", "nodes (signature)", "ms", "nodes/s")?;
    let mut signature = 0;
    for benchmark in benchmarks {
        let Benchmark { name, nodes, time, .. } = benchmark;
        outln!("{name:<20}{nodes:>20}{:>10}{:>14}", time.as_millis(), benchmark.nodes_per_second())?;
        signature += nodes;
    }
    Ok(outln!("{:<20}{signature:>20}", "all")?)
}

fn to_json(benchmark: &Benchmark) -> serde_json::Value {
    serde_json::json!({
        "game": benchmark.name,
        "nodes": benchmark.nodes,
        "time": benchmark.time.as_millis(),
        "nodes_per_second": benchmark.nodes_per_second(),
    })
}
