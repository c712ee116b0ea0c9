//! Keeping the record and the tree in step with the referee, and writing them out.

use hexabang_engine::{Game, OpeningRule};
use hexabang_records::{Format, Record, Tree};

use super::{Document, Source, shared_moves};
use crate::referee::is_swapped;
use crate::{Ending, Error, Reply};

impl Document {
    /// Takes over what has happened in the game. If its last position was on show, its new one is.
    pub(crate) fn follow_referee(&mut self) {
        let Some(referee) = self.referee() else { return };
        let (now, is_abandoned) = (referee.record(), referee.ending() == Some(&Ending::ABANDONED));
        let is_blank = now.game.moves().is_empty() && referee.ending().is_none();
        let has_moved = now.game.moves() != self.moves();
        if has_moved {
            let was_on_show = self.shows_present();
            let end = self.study.record_game(&now.game);
            if was_on_show {
                self.study.show(end);
            }
        }
        let standing = |record: &Record| (Ending::of(record), is_swapped(record));
        let has_changed = has_moved || is_abandoned || standing(&now) != standing(&self.record);
        if has_changed || self.source == Source::Fresh && !is_blank {
            self.source = Source::Play;
        }
        if self.source != Source::File || is_blank {
            self.record = played_on(&self.record, now);
        }
    }

    /// Puts the game's present position on show, in the main line.
    pub(crate) fn show_game(&mut self) {
        let known = self.study.tree().find(self.moves()).filter(|_| !self.is_study());
        let end = known.unwrap_or_else(|| self.study.record_game(&self.record.game));
        self.study.show(end);
    }

    /// A game is the main line for as long as it lasts.
    pub(super) fn keep_game_in_main_line(&mut self) {
        if self.is_running() && self.is_study() {
            self.show_game();
        }
    }

    pub(crate) fn opening_rule(&self) -> Option<OpeningRule> {
        self.record.opening_rule()
    }

    pub(crate) fn prescribed_moves_in(&self, line: &Game) -> usize {
        self.record.prescribed_moves_in(line)
    }

    /// The game with its variations. One that nobody has played on comes back as it was found.
    pub(crate) fn record(&self) -> Record {
        let (mut record, tree) = (self.record.clone(), self.study.tree().clone());
        match self.is_study() {
            true => record.set_tree(tree),
            false => record.set_variations(tree),
        }
        record
    }

    pub(crate) fn save(&self, extension: &str) -> Result<Reply, Error> {
        let format = Format::ALL.iter().find(|format| format.extension() == extension);
        let (format, record) = (*format.ok_or(Error::NoSuch("format"))?, self.record());
        Ok(Reply::File {
            name: format!("{}.{extension}", self.rules().variant()),
            drops: format.loss_note(format.losses(&record)),
            text: hexabang_records::write(&[record], format)?,
        })
    }
}

/// `record` with the further keys of `earlier`, from which it has been played on.
pub(super) fn played_on(earlier: &Record, mut record: Record) -> Record {
    let mut kept = earlier.clone();
    // This drops the keys that were true of the old moves only.
    kept.set_tree(Tree::new(&record.game));
    kept.set_opening_rule(None);
    kept.set_opener(None);
    let mut scores = earlier.scores();
    scores.truncate(shared_moves(earlier.game.moves(), record.game.moves()));
    scores.resize(record.game.moves().len(), None);
    kept.extra.append(&mut record.extra);
    record.extra = kept.extra;
    record.set_scores(scores);
    record
}
