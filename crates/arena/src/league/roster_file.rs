//! Noticing that the roster has been edited.

use std::path::{Path, PathBuf};

use crate::spreadsheet;

/// A file, and what it held when it was looked at.
pub(super) struct RosterFile {
    pub(super) path: PathBuf,
    /// The contents at the last check, or `None` if the file could not be read.
    seen: Option<Vec<u8>>,
    /// The contents that the league last acted on.
    handled: Option<Vec<u8>>,
}

impl RosterFile {
    pub(super) fn new(path: &Path) -> Self {
        let seen = contents(path);
        Self { path: path.to_owned(), handled: seen.clone(), seen }
    }

    /// Whether the file has changed, and was the same in the last two checks. Acting on a half-written
    /// file would withdraw the entrants that it does not list yet.
    pub(super) fn has_changed(&mut self) -> bool {
        let earlier = std::mem::replace(&mut self.seen, contents(&self.path));
        let has_changed = self.seen == earlier && self.seen != self.handled;
        if has_changed {
            self.handled = earlier;
        }
        has_changed
    }

    /// Whether it holds an edit that has not been acted on yet.
    pub(super) fn is_changing(&self) -> bool {
        contents(&self.path) != self.handled
    }
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    // A pipe can be read only once.
    path.is_file().then(|| spreadsheet::read_bytes(path).ok())?
}
