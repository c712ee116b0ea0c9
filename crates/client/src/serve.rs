//! `--serve`: a generator server that runs beside a game.

use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use hexabang_server::Config;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

/// `[ADDRESS:]PORT`. Without an address, this machine's loopback.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Endpoint {
    address: Option<IpAddr>,
    port: u16,
}

impl FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Ok(port) = text.strip_prefix("localhost:").unwrap_or(text).parse() {
            return Ok(Self { address: None, port });
        }
        let socket: SocketAddr =
            text.parse().map_err(|_| "expected PORT or ADDRESS:PORT, such as 0.0.0.0:4711")?;
        Ok(Self { address: Some(socket.ip()), port: socket.port() })
    }
}

/// A server in the background, until dropped.
pub(crate) struct Serving {
    /// The port that it got.
    pub(crate) port: u16,
    _task: JoinSet<()>,
}

impl Endpoint {
    /// Starts a server with the default limits, and logs where. Call it inside the runtime.
    pub(crate) fn serve(self) -> anyhow::Result<Serving> {
        let (listeners, config) =
            (hexabang_server::listen(self.address.as_slice(), self.port)?, Config::default());
        announce(&listeners, &config, "--serve 0.0.0.0:PORT")?;
        let port = listeners.first().map_or(Ok(self.port), |first| first.local_addr().map(|at| at.port()))?;
        let mut task = JoinSet::new();
        task.spawn(hexabang_server::run(listeners, config, std::future::pending()));
        Ok(Serving { port, _task: task })
    }
}

/// Logs where a server listens and who can use it. `opener` is the flag that would let others in.
pub(crate) fn announce(listeners: &[TcpListener], config: &Config, opener: &str) -> std::io::Result<()> {
    let addresses: Vec<_> = listeners.iter().map(TcpListener::local_addr).collect::<Result<_, _>>()?;
    let list = addresses.iter().map(SocketAddr::to_string).collect::<Vec<_>>().join(" and ");
    if addresses.iter().all(|address| address.ip().is_loopback()) {
        tracing::info!("listening on {list}, for this machine only; {opener} opens it to others");
        return Ok(());
    }
    tracing::info!("listening on {list}");
    if config.tokens.is_none() {
        tracing::warn!(
            "anyone who can reach this port can use the server; `server --tokens FILE` limits that"
        );
    } else if config.tls.is_none() {
        tracing::warn!("tokens cross the network in clear; --tls-cert and --tls-key prevent that");
    }
    Ok(())
}
