//! The search of this family of games.

use crate::{
    Game, Move,
    bench::Suite,
    search::{self, Family, Finding, Job, Progress, Verdict},
};

pub(crate) const BENCH: &[Suite] =
    &[Suite { name: "connect4", rules: "connect4", depth: 2, positions: &["4,4"] }];

pub(crate) struct ConnectFour;

impl Family for ConnectFour {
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
        crate::reflex::choose(game, rng)
    }

    fn solve(&self, job: &Job<'_>) -> Verdict {
        let finding = self.count(job, &mut |_| {});
        Verdict { best: finding.lines[0].pv[0], proof: finding.proof }
    }
}
