//! From a listening socket to a conversation.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hexabang_protocol::{ErrorCode, Refusal};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};
use tracing::Instrument;

use crate::connection::Connection;
use crate::metrics::Counted;
use crate::{Shared, Tls};

/// What a connection may use without asking: its task, its socket's registration, its log span, and the
/// allowances of its inbox and outbox.
const CLIENT_BYTES: usize = 8 * 1024;

/// What TLS adds at worst: a handshake message or a record in, and [`TLS_SEND_BUFFER`] out.
const TLS_BYTES: usize = 88 * 1024;
const TLS_SEND_BUFFER: usize = 16 * 1024;

/// The pause after a failed accept, in which descriptors can come free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const WARNING_INTERVAL: Duration = Duration::from_secs(10);

/// Accepts clients until the shutdown. No error ends it: the usual one, a lack of descriptors, passes.
pub(crate) async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let mut next_warning = Instant::now();
    while let Some(accepted) = shared.shutdown.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => admit(stream, peer, &shared),
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                if next_warning <= Instant::now() {
                    tracing::warn!(%error, "cannot accept new clients for now");
                    next_warning = Instant::now() + WARNING_INTERVAL;
                }
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

fn admit(stream: TcpStream, peer: SocketAddr, shared: &Arc<Shared>) {
    let number = shared.metrics.connections.inc() + 1;
    let charge = CLIENT_BYTES + shared.tls.as_ref().map_or(0, |_| TLS_BYTES);
    let Some(lease) = shared.memory.clients.lease(charge) else {
        return turn_away(stream, shared);
    };
    let held = (lease, Counted::new(&shared.metrics.clients));
    let server = Arc::clone(shared);
    let task = async move {
        tracing::debug!("connected");
        // Without it, the kernel holds an `ok` back until the `info` before it is acknowledged.
        let _ = stream.set_nodelay(true);
        let result = match &server.tls {
            // Boxed, or every plain connection would be as large as one with TLS.
            Some(tls) => Box::pin(serve_tls(stream, tls, &server)).await,
            None => Connection::new(stream.into_split(), &server).serve().await,
        };
        tracing::debug!(error = result.err().map(|error| error.to_string()), "disconnected");
        drop(held);
    };
    shared.tasks.spawn(task.instrument(tracing::info_span!("connection", number, %peer)));
}

async fn serve_tls(stream: TcpStream, tls: &Tls, shared: &Arc<Shared>) -> io::Result<()> {
    let handshake =
        tls.acceptor().accept_with(stream, |session| session.set_buffer_limit(Some(TLS_SEND_BUFFER)));
    match shared.shutdown.run_until_cancelled(timeout(shared.limits.io_timeout, handshake)).await {
        Some(stream) => Connection::new(tokio::io::split(stream??), shared).serve().await,
        None => Ok(()),
    }
}

/// Says `busy` without spending a task on it. A TLS client, which could not read that, is only closed.
fn turn_away(stream: TcpStream, shared: &Shared) {
    shared.metrics.count_error(ErrorCode::Busy);
    if let (None, Ok(mut stream)) = (&shared.tls, stream.into_std()) {
        let refusal = Refusal::new(ErrorCode::Busy, "no memory is free for another client");
        let _ = stream.write_all(format!("{}\nerror {refusal}\n", shared.greeting).as_bytes());
    }
}
