//! What the [`Fields`] of a reply mean, verb by verb.

use std::time::Duration;

use hexabang_engine::{Game, Line, Move, Outcome, Proof, Report, Score, Side, Solution};

use crate::words::keywords;
use crate::{BadReply, Fields};

keywords! {
    /// Why a search answered before its own limits were reached.
    Cut {
        /// The client sent `stop`.
        Stop = "stop",
        /// The server allows no longer.
        MaxTime = "max-time",
        /// The server is shutting down.
        Shutdown = "shutdown",
    }
}

/// What a search has seen: an `info` line, or that part of an answer. A generator may leave out any of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The line's place among the best moves, from 1, if several were asked for.
    pub rank: Option<usize>,
    /// The score, for the first player.
    pub score: Option<Score>,
    /// The depth in plies.
    pub depth: Option<u32>,
    /// The positions visited.
    pub nodes: Option<u64>,
    /// The time taken.
    pub time: Option<Duration>,
    /// The expected play, starting with the best move. Nobody has checked that it is legal.
    pub pv: Vec<Move>,
}

impl Analysis {
    /// Takes what makes sense in `fields` and ignores the rest.
    pub fn read(fields: &Fields) -> Self {
        Self {
            rank: fields.optional("rank"),
            score: fields.optional("score").map(Score),
            depth: fields.optional("depth"),
            nodes: fields.optional("nodes"),
            time: fields.optional("time").map(Duration::from_millis),
            pv: fields.list("pv").map_while(|mv| mv.parse().ok()).collect(),
        }
    }

    /// The fields of an `info` line.
    pub fn to_fields(&self) -> Fields {
        self.append_to(Fields::new())
    }

    fn append_to(&self, fields: Fields) -> Fields {
        fields
            .with_some("rank", self.rank)
            .with_some("score", self.score)
            .with_some("depth", self.depth)
            .with_some("nodes", self.nodes)
            .with_some("time", self.time.map(|time| time.as_millis()))
            .with_list("pv", &self.pv)
    }
}

impl From<&Line> for Analysis {
    fn from(line: &Line) -> Self {
        Self {
            rank: Some(line.rank),
            score: Some(line.score),
            depth: Some(line.depth),
            nodes: Some(line.nodes),
            time: Some(line.time),
            pv: line.pv.clone(),
        }
    }
}

/// The answer to `move` or `solve`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move. Nobody has checked that it is legal.
    pub best: Move,
    /// What the search saw.
    pub analysis: Analysis,
    /// What it has proven about the position.
    pub proof: Option<Proof>,
    /// Why it ended early, if it did.
    pub cut: Option<Cut>,
}

impl Choice {
    /// A move and nothing else.
    pub fn new(best: Move) -> Self {
        Self { best, analysis: Analysis::default(), proof: None, cut: None }
    }

    /// Reads the fields of an `ok`. Only `move` is required.
    pub fn read(fields: &Fields) -> Result<Self, BadReply> {
        let proof = fields.optional("result").map(|outcome| {
            let mut proof = Proof::new(outcome);
            (proof.plies, proof.discs) = (fields.optional("plies"), fields.optional("discs"));
            proof
        });
        let cut = fields.get("cut").and_then(Cut::named);
        Ok(Self { best: fields.required("move")?, analysis: Analysis::read(fields), proof, cut })
    }

    /// The fields of the answer to `move`.
    pub fn to_fields(&self) -> Fields {
        self.analysis
            .append_to(Fields::new().with("move", self.best))
            .with_some("cut", self.cut)
            .with_some("result", self.proof.map(|proof| proof.outcome))
            .with_some("plies", self.proof.and_then(|proof| proof.plies))
            .with_some("discs", self.proof.and_then(|proof| proof.discs))
    }

    /// The fields of the answer to `solve`, which always has a `result`.
    pub fn to_solve_fields(&self) -> Fields {
        self.to_fields().with_some("result", self.proof.is_none().then_some("unknown"))
    }
}

impl From<Report> for Choice {
    fn from(Report { best, score, depth, pv, proof, nodes, time, .. }: Report) -> Self {
        let (score, depth, nodes, time) = (Some(score), Some(depth), Some(nodes), Some(time));
        Self { best, analysis: Analysis { rank: None, score, depth, nodes, time, pv }, proof, cut: None }
    }
}

impl From<Solution> for Choice {
    fn from(Solution { best, proof, nodes, time, .. }: Solution) -> Self {
        let analysis = Analysis { nodes: Some(nodes), time: Some(time), ..Analysis::default() };
        Self { best, analysis, proof, cut: None }
    }
}

/// The answer to `legal`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Legal {
    /// The game goes on.
    #[non_exhaustive]
    Playing {
        /// Who is to move.
        turn: Side,
        /// The legal moves. On the unbounded board, those that touch a stone.
        moves: Vec<Move>,
        /// The empty cells that Renju forbids.
        forbidden: Vec<Move>,
    },
    /// The game has ended.
    #[non_exhaustive]
    Over {
        /// Who won.
        result: Outcome,
        /// Every cell of each winning run. They are cells even in Connect Four.
        line: Vec<Move>,
        /// In Othello, the first player's lead, the empty cells going to the winner.
        discs: Option<i32>,
    },
}

impl Legal {
    /// Reads the fields of an `ok`.
    pub fn read(fields: &Fields) -> Result<Self, BadReply> {
        Ok(if fields.required::<String>("state")?.eq_ignore_ascii_case("over") {
            let (result, line) = (fields.required("result")?, fields.required_list("line")?);
            Self::Over { result, line, discs: fields.optional("discs") }
        } else {
            let (moves, forbidden) = (fields.required_list("moves")?, fields.required_list("forbidden")?);
            Self::Playing { turn: fields.required("turn")?, moves, forbidden }
        })
    }

    /// The fields of the `ok`.
    pub fn to_fields(&self) -> Fields {
        let state = |state| Fields::new().with("state", state);
        match self {
            Self::Playing { turn, moves, forbidden } => state("playing")
                .with("turn", turn)
                .with_list("moves", moves)
                .with_list("forbidden", forbidden),
            Self::Over { result, line, discs } => {
                state("over").with("result", result).with_list("line", line).with_some("discs", *discs)
            }
        }
    }
}

impl From<&Game> for Legal {
    fn from(game: &Game) -> Self {
        let name = if game.rules().dimensions().is_some() { Move::Place } else { Move::Point };
        match game.outcome() {
            None => Self::Playing {
                turn: game.turn(),
                moves: game.legal_moves(),
                forbidden: game.forbidden().into_iter().map(name).collect(),
            },
            Some(result) => Self::Over {
                result,
                line: game.winning_line().into_iter().map(name).collect(),
                discs: game.final_discs(),
            },
        }
    }
}
