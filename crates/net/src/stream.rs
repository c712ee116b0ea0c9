//! One type for every connection, so that whatever speaks over one is compiled once.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Sleep, sleep, timeout};

use crate::Peer;

/// How long a closing connection reads on.
const LINGER: Duration = Duration::from_millis(250);

trait Io: AsyncRead + AsyncWrite + Send {}

impl<T: AsyncRead + AsyncWrite + Send> Io for T {}

/// A connection, plain or TLS. Its writes fail when more than its timeout passes between a stall and the next
/// flush. (tokio-io-timeout starts again at each byte, so a client could read one reply for ever.)
pub struct Stream {
    io: Pin<Box<dyn Io>>,
    timeout: Duration,
    due: Option<Pin<Box<Sleep>>>,
    pub(crate) is_tls: bool,
    /// Keeps the connection's leases for as long as it is open.
    pub(crate) peer: Option<Arc<Peer>>,
}

impl Stream {
    /// A stream over `io`, whose other end has `timeout` to read what is sent.
    pub fn new(io: impl AsyncRead + AsyncWrite + Send + 'static, timeout: Duration) -> Self {
        Self { io: Box::pin(io), timeout, due: None, is_tls: false, peer: None }
    }

    fn in_time<T>(&mut self, written: Poll<io::Result<T>>, context: &mut Context<'_>) -> Poll<io::Result<T>> {
        if written.is_ready() {
            return written;
        }
        ready!(self.due.get_or_insert_with(|| Box::pin(sleep(self.timeout))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        into: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.io.as_mut().poll_read(context, into)
    }
}

impl AsyncWrite for Stream {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let this = self.get_mut();
        let written = this.io.as_mut().poll_write(context, bytes);
        this.in_time(written, context)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = self.io.as_mut().poll_write_vectored(context, slices);
        self.in_time(written, context)
    }

    fn is_write_vectored(&self) -> bool {
        self.io.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let flushed = self.io.as_mut().poll_flush(context);
        let result = ready!(self.in_time(flushed, context));
        self.due = None;
        Poll::Ready(result)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let closed = self.io.as_mut().poll_shutdown(context);
        self.in_time(closed, context)
    }
}

/// Throws away what the client still sends. Closing with input unread resets the connection, which can
/// destroy the last answer on its way.
pub async fn linger(mut reader: &mut (dyn AsyncRead + Send + Unpin)) {
    let _ = timeout(LINGER, tokio::io::copy(&mut reader, &mut tokio::io::sink())).await;
}
