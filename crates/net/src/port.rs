//! From a listening socket to a stream that has been paid for.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::{BoxFuture, Budget, Holder, Lease, NoRoom, Standing, Stream, Tls, tls};

/// The pause after a failed accept, in which descriptors can come free.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const WARNING_INTERVAL: Duration = Duration::from_secs(10);

/// How long a connection that has been refused stays open, to be told why.
const REFUSAL_TIME: Duration = Duration::from_secs(5);

/// The connections, of all ports together, that are being told that there is no room.
static REFUSED: LazyLock<Arc<Budget>> = LazyLock::new(|| Budget::new(32));

/// The file descriptors for the connections of all ports. The rest is kept for files and child processes.
static DESCRIPTORS: LazyLock<Arc<Budget>> = LazyLock::new(|| {
    #[cfg(unix)]
    let limit = rlimit::Resource::NOFILE.get_soft().ok().and_then(|limit| usize::try_from(limit).ok());
    #[cfg(not(unix))]
    let limit = None::<usize>;
    Budget::new(
        limit.map_or(usize::MAX, |limit| limit.saturating_sub((limit / 8).clamp(64, 4096)).max(limit / 4)),
    )
});

/// The terms on which a port accepts. The default suits one that strangers use for a moment.
#[derive(Clone)]
pub struct Port {
    pub tls: Option<Tls>,
    /// Whether a client may do without that handshake. It must then speak first.
    pub is_tls_optional: bool,
    /// How long a client may take over the handshake, over sending one request, or over reading one reply.
    pub timeout: Duration,
    /// Each connection takes one.
    pub connections: Arc<Budget>,
    pub per_address: usize,
    /// Whether a connection from loopback may be a reverse proxy's, which speaks for many.
    pub has_proxy: bool,
    /// Each connection takes [`connection_bytes`](Self::connection_bytes), and more with TLS.
    pub memory: Arc<Budget>,
    /// What a connection may use without asking.
    pub connection_bytes: usize,
    /// To whom a new connection gives way.
    pub standing: Standing,
    /// Cancelling it closes the port, and each HTTP connection after its present request.
    pub shutdown: CancellationToken,
    /// Tracks the port and its connections.
    pub tasks: TaskTracker,
}

impl Default for Port {
    fn default() -> Self {
        Self {
            tls: None,
            is_tls_optional: false,
            timeout: Self::TIMEOUT,
            connections: Budget::new(2048),
            per_address: usize::MAX,
            has_proxy: false,
            memory: Budget::new(usize::MAX),
            connection_bytes: crate::http::CONNECTION_BYTES,
            standing: Standing::Spare,
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }
}

type Handler = Arc<dyn Fn(Incoming) -> BoxFuture<io::Result<()>> + Send + Sync>;

impl Port {
    pub const TIMEOUT: Duration = Duration::from_secs(30);

    /// Accepts in the background until the shutdown, and gives each connection a task. The task's future is
    /// dropped if the connection is evicted.
    pub fn serve(self, listeners: Vec<TcpListener>, handler: Handler) {
        let port = Arc::new(self);
        for listener in listeners {
            let accepting = port.clone().accept(listener, handler.clone());
            port.tasks.spawn(port.shutdown.clone().run_until_cancelled_owned(accepting));
        }
    }

