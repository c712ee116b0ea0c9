//! Knowing the owner's browser.
//!
//! The owner is known by a secret, never by an address: a proxy's visitors come from loopback, and so do the
//! machine's other users.
//!
//! The owner's link hands the secret to the page, which keeps it where only its own origin can read it and shows it
//! with each WebSocket. A cookie would not do: a browser sends it to every port of the host.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hexabang_net::Secret;
use hexabang_net::http::{self, HeaderMap, Response, StatusCode, header};
use hexabang_records::Draft;

use crate::assets;

/// A page can set no header of a WebSocket but its list of subprotocols. There the secret follows this.
const SECRET_PREFIX: &str = "owner.";

pub(crate) struct Owner {
    secret: Secret,
    /// Stands for the secret once. A browser's command line can be read by every user of the machine.
    ticket: Mutex<Option<Secret>>,
    /// The page's address, without a secret.
    url: String,
}

impl Owner {
    /// The secret is kept in `folder` from run to run, so that the owner's tabs stay the owner's.
    pub(crate) fn new(folder: &Path, url: String) -> io::Result<Self> {
        let path = folder.join("owner");
        let stored = std::fs::read_to_string(&path).ok().and_then(|text| Secret::try_from(text).ok());
        let secret = stored.map_or_else(|| draw_into(&path), Ok)?;
        Ok(Self { secret, ticket: Mutex::default(), url })
    }

    pub(crate) fn link(&self) -> String {
        format!("{}?owner={}", self.url, self.secret.reveal())
    }

    pub(crate) fn single_use_link(&self) -> io::Result<String> {
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(format!("{}?owner={}", self.url, ticket.insert(Secret::draw()?).reveal()))
    }

    pub(crate) fn has_sent(&self, headers: &HeaderMap) -> bool {
        let offered = http::items(headers, "sec-websocket-protocol", ',');
        offered.filter_map(|protocol| protocol.strip_prefix(SECRET_PREFIX)).any(|shown| self.secret.is(shown))
    }

    /// Answers the owner's link with a page that holds the secret.
    pub(crate) fn welcome(&self, shown: &str, headers: &HeaderMap) -> Response {
        let ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner).take_if(|it| it.is(shown));
        if ticket.is_none() && !self.secret.is(shown) {
            return http::text(StatusCode::FORBIDDEN, "That is not the owner's link, or it has been used.");
        }
        let mut response = assets::owners_page(self.secret.reveal());
        response.headers_mut().extend(cookie_deletions(headers).map(|it| (header::SET_COOKIE, it)));
        response
    }
}

/// An earlier release left the secret in cookies, which would go on giving it away.
fn cookie_deletions(headers: &HeaderMap) -> impl Iterator<Item = header::HeaderValue> {
    let cookies = http::items(headers, "cookie", ';').filter_map(|cookie| cookie.split_once('='));
    let ours = cookies.filter(|(name, _)| name.starts_with("hexabang-"));
    ours.filter_map(|(name, _)| format!("{name}=; Path=/; Max-Age=0").try_into().ok())
}

fn draw_into(path: &Path) -> io::Result<Secret> {
    let (secret, mut draft) = (Secret::draw()?, Draft::new(path)?);
    draft.make_private()?;
    draft.write_all(secret.reveal().as_bytes())?;
    draft.commit().map(|()| secret)
}
