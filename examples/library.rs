//! The engine as a library, with no server: rules, a search with progress, and a proof.
//!
//! ```sh
//! cargo run --release --example library
//! ```

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use hexabang_engine::{Game, SearchOptions, Searcher};

fn main() -> Result<()> {
    let mut game = Game::new("hexabang:10x10".parse()?);
    game.play_list("e5,e6,f5")?;

    // A refused move says why, and changes nothing.
    if let Err(why) = game.play("a1".parse()?) {
        println!("a1 {why}");
    }

    let mut options = SearchOptions::default();
    options.time = Some(Duration::from_millis(200));
    // Another thread could raise this to get the best move so far.
    let stop = AtomicBool::new(false);
    let report = Searcher::new().search(&game, &options, &stop, |line| {
        println!("depth {:2}: {} scores {}", line.depth, line.pv[0], line.score);
    })?;
    println!("{} plays {} after {} positions", game.turn(), report.best, report.nodes);
    game.play(report.best)?;

    let mut puzzle = Game::new("connect4".parse()?);
    puzzle.play_list("4455")?;
    options.time = Some(Duration::from_secs(10));
    let solution = puzzle.solve(&options)?;
    match solution.proof {
        Some(proof) => println!("Connect Four after 4455: {}, by column {}", proof.outcome, solution.best),
        None => println!("Connect Four after 4455: unknown"),
    }
    Ok(())
}
