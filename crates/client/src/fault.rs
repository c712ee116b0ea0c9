//! Telling the user why a player failed.

use std::fmt::Display;

use hexabang_players::Fault;

/// How much of the dialogue is shown where the rest of the output matters too.
pub(crate) const LAST_LINES: usize = 8;
pub(crate) const ALL_LINES: usize = usize::MAX;

/// `headline`, and under it the end of the dialogue, which includes a program's standard error.
pub(crate) fn with_dialogue(headline: impl Display, fault: &Fault, most_lines: usize) -> String {
    let lines: Vec<_> = fault.dialogue.lines().collect();
    let shown = &lines[lines.len().saturating_sub(most_lines)..];
    shown.iter().fold(headline.to_string(), |text, line| text + "\n    " + line)
}

/// The error of a command that cannot go on without the player.
pub(crate) fn fatal(headline: impl Display, fault: &Fault) -> anyhow::Error {
    anyhow::Error::msg(with_dialogue(headline, fault, ALL_LINES))
}
