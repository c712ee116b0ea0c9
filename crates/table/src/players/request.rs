//! What a generator is asked, and what it says in return.

use std::time::Duration;

use hexabang_engine::{Line, Move, Proof, Report, Score, ScoreBound, SearchOptions};
use tokio_util::sync::CancellationToken;

/// The terms on which a move is asked for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ask {
    /// The strategy and the limits.
    pub options: SearchOptions,
    /// By how much an answer may overstep the `time` or the `clock` of the options.
    pub margin: Duration,
    /// Cancel this to have the best move so far.
    pub move_now: CancellationToken,
}

impl Ask {
    /// Room for a slow network or a busy machine.
    pub const DEFAULT_MARGIN: Duration = Duration::from_secs(2);

    /// Asks with these options and the default margin.
    pub fn new(options: SearchOptions) -> Self {
        Self { options, margin: Self::DEFAULT_MARGIN, move_now: CancellationToken::new() }
    }

    /// The same terms, with `spent` off the game clock.
    pub(super) fn after(&self, spent: Duration) -> Self {
        let mut ask = self.clone();
        ask.options.clock = ask.options.clock.map(|clock| clock.saturating_sub(spent));
        ask
    }
}

/// As much as a generator tells of its search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thought {
    /// The depth reached.
    pub depth: Option<u32>,
    /// The score, for the first player.
    pub score: Option<Score>,
    /// The positions visited.
    pub nodes: Option<u64>,
    /// The play that it expects.
    pub pv: Vec<Move>,
    /// What it has proven of the present position, if the first move of `pv` is played.
    pub proof: Option<Proof>,
    /// Present if `score` is only a bound.
    pub bound: Option<ScoreBound>,
}

/// Hears of a line of play and its rank, from 1. Any call, even with an empty thought, is a sign of life.
pub(crate) type Progress<'a> = &'a mut (dyn FnMut(usize, Thought) + Send);

impl From<&Line> for Thought {
    fn from(line: &Line) -> Self {
        Self {
            depth: Some(line.depth),
            score: Some(line.score),
            nodes: Some(line.nodes),
            pv: line.pv.clone(),
            proof: line.proof,
            bound: line.bound,
        }
    }
}

/// A generator's move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The move.
    pub mv: Move,
    /// What it said about it.
    pub thought: Thought,
}

impl From<Report> for Answer {
    fn from(report: Report) -> Self {
        let Report { best, depth, score, nodes, pv, proof, bound, .. } = report;
        let (depth, score, nodes) = (Some(depth), Some(score), Some(nodes));
        Self { mv: best, thought: Thought { depth, score, nodes, pv, proof, bound } }
    }
}

/// News from a generator that has not answered yet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// How far it has got.
    Progress(Thought),
    /// Why it is being asked again.
    Retrying(String),
}
