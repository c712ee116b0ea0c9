//! The root of the solver, for either board.
//!
//! It solves at a series of levels, each surer and slower than the last, up to an exact one. At each
//! level, null-window tests step from the last level's answer until they pin the lead down.

use std::collections::VecDeque;

use super::discs::{Discs, Turn};
use super::eval::DISC;
use super::team::Team;
use crate::score::value;
use crate::search::{Finding, Interrupted, Job, Line, Progress, Proof, Searched, Tree};
use crate::{Move, Outcome, Score};

/// Beyond any lead on any board, and even like them.
const BEYOND: i32 = 258;

/// One thread's search to the end of the game.
pub(super) trait Solver<B>: Tree {
    /// The level that guesses nothing. The boldest is 0.
    fn exact_level(&self) -> i32 {
        0
    }

    /// A bound on the mover's final lead that is above `alpha` exactly when the lead is, or
    /// probably so below the exact level.
    fn solve(&mut self, board: &B, alpha: i32, level: i32) -> Searched;

    /// The square that did best here before. It need not be legal.
    fn hint(&self, board: &B) -> Option<u8>;
}

#[derive(Clone, Copy)]
struct Candidate {
    turn: Turn,
    /// The best guess at the lead that it brings.
    lead: i32,
}

pub(super) struct RootSolver<'a, B> {
    job: &'a Job<'a>,
    solver: Box<dyn Solver<B> + 'a>,
    team: Option<&'a Team>,
    root: B,
    /// Best first.
    candidates: Vec<Candidate>,
}

impl<'a, B: Discs> RootSolver<'a, B> {
    /// Starts from the lines of a depth-limited search.
    pub(super) fn new(
        job: &'a Job<'a>,
        solver: Box<dyn Solver<B> + 'a>,
        team: Option<&'a Team>,
        from: &[Line],
    ) -> Self {
        let root = B::of(job.game);
        let line_of = |turn: Turn| from.iter().find(|line| line.pv[0] == B::written(turn));
        let mut turns = root.turns();
        turns.sort_by_cached_key(|&turn| {
            (line_of(turn).map_or(usize::MAX, |line| line.rank), root.played(turn).squares().count())
        });
        let squares = job.game.stones().count() as i32 + root.empties();
        let guess = |turn| {
            let estimate = line_of(turn).unwrap_or(&from[0]).score.for_side(job.game.turn());
            ((estimate + DISC).div_euclid(2 * DISC) * 2).clamp(-squares, squares)
        };
        let candidates = turns.into_iter().map(|turn| Candidate { turn, lead: guess(turn) }).collect();
        Self { job, solver, team, root, candidates }
    }

    /// Solves at each level from `lowest` to the exact one, as far as the limits allow, and returns `lines` or better ones.
    pub(super) fn run(mut self, lowest: i32, mut lines: Vec<Line>, progress: Progress<'_>) -> Finding {
        let wanted = self.job.options.lines.min(self.candidates.len());
        let exact = self.solver.exact_level();
        for level in lowest.min(exact)..=exact {
            let pinned = (0..wanted).take_while(|&rank| self.pin_down(rank, level).is_ok()).count();
            if level == exact && pinned > 0 {
                let finding = self.solved(pinned, &lines).ranked(wanted);
                finding.lines.iter().for_each(progress);
                return finding;
            }
            if pinned < wanted {
                // A move that was shown to beat the last favourite is worth having.
                if wanted == 1 && lines[0].first_move() != B::written(self.candidates[0].turn) {
                    lines = vec![self.likely_line(0)];
                }
                break;
            }
            self.candidates[..wanted].sort_by_cached_key(|candidate| -candidate.lead);
            lines = (0..wanted).map(|rank| self.likely_line(rank)).collect();
            lines.iter().for_each(&mut *progress);
        }
        Finding { lines, proof: None }
    }

