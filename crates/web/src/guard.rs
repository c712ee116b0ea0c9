//! Keeps other web sites out.
//!
//! Any page that the user visits can send requests to loopback. `Origin` says which page is asking.
//! `Host` gives away a site that has pointed its own name at 127.0.0.1 to pass for this one.

use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

pub(crate) async fn admit(request: Request, next: Next) -> Response {
    if is_own(request.headers()) {
        next.run(request).await
    } else {
        (StatusCode::FORBIDDEN, "The board answers only its own page, at localhost or 127.0.0.1.\n")
            .into_response()
    }
}

fn is_own(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let same_origin = match headers.get(header::ORIGIN) {
        Some(origin) => origin.as_bytes().eq_ignore_ascii_case(format!("http://{host}").as_bytes()),
        // A browser names no origin when it opens a page, but always when it opens a WebSocket.
        None => !headers.contains_key(header::UPGRADE),
    };
    is_loopback(host) && same_origin
}

/// Any port will do, so that the page works through a forwarded one.
fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    LOOPBACK_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}
