//! Help that the player has asked for: the best moves, a verdict on every move, and second tries.

mod advice;
mod attempt;
mod lines;
mod review;

use hexabang_engine::{Game, Move, OpeningRule};
use hexabang_records::NodeId;
use hexabang_table::analysis::Judgement;

pub(crate) use self::advice::LONGEST_LINE;
pub use self::advice::{Advice, Candidate, Mistake, Step, Suggestion};
use self::attempt::Trial;
pub use self::attempt::{Attempt, AttemptVerdict};
pub use self::lines::AnalysisSettings;
use self::lines::Lines;
use self::review::Review;
use crate::{Error, Event, Resources};

#[derive(Debug)]
pub(crate) struct Analyser {
    resources: Resources,
    is_on: bool,
    is_hidden: bool,
    lines: Lines,
    review: Review,
    trial: Option<Trial>,
}

impl Analyser {
    pub(crate) fn new(resources: Resources) -> Self {
        let (lines, review) = (Lines::default(), Review::default());
        Self { resources, is_on: false, is_hidden: false, lines, review, trial: None }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.is_on
    }

    pub(crate) fn set_on(&mut self, on: bool) {
        self.is_on = on;
        if !on {
            self.trial = None;
            self.lines.follow(None);
            self.review.stop();
        }
    }

    pub(crate) fn set_visible(&mut self, visible: bool) {
        self.is_hidden = !visible;
        if self.is_hidden {
            self.lines.stop();
            self.review.stop();
        }
    }

    pub(crate) fn configure(&mut self, settings: AnalysisSettings) -> Result<(), Error> {
        self.lines.configure(settings, &self.resources)
    }

    /// Forgets what is no longer true of `game` or of the position on show, and works on what is missing.
    pub(crate) fn follow(
        &mut self,
        game: Game,
        shown: Option<Game>,
        rule: Option<OpeningRule>,
        prescribed: usize,
    ) {
        (self.review.opening_rule, self.review.prescribed) = (rule, prescribed);
        self.review.follow(game);
        // The best moves would give the answer away.
        self.lines.follow(shown.filter(|_| !self.is_trying()));
        if !self.is_hidden {
            self.review.work(&self.resources);
            self.lines.work(&self.resources);
        }
    }

    /// Resolves when there is more to tell. Cancel-safe.
    pub(crate) async fn progress(&mut self) -> Event {
        let trial = async {
            match &mut self.trial {
                Some(trial) => trial.progress().await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            () = self.lines.progress() => Event::Advice,
            () = self.review.progress(&self.resources) => Event::Advice,
            () = trial => Event::Attempt,
        }
    }

    pub(crate) fn judgements(&self) -> Vec<Judgement> {
        self.review.judgements().filter(|_| self.is_on).collect()
    }

    pub(crate) fn is_reviewed(&self) -> bool {
        self.is_on && self.review.is_complete()
    }

    pub(crate) fn settings(&self) -> &AnalysisSettings {
        self.lines.settings()
    }

    /// Begins a second try at the mistake after `ply` moves, and returns the position before it.
    pub(crate) fn begin_attempt(&mut self, ply: usize) -> Option<Game> {
        let (before, mistake) = self.review.mistake_at(ply).filter(|_| self.is_on)?;
        self.trial = Some(Trial::new(before.clone(), mistake));
        Some(before)
    }

    pub(crate) fn trial(&self) -> Option<Attempt> {
        self.trial.as_ref().map(Trial::attempt)
    }

    /// Whether the player is still looking for a better move.
    pub(crate) fn is_trying(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| !trial.is_solved())
    }

    pub(crate) fn attempt(&mut self, mv: Move) {
        self.trial.iter_mut().for_each(|trial| trial.submit(mv, &self.resources));
    }

    /// The move of an attempt that has turned out right, once.
    pub(crate) fn take_right_move(&mut self) -> Option<Move> {
        self.trial.as_mut()?.take_right_move()
    }

    pub(crate) fn end_attempt(&mut self) {
        self.trial = None;
    }

    /// Mistakes are named only among the moves that have a node in `reviewed`.
    pub(crate) fn advice(&self, hint: Option<(Move, &Game)>, reviewed: &[NodeId]) -> Advice {
        let found = self.lines.found();
        Advice {
            analysing: self.is_on,
            hint: hint.map(|(mv, game)| Suggestion::new(mv, game)),
            settings: self.settings().clone(),
            running: self.lines.is_running(),
            effort: advice::effort(&found.ranked),
            best: self
                .lines
                .position()
                .map(|game| advice::candidates(&found.ranked, game))
                .unwrap_or_default(),
            failure: found.failure,
            graph: if self.is_on { self.review.graph() } else { Vec::new() },
            mistakes: if self.is_on { self.review.mistakes(reviewed) } else { Vec::new() },
            attempt: self.trial(),
        }
    }
}
