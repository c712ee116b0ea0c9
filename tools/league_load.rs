//! What a league costs with many entrants that dial in, and many watchers. It uses loopback only, and Linux's
//! `/proc`.
//!
//! `cargo build --release && cargo run --release --example league_load`

#[path = "load/process.rs"]
mod process;

use std::collections::HashSet;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::{Parser, value_parser};
use hexabang_protocol::Fields;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio::task::JoinSet;
use tokio::time::sleep;

use process::Process;

/// Before each measurement, for everybody to connect.
const WARM_UP: Duration = Duration::from_secs(3);

/// Run a league of Gomoku between random players, first unwatched and then watched, and measure it
#[derive(Parser)]
struct Cli {
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u16).range(2..=500))]
    entrants: u16,

    /// Each asks for what the page does; every tenth keeps the cross table open, and every tenth an entrant
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u16).range(1..=2000))]
    watchers: u16,

    /// How long an entrant takes for a move
    #[arg(long, value_name = "MS", default_value_t = 20, value_parser = value_parser!(u64).range(..=500))]
    think: u64,

    /// The length of each of the two measurements
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u64).range(1..=600))]
    seconds: u64,

    /// The program `hexabang` [default: the one that was built with this tool]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

#[derive(Default)]
struct Counts {
    moves: AtomicU64,
    games: AtomicU64,
    forfeits: AtomicU64,
    answer_times: Mutex<Vec<Duration>>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let cli = Cli::parse();
    rlimit::increase_nofile_limit(u64::MAX)?;
    let folder = tempfile::tempdir()?;
    let (league, [entrance, page]) = start_league(&cli, folder.path()).await?;
    let process = Process(league.id().context("the league has ended")?);
    let (counts, mut clients) = (Arc::new(Counts::default()), JoinSet::new());

    for number in 0..cli.entrants {
        clients.spawn(play(entrance, number, Duration::from_millis(cli.think), counts.clone()));
    }
    for watchers in [0, cli.watchers] {
        for number in 0..watchers {
            let view = match number % 10 {
                8 => (format!("games.json?entrant=e{}", number % cli.entrants), 2000),
                9 => ("cross.json".to_owned(), 10_000),
                _ => ("boards.json".to_owned(), 500),
            };
            for (path, pause) in [("overview.json".to_owned(), 1000), view] {
                clients.spawn(watch(page, path, Duration::from_millis(pause), counts.clone()));
            }
        }
        tokio::select! {
            Some(ended) = clients.join_next() => return ended?.context("a client failed"),
            figures = measure(process, &counts, Duration::from_secs(cli.seconds)) => {
                println!("{} entrants, {watchers} watchers: {}", cli.entrants, figures?);
            }
        }
    }
    Ok(())
}

/// The league, where it takes entrants, and where it serves its page.
async fn start_league(cli: &Cli, folder: &Path) -> Result<(Child, [SocketAddr; 2])> {
    let rows: String = (0..cli.entrants).map(|number| format!("e{number},,token{number}\n")).collect();
    std::fs::write(folder.join("roster.csv"), format!("name,player,token\n{rows}"))?;
    let built = std::env::current_exe()?.with_file_name("../hexabang");
    let program = cli.program.as_ref().unwrap_or(&built).canonicalize().context("build hexabang first")?;
    // Without openings to search for, the figures are those of relaying moves.
    let args = "league roster.csv --out out --game gomoku --games 1000 --opening-plies 0 --port 0 --web-port 0 \
                --log off";
    let mut command = Command::new(program);
    let mut league = command
        .args(args.split(' '))
        .current_dir(folder)
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;

    let mut lines = BufReader::new(league.stderr.take().context("no pipe")?).lines();
    let mut address = async || {
        let line = lines.next_line().await?.unwrap_or_default();
        line.split([' ', ',', '/']).find_map(|word| word.parse().ok()).context(line)
    };
    Ok((league, [address().await?, address().await?]))
}

