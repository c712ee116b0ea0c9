//! Rebuilds the list of sharp openings for Hexabang, in about half an hour.
//!
//! ```text
//! cargo run --release --example sharp_openings > sharp.txt && mv sharp.txt crates/arena/src/openings/
//! ```

use clap::Parser;
use hexabang_arena::find_sharp_openings;
use hexabang_engine::{Move, Rules};

#[derive(Parser)]
struct Args {
    /// The game and its board
    #[arg(long, default_value = "hexabang")]
    game: Rules,
    /// How many to find
    #[arg(long, default_value_t = 200)]
    count: usize,
}

fn main() {
    let args = Args::parse();
    println!(
        "# Sharp openings of {}, from the engine's own games. tools/sharp_openings.rs writes this file.",
        args.game
    );
    let seeds = 0..2 * args.count as u64;
    for game in find_sharp_openings(args.game, seeds).take(args.count) {
        println!("{}", game.moves().iter().map(Move::to_string).collect::<Vec<_>>().join(","));
    }
}
