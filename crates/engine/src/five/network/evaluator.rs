//! Incremental, lazy evaluation: the first layer catches up with the board only when a position is evaluated.

use super::{
    FILLED_ROW, Network, Row, SHORTLIST_MARGIN,
    kernels::{Kernels, Sums},
    place_row,
};
use crate::{
    five::board::{Board, Id, Update},
    score::Value,
};

/// No static score is larger.
const LARGEST_SCORE: Value = 5000;
const LARGEST_ERROR: Value = 500;
/// Initial capacities, large enough that a tiny search never reallocates.
const PATH_CAPACITY: usize = 8;
const UPDATES_CAPACITY: usize = 512;
/// A power of two above the number of cells between a stone's lines.
const ROOM_BETWEEN_LINES: usize = 32;

/// The output of the network's value head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// For the player to move.
    pub(crate) score: Value,
    /// How far a short search is expected to differ from `score`.
    pub(crate) predicted_error: Value,
}

pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    kernels: Kernels,
    /// For each ply, the last position that was scored there.
    path: Vec<Step>,
    /// The changes to the cells that the moves along `path` make.
    updates: Vec<Update>,
    /// The accumulators: each cell's rows summed. They follow the path
    /// only as far as `cells_ply`, because most positions are leaves, whose score can be computed from their
    /// parent's cells.
    cells: Vec<Row>,
    cells_ply: usize,
}

#[derive(Clone, Copy)]
struct Step {
    hash: u64,
    sums: Sums,
    evaluation: Option<Evaluation>,
    updates_end: usize,
}

impl<'a> Evaluator<'a> {
    /// `board` must be at its root.
    pub(crate) fn new(network: &'a Network, board: &Board) -> Self {
        Evaluator::with_kernels(network, board, Kernels::available().last().unwrap_or_default())
    }

    fn with_kernels(network: &'a Network, board: &Board, kernels: Kernels) -> Self {
        let mut cells = Vec::with_capacity(board.spots().len());
        let sums = kernels.refresh(network, board, &mut cells);
        let (mut path, updates) = (Vec::with_capacity(PATH_CAPACITY), Vec::with_capacity(UPDATES_CAPACITY));
        path.push(Step { hash: board.hash(), sums, evaluation: None, updates_end: 0 });
        Evaluator { network, kernels, path, updates, cells, cells_ply: 0 }
    }

    pub(crate) fn evaluate(&mut self, board: &Board) -> Evaluation {
        self.catch_up(board);
        let Step { sums, evaluation, .. } = &mut self.path[board.ply()];
        *evaluation.get_or_insert_with(|| {
            let [score, predicted_error] = self.kernels.outputs(self.network, sums, board.turn());
            Evaluation {
                score: score.clamp(-LARGEST_SCORE, LARGEST_SCORE),
                predicted_error: predicted_error.clamp(0, LARGEST_ERROR),
            }
        })
    }

    pub(crate) fn score(&mut self, board: &Board) -> Value {
        self.evaluate(board).score
    }

    /// Sets each move's policy. The shortlist, whose policy is refined, is moved to the front, and its length is
    /// returned.
    pub(crate) fn rate(&mut self, board: &Board, moves: &mut [(i32, Id)]) -> usize {
        self.catch_up(board);
        self.move_cells_to(board.ply());
        let Evaluator { network, kernels, cells, .. } = self;
        let policy_weights = kernels.policy_weights(network, &self.path[board.ply()].sums, board.turn());
        let least = kernels.coarse_policy(&policy_weights, cells, moves).saturating_sub(SHORTLIST_MARGIN);
        let mut shortlist = 0;
        for index in 0..moves.len() {
            let (policy, id) = &mut moves[index];
            if *policy >= least {
                *policy += kernels.policy_refinement(network, &policy_weights, cells, board.vicinity(), *id);
                moves.swap(shortlist, index);
                shortlist += 1;
            }
        }
        shortlist
    }

