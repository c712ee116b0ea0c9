//! Keeps the network's first layer in step with a board, and only when it is needed.

use super::{
    FILLED_ROW, Network, Row, SHORTLIST,
    kernels::{Kernels, Sums, Update},
    place_row,
};
use crate::{
    five::board::{Board, Id},
    score::Value,
};

/// No static score is larger.
const LARGEST_SCORE: Value = 5000;
const LARGEST_DOUBT: Value = 500;
/// Enough for a tiny search, which would feel the cost of growing them.
const PATH_CAPACITY: usize = 8;
const UPDATES_CAPACITY: usize = 512;

/// What the network makes of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Judgement {
    /// For the player to move.
    pub(crate) score: Value,
    /// How far from that a short search is expected to come out.
    pub(crate) doubt: Value,
}

pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    kernels: Kernels,
    /// For each ply, the last position that was scored there.
    path: Vec<Step>,
    /// What the move to each of those does to the cells.
    updates: Vec<Update>,
    /// Each cell's rows added up, and last a cell that is always filled. Most positions are leaves, whose
    /// score needs only a look at their parent's cells, so these follow the path only as far as `cells_ply`.
    cells: Vec<Row>,
    cells_ply: usize,
}

#[derive(Clone, Copy)]
struct Step {
    hash: u64,
    sums: Sums,
    judgement: Option<Judgement>,
    updates_end: usize,
}

impl<'a> Evaluator<'a> {
    /// `board` must be at its root.
    pub(crate) fn new(network: &'a Network, board: &Board) -> Self {
        Evaluator::with_kernels(network, board, Kernels::fastest())
    }

    fn with_kernels(network: &'a Network, board: &Board, kernels: Kernels) -> Self {
        let mut cells = Vec::with_capacity(board.spots().len() + 1);
        let sums = kernels.lay_out(network, board, &mut cells);
        cells.push(Row::FILLED);
        let (mut path, updates) = (Vec::with_capacity(PATH_CAPACITY), Vec::with_capacity(UPDATES_CAPACITY));
        path.push(Step { hash: board.hash(), sums, judgement: None, updates_end: 0 });
        Evaluator { network, kernels, path, updates, cells, cells_ply: 0 }
    }

    pub(crate) fn judge(&mut self, board: &Board) -> Judgement {
        self.catch_up(board);
        let Step { sums, judgement, .. } = &mut self.path[board.ply()];
        *judgement.get_or_insert_with(|| {
            let [score, doubt] = self.kernels.outputs(self.network, sums, board.turn());
            Judgement {
                score: score.clamp(-LARGEST_SCORE, LARGEST_SCORE),
                doubt: doubt.clamp(0, LARGEST_DOUBT),
            }
        })
    }

    pub(crate) fn score(&mut self, board: &Board) -> Value {
        self.judge(board).score
    }

    /// Sets the number beside each move to its promise. The moves that got a second look, the shortlist, come
    /// to the front, and their number is returned.
    pub(crate) fn rate(&mut self, board: &Board, moves: &mut [(i32, Id)]) -> usize {
        self.catch_up(board);
        self.move_cells_to(board.ply());
        let Evaluator { network, kernels, cells, .. } = self;
        let focus = kernels.focus(network, &self.path[board.ply()].sums, board.turn());
        let least = kernels.impressions(&focus, cells, moves).saturating_sub(SHORTLIST);
        let mut shortlist = 0;
        for index in 0..moves.len() {
            let (promise, id) = &mut moves[index];
            if *promise >= least {
                *promise += kernels.second_look(network, &focus, cells, board.vicinity(), *id);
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
            self.kernels.foresee(self.network, &self.cells, &self.updates[updates_end..], &mut sums);
            self.path.push(Step {
                hash: board.hash_at(ply + 1),
                sums,
                judgement: None,
                updates_end: self.updates.len(),
            });
        }
    }

    #[inline]
    fn list_updates(&mut self, board: &Board, ply: usize) {
        let Some((filled, in_line)) = board.changes_at(ply).split_first() else { return };
        self.updates.push(Update { id: filled.id, added: FILLED_ROW, removed: 0 });
        self.updates.extend(in_line.iter().map(|change| Update {
            id: change.id,
            added: change.row,
            removed: change.before.rows[usize::from(change.axis) % 4],
        }));
        let side = if (board.ply() - ply).is_multiple_of(2) { !board.turn() } else { board.turn() };
        // Filled cells are left out, without a branch since they cannot be predicted.
        let (mut between, mut count) = ([Update::default(); 32], 0);
        board.vicinity().between_lines(
            filled.id,
            #[inline(always)]
            |id, kind| {
                between[count % between.len()] = Update { id, added: place_row(kind, side), removed: 0 };
                count += usize::from(!self.cells[id as usize].is_filled());
            },
        );
        self.updates.extend_from_slice(&between[..count]);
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
        let mut portable = Evaluator::with_kernels(evaluator.network, &fresh, Kernels::PORTABLE);
        assert_eq!(evaluator.judge(board), portable.judge(&fresh), "{} {:?}", game.rules(), game.moves());

        let cells: Vec<_> = fresh.candidates().map(|id| fresh.cell(id)).collect();
        let promises = |evaluator: &mut Evaluator<'_>, board: &Board| {
            let mut rated: Vec<_> = cells.iter().map(|&cell| (0, board.id(cell).unwrap())).collect();
            evaluator.rate(board, &mut rated);
            rated.into_iter().map(|(promise, id)| (promise, board.cell(id))).collect::<Vec<_>>()
        };
        assert_eq!(promises(evaluator, board), promises(&mut portable, &fresh));
    }

    #[test]
    fn incremental_vector_scores_equal_fresh_portable_ones() {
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
