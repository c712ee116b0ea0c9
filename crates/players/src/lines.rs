//! Another program's output, a line at a time.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};

/// A longer line is cut here.
const LONGEST_LINE: usize = 16 * 1024;

/// Lines that end in LF, CRLF or, as Gomocup allows, a lone CR.
pub(super) struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    after_return: bool,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader: BufReader::new(reader), line: Vec::new(), after_return: false }
    }

    /// The next line, or `None` at the end. Cancel-safe.
    pub(super) async fn next(&mut self) -> Option<String> {
        loop {
            match self.advance().await {
                Ok(false) => {}
                Ok(true) => break,
                Err(_) => return None,
            }
        }
        Some(String::from_utf8_lossy(&std::mem::take(&mut self.line)).trim().to_owned())
    }

    /// Takes in some more of the line, and says whether it is complete.
    async fn advance(&mut self) -> io::Result<bool> {
        let buffer = self.reader.fill_buf().await?;
        let &first = buffer.first().ok_or(io::ErrorKind::UnexpectedEof)?;
        if std::mem::take(&mut self.after_return) && first == b'\n' {
            self.reader.consume(1);
            return Ok(false);
        }
        let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let length = end.unwrap_or(buffer.len());
        self.line.extend(buffer[..length].iter().take(LONGEST_LINE - self.line.len()));
        self.after_return = buffer.get(length) == Some(&b'\r');
        self.reader.consume(length + usize::from(end.is_some()));
        Ok(end.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn lines_end_in_any_of_three_ways_and_are_cut_when_long() {
        let text = format!("a\nb\r\n\r\nc\r{}\nunfinished", "d".repeat(3 * LONGEST_LINE));
        let mut lines = Lines::new(text.as_bytes());
        for expected in ["a", "b", "", "c", &"d".repeat(LONGEST_LINE)] {
            assert_eq!(lines.next().await.as_deref(), Some(expected));
        }
        assert_eq!(lines.next().await, None);
    }
}
