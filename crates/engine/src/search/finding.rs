//! What a search or a solver found, before it is reported.

use std::cmp::Reverse;

use super::{Line, Proof, ScoreBound};
use crate::{
    Move, Outcome, Score, Side,
    score::{Value, value},
};

#[derive(Clone)]
pub(crate) struct Finding {
    /// Best first. There is at least one, and each has at least one move.
    pub(crate) lines: Vec<Line>,
    /// What is proven of the position.
    pub(crate) proof: Option<Proof>,
}

impl Finding {
    /// A position whose best line is all that is known of it.
    pub(crate) fn of_line(line: Line) -> Finding {
        Finding { proof: line.proof, lines: vec![line] }
    }

    pub(crate) fn best(&self) -> Move {
        self.lines[0].first_move()
    }

    /// Adds those of the `estimated` lines whose moves are missing, none of them worth more than `ceiling`.
    pub(crate) fn fill_up(&mut self, estimated: &[Line], ceiling: Value, mover: Side) {
        let is_missing =
            |line: &&Line| self.lines.iter().all(|known| known.first_move() != line.first_move());
        let missing: Vec<Line> = estimated.iter().filter(is_missing).cloned().collect();
        self.lines.extend(missing.into_iter().map(|line| line.capped(ceiling, mover)));
    }

    /// Puts the best score first, and a proof before an estimate of the same score.
    pub(crate) fn sort(&mut self, mover: Side) {
        self.lines.sort_by_key(|line| Reverse((line.score.for_side(mover), line.proof.is_some())));
    }

    /// Keeps only the best lines, and numbers them.
    pub(crate) fn ranked(mut self, wanted: usize) -> Finding {
        self.lines.truncate(wanted);
        self.lines.iter_mut().zip(1..).for_each(|(line, rank)| line.rank = rank);
        self
    }
}

impl Line {
    pub(crate) fn first_move(&self) -> Move {
        self.pv[0]
    }

    /// The line, given that its move is proven to be worth no more than `ceiling` to the `mover`.
    pub(crate) fn capped(self, ceiling: Value, mover: Side) -> Line {
        if self.score.for_side(mover) <= ceiling {
            return self;
        }
        let loss = (ceiling < -value::MAX_ESTIMATE).then_some(Proof::new(Outcome::Win(!mover)));
        let bound = Some(ScoreBound::at_least_for(!mover));
        Line { score: Score::of_mover(mover, ceiling), proof: self.proof.or(loss), bound, ..self }
    }
}
