//! `hexabang perft`

use std::time::Instant;

use hexabang_engine::{Game, Rules};

use crate::exit::wrong_call;

const EXAMPLES: &str = "\
Examples:
  hexabang perft --game othello --depth 9
  hexabang perft --game connect4 --moves 4453 --depth 6 --divide";

/// Count the move sequences of a given length, to check and time a move generator
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game, as NAME or NAME:WIDTHxHEIGHT
    #[arg(short, long, default_value = "hexabang")]
    game: Rules,

    /// The length of the sequences, in plies; a pass is a ply
    #[arg(short, long, value_parser = clap::value_parser!(u32).range(0..=100))]
    depth: u32,

    /// Count from the position after these moves
    #[arg(short, long, value_name = "LIST", allow_hyphen_values = true)]
    moves: Option<String>,

    /// Also give the count under each first move
    #[arg(long)]
    divide: bool,

    /// Print one JSON object
    #[arg(long, conflicts_with = "divide")]
    json: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut game = Game::new(args.game);
    let moves = args.moves.unwrap_or_default();
    game.play_list(&moves).map_err(|error| wrong_call(format!("--moves: {error}")))?;

    let started = Instant::now();
    let nodes =
        if args.divide && args.depth > 0 { divide(game, args.depth)? } else { game.perft(args.depth) };
    let time = started.elapsed();

    if args.json {
        let (game, time) = (args.game.to_string(), time.as_millis());
        outln!("{}", serde_json::json!({ "game": game, "depth": args.depth, "nodes": nodes, "time": time }))?;
    } else {
        outln!("{nodes}")?;
        errln!("{} at depth {} in {time:.3?}", args.game, args.depth);
    }
    Ok(())
}

fn divide(mut game: Game, depth: u32) -> anyhow::Result<u64> {
    let mut total = 0;
    for mv in game.legal_moves() {
        game.play(mv)?;
        let nodes = game.perft(depth - 1);
        game.undo();
        outln!("{mv} {nodes}")?;
        total += nodes;
    }
    Ok(total)
}
