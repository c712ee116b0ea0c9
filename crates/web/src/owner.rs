//! Knowing the owner's browser.
//!
//! The owner is known by a secret, never by an address: a proxy's visitors come from loopback, and so do the
//! machine's other users.

use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hexabang_net::Secret;
use hexabang_net::http::{self, HeaderMap, Response, StatusCode, header};
use hexabang_records::Draft;

const COOKIE_SECONDS: u32 = 365 * 24 * 3600;

pub(crate) struct Owner {
    secret: Secret,
    /// Stands for the secret once. A browser's command line can be read by every user of the machine.
    ticket: Mutex<Option<Secret>>,
    /// Browsers do not keep cookies apart by port, so the name has the port in it.
    cookie: String,
    has_tls: bool,
    /// The page's address, without a secret.
    url: String,
}

impl Owner {
    /// The secret is kept in `folder` from run to run, so that the owner's tabs stay the owner's.
    pub(crate) fn new(folder: &Path, cookie: String, url: String, has_tls: bool) -> io::Result<Self> {
        let path = folder.join("owner");
        let stored = std::fs::read_to_string(&path).ok().and_then(|text| Secret::try_from(text).ok());
        let secret = stored.map_or_else(|| draw_into(&path), Ok)?;
        Ok(Self { secret, ticket: Mutex::default(), cookie, has_tls, url })
    }

    pub(crate) fn link(&self) -> String {
        format!("{}?owner={}", self.url, self.secret.reveal())
    }

    pub(crate) fn single_use_link(&self) -> io::Result<String> {
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(format!("{}?owner={}", self.url, ticket.insert(Secret::draw()?).reveal()))
    }

    /// A cookie that was set on another port counts too.
    pub(crate) fn has_sent(&self, headers: &HeaderMap) -> bool {
        let mut cookies = http::items(headers, "cookie", ';').filter_map(|cookie| cookie.split_once('='));
        cookies.any(|(name, value)| name.starts_with("hexabang-") && self.secret.is(value))
    }

    /// Moves the secret from the address bar, where it could be copied into an invitation, to a cookie.
    pub(crate) fn welcome(&self, shown: &str, headers: &HeaderMap) -> Response {
        let ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner).take_if(|it| it.is(shown));
        if ticket.is_none() && !self.secret.is(shown) && !self.has_sent(headers) {
            return http::text(StatusCode::FORBIDDEN, "That is not the owner's link.");
        }
        let (name, secret, secure) =
            (&self.cookie, self.secret.reveal(), if self.has_tls { "; Secure" } else { "" });
        let cookie =
            format!("{name}={secret}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Strict{secure}");
        let mut response =
            http::with_headers(http::text(StatusCode::SEE_OTHER, ""), &[(header::LOCATION, "/")]);
        response
            .headers_mut()
            .extend(cookie.try_into().map(|cookie: header::HeaderValue| (header::SET_COOKIE, cookie)));
        response
    }
}

fn draw_into(path: &Path) -> io::Result<Secret> {
    let (secret, mut draft) = (Secret::draw()?, Draft::new(path)?);
    draft.make_private()?;
    draft.write_all(secret.reveal().as_bytes())?;
    draft.commit().map(|()| secret)
}
