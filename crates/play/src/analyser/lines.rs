//! The search for the best moves in the position on show, which runs until it is stopped or has a proof.

use hexabang_engine::{Game, SearchOptions};
use serde::{Deserialize, Serialize};

use crate::error::within;
use crate::form::address;
use crate::{Agent, Error, Id, News, Player, PlayerKind, Question, Resources, Thought};

const MOST_LINES: usize = 1_000;

/// How a position is analysed.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct AnalysisSettings {
    /// How many moves get a line of their own; `None` is all.
    pub lines: Option<usize>,
    pub threads: usize,
    /// The address of a generator to ask, in place of the local AI.
    pub remote: Option<String>,
}

impl Default for AnalysisSettings {
    fn default() -> Self {
        Self { lines: Some(3), threads: 1, remote: None }
    }
}

impl AnalysisSettings {
    fn check(&self, resources: &Resources) -> Result<PlayerKind, Error> {
        let remote = self.remote.as_deref().map(address).transpose()?;
        let most_threads =
            if remote.is_some() { SearchOptions::MAX_THREADS } else { resources.bounds.threads };
        self.lines.map(|lines| within("the number of lines", lines, 1..=MOST_LINES)).transpose()?;
        within("the number of threads", self.threads, 1..=most_threads)?;
        let player = Player::new(remote.map_or(PlayerKind::Ai, PlayerKind::Remote));
        resources.admit(&player)?;
        Ok(player.kind)
    }

    fn most_lines(&self) -> usize {
        self.lines.unwrap_or(SearchOptions::ALL_LINES)
    }
}

#[derive(Debug)]
pub(super) struct Lines {
    pub(super) settings: AnalysisSettings,
    /// It keeps its table or its connection from one position to the next.
    pub(super) agent: Agent,
    pub(super) position: Option<Game>,
    pub(super) found: Found,
}

#[derive(Debug, Default)]
pub(super) struct Found {
    pub(super) ranked: Vec<Thought>,
    pub(super) failure: Option<String>,
    /// Whether the search ended by itself.
    is_final: bool,
    /// The depth reached before a break. The search that follows does not replace deep lines with shallow ones.
    depth_to_pass: Option<u32>,
}

impl Lines {
    pub(super) fn new() -> Self {
        let agent = Agent::new(Player::new(PlayerKind::Ai));
        Self { settings: AnalysisSettings::default(), agent, position: None, found: Found::default() }
    }

    /// Starts afresh, even with the same settings, so that a generator that failed can be tried again.
    pub(super) fn configure(
        &mut self,
        settings: AnalysisSettings,
        resources: &Resources,
    ) -> Result<(), Error> {
        let kind = settings.check(resources)?;
        if kind != self.agent.player.kind {
            self.agent = Agent::new(Player::new(kind));
        }
        (self.settings, self.found, self.agent.request) = (settings, Found::default(), None);
        Ok(())
    }

    pub(super) fn follow(&mut self, position: Option<Game>) {
        let position = position.filter(|game| game.outcome().is_none());
        if position != self.position {
            (self.position, self.found, self.agent.request) = (position, Found::default(), None);
        }
    }

    /// Keeps what has been found.
    pub(super) fn stop(&mut self) {
        self.agent.request = None;
    }

    pub(super) fn work(&mut self) {
        let (Some(game), None, false) = (&self.position, &self.agent.request, self.found.is_final) else {
            return;
        };
        self.found.depth_to_pass = self.found.ranked.first().and_then(|best| best.depth);
        let options = &mut self.agent.ask(Question::Lines, game.clone()).options;
        (options.lines, options.threads, options.book) =
            (self.settings.most_lines(), self.settings.threads, false);
    }

    /// Returns whether there is more to show.
    pub(super) fn hear(&mut self, request: Id, news: &News) -> bool {
        let found = &mut self.found;
        match news {
            _ if !self.agent.is_asked(request) => return false,
            News::Line(rank, thought) if thought.depth >= found.depth_to_pass || thought.proof.is_some() => {
                // While a new depth comes in rank by rank, no move may be listed twice.
                found.ranked.retain(|other| other.pv.first() != thought.pv.first());
                found.ranked.insert(rank.saturating_sub(1).min(found.ranked.len()), thought.clone());
                found.ranked.truncate(self.settings.most_lines());
            }
            news if news.is_final() => {
                (found.is_final, self.agent.request) = (true, None);
                found.failure =
                    if let News::Failed(fault) = news { Some(fault.message.clone()) } else { None };
            }
            _ => return false,
        }
        true
    }
}
