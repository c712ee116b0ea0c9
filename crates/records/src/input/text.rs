//! The one place where the bytes of a text file become text, a piece at a time.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, DecoderResult};

use super::{CHUNK_BYTES, Encoding, Source};
use crate::error::Result;
use crate::{Error, MAX_GAME_BYTES};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// What DOS programs and block devices leave at the end of a file.
const PADDING: [char; 2] = ['\u{1a}', '\0'];

/// Decodes a text file, and ends each of its lines with one LF.
///
/// A byte-order mark gives the encoding. Without one it is `encoding`, or else UTF-8. Bytes that do not fit
/// are an [`Error::Undecodable`].
///
/// ```
/// use hexabang_records::decode;
///
/// assert_eq!(decode(b"Jos\xe9\r\n", Some("windows-1252".parse()?))?, "José\n");
/// assert!(decode(b"Jos\xe9\r\n", None).is_err());
/// # Ok::<(), hexabang_records::Error>(())
/// ```
pub fn decode(bytes: &[u8], encoding: Option<Encoding>) -> Result<String> {
    Text::unlimited(bytes, encoding).take_while(|_| true)
}

/// Like [`decode`], for a stream whose lines are wanted as soon as they arrive.
pub fn decode_stream(stream: impl Read, encoding: Option<Encoding>) -> impl BufRead {
    Text::unlimited(stream, encoding)
}

/// The start of a file, for finding the ASCII of its format's mark and of its label. It is never kept as text.
pub(crate) fn beginning(mut source: Source, encoding: Option<Encoding>) -> io::Result<String> {
    let bytes = source.next_bytes(CHUNK_BYTES)?;
    let (text, ..) = encoding.unwrap_or(Encoding::UTF_8).0.decode(&bytes);
    Ok(with_plain_line_ends(text.trim_end_matches(PADDING)).trim_start().to_owned())
}

