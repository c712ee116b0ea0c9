//! Cutting a byte stream into lines.

use bytes::{Buf, BytesMut};

use crate::words::Words;
use crate::{MAX_REPLY_BYTES, MAX_REQUEST_BYTES};

/// How much of a dropped line is searched for its ID or comment mark.
const HEAD_BYTES: usize = 64;

/// What a [`Decoder`] finds in the stream.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Frame {
    /// A whole line, without its LF or CRLF.
    Line(Vec<u8>),
    /// A line that was too long to keep. The rest of it is skipped as it arrives.
    TooLong {
        /// The ID that the line began with.
        id: Option<u64>,
    },
}

/// Splits a stream into [`Frame`]s, by hand or, with the feature `tokio`, in `tokio_util`'s `FramedRead`.
///
/// A bad line is an item, not an error, so the stream goes on after it. Blank lines and comments are
/// skipped, and so is a last line without its LF: `h12` cut short would read as `h1`.
///
/// ```
/// use hexabang_protocol::{Decoder, Frame};
///
/// let mut input = bytes::BytesMut::from("# hello\nping\r\nmove game=gomoku moves=h1");
/// let mut decoder = Decoder::for_requests();
/// assert_eq!(decoder.next_frame(&mut input), Some(Frame::Line(b"ping".to_vec())));
/// assert_eq!(decoder.next_frame(&mut input), None);
/// ```
#[derive(Debug, Clone)]
pub struct Decoder {
    limit: usize,
    /// Bytes known to hold no LF, so that a line that drips in is scanned once.
    scanned: usize,
    skipping: bool,
}

impl Decoder {
    /// The server's decoder: lines of up to 128 KiB.
    pub fn for_requests() -> Self {
        Self::with_limit(MAX_REQUEST_BYTES)
    }

    /// The client's decoder: lines of up to 1 MiB.
    pub fn for_replies() -> Self {
        Self::with_limit(MAX_REPLY_BYTES)
    }

    /// A decoder for lines of up to `limit` bytes, not counting the line ending.
    #[doc(hidden)]
    pub fn with_limit(limit: usize) -> Self {
        Self { limit, scanned: 0, skipping: false }
    }

    /// Takes the next frame off the front of `input`, or returns `None` until more has been appended.
    pub fn next_frame(&mut self, input: &mut BytesMut) -> Option<Frame> {
        while let Some(end) = self.find_line_feed(input) {
            let skipped = std::mem::take(&mut self.skipping);
            let frame = if skipped { None } else { self.frame(without_return(&input[..end])) };
            input.advance(end + 1);
            if frame.is_some() {
                return frame;
            }
        }
        if self.skipping || without_return(input).len() > self.limit {
            input.truncate(self.limit + 1);
            return self.drop_line(input);
        }
        None
    }

    /// Gives up on the unfinished line in `input` as if it had passed the limit, for a reader that is
    /// short of memory. Call it only after [`next_frame`](Self::next_frame) has returned `None`.
    #[doc(hidden)]
    pub fn drop_line(&mut self, input: &mut BytesMut) -> Option<Frame> {
        let reported = std::mem::replace(&mut self.skipping, true);
        let frame = if reported { None } else { too_long(input) };
        input.clear();
        self.scanned = 0;
        frame
    }

    /// Whether the rest of a dropped line is still to come.
    #[doc(hidden)]
    pub fn is_skipping(&self) -> bool {
        self.skipping
    }

    fn find_line_feed(&mut self, input: &[u8]) -> Option<usize> {
        let from = self.scanned.min(input.len());
        let end = input[from..].iter().position(|&byte| byte == b'\n').map(|offset| from + offset);
        self.scanned = if end.is_some() { 0 } else { input.len() };
        end
    }

    fn frame(&self, line: &[u8]) -> Option<Frame> {
        if line.len() > self.limit {
            return too_long(&line[..=self.limit]);
        }
        first_mark(line).is_some_and(|mark| mark != b'#').then(|| Frame::Line(line.to_vec()))
    }
}

#[cfg(feature = "tokio")]
impl tokio_util::codec::Decoder for Decoder {
    type Item = Frame;
    type Error = std::io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> std::io::Result<Option<Frame>> {
        Ok(self.next_frame(input))
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> std::io::Result<Option<Frame>> {
        self.decode(input)
    }
}

fn without_return(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r").unwrap_or(line)
}

fn first_mark(line: &[u8]) -> Option<u8> {
    line.iter().copied().find(|byte| !matches!(byte, b' ' | b'\t'))
}

/// The frame for a line that starts with `start`. A comment gets none, however long.
fn too_long(start: &[u8]) -> Option<Frame> {
    let head = &start[..start.len().min(HEAD_BYTES)];
    let whole_words = head.iter().rposition(|byte| matches!(byte, b' ' | b'\t')).unwrap_or(0);
    let id = Words::new(&String::from_utf8_lossy(&head[..whole_words])).id();
    (first_mark(head) != Some(b'#')).then_some(Frame::TooLong { id })
}
