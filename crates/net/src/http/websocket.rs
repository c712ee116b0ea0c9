//! The server's end of a WebSocket (RFC 6455), for text and without extensions.
//!
//! It is written here so that a frame is paid for as soon as its length is known, and so that a quiet socket
//! holds no buffer. tungstenite allocates first, and keeps its largest buffers until the socket closes.

use std::io::{self, Cursor};

use base64::Engine;
use hyper::header::{self, HeaderValue};
use hyper::{Method, StatusCode};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Body, Request, Response, items, text, with_headers};
use crate::{BoxFuture, Lease, Stream, linger};

/// The handshake's constant.
const GUID: &[u8] = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

const CONTINUATION: u8 = 0;
const TEXT: u8 = 1;
const BINARY: u8 = 2;
const CLOSE: u8 = 8;
const PING: u8 = 9;
const PONG: u8 = 10;
const LAST_FRAME: u8 = 0x80;
const MASKED: u8 = 0x80;

/// The input that a socket may hold without asking the budget.
const ALLOWANCE: usize = 1024;

/// Takes over a stream, and the input that has been read from it already.
pub(super) type Upgrade = Box<dyn FnOnce(Stream, Vec<u8>) -> BoxFuture<()> + Send>;

/// Answers a request for a WebSocket, which `talk` then gets. A message is paid for with `lease`; one that
/// cannot be, or that has over `most_bytes`, ends the connection.
pub fn upgrade(
    request: &Request,
    most_bytes: usize,
    lease: Lease,
    talk: impl FnOnce(WebSocket) -> BoxFuture<()> + Send + 'static,
) -> Response {
    let Some(accept) = accept_key(request) else {
        let refusal = text(StatusCode::BAD_REQUEST, "This is the address of a WebSocket.");
        return with_headers(refusal, &[(header::SEC_WEBSOCKET_VERSION, "13")]);
    };
    let mut body = Body::default();
    body.upgrade = Some(Box::new(move |stream, input| {
        talk(WebSocket { stream, input, message: None, output: Cursor::default(), most_bytes, lease })
    }));
    let mut response =
        with_headers(Response::new(body), &[(header::CONNECTION, "upgrade"), (header::UPGRADE, "websocket")]);
    *response.status_mut() = StatusCode::SWITCHING_PROTOCOLS;
    response.headers_mut().insert(header::SEC_WEBSOCKET_ACCEPT, accept);
    response
}

fn accept_key(request: &Request) -> Option<HeaderValue> {
    let has =
        |(name, wanted)| items(request.headers(), name, ',').any(|item| item.eq_ignore_ascii_case(wanted));
    let required = [("connection", "upgrade"), ("upgrade", "websocket"), ("sec-websocket-version", "13")];
    let is_handshake = request.method() == Method::GET && required.into_iter().all(has);
    let key = request.headers().get(header::SEC_WEBSOCKET_KEY).filter(|_| is_handshake)?;
    let hash = digest(&SHA1_FOR_LEGACY_USE_ONLY, &[key.as_bytes(), GUID].concat());
    base64::prelude::BASE64_STANDARD.encode(hash).try_into().ok()
}

/// A whole message.
pub struct Text {
    pub text: String,
    pub lease: Lease,
}

/// An open WebSocket. Every method is cancel-safe.
pub struct WebSocket {
    stream: Stream,
    /// What has been read and is not yet a whole frame.
    input: Vec<u8>,
    /// The opcode and the payload so far of a message that comes in several frames.
    message: Option<(u8, Vec<u8>)>,
    output: Cursor<Vec<u8>>,
    most_bytes: usize,
    lease: Lease,
}

