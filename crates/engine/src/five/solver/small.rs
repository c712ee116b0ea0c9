//! Boards that are small enough to be drawn. A draw is two proofs, one for each side, that it cannot win.
//!
//! Which method suits a position is not known ahead, so they take turns, with more nodes in each round.

use super::{Attempt, Board, Prover, Scope, alpha_beta, proven_line};
use crate::{
    Line, Move, Side,
    blocking::{Blockade, Layout},
    search::{Job, Progress},
};

/// The nodes of proof numbers and of alpha-beta in the first round.
const FIRST_TURN: u64 = 1000;
/// A blockade gets this many times more: where it has a chance at all, it is far the quickest.
const BLOCKADE_FACTOR: u64 = 16;
const ALPHA_BETA_DEPTH: u32 = 20;

/// The question whether one side can win.
struct Attack {
    attacker: Side,
    blockade: Blockade,
    layout: Option<Layout>,
    is_refuted: bool,
    /// Once it is refuted, if the defender is to move: the move that holds.
    defence: Option<Move>,
}

/// The proven line or, if the job ends first, the deepest that was `searched`.
pub(super) fn settle(job: &Job<'_>, board: &Board, mut searched: Line, progress: Progress<'_>) -> Line {
    let mut attacks = [board.turn(), !board.turn()].map(|attacker| Attack {
        attacker,
        blockade: Blockade::new(job.game, attacker),
        layout: Layout::new(job.game, attacker),
        is_refuted: false,
        defence: None,
    });
    for nodes in std::iter::successors(Some(FIRST_TURN), |nodes| nodes.checked_mul(2)) {
        if let Some(win) = attacks.iter_mut().find_map(|attack| attack.take_turn(job, nodes, board)) {
            return win;
        }
        if let [Attack { is_refuted: true, .. }, Attack { defence: Some(defence), .. }] = attacks {
            return proven_line(job, defence, None);
        }
        if searched.depth < ALPHA_BETA_DEPTH && !job.is_over() {
            let deeper = alpha_beta(&job.for_nodes(nodes), board, Some(ALPHA_BETA_DEPTH));
            searched =
                if deeper.depth > searched.depth || deeper.proof.is_some() { deeper } else { searched };
        }
        if searched.proof.is_some() || job.is_over() || board.is_too_intricate() {
            break;
        }
        progress(&Line { nodes: job.limits.spent(), time: job.limits.elapsed(), ..searched.clone() });
    }
    searched
}

impl Attack {
    /// Returns the line of the attacker's win, if it finds one.
    fn take_turn(&mut self, job: &Job<'_>, nodes: u64, board: &Board) -> Option<Line> {
        if self.is_refuted || job.is_over() {
            return None;
        }
        if self.blockade.advance(&job.for_nodes(nodes.saturating_mul(BLOCKADE_FACTOR))) {
            (self.is_refuted, self.defence) = (true, self.blockade.first_move);
            return None;
        }
        let prover = Prover::new(job, board.clone(), self.attacker, Scope::Everything);
        let Attempt { plies, best } =
            prover.with_pairings(self.layout.as_ref()).prove(job.budget(), nodes)?;
        (self.is_refuted, self.defence) = (plies.is_none(), Some(best));
        plies.map(|plies| proven_line(job, best, Some((self.attacker, plies))))
    }
}
