//! The reading half of a connection: requests that have arrived and wait their turn.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::BytesMut;
use hexabang_net::{Lease, Stream, linger};
use hexabang_protocol::{Decoder, Frame, Heading, Query, Refusal, Verb};
use tokio::io::{AsyncRead, ReadBuf, ReadHalf};
use tokio::time::{Instant, timeout_at};

use crate::service::{no_room_for_request, too_long};

/// Requests read beyond the one being served. The protocol promises that a `stop` among 16 is seen.
const READ_AHEAD: usize = 17;

/// Input that a connection may hold without asking the budget, so that no other client can keep an
/// ordinary request out.
const ALLOWANCE: usize = 1024;

const CHUNK: usize = 8 * 1024;

/// What a byte of input may cost, since a buffer grows by doubling.
const SLACK: usize = 2;

/// A line that is owed a reply. It is parsed only in its turn, since a game is far larger than its text.
pub(super) struct RequestLine {
    pub(super) heading: Heading,
    /// Or the refusal of a line that was not kept.
    text: Result<Box<[u8]>, fn() -> Refusal>,
    is_stop: bool,
}

impl RequestLine {
    fn new(text: Vec<u8>) -> Self {
        let heading = Heading::of(&text);
        let is_stop = heading.verb == Some(Verb::Stop) && Query::parse(&text).is_ok();
        Self { heading, text: Ok(text.into()), is_stop }
    }

    fn dropped(id: Option<u64>, why: fn() -> Refusal) -> Self {
        Self { heading: Heading { id, verb: None }, text: Err(why), is_stop: false }
    }

    /// Whether it is the first line of an HTTP request or, since that one may be too long to keep, the
    /// header that every browser sends.
    pub(super) fn is_http(&self) -> bool {
        let is_host = |text: &[u8]| text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"host:"));
        self.text.as_ref().is_ok_and(|text| text.ends_with(b" HTTP/1.1") || is_host(text))
    }

    pub(super) fn into_query(self) -> Result<Query, Refusal> {
        Query::parse(&self.text.map_err(|refusal| refusal())?)
    }
}

/// Reads ahead, within bounds. While the client is silent it owns no buffer at all.
pub(super) struct Inbox {
    reader: ReadHalf<Stream>,
    decoder: Decoder,
    undecoded: BytesMut,
    queue: VecDeque<RequestLine>,
    lease: Lease,
    patience: Duration,
    /// When the unfinished line must be complete.
    line_due: Option<Instant>,
    ended: bool,
}

impl Inbox {
    pub(super) fn new(reader: ReadHalf<Stream>, lease: Lease, patience: Duration) -> Self {
        Self {
            reader,
            decoder: Decoder::for_requests(),
            undecoded: BytesMut::new(),
            queue: VecDeque::new(),
            lease,
            patience,
            line_due: None,
            ended: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Whether a `stop` has arrived behind the request being served.
    pub(super) fn has_stop(&self) -> bool {
        self.queue.iter().any(|line| line.is_stop)
    }

    /// Whether [`Self::read`] may be called.
    pub(super) fn wants_input(&self) -> bool {
        !self.ended && self.queue.len() < READ_AHEAD
    }

    /// Reads no more. The lines that are complete can still be taken.
    pub(super) fn end(&mut self) {
        self.ended = true;
    }

    pub(super) fn take(&mut self) -> Option<RequestLine> {
        let line = self.queue.pop_front()?;
        // The time spent on earlier requests is not the client's.
        self.line_due = None;
        self.decode();
        Some(line)
    }

    /// Waits for more input. A line that takes too long to arrive ends the input. Cancel-safe.
    pub(super) async fn read(&mut self) -> io::Result<()> {
        if self.undecoded.is_empty() && !self.decoder.is_skipping() {
            self.line_due = None;
            return poll_fn(|context| self.poll_read(context)).await;
        }
        let due = *self.line_due.get_or_insert_with(|| Instant::now() + self.patience);
        if Instant::now() < due
            && let Ok(result) = timeout_at(due, poll_fn(|context| self.poll_read(context))).await
        {
            return result;
        }
        tracing::debug!("a line took too long to arrive");
        self.end();
        Ok(())
    }

    pub(super) async fn linger(&mut self) {
        linger(&mut self.reader).await;
    }

    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Some(room) = self.make_room() else {
            return self.shed_load();
        };
        let mut space = [MaybeUninit::uninit(); CHUNK];
        let mut chunk = ReadBuf::uninit(&mut space[..room]);
        let result = Pin::new(&mut self.reader).poll_read(context, &mut chunk);
        self.undecoded.extend_from_slice(chunk.filled());
        self.decode();
        match ready!(result) {
            // TLS calls an end without its farewell an error; here a cut line is never executed anyway.
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => return Poll::Ready(Err(error)),
            _ => self.ended = chunk.filled().is_empty(),
        }
        Poll::Ready(Ok(()))
    }

    /// How many bytes may be read now, if any.
    fn make_room(&mut self) -> Option<usize> {
        match self.held() {
            held if held < ALLOWANCE => Some(ALLOWANCE - held),
            held => self.lease.resize(cost(held + CHUNK)).then_some(CHUNK),
        }
    }

    /// With no memory to read into, refuses the unfinished line if it alone is the cause. Otherwise the
    /// queue will drain first, and the caller reads again after each request that it takes.
    fn shed_load(&mut self) -> Poll<io::Result<()>> {
        if !self.queue.is_empty() {
            return Poll::Pending;
        }
        if let Some(Frame::TooLong { id }) = self.decoder.drop_line(&mut self.undecoded) {
            self.queue.push_back(RequestLine::dropped(id, no_room_for_request));
        }
        self.release_memory();
        Poll::Ready(Ok(()))
    }

    fn decode(&mut self) {
        let before = self.undecoded.len();
        while self.queue.len() < READ_AHEAD
            && let Some(frame) = self.decoder.next_frame(&mut self.undecoded)
        {
            self.queue.push_back(match frame {
                Frame::Line(text) => RequestLine::new(text),
                Frame::TooLong { id } => RequestLine::dropped(id, too_long),
            });
            self.line_due = None;
        }
        if self.undecoded.len() < before {
            self.release_memory();
        } else {
            self.lease.resize(cost(self.held()));
        }
    }

    /// Lets go of the space that decoded lines took up.
    fn release_memory(&mut self) {
        self.undecoded = BytesMut::from(&self.undecoded[..]);
        self.lease.resize(cost(self.held()));
    }

    fn held(&self) -> usize {
        self.queue.iter().flat_map(|line| &line.text).map(|text| text.len()).sum::<usize>()
            + self.undecoded.len()
    }
}

/// What holding so much input draws from the budget.
fn cost(held: usize) -> usize {
    SLACK * held.saturating_sub(ALLOWANCE)
}
