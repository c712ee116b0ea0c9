//! What the owner of a board on the network decides.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

use hexabang_net::{Origin, Tls};
use hexabang_players::Player;
use hexabang_server::Limits;

/// How the board is offered to other machines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hosting {
    /// Where to listen, besides loopback.
    pub addresses: Vec<IpAddr>,
    /// The address that visitors use, if it has a name or leads through a proxy.
    pub public_url: Option<PublicUrl>,
    /// If set, every connection is TLS.
    pub tls: Option<Tls>,
    /// The generators that anybody may play, by name.
    pub generators: Vec<(String, Player)>,
    /// Where shared games are kept. One program uses it at a time.
    pub folder: PathBuf,
    /// What visitors may use between them.
    pub limits: VisitorLimits,
}

/// When one of these is reached, the address that holds most gives way, or else the newcomer is told why not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VisitorLimits {
    /// The shared games that are kept. By default 2,000.
    pub games: usize,
    /// The boards that visitors have to themselves, to play a generator or to study. By default 200.
    pub boards: usize,
    /// The open connections. By default 8,192.
    pub connections: usize,
    /// The connections from one address, of which a quarter may be boards. By default 256.
    pub per_address: NonZeroUsize,
    /// How long a shared game is kept after its last change. By default 7 days.
    pub expiry: Duration,
    /// The time for a search, and the memory for all that visitors hold. By default 30 s and 512 MiB.
    pub searches: Limits,
}

/// Why a board cannot be hosted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostingError {
    /// A port cannot be opened.
    #[error(transparent)]
    Listen(#[from] hexabang_net::Error),
    /// The folder cannot be used.
    #[error("cannot keep shared games in {}: {source}", .path.display())]
    Folder {
        /// The folder.
        path: PathBuf,
        /// Why not.
        source: io::Error,
    },
    /// A named generator cannot be offered.
    #[error("{0}")]
    Generator(String),
}

/// The root of a site, such as `https://games.example.org`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicUrl(pub(crate) Origin);

impl Hosting {
    /// On loopback, with the default limits.
    pub fn new(folder: PathBuf) -> Self {
        let limits = VisitorLimits::default();
        Self { addresses: Vec::new(), public_url: None, tls: None, generators: Vec::new(), folder, limits }
    }

    pub(crate) fn addresses_with_loopback(&self) -> Vec<IpAddr> {
        let has_loopback = self.addresses.iter().any(|ip| ip.is_loopback() || ip.is_unspecified());
        let loopback = (!has_loopback).then_some(Ipv4Addr::LOCALHOST.into());
        self.addresses.iter().copied().chain(loopback).collect()
    }
}

impl Default for VisitorLimits {
    fn default() -> Self {
        const PER_ADDRESS: NonZeroUsize = NonZeroUsize::new(256).unwrap();
        let mut searches = Limits::default();
        (searches.max_time, searches.memory) = (Duration::from_secs(30), 512);
        let expiry = Duration::from_secs(7 * 24 * 3600);
        Self { games: 2_000, boards: 200, connections: 8_192, per_address: PER_ADDRESS, expiry, searches }
    }
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_web = |origin: &Origin| origin.has_scheme("http") || origin.has_scheme("https");
        let url = text.parse().ok().filter(is_web).map(Self);
        url.ok_or("expected http:// or https:// and a host without a path, such as https://games.example.org")
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/", self.0)
    }
}

/// The addresses at which other machines can reach `listening`, those of a home network first. If there is
/// none, those at which this one can.
pub(crate) fn reachable(listening: &[SocketAddr]) -> Vec<SocketAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let usable = || interfaces.iter().filter(|it| it.is_oper_up() && !it.is_link_local()).map(|it| it.ip());
    let mut found = Vec::new();
    for at in listening {
        match at.ip().is_unspecified() {
            true => found.extend(
                usable().filter(|ip| ip.is_ipv4() || at.is_ipv6()).map(|ip| SocketAddr::new(ip, at.port())),
            ),
            false => found.push(*at),
        }
    }
    found.retain(|at| !at.ip().is_loopback());
    // The other private ranges are more often a container's bridge or a VPN.
    found.sort_by_key(|at| {
        (!matches!(at.ip(), IpAddr::V4(ip) if ip.octets()[..2] == [192, 168]), at.is_ipv6())
    });
    if found.is_empty() { loopback(listening).into_iter().collect() } else { found }
}

pub(crate) fn loopback(listening: &[SocketAddr]) -> Option<SocketAddr> {
    listening.iter().find_map(|at| match at.ip() {
        ip if ip.is_loopback() => Some(*at),
        IpAddr::V4(ip) if ip.is_unspecified() => Some((Ipv4Addr::LOCALHOST, at.port()).into()),
        IpAddr::V6(ip) if ip.is_unspecified() => Some((std::net::Ipv6Addr::LOCALHOST, at.port()).into()),
        _ => None,
    })
}
