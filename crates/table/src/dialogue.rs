//! The recent exchange with a generator, kept to explain a fault.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::printable;

const MAX_LINES: usize = 200;
const MAX_LINE_CHARS: usize = 2000;

/// The last lines said and heard. Clones share them, so a task that reads standard error can add its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dialogue(Arc<Mutex<VecDeque<String>>>);

impl Dialogue {
    pub(crate) fn sent(&self, line: &str) {
        self.push('>', line);
    }

    pub(crate) fn received(&self, line: &str) {
        self.push('<', line);
    }

    /// Something that was not a line of the protocol.
    pub(crate) fn note(&self, line: &str) {
        self.push('#', line);
    }

    pub(crate) fn clear(&self) {
        self.lines().clear();
    }

    pub(crate) fn text(&self) -> String {
        self.lines().iter().flat_map(|line| [line, "\n"]).collect()
    }

    fn push(&self, mark: char, line: &str) {
        let line = match line.char_indices().nth(MAX_LINE_CHARS) {
            Some((end, _)) => format!("{mark} {}...", printable(&line[..end])),
            None => format!("{mark} {}", printable(line)),
        };
        tracing::trace!("{line}");
        let mut lines = self.lines();
        if lines.len() == MAX_LINES {
            lines.pop_front();
        }
        lines.push_back(line);
    }

    fn lines(&self) -> MutexGuard<'_, VecDeque<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
