//! Where a remote generator listens.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

use hexabang_protocol::DEFAULT_PORT;

use super::PlayerError;

/// `HOST[:PORT]`, optionally after `shp://`, or after `shps://` for TLS.
///
/// ```
/// let address: hexabang_play::Address = "shps://[::1]".parse()?;
/// assert_eq!((address.host(), address.port(), address.is_tls()), ("::1", 4711, true));
/// # Ok::<(), hexabang_play::PlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: u16,
    tls: bool,
}

impl Address {
    /// Checks the form of a host name or IP address; nothing is looked up.
    pub fn new(host: &str, port: u16, tls: bool) -> Result<Self, PlayerError> {
        let bare = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(host);
        let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b".-_".contains(&byte);
        let is_name = (1..=253).contains(&host.len()) && host.bytes().all(in_name);
        if !is_name && bare.parse::<Ipv6Addr>().is_err() {
            return Err(PlayerError::Host(host.to_owned()));
        }
        // The resolver would read `4711` as the IP address 0.0.18.103.
        if host.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(PlayerError::BarePort(host.to_owned()));
        }
        if port == 0 {
            return Err(PlayerError::Port(port.to_string()));
        }
        Ok(Self { host: bare.to_owned(), port, tls })
    }

    /// The host name or IP address, without brackets.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn is_tls(&self) -> bool {
        self.tls
    }
}

impl FromStr for Address {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        let (tls, rest) = match text.split_once("://") {
            None => (false, text),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("shp") => (false, rest.trim_end_matches('/')),
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("shps") => (true, rest.trim_end_matches('/')),
            Some((scheme, _)) => return Err(PlayerError::Scheme(scheme.to_owned())),
        };
        match rest.rsplit_once(':') {
            Some((host, port)) if host.ends_with(']') || !host.contains(':') => {
                Self::new(host, port.parse().map_err(|_| PlayerError::Port(port.to_owned()))?, tls)
            }
            _ => Self::new(rest, DEFAULT_PORT, tls),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port, tls } = self;
        let scheme = if *tls { "shps://" } else { "" };
        if host.contains(':') {
            write!(out, "{scheme}[{host}]:{port}")
        } else {
            write!(out, "{scheme}{host}:{port}")
        }
    }
}