impl WebSocket {
    /// Reads one frame, and returns the text message that it completes, if any. An error ends the connection.
    pub async fn receive(&mut self) -> io::Result<Option<Text>> {
        self.flush().await?;
        let (first_byte, payload) = self.read_frame().await?;
        let (is_last, opcode) = (first_byte & LAST_FRAME != 0, first_byte & !LAST_FRAME);
        match (opcode, &mut self.message) {
            (TEXT | BINARY, None) => self.message = Some((opcode, payload)),
            (CONTINUATION, Some((_, start))) => start.extend(payload),
            (PING | PONG, _) if is_last && payload.len() <= 125 => {
                if opcode == PING {
                    self.queue(PONG, &payload);
                }
                return Ok(None);
            }
            (CLOSE, _) => return self.close().await.and(Err(io::ErrorKind::ConnectionAborted.into())),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        }
        let whole = self.message.take_if(|_| is_last).map(|message| (message, self.lease.take()));
        let Some(((TEXT, bytes), lease)) = whole else { return Ok(None) };
        Ok(Some(Text { text: String::from_utf8(bytes).map_err(io::Error::other)?, lease }))
    }

    pub async fn send(&mut self, text: &str) -> io::Result<()> {
        self.queue(TEXT, text.as_bytes());
        self.flush().await
    }

    /// Asks for a sign of life, which [`receive`](Self::receive) will see as a frame.
    pub async fn ping(&mut self) -> io::Result<()> {
        self.queue(PING, &[]);
        self.flush().await
    }

    /// Says that nothing more will come.
    pub async fn close(&mut self) -> io::Result<()> {
        self.queue(CLOSE, &[]);
        self.flush().await?;
        linger(&mut self.stream).await;
        Ok(())
    }

    /// The first byte of the next frame, and its payload.
    async fn read_frame(&mut self) -> io::Result<(u8, Vec<u8>)> {
        self.read_to(2).await?;
        // A length of 126 or 127 stands for one in the next two or eight bytes. Four bytes of mask follow.
        let (mask_at, short) = match self.input[1].checked_sub(MASKED).ok_or(io::ErrorKind::InvalidData)? {
            126 => (4, 0),
            127 => (10, 0),
            short => (2, u64::from(short)),
        };
        let start = mask_at + 4;
        self.read_to(start).await?;
        let length = self.input[2..mask_at].iter().fold(short, |length, &byte| length << 8 | u64::from(byte));
        let earlier = self.message.as_ref().map_or(0, |(_, start)| start.len());
        let length = usize::try_from(length).ok().filter(|&length| length <= self.most_bytes - earlier);
        let length = length.ok_or(io::ErrorKind::FileTooLarge)?;
        // Twice, since frames are copied to join them.
        if !self.lease.grow_to(2 * (earlier + length).saturating_sub(ALLOWANCE)) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.read_to(start + length).await?;
        let rest = self.input.split_off(start + length);
        let mut frame = std::mem::replace(&mut self.input, rest);
        let (head, payload) = frame.split_at_mut(start);
        payload.iter_mut().zip(head[mask_at..].iter().cycle()).for_each(|(byte, mask)| *byte ^= mask);
        let first_byte = head[0];
        frame.drain(..start);
        Ok((first_byte, frame))
    }

    async fn read_to(&mut self, length: usize) -> io::Result<()> {
        while self.input.len() < length {
            self.input.reserve_exact(length.max(ALLOWANCE) - self.input.len());
            if self.stream.read_buf(&mut self.input).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(())
    }

    fn queue(&mut self, opcode: u8, payload: &[u8]) {
        let (output, length) = (self.output.get_mut(), (payload.len() as u64).to_be_bytes());
        let (short, long) = match payload.len() {
            ..126 => (length[7], &length[8..]),
            126..65_536 => (126, &length[6..]),
            _ => (127, &length[..]),
        };
        for part in [&[LAST_FRAME | opcode, short], long, payload] {
            output.extend_from_slice(part);
        }
    }

    async fn flush(&mut self) -> io::Result<()> {
        self.stream.write_all_buf(&mut self.output).await?;
        self.output = Cursor::default();
        self.stream.flush().await
    }
}