    /// The lines of the first `exact` candidates, and the `estimated` ones of the rest, which are no better.
    fn solved(&mut self, exact: usize, estimated: &[Line]) -> Finding {
        let lines: Vec<Line> = (0..exact).map(|rank| self.perfect_line(rank)).collect();
        let (mover, last_lead) = (self.job.game.turn(), self.candidates[exact - 1].lead);
        let ceiling = if last_lead < 0 { lines[exact - 1].score.for_side(mover) } else { last_lead * DISC };
        let mut finding = Finding { proof: lines[0].proof, lines };
        finding.fill_up(estimated, ceiling, mover);
        finding
    }

    /// Brings the best of the candidates from `rank` on to that place, with its lead.
    fn pin_down(&mut self, rank: usize, level: i32) -> Searched<()> {
        let (mut least, mut most) = (-BEYOND, BEYOND);
        let mut guess = self.candidates[rank].lead;
        while least < most {
            // Leads are even, so an odd bound splits them cleanly.
            let alpha = if guess == least { guess + 1 } else { guess - 1 };
            guess = self.test(rank, alpha, level)?;
            if guess > alpha { least = guess } else { most = guess }
        }
        self.candidates[rank].lead = least;
        Ok(())
    }

    /// A bound on the best lead among the candidates from `rank` on. One that beats `alpha` moves there.
    fn test(&mut self, rank: usize, alpha: i32, level: i32) -> Searched {
        let mut queue: VecDeque<_> =
            (rank..self.candidates.len()).map(|place| (place, place > rank)).collect();
        let mut best = -BEYOND;
        while let Some((place, may_wait)) = queue.pop_front() {
            let next = self.root.played(self.candidates[place].turn);
            if may_wait && self.team.is_some_and(|team| team.is_busy(next.key())) {
                queue.push_back((place, false));
                continue;
            }
            let _claim = self.team.and_then(|team| team.claim(next.key()));
            best = best.max(-self.solver.solve(&next, !alpha, level)?);
            if best > alpha {
                self.candidates[place].lead = best;
                self.candidates[rank..=place].rotate_right(1);
                break;
            }
        }
        Ok(best)
    }

    fn proof(&self, lead: i32) -> Proof {
        let mover = self.job.game.turn();
        Proof { discs: Some(Score::of_mover(mover, lead).0), ..Proof::new(Outcome::of_lead(mover, lead)) }
    }

    fn line(&self, rank: usize, value: i32, pv: Vec<Move>) -> Line {
        let depth = self.root.empties() as u32;
        Line { rank: rank + 1, ..self.job.line(depth, value, pv, self.solver.nodes()) }
    }

    fn likely_line(&self, rank: usize) -> Line {
        let Candidate { turn, lead } = self.candidates[rank];
        let legal_hint = |board: &B| board.squares().find(|&square| Some(square) == self.solver.hint(board));
        let value = (lead * DISC).clamp(-value::MAX_ESTIMATE, value::MAX_ESTIMATE);
        self.line(rank, value, self.root.line_from(turn, legal_hint))
    }

    /// Perfect play to the end, which the table makes cheap. If a limit cuts it short, the game is
    /// taken to fill the board without a pass.
    fn perfect_line(&mut self, rank: usize) -> Line {
        let Candidate { turn, lead } = self.candidates[rank];
        let (root, mut movers_lead, mut plies_unseen) = (self.root, lead, 0);
        let pv = root.line_from(turn, |board| {
            movers_lead = -movers_lead;
            self.keeping(board, movers_lead).unwrap_or_else(|Interrupted| {
                plies_unseen = board.empties() as usize;
                None
            })
        });
        let value = lead.signum() * value::win_in(pv.len() + plies_unseen);
        Line { proof: Some(self.proof(lead)), ..self.line(rank, value, pv) }
    }

    /// A square that keeps the mover's exact `lead`, unless it must pass.
    fn keeping(&mut self, board: &B, lead: i32) -> Searched<Option<u8>> {
        let hint = self.solver.hint(board);
        let (hinted, others): (Vec<_>, Vec<_>) = board.squares().partition(|&square| Some(square) == hint);
        for square in hinted.into_iter().chain(others) {
            if -self.solver.solve(&board.played(Some(square)), -lead, self.solver.exact_level())? >= lead {
                return Ok(Some(square));
            }
        }
        Ok(None)
    }
}
