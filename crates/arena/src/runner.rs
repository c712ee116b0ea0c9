//! Playing the games that a match still lacks.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hexabang_engine::Game;
use hexabang_table::Fault;
use tokio::task::{JoinError, JoinSet};

use crate::desk::Desk;
use crate::error::Result;
use crate::folder::Folder;
use crate::openings::Book;
use crate::played::Played;
use crate::schedule::Fixture;
use crate::{Settings, Summary, report};

/// A match: its settings, the games so far and, if it has one, its folder.
pub struct Match {
    settings: Arc<Settings>,
    folder: Option<Folder>,
    book: Book,
    /// In the order that they ended.
    games: Vec<Played>,
    summary: Summary,
}

/// A game that was lost by a fault.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Forfeit {
    /// The game's place among the finished ones, from 1.
    pub game: usize,
    /// The name of the player at fault.
    pub player: String,
    /// What happened, with the dialogue.
    pub fault: Fault,
}

impl Match {
    /// Checks the settings, and locks and reads the results folder if there is one.
    pub fn open(settings: Settings, folder: Option<&Path>) -> Result<Self> {
        settings.check()?;
        let (mut book, mut games, mut summary) = (Book::default(), Vec::new(), Summary::new(&settings));
        let take_game = |played: Played| {
            if !settings.schedules(played.notes.fixture) || played.record.game.rules() != settings.rules {
                return Err("the game does not belong to this match".to_owned());
            }
            if summary.has(played.notes.fixture) {
                return Err("the game is in the file twice".to_owned());
            }
            summary.add(&played);
            games.push(played);
            Ok(())
        };
        let folder = folder.map(|path| Folder::open(path, &settings, &mut book, take_game)).transpose()?;
        Ok(Self { settings: Arc::new(settings), folder, book, games, summary })
    }

    /// The results so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Plays the missing games, `concurrency` at a time, and calls `progress` when one has been saved.
    ///
    /// Dropping the future abandons the games in progress and stops their players.
    pub async fn play(
        &mut self,
        concurrency: NonZeroUsize,
        mut progress: impl FnMut(&Summary, Option<&Forfeit>),
    ) -> Result<()> {
        if self.summary.is_finished() {
            return Ok(());
        }
        let mut free_desks = vec![self.start().await?];
        let mut fixtures = self.settings.schedule.fixtures(self.settings.players.len(), self.settings.games);
        let mut running = JoinSet::new();
        while !self.summary.is_finished() {
            while running.len() < concurrency.get()
                && let Some(fixture) = fixtures.find(|&fixture| !self.summary.has(fixture))
            {
                let opening = self.opening(fixture).await?;
                self.settings.check_opening_length(opening.moves().len())?;
                let (mut desk, settings) = (free_desks.pop().unwrap_or_default(), self.settings.clone());
                running.spawn(async move { (desk.play(&settings, fixture, opening).await, desk) });
            }
            let Some((result, desk)) = running.join_next().await.map(joined) else { break };
            free_desks.push(desk);
            let (played, fault) = result?;
            let forfeit = self.save(played, fault)?;
            progress(&self.summary, forfeit.as_ref());
        }
        Ok(())
    }

    /// Writes `report.html` and returns its path, if the match has a folder and a finished game.
    pub fn write_report(&self) -> Result<Option<PathBuf>> {
        let folder = self.folder.as_ref().filter(|_| !self.games.is_empty());
        let page = || report::page(&self.settings, &self.summary, &self.games);
        folder.map(|folder| folder.write_report(&page())).transpose()
    }

    /// Tries every player, so that one that cannot start is found before the first game.
    async fn start(&self) -> Result<Desk> {
        let mut first_desk = Desk::default();
        for index in 0..self.settings.players.len() {
            let desk = if index < 2 { &mut first_desk } else { &mut Desk::default() };
            desk.seat(&self.settings, index).await?;
        }
        if let Some(folder) = &self.folder {
            folder.dedicate(&self.settings)?;
        }
        Ok(first_desk)
    }

    async fn opening(&mut self, fixture: Fixture) -> Result<Game> {
        loop {
            if let Some(opening) = self.book.get(fixture.round) {
                return Ok(opening.clone());
            }
            let candidates = self.book.candidates(&self.settings);
            let opening = joined(tokio::task::spawn_blocking(|| candidates.choose()).await);
            if let Some(folder) = &mut self.folder {
                folder.add_opening(&opening)?;
            }
            self.book.push(opening);
        }
    }

    fn save(&mut self, played: Played, fault: Option<Fault>) -> Result<Option<Forfeit>> {
        let forfeit = played.forfeiter().zip(fault).map(|(side, fault)| {
            let player = &self.summary.players[played.notes.fixture.players[side.index()]];
            Forfeit { game: self.games.len() + 1, player: player.name.clone(), fault }
        });
        if let Some(folder) = &mut self.folder {
            if let Some(Forfeit { game, player, fault }) = &forfeit {
                folder
                    .add_dialogue(*game, &format!("{player}: {fault}\n\n{}\n", fault.dialogue.trim_end()))?;
            }
            folder.add_game(&played)?;
        }
        self.summary.add(&played);
        self.games.push(played);
        Ok(forfeit)
    }
}

/// The result of a task that nobody cancels. Its panic goes on here.
fn joined<T>(result: Result<T, JoinError>) -> T {
    result.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
