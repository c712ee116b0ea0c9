//! The files that follow a game: the one that `--save` names, and its own in the store.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use hexabang_engine::{Game, Rules};
use hexabang_play::{Facts, Session};
use hexabang_records::{Collection, Format};
use hexabang_store::{Keeper, Store, state_folder};

use super::unfinished::{Unfinished, front_end};

/// The most time that a crash gives back to a running clock.
const CLOCK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Files {
    save: Option<Collection>,
    /// The file that the game came from, unless it is also the saved one.
    loaded: Option<Collection>,
    /// The file that the `save` command last wrote this game to, if it is neither of those.
    exported: Option<Collection>,
    /// Made when there is first something to keep.
    keeper: Option<Keeper>,
    /// The stored game that the session began with, until the keeper has been told.
    resumed: Option<Unfinished>,
    remembered_at: Option<Instant>,
    has_warned: bool,
    /// What the user was last told that the saved file does not keep.
    losses: Option<String>,
    news: Vec<String>,
}

/// Where a game that has been put aside is in the files.
pub(super) struct Bookmark {
    save: Option<usize>,
    loaded: Option<usize>,
}

impl Files {
    pub(crate) fn loaded_from(file: Collection) -> Self {
        Self { loaded: Some(file), ..Self::default() }
    }

    /// Goes on with the files of a resumed game, or with `save` in place of the one that it was saved to.
    pub(crate) fn resumed(unfinished: Unfinished, save: Option<&Path>) -> anyhow::Result<Self> {
        let encoding = unfinished.save_encoding().filter(|_| save.is_none());
        let rejoin = |path| {
            Collection::rejoin(path, encoding, &unfinished.saved.record().game, unfinished.save_index())
        };
        let save = save.map(Path::to_owned).or_else(|| unfinished.save_path()).map(rejoin).transpose();
        let save = save.context("cannot go on saving; name another file with --save")?;
        Ok(Self { save, resumed: Some(unfinished), ..Self::default() })
    }

    /// Refuses a file whose format cannot hold the game.
    pub(crate) fn save_to(&mut self, path: &Path, rules: Rules) -> anyhow::Result<()> {
        Format::for_saving(path, rules)?;
        let loaded = self.loaded.take_if(|loaded| loaded.is_at(path));
        self.save.get_or_insert_with(|| loaded.unwrap_or_else(|| Collection::fresh(path)));
        Ok(())
    }

    /// Returns anything that the user should know. A failure is reported once.
    pub(super) fn keep(&mut self, session: &Session, facts: &Facts) -> Vec<String> {
        let remembered = self.remember(session, facts).context("this game is not being kept");
        let failure = self.save(session, facts).and(remembered).err();
        let has_warned = std::mem::replace(&mut self.has_warned, failure.is_some());
        self.news.extend(failure.filter(|_| !has_warned).map(|error| format!("warning: {error:#}")));
        self.take_news()
    }

    pub(super) fn keep_clocks(&mut self, session: &Session, facts: &Facts) {
        if self.remembered_at.is_none_or(|time| time.elapsed() >= CLOCK_INTERVAL) {
            // The next move reports any trouble.
            let _ = self.remember(session, facts);
        }
    }

    pub(super) fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    pub(super) fn save(&mut self, session: &Session, facts: &Facts) -> anyhow::Result<()> {
        // Somebody who only looks at a game, or typed --save for --load, leaves the file as it was.
        let Some(file) = self.save.as_mut().filter(|file| facts.is_touched || !file.path().is_file()) else {
            return Ok(());
        };
        let losses = write(file, session, &mut self.news)?;
        if losses != self.losses {
            self.news.extend(losses.clone());
            self.losses = losses;
        }
        Ok(())
    }

    /// Writes the game once, and says so. A file that was loaded or is being saved keeps its other games.
    pub(super) fn save_once(&mut self, session: &Session, path: &Path) -> anyhow::Result<String> {
        let mut known = self.save.iter_mut().chain(&mut self.loaded);
        let file = known.find(|file| file.is_at(path)).unwrap_or_else(|| {
            self.exported.take_if(|file| !file.is_at(path));
            self.exported.get_or_insert_with(|| Collection::fresh(path))
        });
        let losses = write(file, session, &mut self.news)?;
        Ok(format!(
            "Saved to {}.{}",
            path.display(),
            losses.map(|note| format!(" {note}")).unwrap_or_default()
        ))
    }

    /// Stores the game, and returns whether there is one to resume.
    pub(super) fn remember(&mut self, session: &Session, facts: &Facts) -> anyhow::Result<bool> {
        self.remembered_at = Some(Instant::now());
        // Neither a script's games between generators nor a file that is only looked at belong in the list.
        let is_played = facts.has_human() && (facts.is_touched || !facts.is_over());
        let is_stored =
            self.resumed.is_some() || self.keeper.as_ref().is_some_and(|it| it.has(facts.document));
        if !is_played && !is_stored {
            return Ok(false);
        }
        let keeper = match &mut self.keeper {
            Some(keeper) => keeper,
            none => none.insert(Keeper::new(Store::in_state_folder(state_folder()?))),
        };
        let mut revision = session.revision();
        revision.saved.front_end = front_end(self.save.as_ref());
        if let Some(Unfinished { id, header, .. }) = self.resumed.take() {
            keeper.adopt(id, &header, &revision);
        }
        let kept = keeper.keep(revision);
        if kept.was_copied {
            self.news.push("This game was changed elsewhere, so it goes on here as a copy.".to_owned());
        }
        kept.failure.map_or(Ok(kept.id.is_some() && !facts.is_over()), |why| Err(anyhow!(why)))
    }

    /// Writes the present game for the last time, and refuses a next one of `rules` that could not be saved.
    pub(super) fn close_game(
        &mut self,
        session: &Session,
        facts: &Facts,
        rules: Rules,
    ) -> anyhow::Result<()> {
        // If this fails, the record still waits in memory, and the next save reports the trouble.
        let _ = (self.remember(session, facts), self.save(session, facts));
        Ok(self.save.as_ref().map_or(Ok(()), |file| file.check_room(rules))?)
    }

    pub(super) fn next_game(&mut self) -> Bookmark {
        let [save, loaded] = [&self.save, &self.loaded].map(|file| file.as_ref().map(Collection::index));
        self.save.iter_mut().chain(&mut self.loaded).for_each(Collection::next_game);
        self.exported = None;
        Bookmark { save, loaded }
    }

    /// Returns to the place of `game`, from a game in which no human has moved.
    pub(super) fn go_back(&mut self, bookmark: Bookmark, game: &Game) -> anyhow::Result<()> {
        self.exported = None;
        for (file, index) in [(&mut self.save, bookmark.save), (&mut self.loaded, bookmark.loaded)] {
            if let Some(file) = file {
                *file = Collection::rejoin(file.path(), file.encoding(), game, index)?;
            }
        }
        Ok(())
    }
}

/// Returns what the file's format does not keep, as a sentence.
fn write(file: &mut Collection, session: &Session, news: &mut Vec<String>) -> anyhow::Result<Option<String>> {
    let (record, format) = (session.record(), Format::from_path(file.path())?);
    file.write(&record)?;
    if let Some(copy) = file.take_copy() {
        let (path, copy) = (file.path().display(), copy.display());
        news.push(format!("Saving does not keep all that {path} held, so the original is now {copy}."));
    }
    Ok(format.loss_note(format.losses(&record)).map(|note| format!("{}.", note.trim_end_matches('.'))))
}
