//! HTTP/1.1 on a [`Port`].
//!
//! Every port is served by the same connection code, with no type parameter, so that hyper is compiled once.
//! For the same reason there is no router: each port has a handful of paths, which a `match` tells apart, and
//! axum with tower and tungstenite would add some thirty crates to a first build that is long already.

mod body;
mod guard;
mod websocket;

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;

pub use hyper::body::{Bytes, Incoming as RequestBody};
use hyper::header::{HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
pub use hyper::{HeaderMap, Method, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::Mutex;

pub use self::body::{Body, BodyError, Leased, read_body};
pub use self::guard::{Guard, host};
pub use self::websocket::{Text, WebSocket, upgrade};
use crate::{BoxFuture, Incoming, Peer, Port, linger};

/// The most that the request line and the headers may hold.
const HEAD_BYTES: usize = 16 * 1024;

/// What a connection may use without asking: its task, its buffers, and a short request and reply.
pub const CONNECTION_BYTES: usize = 64 * 1024;

pub const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub type Request = hyper::Request<RequestBody>;
/// A response. The body of one to `HEAD` is left out.
pub type Response = hyper::Response<Body>;

pub trait Routes: Send + Sync {
    /// Answers a request that the [`Guard`] has let in. The future is dropped if the client leaves.
    fn respond(self: Arc<Self>, request: Request, peer: Arc<Peer>) -> BoxFuture<Response>;

    /// Words a refusal by the guard or by a budget.
    fn refuse(&self, status: StatusCode, why: &str) -> Response {
        text(status, why)
    }
}

/// Routes behind a guard.
pub struct Server {
    guard: Guard,
    routes: Arc<dyn Routes>,
}

impl Server {
    pub fn new(guard: Guard, routes: Arc<dyn Routes>) -> Arc<Self> {
        Arc::new(Self { guard, routes })
    }

    /// Answers on `listeners` in the background, until the port's shutdown.
    pub fn serve(self: Arc<Self>, port: Port, listeners: Vec<TcpListener>) {
        port.serve(listeners, Arc::new(move |incoming| self.clone().converse(incoming)));
    }

    /// Answers one connection, and goes on with its WebSocket if it becomes one.
    pub fn converse(self: Arc<Self>, incoming: Incoming) -> BoxFuture<io::Result<()>> {
        Box::pin(async move {
            let upgrade = Mutex::new(None);
            let (mut stream, unread, result) = Box::pin(self.exchange(incoming, &upgrade)).await?;
            match upgrade.into_inner() {
                Some(upgrade) => upgrade(stream, unread).await,
                None => linger(&mut stream).await,
            }
            result.map_err(io::Error::other)
        })
    }

    /// Answers requests, and gives the stream back with the input that is left over.
    async fn exchange(
        &self,
        incoming: Incoming,
        upgrade: &Mutex<Option<websocket::Upgrade>>,
    ) -> io::Result<(crate::Stream, Vec<u8>, hyper::Result<()>)> {
        let peer = &incoming.peer.clone();
        let stream = incoming.open().await?;
        let is_tls = stream.is_tls;
        let respond = |request| async move {
            let mut response = self.respond(request, peer, is_tls).await;
            *upgrade.lock().await = response.body_mut().upgrade.take();
            Ok::<_, Infallible>(response)
        };
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(peer.port.timeout);
        // A browser sends a page on localhost the cookies of every other port as well.
        let head_bytes = if matches!(self.guard, Guard::App { .. }) { 2 * HEAD_BYTES } else { HEAD_BYTES };
        builder.max_buf_size(head_bytes).keep_alive(peer.refusal.is_none());
        // A reply is then sent from where it lies, and keeps its lease until it has gone.
        builder.writev(true);
        let mut connection = builder.serve_connection(TokioIo::new(stream), service_fn(respond));
        let result = match peer.port.shutdown.run_until_cancelled(&mut connection).await {
            Some(result) => result,
            None => {
                Pin::new(&mut connection).graceful_shutdown();
                (&mut connection).await
            }
        };
        let parts = connection.into_parts();
        Ok((parts.io.into_inner(), parts.read_buf.to_vec(), result))
    }

    async fn respond(&self, request: Request, peer: &Arc<Peer>, is_tls: bool) -> Response {
        let page = match self.guard.admit(request.headers(), peer.on_loopback, is_tls) {
            Ok(page) => page,
            Err(why) => return self.routes.refuse(StatusCode::FORBIDDEN, why),
        };
        let mut response = match peer.refusal {
            // Even on a refused connection, or the page would never get to read the refusal.
            _ if page.is_some() && request.method() == Method::OPTIONS => guard::preflight(request.headers()),
            Some(why) => self.routes.refuse(StatusCode::SERVICE_UNAVAILABLE, &why.to_string()),
            None if self.guard.takes(request.method()) => {
                self.routes.clone().respond(request, peer.clone()).await
            }
            None => {
                let refusal =
                    self.routes.refuse(StatusCode::METHOD_NOT_ALLOWED, "this port takes GET and HEAD");
                with_headers(refusal, &[(header::ALLOW, "GET, HEAD")])
            }
        };
        guard::let_read(page, response.headers_mut());
        response
    }
}

/// A response with status 200.
pub fn typed(media_type: &'static str, body: impl Into<Body>) -> Response {
    with_headers(Response::new(body.into()), &[(header::CONTENT_TYPE, media_type)])
}

pub fn text(status: StatusCode, line: &str) -> Response {
    let mut response = typed(PLAIN_TEXT, format!("{line}\n"));
    *response.status_mut() = status;
    response
}

pub fn with_headers(mut response: Response, headers: &[(HeaderName, &'static str)]) -> Response {
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The items of a header that is a list, over all of its lines.
pub fn items<'a>(
    headers: &'a HeaderMap,
    name: &str,
    separator: char,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let lines = headers.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(move |line| line.split(separator)).map(str::trim)
}

/// The secret in `Authorization: Bearer SECRET`.
pub fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

/// For whom a reverse proxy makes the request. It adds that address last; earlier ones are the client's claims.
pub fn forwarded_for(headers: &HeaderMap, peer: &Peer) -> Option<IpAddr> {
    items(headers, "x-forwarded-for", ',').last().filter(|_| peer.is_proxy)?.parse().ok()
}
