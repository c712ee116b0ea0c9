//! Many games between people on one board: how long a move takes to reach the other screen, and the memory.
//!
//! ```sh
//! cargo build --release --bin hexabang --example shared_games
//! target/release/examples/shared_games target/release/hexabang
//! ```

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Parser;
use futures_util::{SinkExt, StreamExt};
use hexabang_engine::Game;
use hexabang_view::Point;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

#[path = "load/process.rs"]
mod process;

const GAMES: [&str; 5] = ["hexabang", "gomoku", "renju", "connect4", "othello"];
const PATIENCE: Duration = Duration::from_secs(30);

/// Start a board on loopback, and play timed games of random moves on it
#[derive(Parser)]
struct Args {
    /// The program hexabang
    program: PathBuf,
    /// Games at once, each with two connections
    #[arg(long, default_value_t = 1000)]
    games: usize,
    /// How long to play
    #[arg(long, default_value_t = 90)]
    seconds: u64,
    /// The average time between two moves of a game, in milliseconds
    #[arg(long, default_value_t = 2000)]
    think: u64,
}

/// The board's process, until dropped.
struct Board(Child);

impl Drop for Board {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (args, folder) = (Args::parse(), tempfile::tempdir()?);
    rlimit::increase_nofile_limit(u64::MAX)?;
    let (board, address) = start(&args, folder.path())?;
    let process = process::Process(board.0.id());
    let idle_memory = process.memory()?;

    let (mut games, (begin, begun)) = (JoinSet::new(), watch::channel(Instant::now()));
    for (seed, rules) in (0..).zip(GAMES.iter().cycle().take(args.games)) {
        let (game, mut tabs, mut begun) =
            (Game::new(rules.parse()?), seat_two(&address, rules).await?, begun.clone());
        games.spawn(async move {
            idle(&mut tabs, begun.changed()).await?;
            let end = *begun.borrow();
            play(game, tabs, fastrand::Rng::with_seed(seed), args.think, end).await
        });
    }
    let (cpu_before, length) = (process.cpu_time()?, Duration::from_secs(args.seconds));
    begin.send(Instant::now() + length)?;
    let mut delays = games.join_all().await.into_iter().collect::<Result<Vec<_>>>()?.concat();
    delays.sort();

    let rank =
        |share: f64| delays.get((delays.len().saturating_sub(1) as f64 * share) as usize).context("no move");
    let cores = (process.cpu_time()? - cpu_before).div_duration_f64(length);
    println!("{} games, {} moves in {} s", args.games, delays.len(), args.seconds);
    println!(
        "to the other screen: p50 {:.1?}, p99 {:.1?}, longest {:.1?}",
        rank(0.5)?,
        rank(0.99)?,
        rank(1.0)?
    );
    println!("memory: {} MiB idle, {} MiB at most", idle_memory / 1024, process.peak_memory()? / 1024);
    println!("processor: {cores:.2} cores");
    Ok(())
}

fn start(args: &Args, folder: &std::path::Path) -> Result<(Board, String)> {
    // One address may start only half of the games.
    let (games, connections) = ((2 * args.games).to_string(), (4 * args.games + 16).to_string());
    let mut command = Command::new(&args.program);
    command
        .args(["web", "--listen", "127.0.0.1", "--port", "0", "--serve", "0", "--no-open", "--games"])
        .arg(folder);
    command.args([
        "--max-games",
        &games,
        "--max-connections",
        &connections,
        "--max-per-address",
        &connections,
    ]);
    let mut board = Board(command.stderr(Stdio::piped()).spawn().context("cannot start the program")?);
    let mut log = BufReader::new(board.0.stderr.take().context("no log")?).lines().map_while(Result::ok);
    let address = log
        .find_map(|line| Some(line.strip_prefix("Others can use http://")?.trim_end_matches('/').to_owned()));
    std::thread::spawn(move || log.filter(|line| line.contains("WARN")).for_each(|line| eprintln!("{line}")));
    Ok((board, address.context("the board did not start")?))
}

