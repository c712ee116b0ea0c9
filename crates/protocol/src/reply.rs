//! What a generator sends, as far as it can be read without knowing the request.

use std::fmt::{self, Display, Write};
use std::str::FromStr;

use crate::words::{Commas, Words, printable, quoted};
use crate::{BadReply, ErrorCode, Refusal};

/// The words after `ok` or `info`: mostly `KEY=VALUE`, and always printable ASCII.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Fields(String);

impl Fields {
    /// The first value of `key`, in any letter case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }
}

#[doc(hidden)]
impl Fields {
    pub fn new() -> Self {
        Self::default()
    }

    /// Any text, such as a line of `help`.
    pub fn from_text(text: &str) -> Self {
        Self(printable(text))
    }

    /// Adds a key. A character that would end the word or the line becomes an underscore.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        if self.0.is_empty() {
            self.0.reserve(96);
        } else {
            self.0.push(' ');
        }
        // Only a broken `Display` could fail, and then the value is merely cut short.
        let _ = write!(OneWord(&mut self.0), "{key}={value}");
        self
    }

    pub fn with_some(self, key: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Adds a key with its items joined by commas, unless there are none.
    pub fn with_list(self, key: &str, items: &[impl Display]) -> Self {
        self.with_some(key, (!items.is_empty()).then_some(Commas(items)))
    }

    /// Each key with its value, in order.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        Words::new(&self.0).filter_map(|word| word.split_once('='))
    }

    /// The items of the list under `key`; none if it is left out.
    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).unwrap_or_default().split_terminator(',')
    }

    /// The value of `key`, if it is there and makes sense.
    pub(crate) fn optional<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    pub(crate) fn required<T: FromStr>(&self, key: &str) -> Result<T, BadReply> {
        let missing = || BadReply(format!("expected {key}=..., got {}", quoted(&format!("ok {self}"))));
        read_value(key, self.get(key).ok_or_else(missing)?)
    }

    pub(crate) fn required_list<T: FromStr>(&self, key: &str) -> Result<Vec<T>, BadReply> {
        self.list(key).map(|item| read_value(key, item)).collect()
    }
}

fn read_value<T: FromStr>(key: &str, value: &str) -> Result<T, BadReply> {
    value.parse().map_err(|_| BadReply(format!("{} makes no sense as {key}", quoted(value))))
}

impl Display for Fields {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

struct OneWord<'a>(&'a mut String);

impl Write for OneWord<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend(text.chars().map(|c| if c.is_ascii_graphic() { c } else { '_' }));
        Ok(())
    }
}

/// The three kinds of line. A request gets any number of `Info`, then one `Ok` or one `Error`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Body {
    /// Progress, or only a sign of life.
    Info(Fields),
    /// The answer.
    Ok(Fields),
    /// Why there is no answer. The connection stays usable.
    Error(Refusal),
}

/// One line from a generator, after its greeting.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    /// The ID of the request, if that had one.
    pub id: Option<u64>,
    /// What it says.
    pub body: Body,
}

impl Reply {
    /// Reads a line. Only one that is not `info`, `ok` or `error` is refused.
    pub fn parse(line: &[u8]) -> Result<Self, BadReply> {
        let line = printable(&String::from_utf8_lossy(line));
        let mut words = Words::new(&line);
        let id = words.id();
        let body = match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "info" => Body::Info(Fields(words.rest().to_owned())),
            "ok" => Body::Ok(Fields(words.rest().to_owned())),
            "error" => Body::Error(read_refusal(words)),
            _ => return Err(BadReply(format!("expected ok, info or error, got {}", quoted(&line)))),
        };
        Ok(Self { id, body })
    }
}

fn read_refusal(mut words: Words<'_>) -> Refusal {
    let all = words.rest();
    match words.next().and_then(ErrorCode::named) {
        Some(code) => Refusal::new(code, words.rest()),
        None => Refusal::new(ErrorCode::Internal, all),
    }
}

impl Display for Reply {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = self.id {
            write!(out, "{id} ")?;
        }
        let (kind, Fields(text)) = match &self.body {
            Body::Info(fields) => ("info", fields),
            Body::Ok(fields) => ("ok", fields),
            Body::Error(refusal) => return write!(out, "error {refusal}"),
        };
        if text.is_empty() { out.write_str(kind) } else { write!(out, "{kind} {text}") }
    }
}
