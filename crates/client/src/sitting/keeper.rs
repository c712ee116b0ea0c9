//! The files that follow a game: the one that `--save` names, and the one that `--resume` reads.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hexabang_engine::Rules;
use hexabang_records::{Format, Record};
use hexabang_table::{Referee, Status};

use super::unfinished::{Slot, Unfinished};

#[derive(Default)]
pub(crate) struct Keeper {
    save: Option<PathBuf>,
    /// The other games that belong in the saved file.
    earlier: Vec<Record>,
    later: Vec<Record>,
    slot: Slot,
    has_saved: bool,
    has_warned: bool,
}

impl Keeper {
    /// Refuses a file whose format cannot hold the game.
    pub(crate) fn save_to(&mut self, path: &Path, rules: Rules) -> anyhow::Result<()> {
        format_for(path, rules)?;
        self.save = Some(path.to_owned());
        Ok(())
    }

    /// Keeps the other games of a file that is both loaded and saved.
    pub(crate) fn keep_around(&mut self, earlier: Vec<Record>, later: Vec<Record>) {
        (self.earlier, self.later) = (earlier, later);
    }

    /// Goes on writing to the file that the game was resumed from.
    pub(crate) fn take_over(&mut self, unfinished: Unfinished) {
        self.slot = unfinished.into_slot();
    }

    pub(super) fn keep(&mut self, referee: &Referee) -> Option<String> {
        let remembered = self.remember(referee).context("--resume will not find this game");
        let failure = self.save(referee).and(remembered).err();
        let has_warned = std::mem::replace(&mut self.has_warned, failure.is_some());
        failure.filter(|_| !has_warned).map(|error| format!("{error:#}"))
    }

    pub(super) fn save(&mut self, referee: &Referee) -> anyhow::Result<()> {
        let Some(path) = &self.save else { return Ok(()) };
        let record = referee.record();
        // Somebody who typed --save for --load can still quit without losing the file.
        if !self.has_saved && record.game.moves().is_empty() && record.result.is_none() && path.is_file() {
            return Ok(());
        }
        self.has_saved = true;
        let records = [&self.earlier[..], &[record], &self.later].concat();
        Ok(hexabang_records::save(path, &records)?)
    }

    /// Returns whether there is a game to resume.
    pub(super) fn remember(&mut self, referee: &Referee) -> anyhow::Result<bool> {
        let is_over = matches!(referee.status(), Status::Over(_));
        let is_worth_it = referee.has_human() && !is_over && !referee.game().moves().is_empty();
        if is_worth_it { self.slot.write(referee) } else { self.slot.clear() }?;
        Ok(is_worth_it)
    }

    /// Makes room for a game of `rules` without losing the present one.
    pub(super) fn turn_page(&mut self, referee: &Referee, rules: Rules) -> anyhow::Result<()> {
        if let Some(path) = &self.save {
            let format = format_for(path, rules)?;
            if !referee.game().moves().is_empty() {
                ensure!(format != Format::Psq, "{} can hold only one game", path.display());
                self.earlier.push(referee.record());
            }
        }
        self.slot = Slot::default();
        Ok(())
    }
}

fn format_for(path: &Path, rules: Rules) -> anyhow::Result<Format> {
    let format = Format::from_path(path).with_context(|| path.display().to_string())?;
    ensure!(format.holds(rules), "{} cannot hold {rules}; .jsonl and .sgf can", path.display());
    Ok(format)
}
