//! What the owner of a board on the network decides.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use hexabang_net::{Origin, Tls};
use hexabang_players::Player;
use hexabang_server::Limits;

/// How the board is offered to other machines.
pub struct Hosting {
    /// Where to listen, besides loopback.
    pub addresses: Vec<IpAddr>,
    /// The address that visitors use, if it has a name or leads through a proxy.
    pub public_url: Option<Origin>,
    pub tls: Option<Tls>,
    /// The generators that anybody may play, by name.
    pub generators: Vec<(String, Player)>,
    /// Where shared games are kept. One program uses it at a time.
    pub folder: PathBuf,
    pub limits: VisitorLimits,
}

/// When one of these is reached, the address that holds most gives way, or else the newcomer is told why not.
pub struct VisitorLimits {
    pub games: usize,
    /// The boards that visitors have to themselves, to play a generator or to study.
    pub boards: usize,
    pub connections: usize,
    /// The connections from one address, of which a quarter may be boards.
    pub per_address: NonZeroUsize,
    /// How long a shared game is kept after its last change.
    pub expiry: Duration,
    /// The time for a search, and the memory for all that visitors hold.
    pub searches: Limits,
}

impl Hosting {
    /// Where in the state folder shared games and the owner's secret are kept, unless the host says otherwise.
    pub const USUAL_FOLDER: &str = "shared";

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
        let searches = Limits { max_time: Duration::from_secs(30), memory: 512, ..Limits::default() };
        let expiry = Duration::from_secs(7 * 24 * 3600);
        Self { games: 2_000, boards: 200, connections: 8_192, per_address: PER_ADDRESS, expiry, searches }
    }
}

/// Reads the root of a site, such as `https://games.example.org`.
pub fn public_url(text: &str) -> Result<Origin, &'static str> {
    let url = text.parse().ok().filter(|url: &Origin| url.has_scheme("http") || url.has_scheme("https"));
    url.ok_or("expected http:// or https:// and a host without a path, such as https://games.example.org")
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