    async fn accept(self: Arc<Self>, listener: TcpListener, handler: Handler) {
        let on_loopback = listener.local_addr().is_ok_and(|at| at.ip().to_canonical().is_loopback());
        let mut next_warning = Instant::now();
        loop {
            match listener.accept().await {
                Ok((socket, address)) => {
                    let peer = self.admit(address, on_loopback);
                    let (evicted, is_refused) = (peer.holder.evicted.clone(), peer.refusal.is_some());
                    let mut work = handler(Incoming { socket, peer });
                    if is_refused {
                        work = Box::pin(async { timeout(REFUSAL_TIME, work).await? });
                    }
                    self.tasks.spawn(evicted.run_until_cancelled_owned(work));
                    if is_refused {
                        // It gets the chance to hear why, before later refusals push it out.
                        tokio::task::yield_now().await;
                    }
                }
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

    fn admit(self: &Arc<Self>, address: SocketAddr, on_loopback: bool) -> Arc<Peer> {
        let holder = Holder::new(address.ip());
        let is_proxy = self.has_proxy && address.ip().to_canonical().is_loopback();
        let most = if is_proxy { usize::MAX } else { self.per_address };
        let charges = [
            (&self.connections, 1, most),
            (&self.memory, self.with_tls(self.connection_bytes), usize::MAX),
            (&DESCRIPTORS, 1, usize::MAX),
        ];
        let pay = |(budget, amount, most): (&Arc<Budget>, _, _)| {
            budget.open(&holder, self.standing).take_up(amount, most)
        };
        let paid: Result<Vec<_>, _> = charges.into_iter().map(pay).collect();
        let refusal = paid.as_ref().err().copied();
        let leases = paid.unwrap_or_else(|_| {
            Vec::from_iter(REFUSED.open(&holder, Standing::Spare).take_up(1, usize::MAX))
        });
        let (port, leases) = (self.clone(), Mutex::new(leases));
        Arc::new(Peer { address, refusal, is_proxy, on_loopback, holder, port, leases })
    }

    fn with_tls(&self, bytes: usize) -> usize {
        bytes + self.tls.as_ref().map_or(0, |_| tls::CONNECTION_BYTES)
    }
}

pub struct Incoming {
    socket: TcpStream,
    pub peer: Arc<Peer>,
}

impl Incoming {
    /// The stream, after the TLS handshake if there is one.
    pub fn open(self) -> BoxFuture<io::Result<Stream>> {
        let port = self.peer.port.clone();
        Box::pin(async move {
            let opened =
                port.shutdown.run_until_cancelled(timeout(port.timeout, self.shake_hands(&port))).await;
            opened.ok_or(io::ErrorKind::Interrupted)??
        })
    }

    async fn shake_hands(self, port: &Port) -> io::Result<Stream> {
        // Without it, the second of two small messages waits until the first is acknowledged.
        self.socket.set_nodelay(true)?;
        let mut stream = match &port.tls {
            Some(tls) if !port.is_tls_optional || tls::begins(&self.socket).await? => {
                let mut stream = Stream::new(Box::pin(tls.accept(self.socket)).await?, port.timeout);
                stream.is_tls = true;
                stream
            }
            _ => Stream::new(self.socket, port.timeout),
        };
        stream.peer = Some(self.peer);
        Ok(stream)
    }
}

/// The other end of a connection, and its place in the port's budgets.
pub struct Peer {
    pub address: SocketAddr,
    /// Set if there is no room for it. It then stays open for a moment, only to be told so.
    pub refusal: Option<NoRoom>,
    /// Whether it may be a reverse proxy; see [`Port::has_proxy`].
    pub is_proxy: bool,
    /// For further leases. Losing any of them closes the connection.
    pub holder: Holder,
    pub(crate) on_loopback: bool,
    pub(crate) port: Arc<Port>,
    /// One of the port's connections, its memory, and a descriptor.
    leases: Mutex<Vec<Lease>>,
}

impl Peer {
    /// The connection has been put to use on behalf of `holder`, and needs only `bytes` from now on.
    pub fn settle(&self, holder: &Holder, bytes: usize) {
        if let [connection, memory, descriptor] = &mut self.leases()[..] {
            memory.resize(self.port.with_tls(bytes));
            for lease in [connection, memory, descriptor] {
                lease.move_to(holder);
                lease.set_standing(Standing::InUse);
            }
        }
    }

    /// The connection has shown a secret, so it no longer counts among the port's and gives way to nobody.
    pub fn exempt(&self) {
        let mut leases = self.leases();
        *leases = Vec::from_iter(leases.pop());
        leases.iter_mut().for_each(|descriptor| descriptor.set_standing(Standing::Kept));
    }

    fn leases(&self) -> MutexGuard<'_, Vec<Lease>> {
        self.leases.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
