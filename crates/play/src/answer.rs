//! What a generator says.

use hexabang_engine::{Line, Move, Proof, Report, Score, ScoreBound};
use hexabang_view::Value;

/// A generator's move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub mv: Move,
    pub thought: Thought,
}

impl Answer {
    pub fn new(mv: Move) -> Self {
        Self { mv, thought: Thought::default() }
    }
}

impl From<Report> for Answer {
    fn from(report: Report) -> Self {
        let Report { best, depth, score, nodes, pv, proof, bound, .. } = report;
        let (depth, score, nodes) = (Some(depth), Some(score), Some(nodes));
        Self { mv: best, thought: Thought { depth, score, nodes, pv, proof, bound } }
    }
}

/// As much as a generator tells of its search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thought {
    pub depth: Option<u32>,
    /// The score, for the first player.
    pub score: Option<Score>,
    pub nodes: Option<u64>,
    /// The play that it expects.
    pub pv: Vec<Move>,
    /// What it has proven of the present position, if the first move of `pv` is played.
    pub proof: Option<Proof>,
    /// Present if `score` is only a bound.
    pub bound: Option<ScoreBound>,
}

impl Thought {
    pub(crate) fn value(&self) -> Value {
        Value { score: self.score.unwrap_or_default(), proof: self.proof, bound: self.bound }
    }
}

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