    /// Applies the moves since the last position on the board's path whose sums are known.
    #[inline]
    fn catch_up(&mut self, board: &Board) {
        let deepest = board.ply().min(self.path.len() - 1);
        let known = (1..=deepest).rev().find(|&at| self.path[at].hash == board.hash_at(at)).unwrap_or(0);
        for ply in known..board.ply() {
            self.move_cells_to(ply);
            self.path.truncate(ply + 1);
            let Step { mut sums, updates_end, .. } = self.path[ply];
            self.updates.truncate(updates_end);
            self.list_updates(board, ply + 1);
            self.kernels.update_sums(self.network, &self.cells, &self.updates[updates_end..], &mut sums);
            self.path.push(Step {
                hash: board.hash_at(ply + 1),
                sums,
                evaluation: None,
                updates_end: self.updates.len(),
            });
        }
    }

    #[inline]
    fn list_updates(&mut self, board: &Board, ply: usize) {
        let Some((filled, in_line)) = board.changes_at(ply).split_first() else { return };
        let stone = filled.update.id;
        let side = if (board.ply() - ply).is_multiple_of(2) { !board.turn() } else { board.turn() };
        self.updates.push(Update { id: stone, added: FILLED_ROW, removed: 0 });
        self.updates.extend(in_line.iter().map(|change| change.update));
        // Walls and filled cells are left out, without a branch since they cannot be predicted.
        let (start, mut count) = (self.updates.len(), 0);
        self.updates.extend([Update::default(); ROOM_BETWEEN_LINES]);
        let (between, cells) = (&mut self.updates[start..][..ROOM_BETWEEN_LINES], &self.cells[..]);
        board.vicinity().between_lines_or_walls(
            stone,
            #[inline(always)]
            |id, kind| {
                between[count % ROOM_BETWEEN_LINES] = Update { id, added: place_row(kind, side), removed: 0 };
                count += usize::from(!cells.get(id as usize).unwrap_or(&Row::FILLED).is_filled());
            },
        );
        self.updates.truncate(start + count);
    }

    #[inline]
    fn move_cells_to(&mut self, ply: usize) {
        let [from, to] = [self.cells_ply, ply].map(|at| self.path[at].updates_end);
        if from < to {
            self.kernels.apply(self.network, &self.updates[from..to], &mut self.cells);
        } else if to < from {
            self.kernels.revert(self.network, &self.updates[to..from], &mut self.cells);
        }
        self.cells_ply = ply;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Game,
        five::tests::{RULES, id, random_game},
    };

    fn assert_fresh(evaluator: &mut Evaluator<'_>, board: &Board, game: &Game) {
        let fresh = Board::new(game);
        let cells: Vec<_> = fresh.candidates().map(|id| fresh.cell(id)).collect();
        let policies = |evaluator: &mut Evaluator<'_>, board: &Board| {
            let mut rated: Vec<_> = cells.iter().map(|&cell| (0, board.id(cell).unwrap())).collect();
            evaluator.rate(board, &mut rated);
            rated.into_iter().map(|(policy, id)| (policy, board.cell(id))).collect::<Vec<_>>()
        };
        for kernels in Kernels::available() {
            let mut other = Evaluator::with_kernels(evaluator.network, &fresh, kernels);
            assert_eq!(
                evaluator.evaluate(board),
                other.evaluate(&fresh),
                "{} {:?}",
                game.rules(),
                game.moves()
            );
            assert_eq!(policies(evaluator, board), policies(&mut other, &fresh));
        }
    }

    #[test]
    fn incremental_scores_equal_fresh_ones_with_any_instructions() {
        for (seed, rules) in (0..).zip(RULES) {
            let mut games = random_game(rules, seed);
            games.truncate(if rules.ends_with("unbounded") { 9 } else { usize::MAX });
            let mut board = Board::new(&games[0]);
            let mut evaluator = Evaluator::new(Network::embedded(games[0].rules().variant()), &board);
            for game in &games[1..] {
                let last = id(&board, game.last_cell());
                // A move that is looked at and taken back must leave no trace.
                let other = board.candidates().next();
                if let Some(other) = other {
                    board.make(other);
                    evaluator.rate(&board, &mut []);
                    board.unmake();
                }
                board.make(last);
                if game.moves().len() % 3 != 1 {
                    assert_fresh(&mut evaluator, &board, game);
                }
            }
            for game in games.iter().rev().step_by(3) {
                (game.moves().len()..board.ply()).for_each(|_| board.unmake());
                assert_fresh(&mut evaluator, &board, game);
            }
        }
    }
}
