//! Strategy 1 and `solve`, for either board: a depth-limited search, and then the solver.

use super::discs::Discs;
use super::root_solver::{RootSolver, Solver};
use super::team::Team;
use crate::search::{Budget, Finding, Job, Progress, deepen};

/// With fewer empty squares, trial runs cost more than they save.
const TRIAL_EMPTIES: i32 = 17;
/// In play, the only move is searched this deep, to have a score to report.
const ONLY_MOVE_DEPTH: u32 = 4;
/// What the solver may spend on the exact lead of a game that is decided long before its end.
const NODES_FOR_AN_EARLY_END: u64 = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Move,
    Proof,
}

impl Goal {
    /// How far from the end the depth-limited search hands over, and to which level of the solver. The
    /// lowest level speeds a proof up, but it prunes too boldly for its move to be played.
    fn handover(self) -> (i32, i32) {
        match self {
            Goal::Move => (11, 1),
            Goal::Proof => (13, 0),
        }
    }
}

/// `plant` makes the search of one thread.
pub(super) fn search<'a, B: Discs>(
    job: &'a Job<'a>,
    goal: Goal,
    team: Option<&'a Team>,
    progress: Progress<'_>,
    plant: &(dyn Fn(Budget<'a>) -> Box<dyn Solver<B> + 'a> + Sync),
) -> Finding {
    let root = B::of(job.game);
    let empties = root.empties();
    let (unsearched, first_level) = goal.handover();
    let handover = (empties - unsearched).max(1) as u32;
    let too_shallow = job.options.depth.filter(|&depth| depth < empties as u32);
    let no_choice = goal == Goal::Move && job.hurries_only_move() && root.turns().len() == 1;
    let depth = too_shallow.unwrap_or(if no_choice { handover.min(ONLY_MOVE_DEPTH) } else { handover });

    let seen = deepen(&Job { depth: Some(depth), ..*job }, progress, &|_, budget| plant(budget)).lines;
    // A win that this search sees is certain, but a proof includes the exact lead.
    let win = seen[0].score.win_in();
    let has_ended = seen[0].depth >= handover || (job.options.analysis && win.is_some());
    let is_due = goal == Goal::Proof || (too_shallow.is_none() && has_ended);
    if !is_due && win.is_none() {
        return Finding { lines: seen, proof: None };
    }

    let nodes = if is_due { u64::MAX } else { job.limits.spent() + NODES_FOR_AN_EARLY_END };
    let lowest = if win.is_some() || empties < TRIAL_EMPTIES { i32::MAX } else { first_level };
    let solve = |budget: Budget<'a>, progress: Progress<'_>| {
        RootSolver::new(job, plant(budget), team, &seen).run(lowest, seen.clone(), progress)
    };
    let help = |_, budget| _ = solve(budget, &mut |_| {});
    let solved = job.with_helpers(&help, &mut || solve(job.budget().up_to_nodes(nodes), progress));
    // In play, a win on the spot is taken even where a longer game would be won by more.
    let puts_off_win = win == Some((job.game.turn(), 1)) && solved.lines[0].pv[0] != seen[0].pv[0];
    let forgets_win = win.is_some() && solved.proof.is_none();
    if forgets_win || (goal == Goal::Move && !job.options.analysis && puts_off_win) {
        Finding { lines: seen, proof: None }
    } else {
        solved
    }
}
