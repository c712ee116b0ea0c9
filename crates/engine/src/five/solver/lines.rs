//! Several moves, each with its own result: the position after each is solved like any other.
//!
//! Most moves on an open board can never be settled, so they take turns, with more nodes in each round.

use super::{Board, Breadth, best_line, proven_line, search};
use crate::{
    Line, Move, Outcome, Proof, SearchOptions,
    search::{Finding, Job, Progress},
};

/// Every move is first searched this deep, for an estimate and for the quick results.
const ESTIMATE_DEPTH: u32 = 3;
/// The nodes that a move gets in the first round, and how they grow.
const FIRST_TURN: u64 = 500;
const GROWTH: u64 = 4;

pub(super) fn solve(job: &Job<'_>, board: &Board, progress: Progress<'_>) -> Finding {
    let (mover, wanted) = (job.game.turn(), job.options.lines);
    let every_move = SearchOptions { lines: SearchOptions::ALL_LINES, ..job.options.clone() };
    let first_look = Job { options: &every_move, depth: Some(ESTIMATE_DEPTH), ..*job };
    let mut finding = search::think(&first_look, board, Breadth::EveryMove, &mut |_| {});

    let one_line = SearchOptions { lines: 1, analysis: false, ..job.options.clone() };
    let job = &Job { options: &one_line, ..*job };
    for nodes in std::iter::successors(Some(FIRST_TURN), |nodes| nodes.checked_mul(GROWTH)) {
        if is_settled(&finding, wanted) || job.is_over() {
            break;
        }
        if finding.proof.is_none() {
            let as_many_as_all = nodes.saturating_mul(finding.lines.len() as u64);
            take_in_best(job, &mut finding, best_line(&job.for_nodes(as_many_as_all), board, &mut |_| {}));
        }
        for index in 0..finding.lines.len() {
            if finding.lines[index].proof.is_none() && !is_settled(&finding, wanted) && !job.is_over() {
                let line = &mut finding.lines[index];
                *line = solve_move(&job.for_nodes(nodes), line).unwrap_or_else(|| line.clone());
            }
        }
        finding.sort(mover);
        finding.proof = proof_by_lines(job, &finding).or(finding.proof);
        finding.clone().ranked(wanted).lines.iter().for_each(&mut *progress);
    }
    finding.ranked(wanted)
}

/// Whether every move has its result, or as many as are wanted have that of the position.
fn is_settled(finding: &Finding, wanted: usize) -> bool {
    let outcome = |line: &Line| line.proof.map(|proof| proof.outcome);
    let best = finding.proof.map(|proof| proof.outcome);
    finding.lines.iter().all(|line| line.proof.is_some())
        || (best.is_some() && finding.lines.iter().filter(|line| outcome(line) == best).count() >= wanted)
}

/// Takes in the position's result, if `best` has it: no move does better.
fn take_in_best(job: &Job<'_>, finding: &mut Finding, best: Line) {
    let Some(proof) = best.proof else { return };
    let (mover, others) = (job.game.turn(), std::mem::take(&mut finding.lines));
    let is_won = proof.outcome == Outcome::Win(mover);
    let ceiling = if is_won { i32::MAX } else { best.score.for_side(mover) };
    *finding = Finding::of_line(best);
    finding.fill_up(&others, ceiling, mover);
}

/// The line of a move with its result, if the job's limits are enough to prove it.
fn solve_move(job: &Job<'_>, line: &Line) -> Option<Line> {
    let mut after = job.game.clone();
    after.play(line.first_move()).ok()?;
    let (outcome, reply) = match after.outcome() {
        Some(outcome) => (outcome, None),
        None => {
            let board = Board::heeding(&after, &|| job.limits.heed_stop_and_time()).ok()?;
            let reply = best_line(&Job { game: &after, ..*job }, &board, &mut |_| {});
            (reply.proof?.outcome, Some(reply))
        }
    };
    let plies = 1 + reply.as_ref().and_then(|reply| reply.proof?.plies).unwrap_or(0);
    let mut solved = proven_line(job, line.first_move(), outcome.winner().map(|winner| (winner, plies)));
    solved.pv.extend(reply.into_iter().flat_map(|reply| reply.pv));
    Some(solved)
}

/// The result of the best line, if it is a win or if every move has a result.
fn proof_by_lines(job: &Job<'_>, finding: &Finding) -> Option<Proof> {
    let game = job.game;
    let proven = || finding.lines.iter().filter(|line| line.proof.is_some()).map(Line::first_move);
    let has_every_stone = || {
        let count = proven().count();
        game.rules().dimensions().is_some()
            && count == finding.lines.len()
            && count >= game.legal_moves().len()
    };
    // Renju's free pass is seldom a line, and may save a game that every stone loses.
    let has_pass = || game.check(Move::Pass).is_err() || proven().any(|mv| mv == Move::Pass);
    finding.lines[0].proof.filter(|proof| match proof.outcome {
        Outcome::Win(winner) => winner == game.turn() || (has_every_stone() && has_pass()),
        Outcome::Draw => has_every_stone(),
    })
}
