//! The search of this family of games.

use crate::{
    Game, Move,
    bench::Suite,
    search::{self, Family, Finding, Job, Progress, Verdict},
};

pub(crate) const BENCH: &[Suite] =
    &[Suite { name: "othello", rules: "othello", depth: 2, positions: &["f5,d6"] }];

pub(crate) struct Othello;

impl Family for Othello {
    fn perft(&self, game: &Game, depth: u32) -> u64 {
        search::perft(&mut game.clone(), depth)
    }

    fn count(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        search::count(job.game, job, progress)
    }

    fn pattern(&self, job: &Job<'_>, progress: Progress<'_>) -> Finding {
        self.count(job, progress)
    }

    fn reflex(&self, game: &Game, rng: &mut fastrand::Rng) -> Move {
        rng.choice(game.legal_moves()).unwrap_or(Move::Pass)
    }

    fn solve(&self, job: &Job<'_>) -> Verdict {
        let finding = self.count(job, &mut |_| {});
        Verdict { best: finding.lines[0].pv[0], proof: finding.proof }
    }
}
