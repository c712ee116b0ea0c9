//! The lexical layer that requests and replies share.

use std::fmt::{self, Display};
use std::str::FromStr;

/// How much of a peer's word an error message repeats.
const QUOTED_BYTES: usize = 40;

/// The words of a line, which runs of spaces and tabs separate.
#[derive(Debug, Clone)]
pub(crate) struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        Self { rest: line.trim_ascii() }
    }

    /// Takes the next word if it is an ID.
    pub(crate) fn id(&mut self) -> Option<u64> {
        let mut after = self.clone();
        let id = decimal(after.next()?)?;
        *self = after;
        Some(id)
    }

    /// All that has not been taken.
    pub(crate) fn rest(&self) -> &'a str {
        self.rest
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let end = self.rest.bytes().position(|byte| matches!(byte, b' ' | b'\t'));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.trim_ascii_start();
        (!word.is_empty()).then_some(word)
    }
}

/// Reads digits and nothing else; `str::parse` would also take a sign.
pub(crate) fn decimal<T: FromStr>(word: &str) -> Option<T> {
    word.bytes().all(|byte| byte.is_ascii_digit()).then(|| word.parse().ok())?
}

/// `text` with a question mark for each character that may not be sent.
pub(crate) fn printable(text: &str) -> String {
    let visible = |c| match c {
        ' '..='~' => c,
        '\t' => ' ',
        _ => '?',
    };
    text.trim_ascii().chars().map(visible).collect()
}

/// A peer's word, in quotes and cut to a length that suits an error message.
pub(crate) fn quoted(word: &str) -> String {
    let word = printable(word);
    if word.len() > QUOTED_BYTES { format!("'{}...'", &word[..QUOTED_BYTES]) } else { format!("'{word}'") }
}

/// Prints a list with commas between its items.
pub(crate) struct Commas<'a, T>(pub(crate) &'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            if index > 0 {
                out.write_str(",")?;
            }
            item.fmt(out)?;
        }
        Ok(())
    }
}

/// Declares an enum whose values are fixed words of the protocol, with both conversions.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($values:tt)* }) => {
        hexabang_engine::keywords! { $(#[$meta])* #[non_exhaustive] $name { $($values)* } }

        impl $name {
            /// The value that `word` stands for, in any letter case.
            pub fn named(word: &str) -> Option<Self> {
                Self::from_name(word)
            }
        }
    };
}
pub(crate) use keywords;
