//! Tells the owner from a visitor.
//!
//! On the network the owner is known by a secret, never by an address: a proxy's visitors come from loopback.

use std::net::IpAddr;
use std::sync::Arc;

use hexabang_net::http::{self, HeaderMap, Response, StatusCode, header};
use hexabang_net::{Holder, Peer};

use crate::site::{Public, Site};

const COOKIE_SECONDS: u32 = 365 * 24 * 3600;

pub(crate) struct Caller {
    pub(crate) is_owner: bool,
    /// The address for links that this caller gives to others.
    pub(crate) public_url: String,
    pub(crate) peer: Arc<Peer>,
    /// Stands for the caller in every budget. Behind a proxy, it has the address that the proxy names.
    pub(crate) holder: Holder,
}

impl Caller {
    pub(crate) fn of(headers: &HeaderMap, peer: Arc<Peer>, site: &Site) -> Self {
        let public = site.public.as_ref();
        let address = http::forwarded_for(headers, &peer).unwrap_or(peer.address.ip());
        Self {
            is_owner: public.is_none_or(|public| is_owner(headers, public)),
            public_url: public.and_then(|public| url_for_others(headers, public)).unwrap_or_default(),
            holder: peer.holder.on_behalf_of(address),
            peer,
        }
    }

    /// Whether its address is known to stand for many people: that of a proxy which does not name its clients.
    pub(crate) fn is_crowd(&self) -> bool {
        self.peer.is_proxy && self.holder.address() == self.peer.holder.address()
    }
}

/// An address that has worked for one visitor is the best guess for the next.
fn url_for_others(headers: &HeaderMap, public: &Public) -> Option<String> {
    let is_loopback =
        |name: &str| name.trim_matches(['[', ']']).parse().ok().is_none_or(|ip: IpAddr| ip.is_loopback());
    let used = http::host(headers).filter(|host| public.public_url.is_none() && !is_loopback(host.host()));
    used.map(|host| format!("{}://{host}/", public.scheme)).or(public.urls.first().cloned())
}

/// Moves the secret from the address bar, where it could be copied into an invitation, to a cookie.
pub(crate) fn remember_owner(public: &Public, secret: &str) -> Response {
    if !public.owner.is(secret) {
        return http::text(StatusCode::FORBIDDEN, "That is not the owner's link.");
    }
    // Behind a proxy the request looks plain, so only the public address tells that the browser uses TLS.
    let has_tls =
        public.scheme == "https" || public.public_url.as_ref().is_some_and(|url| url.has_scheme("https"));
    let (name, secure) = (&public.owner_cookie, if has_tls { "; Secure" } else { "" });
    let cookie =
        format!("{name}={secret}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Strict{secure}");
    let mut response = http::with_headers(http::text(StatusCode::SEE_OTHER, ""), &[(header::LOCATION, "/")]);
    response
        .headers_mut()
        .extend(cookie.try_into().map(|cookie: header::HeaderValue| (header::SET_COOKIE, cookie)));
    response
}

fn is_owner(headers: &HeaderMap, public: &Public) -> bool {
    let mut cookies = http::items(headers, "cookie", ';').filter_map(|cookie| cookie.split_once('='));
    cookies.any(|(name, secret)| name == public.owner_cookie && public.owner.is(secret))
}
