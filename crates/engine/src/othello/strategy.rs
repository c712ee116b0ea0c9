//! Strategy 1 and `solve`, for either board: a depth-limited search, and then the solver.

use super::discs::Discs;
use super::ladder::{Ladder, Solver};
use super::team::Team;
use super::tune;
use crate::SearchOptions;
use crate::search::{Finding, Job, Progress, Tree, deepen};

/// The only move is searched this deep, to have a score to report.
const ONLY_MOVE_DEPTH: u32 = 4;
/// What the solver may spend on the exact lead of a game that is decided long before its end.
const NODES_FOR_AN_EARLY_END: u64 = 200_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Move,
    Proof,
}

/// `plant` makes the search of one thread.
pub(super) fn search<S: Tree + Solver>(
    job: &Job<'_>,
    goal: Goal,
    team: Option<&Team>,
    progress: Progress<'_>,
    plant: impl Fn() -> S + Sync,
) -> Finding {
    let root = S::Board::of(job.game);
    let empties = root.empty_squares();
    // The solver's first rung costs about as much as a search that stops this far from the end.
    let handover = (empties - tune(50, 13)).max(1) as u32;
    let too_shallow = job.options.depth.filter(|&depth| depth < empties as u32);
    let no_choice = goal == Goal::Move && job.options.depth.is_none() && root.turns().len() == 1;
    let depth = too_shallow.unwrap_or(if no_choice { handover.min(ONLY_MOVE_DEPTH) } else { handover });

    let options = SearchOptions { depth: Some(depth), ..job.options.clone() };
    let mut finding = deepen(&Job { options: &options, ..*job }, progress, |_| plant());
    // A win seen by that search is certain, but a proof here includes the exact lead.
    let plies_to_end = finding.proof.take().and_then(|proof| proof.plies);

    let is_due = goal == Goal::Proof || (too_shallow.is_none() && finding.lines[0].depth >= handover);
    if !is_due && plies_to_end.is_none() {
        return finding;
    }
    let nodes = if is_due { u64::MAX } else { job.limits.spent() + NODES_FOR_AN_EARLY_END };
    let lowest = if plies_to_end.is_some() || empties < tune(51, 17) { S::EXACT } else { 0 };
    let seen = finding.lines.clone();
    job.with_helpers(
        |_, budget| {
            let mut unused = Finding { lines: seen.clone(), proof: None };
            Ladder::new(job, plant(), budget, team, &seen).climb(lowest, &mut unused, &mut |_| {});
        },
        || {
            let ladder = Ladder::new(job, plant(), job.budget().up_to_nodes(nodes), team, &seen);
            ladder.climb(lowest, &mut finding, progress);
        },
    );
    // A win on the spot is played even where a longer game would be won by more.
    let keeps_win = finding.lines[0].pv[0] == seen[0].pv[0] && finding.proof.is_some();
    let must_win_now = plies_to_end == Some(1) && seen[0].score.for_side(job.game.turn()) > 0;
    let unproven = plies_to_end.is_some() && finding.proof.is_none();
    if goal == Goal::Move && ((must_win_now && !keeps_win) || unproven) {
        return Finding { lines: seen, proof: None };
    }
    finding
}
