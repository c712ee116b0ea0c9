//! Keeps other web sites out.
//!
//! A browser lets any page send requests to any address, this machine's included, and only hides the replies.
//! `Origin` names the page that asks. `Host` gives away a site that has pointed its own name at this machine,
//! to pass for a page of ours (DNS rebinding).

use std::net::IpAddr;

use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, Method, StatusCode};

use super::{Body, Response, with_headers};
use crate::Origin;

/// What kind of port it is, which decides who may call.
pub enum Guard {
    /// For programs, and for the pages that `cors` admits. A token, if one is needed, keeps a rebinding site out.
    Api { cors: Vec<Origin>, has_tokens: bool },
    /// Documents to read, which no request changes.
    ReadOnly,
    /// A page whose WebSocket only that page may open. Others may call it by `url` and, if `is_public`, by IP address.
    App { is_public: bool, url: Option<Origin> },
}

impl Guard {
    /// The other site's page that may read the response, if one asks; or why the request is refused.
    pub(super) fn admit(
        &self,
        headers: &HeaderMap,
        on_loopback: bool,
        is_tls: bool,
    ) -> Result<Option<HeaderValue>, &'static str> {
        let page = headers.get(header::ORIGIN);
        // Off loopback a port has names that it cannot know, and a certificate vouches for the name anyway.
        let is_rebound = |named: &[Origin]| {
            on_loopback
                && !is_tls
                && headers.contains_key(header::HOST)
                && !host(headers).is_some_and(|host| is_own(&host, true, named))
        };
        match self {
            Self::Api { cors, has_tokens: false } if is_rebound(cors) => Err(
                "on loopback and without tokens, Host must be localhost or an IP address; behind a proxy, \
                 have it send Host: localhost, or start the server with --tokens FILE or --cors https://HOST",
            ),
            Self::Api { cors, .. }
                if page.is_some_and(|page| !cors.iter().any(|origin| origin.admits(page))) =>
            {
                Err("this page is not admitted; the server's --cors ORIGIN admits one")
            }
            Self::Api { .. } => Ok(page.cloned()),
            Self::ReadOnly if is_rebound(&[]) => Err(
                "on loopback, Host must be localhost or an IP address; behind a proxy, have it send Host: localhost",
            ),
            Self::App { is_public, url } if !is_own_page(headers, is_tls, *is_public, url.as_slice()) => Err(
                "The board answers only its own page. To reach it by a name or through a proxy, start it with \
                 --public-url URL.",
            ),
            Self::ReadOnly | Self::App { .. } => Ok(None),
        }
    }

    pub(super) fn takes(&self, method: &Method) -> bool {
        matches!(self, Self::Api { .. }) || matches!(*method, Method::GET | Method::HEAD)
    }
}

/// The request's `Host`, if that is a plain name or address with at most a port.
pub fn host(headers: &HeaderMap) -> Option<Authority> {
    let host = Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()?;
    let is_plain = host.as_str() == host.host() || host.port_u16().is_some() && !host.as_str().contains('@');
    is_plain.then_some(host)
}

/// Any port will do, so that a forwarded one works.
fn is_own(host: &Authority, any_address: bool, named: &[Origin]) -> bool {
    let name = host.host().to_ascii_lowercase();
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name == "localhost"
        || address.is_ok_and(|address| any_address || address.is_loopback())
        || named.iter().any(|origin| origin.has_host(&name))
}

fn is_own_page(headers: &HeaderMap, is_tls: bool, is_public: bool, named: &[Origin]) -> bool {
    let Some(host) = host(headers).filter(|host| is_own(host, is_public, named)) else { return false };
    // A browser names no origin when it opens a page, but always when it opens a WebSocket.
    let Some(page) = headers.get(header::ORIGIN) else { return !headers.contains_key(header::UPGRADE) };
    let own = format!("{}://{host}", if is_tls { "https" } else { "http" });
    page.as_bytes().eq_ignore_ascii_case(own.as_bytes()) || named.iter().any(|origin| origin.admits(page))
}

/// Lets an admitted page read the response.
pub(super) fn let_read(page: Option<HeaderValue>, headers: &mut HeaderMap) {
    if let Some(page) = page {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, page);
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after"));
        headers.append(header::VARY, HeaderValue::from_static("origin"));
    }
}

/// Tells a browser that its page, which has been admitted, may send whatever headers it has asked about.
pub(super) fn preflight(request: &HeaderMap) -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, POST"),
        (HeaderName::from_static("access-control-allow-private-network"), "true"),
        (header::ACCESS_CONTROL_MAX_AGE, "3600"),
        (header::VARY, "access-control-request-headers"),
    ];
    let mut response = with_headers(Response::new(Body::default()), &allowed);
    *response.status_mut() = StatusCode::NO_CONTENT;
    for names in request.get_all(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.headers_mut().append(header::ACCESS_CONTROL_ALLOW_HEADERS, names.clone());
    }
    response
}
