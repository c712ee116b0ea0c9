//! PGN's tags, and the comments and variations among its moves.

use crate::error::Result;
use crate::{Error, MAX_NESTING};

/// A tag's name in lower case, its value, and what follows it on the line.
pub(super) fn parse_tag(line: &str) -> Option<(String, String, &str)> {
    let (name, quoted) = line.strip_prefix('[')?.split_once('"')?;
    let (mut chars, mut value) = (quoted.chars(), String::new());
    loop {
        match chars.next()? {
            '\\' => value.push(chars.next()?),
            '"' => match chars.as_str().trim_start().strip_prefix(']') {
                Some(after) => return Some((name.trim().to_ascii_lowercase(), value, after)),
                None => value.push('"'),
            },
            other => value.push(other),
        }
    }
}

/// The comment or the variations that are open.
#[derive(Default)]
pub(super) struct Asides {
    in_comment: bool,
    variations: usize,
    /// The line of the last one that was opened; 0 if none was.
    pub(super) since: usize,
}

impl Asides {
    pub(super) fn is_open(&self) -> bool {
        self.in_comment || self.variations > 0
    }

    /// The part of a line that belongs to the main line of play.
    pub(super) fn strip(&mut self, text: &str, line: usize) -> Result<String> {
        let mut kept = String::new();
        for symbol in text.chars() {
            let was_open = self.is_open();
            match symbol {
                _ if self.in_comment => self.in_comment = symbol != '}',
                ';' => break,
                '{' => self.in_comment = true,
                '(' if self.variations == MAX_NESTING => return Err(Error::too_deep(line)),
                '(' => self.variations += 1,
                ')' if was_open => self.variations -= 1,
                _ if was_open => {}
                _ => kept.push(symbol),
            }
            if !was_open && self.is_open() {
                self.since = line;
                kept.push(' ');
            }
        }
        Ok(kept)
    }
}
