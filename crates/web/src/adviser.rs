//! Help that the player has asked for: a hint, the best moves, and a score for every move played.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use hexabang_engine::{Game, Line, Move, SearchOptions, Searcher};
use hexabang_table::LocalAi;
use hexabang_table::analysis::{Verdict, judge};
use serde::Serialize;
use tokio::task::JoinSet;

use crate::evaluation::Evaluation;
use crate::position::{Spot, rewound};

const BEST_MOVES: usize = 3;
const BEST_MOVES_TIME: Duration = Duration::from_millis(600);
const JUDGING_TIME: Duration = Duration::from_millis(120);

#[derive(Debug, Serialize)]
pub(crate) struct Advice {
    analysing: bool,
    hint: Option<Suggestion>,
    best: Vec<Candidate>,
    /// The evaluation after each move, as far as it has been worked out.
    graph: Vec<Evaluation>,
    mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, Serialize)]
struct Suggestion {
    #[serde(rename = "move")]
    name: String,
    cell: Option<Spot>,
}

#[derive(Debug, Serialize)]
struct Candidate {
    #[serde(flatten)]
    suggestion: Suggestion,
    evaluation: Evaluation,
}

#[derive(Clone, Debug, Serialize)]
struct Mistake {
    /// The number of moves before it.
    ply: usize,
    verdict: String,
    better: Suggestion,
}

/// What has been found out about one move of the game.
struct Scored {
    evaluation: Evaluation,
    mistake: Option<Mistake>,
}

/// Each search is the only task of its `JoinSet`, so that replacing the set stops it.
pub(crate) struct Adviser {
    analysing: bool,
    game: Game,
    shown: Game,
    hint: Option<Move>,
    best: Vec<Line>,
    best_search: JoinSet<Vec<Line>>,
    /// For the first so many moves of `game`.
    scored: Vec<Scored>,
    scoring: JoinSet<Option<Scored>>,
}

impl Adviser {
    pub(crate) fn new() -> Self {
        let game = Game::new(Default::default());
        Self {
            analysing: false,
            shown: game.clone(),
            game,
            hint: None,
            best: Vec::new(),
            best_search: JoinSet::new(),
            scored: Vec::new(),
            scoring: JoinSet::new(),
        }
    }

    /// Forgets what is no longer true of `game` or of the position on show, and works on what is missing.
    pub(crate) fn follow(&mut self, game: &Game, shown: &Game) {
        if *game != self.game {
            let shared = shared_moves(game, &self.game);
            if shared <= self.scored.len() {
                self.scored.truncate(shared);
                self.scoring = JoinSet::new();
            }
            self.game = game.clone();
        }
        if *shown != self.shown {
            self.shown = shown.clone();
            (self.hint, self.best, self.best_search) = (None, Vec::new(), JoinSet::new());
        }
        self.work();
    }

    pub(crate) fn set_analysing(&mut self, on: bool) {
        self.analysing = on;
        (self.best_search, self.scoring) = (JoinSet::new(), JoinSet::new());
        self.work();
    }

    /// Takes the referee's hint for the present position.
    pub(crate) fn set_hint(&mut self, hint: Move) {
        self.hint = (self.shown == self.game).then_some(hint);
    }

    /// Resolves when there is more to tell. Cancel-safe.
    pub(crate) async fn progress(&mut self) {
        tokio::select! {
            Some(Ok(best)) = self.best_search.join_next() => self.best = best,
            Some(Ok(Some(scored))) = self.scoring.join_next() => {
                self.scored.push(scored);
                self.work();
            }
            else => std::future::pending().await,
        }
    }

    /// Mistakes are kept back until the game `is_over`.
    pub(crate) fn advice(&self, is_over: bool) -> Advice {
        let candidate = |line: &Line| {
            let suggestion = Suggestion::new(*line.pv.first()?, &self.shown);
            Some(Candidate {
                suggestion,
                evaluation: Evaluation::new(line.score, self.shown.rules().variant()),
            })
        };
        let (best, scored): (&[Line], &[Scored]) =
            if self.analysing { (&self.best, &self.scored) } else { (&[], &[]) };
        Advice {
            analysing: self.analysing,
            hint: self.hint.map(|mv| Suggestion::new(mv, &self.shown)),
            best: best.iter().filter_map(candidate).collect(),
            graph: scored.iter().map(|scored| scored.evaluation.clone()).collect(),
            mistakes: scored.iter().filter(|_| is_over).filter_map(|scored| scored.mistake.clone()).collect(),
        }
    }

    fn work(&mut self) {
        if !self.analysing {
            return;
        }
        if self.best.is_empty() && self.best_search.is_empty() && self.shown.outcome().is_none() {
            self.best_search.spawn(best_moves(self.shown.clone()));
        }
        let ply = self.scored.len();
        if let Some(&played) = self.game.moves().get(ply).filter(|_| self.scoring.is_empty()) {
            self.scoring.spawn(score(rewound(&self.game, ply), played));
        }
    }
}

impl Suggestion {
    fn new(mv: Move, game: &Game) -> Self {
        Self { name: mv.to_string(), cell: Spot::filled_by(mv, game) }
    }
}

/// For how many moves two games are the same.
fn shared_moves(one: &Game, other: &Game) -> usize {
    if one.start() != other.start() {
        return 0;
    }
    one.moves().iter().zip(other.moves()).take_while(|(a, b)| a == b).count()
}

async fn best_moves(game: Game) -> Vec<Line> {
    let mut options = SearchOptions::default();
    (options.time, options.lines, options.book) = (Some(BEST_MOVES_TIME), BEST_MOVES, false);
    let report = LocalAi::default().search(&game, &options, &Default::default(), &mut |_| {}).await;
    report.map(|report| report.lines).unwrap_or_default()
}

async fn score(before: Game, played: Move) -> Option<Scored> {
    let mut options = SearchOptions::default();
    options.time = Some(JUDGING_TIME);
    let variant = before.rules().variant();
    // It is over within three short searches, so an abandoned one needs no stopping.
    let judged = tokio::task::spawn_blocking(move || {
        let judgement = judge(&mut Searcher::new(), &before, played, &options, &AtomicBool::new(false))?;
        let mistake = (judgement.verdict >= Verdict::Mistake).then(|| Mistake {
            ply: judgement.ply,
            verdict: judgement.verdict.to_string(),
            better: Suggestion::new(judgement.best, &before),
        });
        Some(Scored { evaluation: Evaluation::new(judgement.score, variant), mistake })
    });
    judged.await.ok()?
}
