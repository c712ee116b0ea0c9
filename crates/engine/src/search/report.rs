//! What a search gives back.

use std::time::Duration;

use crate::{Move, Outcome, Score, Side, UnknownKeyword, keywords};

/// A move with its score and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its place among the best moves, from 1.
    pub rank: usize,
    /// The depth that it was searched to.
    pub depth: u32,
    /// Its score, for the first player.
    pub score: Score,
    /// Whether the score is only a bound.
    pub bound: Option<ScoreBound>,
    /// What is proven of the present position if this move is played. Its `plies` count the move.
    pub proof: Option<Proof>,
    /// The principal variation: the move itself, then the best play that was seen for both sides.
    pub pv: Vec<Move>,
    /// The positions that the whole search had visited by then.
    pub nodes: u64,
    /// The time that the whole search had taken by then.
    pub time: Duration,
}

keywords! {
    /// On which side of a score the true one lies, in the first player's terms. It prints as `upper` or `lower`.
    ScoreBound {
        /// The true score is no higher.
        Upper = "upper",
        /// The true score is no lower.
        Lower = "lower",
    }
    else UnknownKeyword = UnknownKeyword("a bound is upper or lower");
}

impl ScoreBound {
    /// The bound which says that `side` does at least as well as the score.
    pub(crate) const fn at_least_for(side: Side) -> ScoreBound {
        match side {
            Side::First => ScoreBound::Lower,
            Side::Second => ScoreBound::Upper,
        }
    }
}

/// The result of a position under perfect play. It is never a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// Who wins.
    pub outcome: Outcome,
    /// The length of a won game from here: exact in Connect Four, an upper bound in the other games.
    pub plies: Option<u32>,
    /// In Othello, the first player's final lead, the empty cells going to the winner.
    pub discs: Option<i32>,
}

impl Proof {
    /// A proof of `outcome` that says no more.
    #[doc(hidden)]
    pub const fn new(outcome: Outcome) -> Proof {
        Proof { outcome, plies: None, discs: None }
    }

    /// What a score proves if the search behind it left no defence out.
    pub(crate) fn of_score(score: Score) -> Option<Proof> {
        score.win_in().map(|(winner, plies)| Proof { plies: Some(plies), ..Proof::new(Outcome::Win(winner)) })
    }
}

/// The move that a search chose.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The move. It is legal, however soon the search ended. A level or variety may choose a lesser one.
    pub best: Move,
    /// Its score, for the first player.
    pub score: Score,
    /// Whether that score is only a bound.
    pub bound: Option<ScoreBound>,
    /// The depth that it was searched to; 0 if it is only a first guess.
    pub depth: u32,
    /// The play that is expected, starting with `best`.
    pub pv: Vec<Move>,
    /// The best moves in order, as many as were asked for and searched. Where a level or variety chose a lesser
    /// move, `best` is not the first and may be missing. Solved Othello lines are in the order of their discs.
    pub lines: Vec<Line>,
    /// What the search has proven about the position.
    pub proof: Option<Proof>,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
    /// Whether the stop flag ended the search.
    pub stopped: bool,
}

/// What a solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// A move that achieves the result or, without a proof, the best guess.
    pub best: Move,
    /// The result, unless a limit ran out first.
    pub proof: Option<Proof>,
    /// The best moves in order, each with its own result or else an estimate. The first is that of `best`.
    pub lines: Vec<Line>,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
    /// Whether the stop flag ended the search.
    pub stopped: bool,
}
