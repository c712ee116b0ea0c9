//! `CA`, the property in which a game names its encoding. The first one decides for the whole file.

use crate::error::Result;
use crate::{Encoding, Error};

const NAME: &str = "CA";

/// The encoding that the first `CA` in `text` names, if it is one that we know.
pub(crate) fn label(text: &str) -> Option<Encoding> {
    let text = text.to_ascii_uppercase();
    let value_at = |(at, _)| {
        let (before, after) = text.split_at(at);
        before.trim_end().ends_with([';', ']']).then_some(())?;
        Some(after[NAME.len()..].trim_start().strip_prefix('[')?.split_once(']')?.0)
    };
    Encoding::of_label(text.match_indices(NAME).find_map(value_at)?.as_bytes())
}

/// Watches one game for signs that the file's label is wrong for it, though all its bytes fit.
pub(super) struct LabelCheck {
    /// The encoding in use. There is nothing to check if the user or a byte-order mark has given it.
    presumed: Option<Encoding>,
    /// What this game's own `CA` names.
    own: Option<Encoding>,
    is_ascii: bool,
}

impl LabelCheck {
    pub(super) fn new(presumed: Option<Encoding>) -> Self {
        Self { presumed, own: None, is_ascii: true }
    }

    pub(super) fn see(&mut self, name: &str, value: &str, line: usize) -> Result<()> {
        let Some(presumed) = self.presumed else { return Ok(()) };
        if name == NAME {
            self.own = Encoding::of_label(value.as_bytes());
        }
        self.is_ascii &= value.is_ascii();
        if let Some(own) = self.own.filter(|&own| own != presumed && !self.is_ascii) {
            let advice = "read it as a file of its own, or name one encoding for all with --encoding";
            return Err(Error::at(line, format!("this game is in {own}, the first in {presumed}; {advice}")));
        }
        let can_hide_brackets = presumed != Encoding::UTF_8 && !presumed.0.is_single_byte();
        if can_hide_brackets && has_swallowed_a_property(value) {
            return Err(presumed.misfit_at(line));
        }
        Ok(())
    }
}

/// In GBK, Big5 and Shift JIS, `]` can be the second byte of a character. Text that is wrongly labelled so
/// loses its closing bracket and runs on to the next, which leaves a value such as `...;W[hg`.
fn has_swallowed_a_property(value: &str) -> bool {
    let Some((before, _)) = value.rsplit_once('[').filter(|(_, after)| !after.contains(']')) else {
        return false;
    };
    let before_name = before.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
    let text = before_name.trim_end_matches([';', '(', ')', ' ', '\t', '\n']);
    before_name.len() < before.len() && text.ends_with(|last: char| last == ']' || !last.is_ascii())
}
