//! Tunes the constants of the five-in-a-row search by games of the engine against itself, and prints them.
//!
//! ```text
//! cargo run --release --features train --example tune_five -- gomoku FILE
//! ```
//!
//! Each pair of games is added to the file, so repeating the command resumes it.

mod five_weights;

use std::{
    fs::File,
    io::{Read, Write},
    num::NonZeroUsize,
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use hexabang_engine::{
    Variant, Weights,
    train_five::{Constants, SelfPlay, Tuner},
};

/// Starts the line before a pair of games, which has the trial's number and its result.
const TRIAL: &str = "# trial ";
/// More than any machine searches, so that the time ends each move. It sets the size of the tables.
const NODES_PER_MILLISECOND: u64 = 4000;

#[derive(Parser)]
struct Args {
    /// The game whose rules are played
    game: Variant,
    /// Where the games go
    file: PathBuf,
    /// Play with these weights, not with the embedded ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// How many pairs of games to have when it ends
    #[arg(long, default_value_t = 10_000)]
    pairs: u64,
    /// The milliseconds of each move's search. Equal nodes would favour constants that make nodes dear
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=1000))]
    time: u64,
    /// The part of a step that a won game moves each constant at first; it falls to a quarter of that
    #[arg(long, default_value_t = 0.008)]
    rate: f32,
    /// Where the games come from; give each run its own
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many threads play
    #[arg(long, default_value_t = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))]
    threads: NonZeroUsize,
}

impl Args {
    fn learn(&self, tuner: &mut Tuner, trial: u64, lead: i32) {
        tuner.learn(self.seed_of(trial), lead, self.rate * (1.0 - 0.75 * trial as f32 / self.pairs as f32));
    }

    fn seed_of(&self, trial: u64) -> u64 {
        u64::from(self.seed) << 32 | trial
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let weights = five_weights::read(args.game, args.weights.as_deref())?;
    let player = SelfPlay::new(args.game, Weights::from_bytes(&weights)?, args.time * NODES_PER_MILLISECOND);
    let mut tuner = Tuner::new(Constants::TUNED);
    let (file, next) =
        resume(&args, &mut tuner).with_context(|| format!("cannot use {}", args.file.display()))?;
    let (tuner, file, next) = (Mutex::new(tuner), Mutex::new(file), AtomicU64::new(next));
    let tuner = || tuner.lock().unwrap_or_else(PoisonError::into_inner);
    let play = || -> Result<()> {
        for trial in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < args.pairs) {
            let rivals = tuner().rivals(args.seed_of(trial));
            let (lead, [one, other]) =
                player.pair(rivals, Duration::from_millis(args.time), args.seed_of(trial));
            args.learn(&mut tuner(), trial, lead);
            let lines = format!("{TRIAL}{trial} {lead}\n{one}\n{other}\n");
            file.lock().unwrap_or_else(PoisonError::into_inner).write_all(lines.as_bytes())?;
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..args.threads.get()).map(|_| scope.spawn(play)).collect();
        threads.into_iter().try_for_each(|thread| thread.join().ok().context("a thread panicked")?)
    })?;
    tuner().constants().each().into_iter().for_each(|(name, value, ..)| println!("{name}: {value}"));
    Ok(())
}

/// Learns from the trials in the file, and returns it with the number of the next.
fn resume(args: &Args, tuner: &mut Tuner) -> Result<(File, u64)> {
    let mut file = File::options().read(true).append(true).create(true).open(&args.file)?;
    let (mut text, mut next) = (String::new(), 0);
    file.read_to_string(&mut text)?;
    ensure!(text.starts_with(TRIAL) || TRIAL.starts_with(&text), "it is not a file of trials");
    // An interruption may have cut the last line short.
    let cut_short = text.split_off(text.rfind('\n').map_or(0, |end| end + 1));
    ensure!(!cut_short.contains('\r'), "its lines end in carriage returns, not in line feeds");
    for line in text.lines().filter(|line| line.starts_with(TRIAL)) {
        let (trial, lead) = read_trial(line).with_context(|| format!("`{line}` is not a trial"))?;
        ensure!(trial < args.pairs, "it has more than {} pairs", args.pairs);
        args.learn(tuner, trial, lead);
        next = next.max(trial + 1);
    }
    file.set_len(text.len() as u64)?;
    Ok((file, next))
}

fn read_trial(line: &str) -> Option<(u64, i32)> {
    let (trial, lead) = line.trim_end().strip_prefix(TRIAL)?.split_once(' ')?;
    Some((trial.parse().ok()?, lead.parse().ok().filter(|lead| (-2..=2).contains(lead))?))
}
