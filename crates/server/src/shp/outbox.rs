//! The writing half of a connection.

use std::fmt::Display;
use std::io::{self, Write};

use hexabang_net::{Lease, Stream};
use tokio::io::{AsyncWriteExt, WriteHalf};

/// Output that a connection may hold without asking the budget: any reply but a long list of moves.
const ALLOWANCE: usize = 2048;

/// Lines on their way to the client. When they have gone it owns no buffer.
pub(super) struct Outbox {
    writer: WriteHalf<Stream>,
    pending: Vec<u8>,
    sent: usize,
    lease: Lease,
}

impl Outbox {
    pub(super) fn new(writer: WriteHalf<Stream>, lease: Lease) -> Self {
        Self { writer, pending: Vec::new(), sent: 0, lease }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// Queues a short line that must go out.
    pub(super) fn push(&mut self, line: impl Display) {
        self.pending.reserve(128);
        // Writing to a vector cannot fail.
        let _ = writeln!(self.pending, "{line}");
    }

    /// Queues lines of any length, or returns false and queues none if the budget has no room for them.
    pub(super) fn try_push(&mut self, lines: impl IntoIterator<Item = impl Display>) -> bool {
        let before = self.pending.len();
        lines.into_iter().for_each(|line| self.push(line));
        let fits = self.lease.resize(self.pending.len().saturating_sub(ALLOWANCE));
        if !fits {
            self.pending.truncate(before);
        }
        if self.pending.capacity() > ALLOWANCE {
            self.pending.shrink_to_fit();
        }
        fits
    }

    /// Sends all that is queued, or fails if the client is too slow to take it. Cancel-safe.
    pub(super) async fn flush(&mut self) -> io::Result<()> {
        while self.sent < self.pending.len() {
            match self.writer.write(&self.pending[self.sent..]).await? {
                0 => return Err(io::ErrorKind::WriteZero.into()),
                written => self.sent += written,
            }
        }
        self.writer.flush().await?;
        (self.pending, self.sent) = (Vec::new(), 0);
        self.lease.resize(0);
        Ok(())
    }

    pub(super) async fn close(&mut self) -> io::Result<()> {
        self.writer.shutdown().await
    }
}
