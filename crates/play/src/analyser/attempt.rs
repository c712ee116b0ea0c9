//! "Try again": the player looks for a better move than a mistake, and is told whether it is one.

use hexabang_engine::{Game, Move};
use hexabang_view::Value;
use serde::Serialize;

use super::judging::{Judging, Step};
use crate::analysis::{Judgement, Verdict};
use crate::{Agent, Id, News};

/// How a second try stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Attempt {
    /// The number of moves before the mistake.
    pub ply: usize,
    /// What has come of the latest move that was tried.
    pub verdict: AttemptVerdict,
    /// The same, as a sentence.
    pub text: String,
}

/// What has come of a move that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AttemptVerdict {
    Looking,
    Checking,
    /// It gives little or nothing away.
    Right,
    /// It is a mistake too.
    Wrong,
}

#[derive(Debug)]
pub(super) struct Trial {
    before: Game,
    mistake: Judgement,
    verdict: AttemptVerdict,
    text: String,
    judging: Option<Judging>,
    /// A right move that has yet to be put on the board.
    right_move: Option<Move>,
}

impl Trial {
    pub(super) fn new(before: Game, mistake: Judgement) -> Self {
        let colour = before.rules().variant().colour(mistake.side);
        let text = format!("Find a better move for {colour} than {}.", mistake.played);
        Self { before, mistake, verdict: AttemptVerdict::Looking, text, judging: None, right_move: None }
    }

    pub(super) fn attempt(&self) -> Attempt {
        Attempt { ply: self.mistake.ply, verdict: self.verdict, text: self.text.clone() }
    }

    pub(super) fn is_solved(&self) -> bool {
        self.verdict == AttemptVerdict::Right
    }

    pub(super) fn take_right_move(&mut self) -> Option<Move> {
        self.right_move.take()
    }

    pub(super) fn submit(&mut self, mv: Move, lines: usize) {
        self.judging = None;
        if mv == self.mistake.played {
            (self.verdict, self.text) = (AttemptVerdict::Wrong, format!("{mv} is the move that was played."));
        } else if mv == self.mistake.best {
            self.announce(mv, self.mistake.best_value, Verdict::Best);
        } else {
            (self.verdict, self.text) = (AttemptVerdict::Checking, format!("Checking {mv}…"));
            let judging = self.judging.insert(Judging::start(self.before.clone(), mv, lines));
            let step = judging.adopt(&self.mistake);
            self.take(step);
        }
    }

    pub(super) fn agent(&self) -> Option<&Agent> {
        self.judging.as_ref().map(Judging::agent)
    }

    /// Returns whether the move that was tried has now been judged.
    pub(super) fn hear(&mut self, request: Id, news: &News) -> bool {
        let step = self.judging.as_mut().map_or(Step::Pending, |judging| judging.hear(request, news));
        self.take(step)
    }

    fn take(&mut self, step: Step) -> bool {
        match step {
            Step::Pending => return false,
            Step::Judged(judged) => self.announce(judged.played, judged.value, judged.verdict),
            Step::Failed => {
                (self.verdict, self.text) =
                    (AttemptVerdict::Looking, "That could not be checked; try it again.".into())
            }
        }
        self.judging = None;
        true
    }

    fn announce(&mut self, mv: Move, value: Value, verdict: Verdict) {
        let is_lost = value.score.expected_winner() == Some(!self.mistake.side);
        let value = value.text(self.before.rules().variant());
        (self.verdict, self.text) = match verdict {
            Verdict::Best | Verdict::Good if is_lost => {
                (AttemptVerdict::Right, format!("Yes, {mv} holds out longer, though {value}."))
            }
            Verdict::Best => (AttemptVerdict::Right, format!("Yes, {mv} is best: {value}.")),
            Verdict::Good => (AttemptVerdict::Right, format!("Yes, {mv} is good: {value}.")),
            _ => (AttemptVerdict::Wrong, format!("{mv} is a {verdict} too: {value}. Try another.")),
        };
        self.right_move = self.is_solved().then_some(mv);
    }
}
