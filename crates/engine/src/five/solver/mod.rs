//! `solve`: a series of attempts at a proof, the cheap ones first.

mod lines;
mod proof_numbers;
mod small;

use proof_numbers::{Attempt, Prover, Scope};

use super::{
    board::Board,
    search::{self, Breadth},
};
use crate::{
    Line, Move, Outcome, Proof, Side, blocking,
    score::value,
    search::{Finding, Job, Progress},
};

/// Alpha-beta to this depth finds the short wins, and finds them at their shortest.
const FIRST_DEPTH: u32 = 10;
/// On a board that is small enough to be drawn, it gets no more nodes than this.
const FIRST_LOOK_NODES: u64 = 20_000;
/// Each search of forcing moves ends at this percentage of the limits, or after this many nodes.
const FORCING: [(Scope, u32, u64); 2] = [(Scope::Fours, 40, 20_000_000), (Scope::Threats, 55, 2_000_000)];

pub(super) fn solve(job: &Job<'_>, board: &Board, progress: Progress<'_>) -> Finding {
    if job.options.lines > 1 {
        return lines::solve(job, board, progress);
    }
    let line = best_line(job, board, progress);
    progress(&line);
    Finding::of_line(line)
}

/// The best move, with the position's result if that can be proven. The job wants one line.
fn best_line(job: &Job<'_>, board: &Board, progress: Progress<'_>) -> Line {
    let is_small = board.empty_cells() <= blocking::MOST_CELLS;
    let first_look = if is_small { job.for_nodes(FIRST_LOOK_NODES) } else { *job };
    let searched = alpha_beta(&first_look, board, Some(FIRST_DEPTH));
    if searched.proof.is_some() {
        return searched;
    }
    let by_force = |(scope, percent, nodes)| {
        let prover = (!job.is_over()).then(|| Prover::new(job, board.clone(), board.turn(), scope))?;
        let Attempt { plies, best } = prover.prove(job.budget().up_to_percent(percent), nodes)?;
        Some(proven_line(job, best, Some((board.turn(), plies?))))
    };
    match FORCING.into_iter().find_map(by_force) {
        Some(proven) => proven,
        None if job.is_over() => searched,
        None if is_small => small::settle(job, board, searched, progress),
        None => alpha_beta(job, board, None),
    }
}

fn alpha_beta(job: &Job<'_>, board: &Board, depth: Option<u32>) -> Line {
    search::think(&Job { depth, ..*job }, board, Breadth::EveryMove, &mut |_| {}).lines.swap_remove(0)
}

/// The line of a move after which a side wins within a known number of plies, or else the game is drawn.
fn proven_line(job: &Job<'_>, mv: Move, win: Option<(Side, u32)>) -> Line {
    let (depth, value) = match win {
        Some((winner, plies)) if winner == job.game.turn() => (plies, value::win_in(plies as usize)),
        Some((_, plies)) => (plies, value::loss_in(plies as usize)),
        None => (job.game.empty_count().unwrap_or(0) as u32, 0),
    };
    let line = job.line(depth, value, vec![mv], job.limits.spent());
    Line { proof: Proof::of_score(line.score).or(Some(Proof::new(Outcome::Draw))), ..line }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{Game, SearchOptions, Searcher, five::board::Situation};

    /// What the whole solver says and, where it has a move to choose, what proof numbers alone say.
    pub(crate) fn by_each_method(game: &Game) -> Vec<Line> {
        let board = Board::new(game);
        let options = SearchOptions { table_bytes: Some(1 << 14), ..SearchOptions::default() };
        let alone = |job: &Job<'_>| {
            let attempt = |attacker| {
                let layout = blocking::Layout::new(game, attacker);
                let prover = Prover::new(job, board.clone(), attacker, Scope::Everything);
                (attacker, prover.with_pairings(layout.as_ref()).prove(job.budget(), u64::MAX).unwrap())
            };
            let attack = Some(attempt(game.turn())).filter(|(_, attack)| attack.plies.is_some());
            let (attacker, Attempt { plies, best }) = attack.unwrap_or_else(|| attempt(!game.turn()));
            proven_line(job, best, plies.map(|plies| (attacker, plies)))
        };
        let mut lines = game.solve(&options).unwrap().lines;
        if board.situation() == Situation::Quiet {
            lines.push(Searcher::run_job(game, &options, alone));
        }
        lines
    }
}
