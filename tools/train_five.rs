//! Trains a network of the five-in-a-row games by self-play.
//!
//! ```text
//! cargo run --release --features train --example train_five -- renju FOLDER
//! ```
//!
//! Each round plays games with the last round's network, and then fits the starting network afresh to the newest
//! games in the folder. Every step is seeded and saved there, so repeating the command resumes it.

mod five_weights;

use std::{fs, num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Parser, value_parser};
use hexabang_engine::{
    Rules, Shard, Variant, Weights,
    train_five::{self, Positions, SelfPlay, Trainer},
};

/// Games are saved in files of so many, which bounds what an interruption loses.
const GAMES_PER_FILE: u64 = 500;
/// So many files are in memory at once, under three gigabytes, and their positions are shuffled together.
const FILES_AT_ONCE: usize = 12;

#[derive(Parser)]
struct Args {
    /// The game whose rules are played
    game: Variant,
    /// Where the games and the weights go
    folder: PathBuf,
    /// Start from these weights, not from the embedded ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Start from random numbers
    #[arg(long, conflicts_with = "from")]
    from_nothing: bool,
    /// How many rounds to have when it ends
    #[arg(long, default_value_t = 4)]
    rounds: u64,
    /// How many files of 500 games a round plays
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u64).range(1..))]
    files: u64,
    /// The nodes of each move's search, which ranks four moves
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// How many of the newest rounds a fit learns from
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u64).range(1..))]
    window: u64,
    /// How often it goes through their games
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(1..))]
    epochs: u8,
    /// The rate at which it starts to learn
    #[arg(long, default_value_t = 0.004)]
    rate: f32,
    /// How much of a position's target is the next position's, from 0 (its own score) to 1 (the result)
    #[arg(long, default_value_t = 0.65)]
    lambda: f32,
    /// Where the games come from; give each run its own
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Only play share K of N of the next round's files, and fit nothing
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// How many threads play and fit
    #[arg(long, default_value_t = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))]
    threads: NonZeroUsize,
}

fn main() -> Result<()> {
    let args = Args::parse();
    ensure!((0.0..=1.0).contains(&args.lambda), "--lambda must be from 0 to 1");
    let known = five_weights::read(args.game, args.from.as_deref())?;
    let start = if args.from_nothing { train_five::random_weights() } else { known };
    fs::create_dir_all(&args.folder).with_context(|| format!("cannot create {}", args.folder.display()))?;
    check_folders_game(&args)?;
    let mut latest = start.clone();
    for round in 1..=args.rounds {
        let path = args.folder.join(format!("weights-{round}.bin"));
        if path.exists() {
            eprintln!("round {round}: keeping {}", path.display());
        } else {
            play(&args, round, Weights::from_bytes(&latest)?)?;
            if let Some(shard) = args.shard {
                eprintln!("round {round}: shard {shard} has its games");
                break;
            }
            hexabang_records::write_atomically(&path, &fit(&args, round, &start)?)?;
            eprintln!("round {round}: wrote {}", path.display());
        }
        latest = five_weights::read(args.game, Some(&path))?;
    }
    Ok(())
}

/// Refuses a folder of another game, whose files would be taken for this one's.
fn check_folders_game(args: &Args) -> Result<()> {
    let Some(path) = (0..args.files).map(|file| games_path(args, file)).find(|path| path.exists()) else {
        return Ok(());
    };
    let games = hexabang_records::read_text(&path, None)?;
    let played = games.split(' ').next().and_then(|word| word.parse().ok()).map_or(args.game, Rules::variant);
    ensure!(played == args.game, "{} has games of {played}; use another folder", args.folder.display());
    Ok(())
}

fn games_path(args: &Args, file: u64) -> PathBuf {
    args.folder.join(format!("games-{file}.txt"))
}

fn play(args: &Args, round: u64, weights: Weights) -> Result<()> {
    let player = SelfPlay::new(args.game, weights, args.nodes);
    let is_ours = |&file: &u64| args.shard.is_none_or(|shard| shard.owns(file as usize));
    let files = ((round - 1) * args.files..round * args.files).filter(is_ours);
    let missing: Vec<u64> = files.filter(|&file| !games_path(args, file).exists()).collect();
    eprintln!("round {round}: files of games to play: {}", missing.len());
    on_threads(args, &missing, |file| {
        let first_seed = u64::from(args.seed) << 32 | (file * GAMES_PER_FILE);
        let games: String = (0..GAMES_PER_FILE).map(|game| player.game(first_seed + game) + "\n").collect();
        let path = games_path(args, file);
        hexabang_records::write_atomically(&path, games.as_bytes())?;
        eprintln!("round {round}: wrote {}", path.display());
        Ok(())
    })
    .map(drop)
}

fn fit(args: &Args, round: u64, start: &[u8]) -> Result<Vec<u8>> {
    let mut trainer = Trainer::new(args.game, start, args.threads.get())?;
    let mut files: Vec<u64> = (round.saturating_sub(args.window) * args.files..round * args.files).collect();
    let (mut rng, mut held_out) = (fastrand::Rng::with_seed(round), Positions::default());
    let (mut done, total) = (0, usize::from(args.epochs) * files.len());
    let rate = |done: usize| args.rate * (1.0 - done as f32 / total as f32);
    for epoch in 0..args.epochs {
        rng.shuffle(&mut files);
        for group in files.chunks(FILES_AT_ONCE) {
            let mut positions = load(args, group)?;
            trainer.fit(&mut positions, [rate(done), rate(done + group.len())]);
            done += group.len();
            if epoch == 0 {
                held_out.append(positions.into_held_out());
            }
        }
    }
    let (before, after) = (Trainer::new(args.game, start, 1)?.loss(&held_out), trainer.loss(&held_out));
    eprintln!("round {round}: held-out loss (value, policy) {after:.4?}, starting network {before:.4?}");
    Ok(trainer.weights())
}

fn load(args: &Args, files: &[u64]) -> Result<Positions> {
    let read_games = |file| {
        let path = games_path(args, file);
        let games = hexabang_records::read_text(&path, None)?;
        let is_whole = games.lines().count() as u64 >= GAMES_PER_FILE;
        ensure!(is_whole, "{} is cut short; delete it to play it again", path.display());
        Positions::of_games(&games, args.lambda).map_err(|line| {
            anyhow!("{}: line {line} is not a game; delete the file to play it again", path.display())
        })
    };
    let mut all = Positions::default();
    on_threads(args, files, read_games)?.into_iter().for_each(|positions| all.append(positions));
    Ok(all)
}

/// Does `work` for each file, and gives the results in order.
fn on_threads<T: Send>(args: &Args, files: &[u64], work: impl Fn(u64) -> Result<T> + Sync) -> Result<Vec<T>> {
    let work_on = |share: &[u64]| share.iter().copied().map(&work).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(args.threads.get()).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| work_on(share))).collect();
        let results = |thread: std::thread::ScopedJoinHandle<'_, _>| {
            thread.join().unwrap_or_else(|_| vec![Err(anyhow!("a thread panicked"))])
        };
        threads.into_iter().flat_map(results).collect()
    })
}
