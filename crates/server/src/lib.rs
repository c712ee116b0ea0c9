//! The move-generator server.
//!
//! Each connection is a task that reads ahead, answers in order and never searches for more than an
//! instant. Longer searches get a thread and a slot. All that a client can make the server hold is drawn
//! from a budget, and past a budget or the queue the answer is `busy`.
//!
//! The crate prints nothing and handles no signals: it logs through `tracing`, and ends when told to.
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let listeners = hexabang_server::listen(&[], 0)?;
//! println!("listening on {}", listeners[0].local_addr()?);
//! let shutdown = tokio::time::sleep(std::time::Duration::from_millis(10));
//! hexabang_server::run(listeners, hexabang_server::Config::default(), shutdown).await;
//! # Ok(()) }
//! ```

mod accept;
mod backend;
mod budget;
mod connection;
mod describe;
mod error;
mod inbox;
mod interpret;
mod limits;
mod listen;
mod metrics;
mod monitor;
mod outbox;
mod schedule;
mod search;
mod slots;
mod text_file;
mod tls;
mod tokens;

use std::sync::Arc;
use std::time::Duration;

use hexabang_protocol::Greeting;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

pub use backend::Backend;
pub use error::Error;
pub use limits::Limits;
pub use listen::listen;
pub use tls::Tls;
pub use tokens::Tokens;

const NAME: &str = "hexabang";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How long a shutdown waits for clients to take their last answers.
const FAREWELL: Duration = Duration::from_secs(5);

/// How a server runs. The default is open to whoever can reach it, and plays with the built-in engine.
#[derive(Default)]
#[non_exhaustive]
pub struct Config {
    /// The bounds on time, threads and memory.
    pub limits: Limits,
    /// If set, a client must `auth` with one of these.
    pub tokens: Option<Tokens>,
    /// If set, every connection is TLS.
    pub tls: Option<Tls>,
    /// Where to serve `/metrics` and `/health` over HTTP.
    pub metrics: Vec<TcpListener>,
    /// If set, this answers `move` in place of the built-in engine.
    pub backend: Option<Arc<dyn Backend>>,
}

/// What every connection of one server sees.
struct Shared {
    limits: Limits,
    tokens: Option<Tokens>,
    tls: Option<Tls>,
    backend: Option<Arc<dyn Backend>>,
    greeting: Greeting,
    memory: limits::Memory,
    slots: slots::Share,
    long_line_readers: Arc<Semaphore>,
    metrics: metrics::Metrics,
    shutdown: CancellationToken,
    tasks: TaskTracker,
}

impl Shared {
    fn claim<'a>(&'a self, account: Option<&'a Arc<tokens::Account>>) -> slots::Claim<'a> {
        slots::Claim { token: account.map(|account| &*account.share), server: &self.slots }
    }
}

/// Serves SHP on `listeners` until `shutdown` completes. Then it stops accepting, has running searches
/// answer with their best so far, and returns when those answers have gone out.
///
/// Dropping the future shuts the server down too, without waiting.
pub async fn run(listeners: Vec<TcpListener>, config: Config, shutdown: impl Future<Output = ()>) {
    let Config { limits, tokens, tls, metrics, backend } = config;
    let limits = limits.workable();
    let shared = Arc::new(Shared {
        greeting: Greeting::new(&format!("{NAME}/{VERSION}")),
        memory: limits::Memory::new(&limits),
        slots: slots::Share::whole(&limits),
        long_line_readers: Arc::new(Semaphore::new(limits::cores())),
        metrics: metrics::Metrics::new(),
        shutdown: CancellationToken::new(),
        tasks: TaskTracker::new(),
        limits,
        tokens,
        tls,
        backend,
    });
    let running = shared.shutdown.clone().drop_guard();
    let mut monitors = JoinSet::new();
    for listener in metrics {
        monitors.spawn(monitor::serve(listener, Arc::clone(&shared)));
    }
    for listener in listeners {
        shared.tasks.spawn(accept::accept(listener, Arc::clone(&shared)));
    }

    shutdown.await;
    drop(running);
    shared.tasks.close();
    if tokio::time::timeout(FAREWELL, shared.tasks.wait()).await.is_err() {
        tracing::warn!(clients = shared.tasks.len(), "some clients did not take their last answers");
    }
}
