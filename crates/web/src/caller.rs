//! Tells the owner from a visitor.

use std::net::IpAddr;
use std::sync::Arc;

use hexabang_net::http::{self, HeaderMap};
use hexabang_net::{Holder, Peer};
use hexabang_store::Store;

use crate::site::{Public, Site};

pub(crate) struct Caller {
    /// Whether it may use the whole machine. If the board is only on loopback, everybody may.
    pub(crate) is_owner: bool,
    /// The owner's games, if it has shown the owner's secret.
    pub(crate) store: Option<Store>,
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
        let has_secret = site.owner.as_ref().is_some_and(|owner| owner.has_sent(headers));
        Self {
            is_owner: has_secret || public.is_none(),
            store: site.store.clone().filter(|_| has_secret),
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
