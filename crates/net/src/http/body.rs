//! Bodies in both directions, paid for from a budget.

use std::convert::Infallible;
use std::future::poll_fn;
use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::{Body as _, Bytes, Frame, SizeHint};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::RequestBody;
use super::websocket::Upgrade;
use crate::{Lease, Peer};

/// What a body may hold without asking the budget, so that no other client can keep an ordinary one out.
const ALLOWANCE: usize = 2048;

/// Bytes that count against a budget until they are dropped.
pub struct Leased {
    bytes: Vec<u8>,
    lease: Lease,
}

impl Leased {
    /// A reply that keeps `lease` until it has been sent, if the budget has room for it.
    pub fn reply(mut bytes: Vec<u8>, lease: Lease) -> Option<Bytes> {
        if bytes.capacity() <= ALLOWANCE {
            return Some(bytes.into());
        }
        bytes.shrink_to_fit();
        let mut leased = Self { bytes, lease };
        leased.pay().then(|| Bytes::from_owner(leased))
    }

    fn pay(&mut self) -> bool {
        self.lease.resize(self.bytes.capacity().saturating_sub(ALLOWANCE))
    }
}

impl AsRef<[u8]> for Leased {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[derive(Debug)]
pub enum BodyError {
    TooLong,
    TooSlow,
    NoRoom,
    /// Its chunks are malformed, or it ends early.
    Broken(String),
}

/// The whole body of a request, of at most `most_bytes`, paid for with `lease` as it arrives.
pub async fn read_body(
    mut body: RequestBody,
    peer: &Peer,
    most_bytes: usize,
    lease: Lease,
) -> Result<Leased, BodyError> {
    if body.size_hint().lower() > most_bytes as u64 {
        return Err(BodyError::TooLong);
    }
    let collect = async {
        let mut text = Leased { bytes: Vec::new(), lease };
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            let chunk =
                frame.map_err(|why| BodyError::Broken(why.to_string()))?.into_data().unwrap_or_default();
            if text.bytes.len() + chunk.len() > most_bytes {
                return Err(BodyError::TooLong);
            }
            text.bytes.extend_from_slice(&chunk);
            if !text.pay() {
                return Err(BodyError::NoRoom);
            }
        }
        Ok(text)
    };
    timeout(peer.port.timeout, collect).await.unwrap_or(Err(BodyError::TooSlow))
}

#[derive(Default)]
pub struct Body {
    whole: Option<Bytes>,
    stream: Option<(mpsc::Receiver<Bytes>, AbortOnDropHandle<()>)>,
    /// What takes the connection over once the response has been sent.
    pub(super) upgrade: Option<Upgrade>,
}

impl Body {
    /// The `pieces` that the task `feeder` sends. That task ends when the client leaves.
    pub fn stream(pieces: mpsc::Receiver<Bytes>, feeder: AbortOnDropHandle<()>) -> Self {
        Self { stream: Some((pieces, feeder)), ..Self::default() }
    }
}

impl<T: Into<Bytes>> From<T> for Body {
    fn from(whole: T) -> Self {
        Self { whole: Some(whole.into()), ..Self::default() }
    }
}

impl hyper::body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match &mut self.stream {
            Some((pieces, _)) => pieces.poll_recv(context),
            None => Poll::Ready(self.whole.take()),
        };
        next.map(|bytes| bytes.map(Frame::data).map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        self.whole.is_none() && self.stream.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        match self.stream {
            Some(_) => SizeHint::new(),
            None => SizeHint::with_exact(self.whole.as_ref().map_or(0, Bytes::len) as u64),
        }
    }
}