/// The host and the guest of a new game.
async fn seat_two(address: &str, game: &str) -> Result<[Tab; 2]> {
    let human = json!({"kind": "human", "name": ""});
    let setup = json!({"game": game, "seats": [human, human], "clock": {"seconds": 3600, "increment": 0}});
    let mut inviter = Tab::open(address, "socket").await?;
    let invited = inviter.ask(json!({"type": "invite", "setup": setup, "side": 0}), "invited").await?;
    let (mut host, mut guest) = (Tab::open(address, "shared").await?, Tab::open(address, "shared").await?);
    let joined = host.ask(json!({"type": "join", "key": invited["key"]}), "joined").await?;
    let link =
        joined["invite"]["url"].as_str().and_then(|url| url.split_once("#game=")).context("no link")?;
    let seat = guest.ask(json!({"type": "join", "key": link.1}), "seat").await?;
    guest.ask(json!({"type": "join", "key": seat["key"]}), "joined").await?;
    Ok([host, guest])
}

/// Plays game after game until `end`, and returns the delay of each move. `tabs` are by colour.
async fn play(
    mut game: Game,
    mut tabs: [Tab; 2],
    mut rng: fastrand::Rng,
    think: u64,
    end: Instant,
) -> Result<Vec<Duration>> {
    let mut delays = Vec::new();
    loop {
        let due = Instant::now() + Duration::from_millis(rng.u64(think / 10..=think * 19 / 10));
        if due > end {
            // Leaving early would lighten the load on the others.
            idle(&mut tabs, sleep_until(end)).await?;
            return Ok(delays);
        }
        idle(&mut tabs, sleep_until(due)).await?;
        let (ply, mover, mv) = (game.moves().len(), game.turn().index(), rng.choice(game.legal_moves()));
        let Some(mv) = mv.filter(|_| game.outcome().is_none()) else {
            rematch(&mut tabs).await?;
            game = game.start();
            continue;
        };
        let click = json!({"type": "play", "ply": ply, "cell": Point::filled_by(mv, &game)});
        game.play(mv)?;
        if game.must_pass() {
            game.play(hexabang_engine::Move::Pass)?;
        }
        let (shown, sent) = (format!("\"ply\":{},\"axes\"", game.moves().len()), Instant::now());
        tabs[mover].send(click).await?;
        tabs[1 - mover].until(&shown).await?;
        delays.push(sent.elapsed());
        tabs[mover].until(&shown).await?;
    }
}

/// Goes on reading meanwhile, as a browser does: the board drops a connection that answers no ping.
async fn idle([one, other]: &mut [Tab; 2], wait: impl Future) -> Result<()> {
    let mut wait = pin!(wait);
    loop {
        let message = tokio::select! {
            _ = &mut wait => return Ok(()),
            message = one.0.next() => message,
            message = other.0.next() => message,
        };
        message.context("the board hung up")??;
    }
}

async fn rematch(tabs: &mut [Tab; 2]) -> Result<()> {
    for tab in tabs.iter_mut() {
        tab.send(json!({"type": "offer-rematch"})).await?;
    }
    for tab in tabs.iter_mut() {
        tab.until("\"ply\":0,\"axes\"").await?;
    }
    tabs.reverse();
    Ok(())
}

struct Tab(WebSocketStream<TcpStream>);

impl Tab {
    async fn open(address: &str, route: &str) -> Result<Self> {
        let mut request = format!("ws://{address}/{route}").into_client_request()?;
        request.headers_mut().insert("origin", format!("http://{address}").parse()?);
        let (stream, config) =
            (TcpStream::connect(address).await?, WebSocketConfig::default().read_buffer_size(16 << 10));
        stream.set_nodelay(true)?;
        Ok(Self(client_async_with_config(request, stream, Some(config)).await?.0))
    }

    async fn send(&mut self, message: Value) -> Result<()> {
        Ok(self.0.send(Message::text(message.to_string())).await?)
    }

    async fn ask(&mut self, message: Value, answer: &str) -> Result<Value> {
        self.send(message).await?;
        Ok(serde_json::from_str(&self.until(&format!("\"type\":\"{answer}\"")).await?)?)
    }

    /// The next message with `part` in it. Parsing them all would take the cores that are being measured.
    async fn until(&mut self, part: &str) -> Result<Utf8Bytes> {
        loop {
            match timeout(PATIENCE, self.0.next()).await?.context("the board hung up")?? {
                Message::Text(text) if text.contains(part) => return Ok(text),
                Message::Text(text) if text.starts_with("{\"type\":\"refused") => bail!("{text}"),
                _ => {}
            }
        }
    }
}
