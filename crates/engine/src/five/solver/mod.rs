//! `solve`: a series of attempts at a proof, the cheap ones first.

mod pairing;
mod proof_numbers;

use proof_numbers::{Answer, Prover, Scope};

use super::{
    board::Board,
    network::Network,
    search::{self, Breadth},
};
use crate::{
    Outcome, Proof, SearchOptions, Side,
    search::{Budget, Job, Verdict},
};

/// Alpha-beta to this depth finds the short wins, and finds them at their shortest.
const FIRST_DEPTH: u32 = 10;
/// A board small enough to be drawn gets so many nodes of proof numbers, then alpha-beta to this depth,
/// and then proof numbers to the end.
const EASY_DRAW: u64 = 20_000;
const SECOND_DEPTH: u32 = 20;
/// Each search of forcing moves ends at so many percent of the limits, or after so many nodes.
const FORCING: [(Scope, u32, u64); 2] = [(Scope::Fours, 40, 20_000_000), (Scope::Threats, 55, 2_000_000)];

pub(super) fn solve(job: &Job<'_>, network: &Network) -> Verdict {
    let board = Board::new(job.game);
    let mut verdict = alpha_beta(job, network, Some(FIRST_DEPTH));
    let prove = |attacker: Side, scope, budget: Budget<'_>, nodes| {
        Prover::new(board.clone(), network, job.table, attacker, scope).prove(budget, nodes)
    };
    let mover = board.turn();
    for (scope, percent, nodes) in FORCING {
        if verdict.proof.is_none()
            && let Some(answer @ Answer { plies: Some(_), .. }) =
                prove(mover, scope, job.budget().up_to_percent(percent), nodes)
        {
            verdict = won(mover, answer);
        }
    }
    let may_be_drawn = board.empty_cells() <= pairing::MOST_CELLS;
    let settle_within =
        |nodes| settle(mover, |attacker| prove(attacker, Scope::Everything, job.budget(), nodes));
    if verdict.proof.is_none() && may_be_drawn {
        verdict = settle_within(EASY_DRAW).unwrap_or(verdict);
    }
    if verdict.proof.is_none() && job.budget().poll().is_ok() {
        verdict = alpha_beta(job, network, may_be_drawn.then_some(SECOND_DEPTH));
    }
    if verdict.proof.is_some() || !may_be_drawn {
        return verdict;
    }
    settle_within(u64::MAX).unwrap_or(verdict)
}

fn alpha_beta(job: &Job<'_>, network: &Network, depth: Option<u32>) -> Verdict {
    let options = SearchOptions { depth, ..job.options.clone() };
    let finding = search::think(&Job { options: &options, ..*job }, network, Breadth::EveryMove, &mut |_| {});
    Verdict { best: finding.lines[0].pv[0], proof: finding.proof }
}

/// A draw is two disproofs. The second one's move is the mover's way to hold it.
fn settle(mover: Side, prove: impl Fn(Side) -> Option<Answer>) -> Option<Verdict> {
    let attack = prove(mover)?;
    if attack.plies.is_some() {
        return Some(won(mover, attack));
    }
    let defence = prove(!mover)?;
    let draw = Verdict { best: defence.best, proof: Some(Proof::new(Outcome::Draw)) };
    Some(if defence.plies.is_some() { won(!mover, defence) } else { draw })
}

fn won(winner: Side, answer: Answer) -> Verdict {
    Verdict {
        best: answer.best,
        proof: Some(Proof { plies: answer.plies, ..Proof::new(Outcome::Win(winner)) }),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{Game, Searcher, five::board::Situation};

    /// What the whole solver says and, where it has a move to choose, what proof numbers alone say.
    pub(crate) fn by_each_method(game: &Game) -> Vec<Verdict> {
        let (board, network) = (Board::new(game), Network::embedded(game.rules().variant()));
        let options = SearchOptions { table_bytes: Some(1 << 14), ..SearchOptions::default() };
        let alone = |job: &Job<'_>| {
            let prover =
                |attacker| Prover::new(board.clone(), network, job.table, attacker, Scope::Everything);
            settle(game.turn(), |attacker| prover(attacker).prove(job.budget(), u64::MAX)).unwrap()
        };
        let mut verdicts = vec![Searcher::new().run_job(game, &options, |job| solve(job, network)).unwrap()];
        if board.situation() == Situation::Quiet {
            verdicts.push(Searcher::new().run_job(game, &options, alone).unwrap());
        }
        verdicts
    }
}