fn with_plain_line_ends(text: &str) -> String {
    // Files joined end to end keep a mark in front of each.
    text.replace(BYTE_ORDER_MARK, "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads on through a file, and counts its lines.
pub(crate) struct Text<R = Source> {
    source: R,
    decoder: Decoder,
    rest: Rest,
    chunk: String,
    offset: usize,
    /// The end of the last chunk, where its meaning depends on what follows: half a line end, or padding.
    held_back: String,
    line: usize,
    game_bytes: usize,
    max_game_bytes: usize,
}

/// What comes after the present chunk.
#[derive(Clone, Copy)]
enum Rest {
    Unread,
    Nothing,
    Undecodable,
}

impl<R: Read> Text<R> {
    /// Text that refuses a game of more than [`MAX_GAME_BYTES`].
    pub(crate) fn new(source: R, encoding: Option<Encoding>) -> Self {
        Self { max_game_bytes: MAX_GAME_BYTES, ..Self::unlimited(source, encoding) }
    }

    fn unlimited(source: R, encoding: Option<Encoding>) -> Self {
        Self {
            source,
            decoder: encoding.unwrap_or(Encoding::UTF_8).0.new_decoder(),
            rest: Rest::Unread,
            chunk: String::new(),
            offset: 0,
            held_back: String::new(),
            line: 1,
            game_bytes: 0,
            max_game_bytes: usize::MAX,
        }
    }

    /// The number of the line that the next character is on.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// Says that nothing read so far is held any more.
    pub(crate) fn start_game(&mut self) {
        self.game_bytes = 0;
    }

    /// Some of the text that comes next; none only at the end.
    pub(crate) fn upcoming(&mut self) -> Result<&str> {
        self.fill()?;
        Ok(&self.chunk[self.offset..])
    }

    pub(crate) fn peek(&mut self) -> Result<Option<char>> {
        Ok(self.upcoming()?.chars().next())
    }

    pub(crate) fn next_char(&mut self) -> Result<Option<char>> {
        Ok(self.peek()?.inspect(|next| self.consume(next.len_utf8())))
    }

    /// Passes over white space, and shows what follows it.
    pub(crate) fn peek_past_space(&mut self) -> Result<Option<char>> {
        self.pass_while(char::is_whitespace, |_| {})?;
        self.peek()
    }

    /// Takes the characters up to the first that `belongs` refuses.
    pub(crate) fn take_while(&mut self, belongs: impl FnMut(char) -> bool) -> Result<String> {
        let mut taken = String::new();
        self.pass_while(belongs, |piece| taken += piece)?;
        Ok(taken)
    }

    /// Moves past the next `(;`, with which SGF and GGF open a game. Text between games is allowed,
    /// since files are pasted from mail and web pages. Returns the line of the `(`.
    pub(crate) fn find_opening(&mut self) -> Result<Option<usize>> {
        loop {
            self.start_game();
            self.pass_while(|symbol| symbol != '(', |_| {})?;
            let line = self.line;
            if self.next_char()?.is_none() {
                return Ok(None);
            }
            if self.peek_past_space()?.is_none_or(|next| next == ';') {
                self.next_char()?;
                return Ok(Some(line));
            }
        }
    }

    fn pass_while(&mut self, mut belongs: impl FnMut(char) -> bool, mut see: impl FnMut(&str)) -> Result<()> {
        loop {
            let upcoming = self.upcoming()?;
            let end = upcoming.find(|symbol| !belongs(symbol));
            let length = end.unwrap_or(upcoming.len());
            see(&upcoming[..length]);
            self.consume(length);
            if end.is_some() || length == 0 {
                return Ok(());
            }
        }
    }

    fn fill(&mut self) -> Result<()> {
        while self.offset == self.chunk.len() {
            if self.game_bytes > self.max_game_bytes {
                let limit = self.max_game_bytes >> 20;
                return Err(Error::at(
                    self.line,
                    format!("one game is larger than the limit of {limit} MiB"),
                ));
            }
            match self.rest {
                Rest::Unread => self.decode_chunk()?,
                Rest::Nothing => break,
                Rest::Undecodable => return Err(Encoding(self.decoder.encoding()).misfit_at(self.line)),
            }
        }
        Ok(())
    }

    /// A chunk stops short of bytes that do not fit, so that their error comes when their line is reached.
    fn decode_chunk(&mut self) -> io::Result<()> {
        let mut buffer = vec![0; CHUNK_BYTES];
        let bytes = self.source.read(&mut buffer).map(|count| &buffer[..count])?;
        let mut text = std::mem::take(&mut self.held_back);
        text.reserve(
            self.decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default(),
        );
        let (result, _) =
            self.decoder.decode_to_string_without_replacement(bytes, &mut text, bytes.is_empty());
        if self.line == 1 && has_zero_in_first_line(&text) {
            (text, self.rest) = (String::new(), Rest::Undecodable);
        } else if result != DecoderResult::InputEmpty {
            self.rest = Rest::Undecodable;
        } else if bytes.is_empty() {
            self.rest = Rest::Nothing;
            text.truncate(text.trim_end_matches(PADDING).len());
        } else {
            let settled = text.trim_end_matches(|last| last == '\r' || PADDING.contains(&last)).len();
            self.held_back = text.split_off(settled.max(text.len().saturating_sub(CHUNK_BYTES)));
        }
        (self.chunk, self.offset) = (with_plain_line_ends(&text), 0);
        Ok(())
    }
}

/// Latin letters in UTF-16 are valid UTF-8 too, with a zero beside each. No file of text begins like that.
fn has_zero_in_first_line(text: &str) -> bool {
    text.trim_end_matches(PADDING).trim_start().lines().next().is_some_and(|line| line.contains('\0'))
}

impl<R: Read> BufRead for Text<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.fill().map_err(io::Error::other)?;
        Ok(&self.chunk.as_bytes()[self.offset..])
    }

    fn consume(&mut self, count: usize) {
        let passed = &self.chunk.as_bytes()[self.offset..][..count];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.offset += count;
        self.game_bytes += count;
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&count| self.consume(count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_makes_no_difference_where_a_chunk_ends() {
        let endings: [(&[u8], _, _); 4] = [
            ("五\r\r\n\u{feff}é\r\n\0a\r\u{1a}\0".as_bytes(), "utf-8", Ok("五\né\n\0a\n")),
            (b"\xce\xe5\r\n", "gbk", Ok("五\n")),
            (b"\r\xe4\xba", "utf-8", Err("line 3: the text is not UTF-8")),
            (b"\r\n\r\n\xce \n", "gbk", Err("line 4: the text is not GBK")),
        ];
        for (ending, name, expected) in endings {
            for cut in 0..=ending.len() {
                let bytes = [&vec![b'x'; CHUNK_BYTES - cut - 1][..], b"\n", ending].concat();
                let found = decode(&bytes, name.parse().ok())
                    .map(|text| text[CHUNK_BYTES - cut..].to_owned())
                    .map_err(|error| error.undecodable().unwrap().to_string());
                assert_eq!(found.as_deref().map_err(String::as_str), expected, "cut at {cut}");
            }
        }
    }
}
