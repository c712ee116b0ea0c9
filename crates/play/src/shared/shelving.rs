//! A game that nobody is connected to needs no memory, since its file has all of it.

use std::time::Duration;

use hexabang_engine::Game;

use super::{SharedGame, StoredGame};
use crate::{Document, Error, Machine};

/// What is remembered of a game while its moves are not in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shelved {
    pub(super) is_clock_running: bool,
    is_paused: bool,
    /// The time that has passed since, which a running clock will be charged.
    pub(super) time: Duration,
    /// The game's alarm when it was shelved.
    due: Option<Duration>,
}

impl Shelved {
    /// The time until something happens, such as a loss on time, for which the game must be unshelved.
    pub(super) fn alarm(self) -> Option<Duration> {
        self.due.map(|due| due.saturating_sub(self.time))
    }
}

impl SharedGame {
    /// Forgets the moves and the clocks, which the caller has stored. Until [`SharedGame::unshelve`], the game
    /// must not be shown, stored or given a command.
    pub fn shelve(&mut self) {
        let (is_clock_running, is_paused, due) = (self.is_clock_running(), self.is_paused(), self.alarm());
        self.shelved.get_or_insert(Shelved { is_clock_running, is_paused, time: Duration::ZERO, due });
        let Document { players, terms, .. } = &self.document;
        self.document = Document::of_position(Game::new(self.document.rules()), players.clone(), *terms);
    }

    /// Whether the game is shelved.
    pub fn is_shelved(&self) -> bool {
        self.shelved.is_some()
    }

    /// Goes on as if the game had never been shelved.
    pub fn unshelve(&mut self, stored: StoredGame) -> Result<(), Error> {
        self.document = Self::open(stored.saved)?;
        if let Some(Shelved { is_paused, time, .. }) = self.shelved.take() {
            self.document.direct(|referee| referee.set_paused(is_paused));
            self.elapse(time);
        }
        Ok(())
    }
}
