//! Text, line by line.

use super::{Text, is_fence};
use crate::error::Result;

/// A line that is neither blank nor a fence, trimmed.
pub(crate) struct Line {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) text: String,
}

pub(crate) struct Lines {
    pub(crate) text: Text,
    returned: Option<Line>,
}

impl Lines {
    pub(crate) fn new(text: Text) -> Self {
        Self { text, returned: None }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Line>> {
        while self.returned.is_none() && self.text.peek_past_space()?.is_some() {
            let (number, mut text) = (self.text.line(), self.text.take_while(|symbol| symbol != '\n')?);
            text.truncate(text.trim_end().len());
            self.returned = (!is_fence(&text)).then_some(Line { number, text });
        }
        Ok(self.returned.take())
    }

    /// The next line, unless `belongs` refuses it, in which case it stays the next.
    pub(crate) fn next_if(&mut self, belongs: impl FnOnce(&str) -> bool) -> Result<Option<Line>> {
        self.returned = self.next()?;
        Ok(self.returned.take_if(|line| belongs(&line.text)))
    }
}
