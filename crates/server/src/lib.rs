//! The move-generator server.
//!
//! This crate is internal to Hexabang's programs, and can change in any release.
//!
//! A [`Service`] answers requests within its [`Limits`]: all that a request can make it hold is drawn from
//! a budget, and past a budget or the queue the answer is `busy`. Two thin adapters put it on the network,
//! one for SHP and one for HTTP.
//!
//! The crate prints nothing and handles no signals: it logs through `tracing`, and ends when told to.

#![allow(missing_docs, reason = "an internal item has a comment only where its name is not enough")]

mod backend;
mod http;
mod limits;
mod service;
mod shp;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use hexabang_net::{BoxFuture, Budget, Incoming, Port, Standing};
pub use hexabang_net::{Error, Origin, Tls, listen};
use tokio::net::TcpListener;
use tokio_util::sync::DropGuard;
use tokio_util::task::TaskTracker;
use tracing::Instrument;

pub use backend::{Backend, ChoiceFuture};
pub use limits::Limits;
use limits::Memory;
use service::Counted;
pub use service::{Service, Tokens};

const NAME: &str = "hexabang";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How long a shutdown waits for clients to take their last answers.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// How a server runs. The default is open to whoever can reach it, and plays with the built-in engine.
#[derive(Default)]
pub struct Config {
    pub limits: Limits,
    /// If set, a client must show one of these.
    pub tokens: Option<Tokens>,
    pub tls: Option<Tls>,
    pub metrics: Vec<TcpListener>,
    /// If set, this answers `move` in place of the built-in engine.
    pub backend: Option<Arc<dyn Backend>>,
    pub http: Vec<TcpListener>,
    /// The web pages that may call [`http`](Self::http).
    pub cors: Vec<Origin>,
}

/// Serves SHP on `listeners` until `shutdown` completes. Then it stops accepting, has running searches
/// answer with their best so far, and returns when those answers have gone out.
///
/// Dropping the future shuts the server down too, without waiting.
pub async fn run(listeners: Vec<TcpListener>, config: Config, shutdown: impl Future<Output = ()>) {
    let tasks = TaskTracker::new();
    let (running, _monitor) = start(listeners, config, &tasks);
    shutdown.await;
    drop(running);
    tasks.close();
    if tokio::time::timeout(DRAIN_TIME, tasks.wait()).await.is_err() {
        tracing::warn!(clients = tasks.len(), "some clients did not take their last answers");
    }
}

/// Opens the ports. The first guard keeps those for clients open, and the second the one for metrics.
///
/// A future is compiled in the crate that spawns or polls it. As a plain function, this keeps the whole server
/// here, optimised as this crate is, and not in each caller of [`run`].
fn start(listeners: Vec<TcpListener>, config: Config, tasks: &TaskTracker) -> (DropGuard, DropGuard) {
    let Config { limits, tokens, tls, metrics, backend, http, cors } = config;
    let service = Service::with(&limits, Memory::SERVER, tokens, backend);
    let port = Port {
        tls,
        timeout: service.limits.io_timeout,
        connections: Budget::new(usize::MAX),
        per_address: limits.max_per_address.map_or(usize::MAX, usize::from),
        memory: service.memory.clients.clone(),
        // Until it has shown a token, a client must not keep out one that has a token.
        standing: if service.tokens.is_some() { Standing::Spare } else { Standing::InUse },
        shutdown: service.shutdown.clone(),
        tasks: tasks.clone(),
        ..Port::default()
    };
    let (api, for_shp) = (http::server(service.clone(), cors), service.clone());
    serve(port.clone(), http, &service, move |incoming| api.clone().converse(incoming));
    let port = Port { connection_bytes: shp::CONNECTION_BYTES, ..port };
    serve(port, listeners, &service, move |incoming| Box::pin(shp::accept(incoming, for_shp.clone())));
    (service.shutdown.clone().drop_guard(), http::monitor(metrics, service))
}

fn serve(
    port: Port,
    listeners: Vec<TcpListener>,
    service: &Arc<Service>,
    converse: impl Fn(Incoming) -> BoxFuture<io::Result<()>> + Send + Sync + 'static,
) {
    let service = service.clone();
    let handler = move |incoming: Incoming| -> BoxFuture<_> {
        let (metrics, peer) = (&service.metrics, incoming.peer.clone());
        let span =
            tracing::info_span!("connection", number = metrics.connections.inc() + 1, peer = %peer.address);
        peer.refusal.inspect(|why| service.note_refusal(&service::busy(why)));
        let counted = peer.refusal.is_none().then(|| Counted::new(&metrics.clients));
        let conversation = converse(incoming);
        let logged = async move {
            let _counted = counted;
            tracing::debug!("connected");
            let error = conversation.await.err().map(|error| error.to_string());
            tracing::debug!(error, "disconnected");
            Ok(())
        };
        Box::pin(logged.instrument(span))
    };
    port.serve(listeners, Arc::new(handler));
}
