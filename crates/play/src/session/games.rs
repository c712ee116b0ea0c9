//! Going from one document to the next, and back.

use std::time::Duration;

use hexabang_engine::{Game, Rules};
use serde_json::Value;

use crate::document::local_stand_in;
use crate::names::give_default_names;
use crate::{Document, Error, OnFault, Referee, Reply, Resources, Saved, Session, Terms, form};

const PAGE_PACE: Duration = Duration::from_secs(1);
const ACCEPTED: Reply = Reply::Accepted { note: None };

impl Session {
    /// An empty board, for a page to start or restore a game on.
    pub fn blank(resources: Resources) -> Self {
        let terms =
            resources.bounds.clamp(Terms { on_fault: OnFault::Wait, pace: PAGE_PACE, ..Terms::default() });
        Self::new(
            Document::of_position(Game::new(Rules::default()), form::default_players(), terms),
            resources,
        )
    }

    /// Puts the present document aside, and goes on with `document`.
    pub(super) fn replace(&mut self, document: Document) -> Result<Reply, Error> {
        self.admit(&document)?;
        self.previous = self.exchange(document).or(self.previous.take());
        Ok(ACCEPTED)
    }

    /// The same for a game from its start, which nobody wants to have analysed yet.
    pub(super) fn begin(&mut self, document: Document) -> Result<Reply, Error> {
        self.replace(document)?;
        self.analyser.set_on(false);
        Ok(ACCEPTED)
    }

    pub(super) fn study_position(&mut self, game: Game) -> Result<Reply, Error> {
        self.replace(Document::of_position(game, self.document.players.clone(), self.document.terms))
    }

    /// The new game has the whole tree of a study or a loaded file, so neither displaces an earlier game.
    pub(super) fn play_from_here(&mut self) -> Result<(), Error> {
        let document = self.document.played_from_here()?;
        self.admit(&document)?;
        let is_taken_over = self.document.referee().is_none() || !self.document.is_touched();
        let (old, earlier) = (self.exchange(document), self.previous.take());
        self.previous = if is_taken_over { earlier.or(old) } else { old.or(earlier) };
        Ok(())
    }

    pub(super) fn bring_back(&mut self) -> Result<(), Error> {
        let previous = self.previous.take().ok_or(Error::NoSuch("earlier game"))?;
        self.previous = self.exchange(previous);
        self.document.direct(Referee::ask_again);
        self.document.resume_for_humans();
        Ok(())
    }

    /// Undo leaves a document only if nothing has been done in it. Whoever has undone their way to its start
    /// does not mean to leave it.
    pub(super) fn undo_brings_back(&self) -> bool {
        self.previous.is_some()
            && !self.document.can_undo()
            && !self.document.referee().is_some_and(Referee::can_redo)
    }

    pub(super) fn restore(&mut self, stored: Value) -> Result<Reply, Error> {
        self.resources.bounds.check_values([&stored])?;
        let mut saved = Saved::read(stored)?;
        let (previous, is_analysing, settings) =
            (saved.previous.take(), saved.analysing, saved.analysis.clone());
        let (document, note) = self.reopen(saved)?;
        self.exchange(document);
        // Neither a damaged earlier game nor settings that this machine cannot meet should cost the present game.
        let previous =
            previous.and_then(|stored| Saved::read(stored).and_then(|saved| self.reopen(saved)).ok());
        self.previous = previous.map(|(document, _)| document);
        self.analyser.set_on(is_analysing);
        _ = self.analyser.configure(settings, &self.resources);
        Ok(if note.is_some() { Reply::Accepted { note } } else { Reply::Done })
    }

    /// A stored game is not lost for want of one of its players: the local AI takes that seat, and a note says so.
    fn reopen(&self, saved: Saved) -> Result<(Document, Option<String>), Error> {
        let bounds = self.resources.bounds;
        // The moves of a game may have taken its tree past the limit on edits.
        saved.check_trees(bounds.tree_bytes * 3 / 2)?;
        let (mut players, mut note) = (saved.setup.players()?, None);
        for player in players.iter_mut().filter(|player| self.resources.admit(player).is_err()) {
            note = Some(format!("{} is not on offer here, so the computer has taken over.", player.label()));
            *player = local_stand_in(player);
        }
        give_default_names(&mut players);
        let terms = bounds.clamp(saved.terms(self.document.terms));
        let mut document = saved.open(players, terms)?;
        self.admit(&document)?;
        document.resume_for_humans();
        Ok((document, note))
    }

    fn admit(&self, document: &Document) -> Result<(), Error> {
        document.players.iter().try_for_each(|player| self.resources.admit_to(player, document.rules()))
    }

    /// Opens `document`, and returns the one that was open if it is worth keeping.
    fn exchange(&mut self, mut document: Document) -> Option<Document> {
        document.study.most_bytes = self.resources.bounds.tree_bytes;
        let mut old = std::mem::replace(&mut self.document, document);
        self.events.clear();
        self.analyser.forget_hint();
        old.set_editor(None);
        // A browser could not store the undo lists of two studies.
        old.study.earlier.clear();
        Some(old).filter(Document::is_worth_keeping)
    }
}
