//! Keeps the network's sums in step with a board, and only when they are needed.

use super::{
    Network,
    kernels::{Kernels, Sums},
};
use crate::{
    five::board::{Board, Id},
    score::Value,
};

/// No static score is larger.
const LARGEST_SCORE: Value = 5000;

pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    kernels: Kernels,
    /// For each ply, the last position that was scored there: its hash and its sums.
    path: Vec<(u64, Sums)>,
}

impl<'a> Evaluator<'a> {
    /// `board` must be at its root.
    pub(crate) fn new(network: &'a Network, board: &Board) -> Self {
        Evaluator::with_kernels(network, board, Kernels::fastest())
    }

    fn with_kernels(network: &'a Network, board: &Board, kernels: Kernels) -> Self {
        Evaluator { network, kernels, path: vec![(board.hash(), kernels.sum_up(network, board.spots()))] }
    }

    /// The position's value for the player to move.
    pub(crate) fn score(&mut self, board: &Board) -> Value {
        self.catch_up(board);
        let sums = &self.path[board.ply()].1;
        self.kernels.score(self.network, sums, board.turn()).clamp(-LARGEST_SCORE, LARGEST_SCORE)
    }

    /// Adds to the number beside each move how promising the move looks.
    pub(crate) fn rate(&mut self, board: &Board, moves: &mut [(i32, Id)]) {
        self.catch_up(board);
        self.kernels.rate(self.network, &self.path[board.ply()].1, board.spots(), board.turn(), moves);
    }

    /// Applies the moves since the last position on the board's path whose sums are known.
    #[inline]
    fn catch_up(&mut self, board: &Board) {
        let ply = board.ply();
        if self.path.len() <= ply {
            self.path.resize(ply + 1, self.path[0]);
        }
        let known = (1..=ply).rev().find(|&at| self.path[at].0 == board.hash_at(at)).unwrap_or(0);
        for at in known + 1..=ply {
            self.path[at] = (board.hash_at(at), self.path[at - 1].1);
            self.kernels.apply(self.network, board.changes_at(at), &mut self.path[at].1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::five::tests::{RULES, random_game};

    #[test]
    fn incremental_vector_scores_equal_fresh_portable_ones() {
        for (seed, rules) in (0..).zip(RULES) {
            let games = random_game(rules, seed);
            let network = Network::embedded(games[0].rules().variant());
            let mut board = Board::new(&games[0]);
            let mut evaluator = Evaluator::new(network, &board);
            for game in games[1..].iter().take(if rules.ends_with("unbounded") { 8 } else { usize::MAX }) {
                board.make(board.id(game.last_cell().unwrap()).unwrap());
                if game.moves().len() % 3 == 1 {
                    continue;
                }
                let fresh = Board::new(game);
                let mut portable = Evaluator::with_kernels(network, &fresh, Kernels::PORTABLE);
                assert_eq!(evaluator.score(&board), portable.score(&fresh), "{rules} {:?}", game.moves());

                let cells: Vec<_> = fresh.candidates().map(|id| fresh.cell(id)).collect();
                let promises = |evaluator: &mut Evaluator<'_>, board: &Board| {
                    let mut rated: Vec<_> = cells.iter().map(|&cell| (0, board.id(cell).unwrap())).collect();
                    evaluator.rate(board, &mut rated);
                    rated.into_iter().map(|(promise, _)| promise).collect::<Vec<_>>()
                };
                assert_eq!(promises(&mut evaluator, &board), promises(&mut portable, &fresh));
            }
        }
    }
}
