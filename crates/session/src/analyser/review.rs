//! A verdict on each move of the game, one after the other.

use std::future::pending;
use std::time::Duration;

use hexabang_engine::{Game, Move, OpeningRule, SearchOptions};
use hexabang_records::NodeId;
use hexabang_table::analysis::{Judgement, Verdict, judge_by};
use hexabang_view::{Evaluation, rewound};
use tokio_util::task::AbortOnDropHandle;

use super::{Mistake, Suggestion};
use crate::Resources;
use crate::study::shared_moves;

const TIME_A_SEARCH: Duration = Duration::from_millis(120);

#[derive(Debug, Default)]
pub(super) struct Review {
    game: Option<Game>,
    /// Its stones are meant to keep the game level, so they are no mistakes.
    pub(super) opening_rule: Option<OpeningRule>,
    /// How many of the first moves were given to the players, who are not to blame for them.
    pub(super) prescribed: usize,
    /// For the first so many moves, each with the best move as it is drawn.
    judged: Vec<(Judgement, Suggestion)>,
    judging: Option<Judging>,
}

impl Review {
    pub(super) fn follow(&mut self, game: Game) {
        let Some(old) = self.game.as_ref().filter(|old| **old != game) else {
            self.game = Some(game);
            return;
        };
        let shared = if old.start() == game.start() { shared_moves(old.moves(), game.moves()) } else { 0 };
        if shared <= self.judged.len() {
            self.judged.truncate(shared);
            self.stop();
        }
        self.game = Some(game);
    }

    pub(super) fn stop(&mut self) {
        self.judging = None;
    }

    pub(super) fn work(&mut self, resources: &Resources) {
        let (Some(game), None, ply) = (&self.game, &self.judging, self.judged.len()) else { return };
        self.judging =
            game.moves().get(ply).map(|&mv| Judging::start(rewound(game, ply), mv, TIME_A_SEARCH, resources));
    }

    /// Resolves when one more move has been judged. Cancel-safe.
    pub(super) async fn progress(&mut self, resources: &Resources) {
        let Some(judging) = &mut self.judging else { return pending().await };
        let judged = judging.verdict().await;
        self.stop();
        if let Some(judged) = judged {
            self.judged.push(judged);
            self.work(resources);
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.moves().len() == self.judged.len())
    }

    pub(super) fn graph(&self) -> Vec<Evaluation> {
        let Some(variant) = self.game.as_ref().map(|game| game.rules().variant()) else { return Vec::new() };
        self.judgements().map(|judged| judged.value().evaluation(variant, judged.side)).collect()
    }

    pub(super) fn judgements(&self) -> impl Iterator<Item = Judgement> {
        self.judged.iter().map(|&(judged, _)| judged.under(self.opening_rule).excusing(self.prescribed))
    }

    pub(super) fn mistakes(&self, nodes: &[NodeId]) -> Vec<Mistake> {
        let mistake = |judged: Judgement| {
            let (ply, better) = (judged.ply, self.judged[judged.ply].1.clone());
            Some(Mistake { ply, node: *nodes.get(ply)?, verdict: judged.verdict.to_string(), better })
        };
        self.judgements().filter(is_mistake).filter_map(mistake).collect()
    }

    /// The position before the move after `ply` others, if that move is a mistake.
    pub(super) fn mistake_at(&self, ply: usize) -> Option<(Game, Judgement)> {
        Some((rewound(self.game.as_ref()?, ply), self.judgements().nth(ply).filter(is_mistake)?))
    }
}

fn is_mistake(judged: &Judgement) -> bool {
    judged.verdict >= Verdict::Mistake
}

/// One move being judged, in a task of its own. Dropping this stops it.
#[derive(Debug)]
pub(super) struct Judging(AbortOnDropHandle<Option<(Judgement, Suggestion)>>);

impl Judging {
    pub(super) fn start(before: Game, mv: Move, time_a_search: Duration, resources: &Resources) -> Self {
        let mut options = SearchOptions::default();
        (options.time, options.book) = (Some(time_a_search), false);
        // A server gives a forced move its whole time only when it is asked for several lines.
        options.lines = if resources.is_visitors() { 2 } else { 1 };
        let seat = resources.local_ai();
        Self(AbortOnDropHandle::new(tokio::spawn(async move {
            let judged = judge_by(&mut *seat.generator().await?, &before, mv, &options).await?;
            Some((judged, Suggestion::new(judged.best, &before)))
        })))
    }

    /// Cancel-safe. Not to be called again once it has resolved.
    pub(super) async fn verdict(&mut self) -> Option<(Judgement, Suggestion)> {
        (&mut self.0).await.ok()?
    }
}
