//! One move being judged by the local AI, which takes up to three searches.

use std::time::Duration;

use hexabang_engine::{Game, Move};
use hexabang_view::Value;

use crate::analysis::{Judgement, judge};
use crate::{Agent, Id, News, Player, PlayerKind, Question};

#[derive(Debug)]
pub(super) struct Judging {
    pub(super) before: Game,
    played: Move,
    /// How many moves each search ranks.
    pub(super) lines: usize,
    agent: Agent,
    /// The ranked moves of each search so far. The first is the search of `before`.
    searches: Vec<Vec<(Move, Value)>>,
}

/// How a judgement stands after some news.
pub(super) enum Step {
    Pending,
    Judged(Judgement),
    Failed,
}

impl Judging {
    pub(super) fn start(before: Game, played: Move, time_a_search: Duration, lines: usize) -> Self {
        let mut player = Player::new(PlayerKind::Ai);
        (player.options.time, player.options.book, player.options.lines) =
            (Some(time_a_search), false, lines);
        let mut judging = Self { before, played, lines, agent: Agent::new(player), searches: Vec::new() };
        judging.search(judging.before.clone());
        judging
    }

    pub(super) fn agent(&self) -> &Agent {
        &self.agent
    }

    pub(super) fn hear(&mut self, request: Id, news: &News) -> Step {
        let Some(ranked) = self.searches.last_mut().filter(|_| self.agent.is_asked(request)) else {
            return Step::Pending;
        };
        match news {
            News::Line(rank, thought) => {
                ranked.truncate(rank.saturating_sub(1));
                ranked.extend(thought.pv.first().map(|&mv| (mv, thought.value())));
                Step::Pending
            }
            News::Finished if !ranked.is_empty() => self.conclude(),
            news if news.is_final() => Step::Failed,
            _ => Step::Pending,
        }
    }

    /// Tries to judge with the searches so far, and starts the first one that is missing.
    fn conclude(&mut self) -> Step {
        let (mut later, mut missing) = (self.searches[1..].iter(), None);
        let judged = judge(&self.before, &self.searches[0], self.played, |position| {
            let value = later.next().map(|ranked| ranked[0].1);
            missing = value.is_none().then(|| position.clone());
            value
        });
        match (judged, missing) {
            (Some(judged), _) => return Step::Judged(judged),
            (None, Some(position)) => self.search(position),
            (None, None) => return Step::Failed,
        }
        Step::Pending
    }

    fn search(&mut self, position: Game) {
        self.searches.push(Vec::new());
        self.agent.ask(Question::Lines, position);
    }
}
