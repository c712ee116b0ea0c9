//! The files that follow a game: the one that `--save` names, and the one that `--resume` reads.

use std::path::Path;

use anyhow::Context;
use hexabang_engine::{Game, Rules};
use hexabang_records::{Reason, Record};
use hexabang_table::{Referee, Status};

use super::collection::{Collection, format_for};
use super::unfinished::{Slot, Unfinished};

pub(crate) struct Keeper {
    save: Option<Collection>,
    /// The file that the game came from, unless it is also the saved one.
    loaded: Option<Collection>,
    /// The present game as it was found.
    origin: Record,
    has_changed: bool,
    slot: Slot,
    has_warned: bool,
}

impl Keeper {
    pub(crate) fn new(origin: Record, loaded: Option<Collection>) -> Self {
        Self { save: None, loaded, origin, has_changed: false, slot: Slot::default(), has_warned: false }
    }

    /// Goes on with the files of a resumed game, or with `save` in place of the one that it was saved to.
    pub(crate) fn take_over(unfinished: Unfinished, save: Option<&Path>) -> anyhow::Result<Self> {
        let mut keeper = Self::new(unfinished.origin(), None);
        if let Some(path) = save.map(Path::to_owned).or_else(|| unfinished.save_path()) {
            let rejoined = Collection::rejoin(&path, &keeper.origin.game, unfinished.save_index());
            keeper.save = Some(rejoined.context("cannot go on saving; name another file with --save")?);
        }
        keeper.slot = unfinished.into_slot();
        Ok(keeper)
    }

    /// The position that the sitting was opened with.
    pub(crate) fn game(&self) -> &Game {
        &self.origin.game
    }

    /// Refuses a file whose format cannot hold the game.
    pub(crate) fn save_to(&mut self, path: &Path, rules: Rules) -> anyhow::Result<()> {
        format_for(path, rules)?;
        let loaded = self.loaded.take_if(|loaded| loaded.is_at(path));
        self.save.get_or_insert_with(|| loaded.unwrap_or_else(|| Collection::fresh(path)));
        Ok(())
    }

    /// Returns anything that the user should know.
    pub(super) fn keep(&mut self, referee: &Referee, move_limit: usize) -> Option<String> {
        let remembered = self.remember(referee, move_limit).context("--resume will not find this game");
        let failure = self.save(referee).and(remembered).err();
        let has_warned = std::mem::replace(&mut self.has_warned, failure.is_some());
        failure.filter(|_| !has_warned).map(|error| format!("{error:#}")).or_else(|| self.take_news())
    }

    pub(super) fn take_news(&mut self) -> Option<String> {
        self.save.iter_mut().chain(&mut self.loaded).find_map(Collection::take_news)
    }

    pub(super) fn save(&mut self, referee: &Referee) -> anyhow::Result<()> {
        let record = self.record(referee);
        // Somebody who only looks at a game, or typed --save for --load, leaves the file as it was.
        match self.save.as_mut().filter(|file| self.has_changed || !file.path().is_file()) {
            Some(file) => file.write(record),
            None => Ok(()),
        }
    }

    /// Writes the game once. A file that was loaded or is being saved keeps its other games.
    pub(super) fn save_once(&mut self, referee: &Referee, path: &Path) -> anyhow::Result<()> {
        let record = self.record(referee);
        match self.save.iter_mut().chain(&mut self.loaded).find(|file| file.is_at(path)) {
            Some(file) => file.write(record),
            None => Collection::fresh(path).write(record),
        }
    }

    /// Returns whether there is a game to resume.
    pub(super) fn remember(&mut self, referee: &Referee, move_limit: usize) -> anyhow::Result<bool> {
        let is_over = matches!(referee.status(), Status::Over(_));
        let is_worth_it = referee.has_human() && !is_over && !referee.game().moves().is_empty();
        match is_worth_it {
            true => self.slot.write(referee, &self.origin, self.save.as_ref(), move_limit)?,
            false => self.slot.clear()?,
        }
        Ok(is_worth_it)
    }

    /// Makes room for a game of `rules` without losing the present one.
    pub(super) fn turn_page(&mut self, referee: &Referee, rules: Rules) -> anyhow::Result<()> {
        // If this fails, the record still waits in memory, and the next save reports the trouble.
        let _ = self.save(referee);
        if let Some(file) = &self.save {
            file.check_room(rules)?;
        }
        self.save.iter_mut().chain(&mut self.loaded).for_each(Collection::turn_page);
        self.origin = Record::new(Game::new(rules), "", "");
        self.has_changed = false;
        self.slot = Slot::default();
        Ok(())
    }

    /// The record to save, which for a game that nobody has touched is the one that was found.
    fn record(&mut self, referee: &Referee) -> Record {
        let mut record = referee.record();
        let was_given_up =
            record.game.outcome().is_none() && record.reason.is_some_and(|why| why != Reason::MoveLimit);
        self.has_changed |= record.game != self.origin.game || was_given_up;
        if !self.has_changed && !record.game.moves().is_empty() {
            return self.origin.clone();
        }
        record.extra.clone_from(&self.origin.extra);
        record
    }
}