async fn measure(league: Process, counts: &Counts, time: Duration) -> Result<String> {
    sleep(WARM_UP).await;
    let take = || {
        let totals =
            [&counts.moves, &counts.games, &counts.forfeits].map(|count| count.swap(0, Ordering::Relaxed));
        (totals, std::mem::take(&mut *counts.answer_times.lock().expect("no client panics")))
    };
    let (cpu_before, began, _) = (league.cpu_time()?, Instant::now(), take());
    sleep(time).await;
    let (([moves, results, forfeits], mut answers), seconds) = (take(), began.elapsed().as_secs_f64());
    let cpu = (league.cpu_time()? - cpu_before).as_secs_f64();
    ensure!(moves > 0, "no move was played");

    let mut figures = format!(
        "{:.0} moves/s, {} games, {forfeits} forfeits; the league took {:.0} µs of CPU a move ({:.0}% of a core) \
         and {} MiB, at most {} MiB",
        moves as f64 / seconds,
        results / 2,
        cpu * 1e6 / moves as f64,
        cpu * 100.0 / seconds,
        league.memory()? / 1024,
        league.peak_memory()? / 1024,
    );
    answers.sort_unstable();
    if let Some(slow) = answers.get(answers.len() * 99 / 100) {
        let (rate, median) = (answers.len() as f64 / seconds, answers[answers.len() / 2]);
        figures += &format!("; {rate:.0} requests/s, answered in {median:.1?} (median) and {slow:.1?} (99%)");
    }
    Ok(figures)
}

async fn play(league: SocketAddr, number: u16, think: Duration, counts: Arc<Counts>) -> Result<()> {
    let mut stream = BufReader::new(TcpStream::connect(league).await?);
    stream.get_ref().set_nodelay(true)?;
    read_line(&mut stream).await?;
    stream.write_all(format!("join token=token{number}\n").as_bytes()).await?;
    ensure!(read_line(&mut stream).await?.starts_with("ok "), "the league refused a token");
    stream.write_all(b"SHP 1 league-load\n").await?;

    let mut rng = fastrand::Rng::with_seed(number.into());
    loop {
        let line = read_line(&mut stream).await?;
        let (fields, mut reply) = (Fields::from_text(line.trim_end()), "ok\n".to_owned());
        if line.starts_with("move ") {
            let taken: HashSet<&str> = fields.list("moves").collect();
            let mut cells = std::iter::repeat_with(|| format!("{}{}", rng.char('a'..='o'), rng.u8(1..=15)));
            reply = format!("ok move={}\n", cells.find(|cell| !taken.contains(&**cell)).unwrap_or_default());
            sleep(think).await;
            counts.moves.fetch_add(1, Ordering::Relaxed);
        } else if line.starts_with("result ") {
            counts.games.fetch_add(1, Ordering::Relaxed);
            counts.forfeits.fetch_add(fields.get("fault").is_some().into(), Ordering::Relaxed);
        }
        stream.write_all(reply.as_bytes()).await?;
    }
}

async fn watch(page: SocketAddr, path: String, pause: Duration, counts: Arc<Counts>) -> Result<()> {
    sleep(pause.mul_f64(fastrand::f64())).await;
    let mut stream = BufReader::new(TcpStream::connect(page).await?);
    loop {
        let asked = Instant::now();
        // As a browser does, it tries once more if the league has closed a connection that it kept.
        if get(&mut stream, &path).await.is_err() {
            stream = BufReader::new(TcpStream::connect(page).await?);
            get(&mut stream, &path).await?;
        }
        counts.answer_times.lock().expect("no client panics").push(asked.elapsed());
        sleep(pause).await;
    }
}

async fn get(stream: &mut BufReader<TcpStream>, path: &str) -> Result<()> {
    stream.write_all(format!("GET /{path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes()).await?;
    let status = read_line(stream).await?;
    ensure!(status.starts_with("HTTP/1.1 200"), "{path}: {status}");
    let mut length = 0;
    loop {
        match read_line(stream).await?.trim_end().split_once(": ") {
            Some(("content-length", value)) => length = value.parse()?,
            Some(_) => {}
            None => return Ok(stream.read_exact(&mut vec![0; length]).await.map(drop)?),
        }
    }
}

async fn read_line(stream: &mut BufReader<TcpStream>) -> Result<String> {
    let mut line = String::new();
    if stream.read_line(&mut line).await? == 0 {
        bail!("the league hung up");
    }
    Ok(line)
}
