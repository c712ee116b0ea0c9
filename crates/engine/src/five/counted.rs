//! The board as strategy 0 and perft see it: every legal move, and a count of open windows.

use super::board::{Board, Id, PASS};
use crate::{Cell, Game, Move, Side, score::Value, search::Position};

/// What an open window is worth, by the number of stones in it.
const WINDOW_VALUES: [Value; 6] = [0, 1, 4, 16, 64, 256];
/// On the unbounded board, the moves are the cells this near a stone.
const UNBOUNDED_DISTANCE: i32 = 2;

#[derive(Clone)]
pub(super) struct Counted {
    board: Board,
    /// The first player's lead in each position of the path.
    leads: Vec<Value>,
    stones: Vec<Id>,
    /// Whether a pass that draws is a move. A search must see it, and perft counts only the listed moves.
    takes_draws: bool,
}

impl Counted {
    pub(super) fn new(game: &Game, board: Board) -> Counted {
        let stones = game.stones().filter_map(|(cell, _)| board.id(cell)).collect();
        Counted { leads: vec![lead_in(&board, board.stretches())], board, stones, takes_draws: false }
    }

    pub(super) fn for_search(game: &Game, board: Board) -> Counted {
        Counted { takes_draws: true, ..Counted::new(game, board) }
    }

    fn lead(&self) -> Value {
        self.leads[self.leads.len() - 1]
    }

    fn push_cells_near_stones(&self, moves: &mut Vec<Id>) {
        let offsets = || -UNBOUNDED_DISTANCE..=UNBOUNDED_DISTANCE;
        let start = moves.len();
        for Cell { x, y } in self.stones.iter().map(|&id| self.board.cell(id)) {
            let square = offsets()
                .flat_map(|dy| offsets().map(move |dx| Cell::new(x.wrapping_add(dx), y.wrapping_add(dy))));
            moves.extend(square.filter_map(|cell| self.board.id(cell)).filter(|&id| self.board.is_legal(id)));
        }
        moves[start..].sort_unstable();
        let mut previous = None;
        moves.extract_if(start.., |&mut id| previous.replace(id) == Some(id)).for_each(drop);
        if self.stones.is_empty() {
            moves.extend(self.board.id(self.board.rules().centre()));
        }
    }
}

fn lead_in(board: &Board, stretches: impl Iterator<Item = super::board::Stretch>) -> Value {
    let worth = |stretch, side| board.stones_if_open(stretch, side).map_or(0, |stones| WINDOW_VALUES[stones]);
    stretches.map(|stretch| worth(stretch, Side::First) - worth(stretch, Side::Second)).sum()
}

impl Position for Counted {
    type Move = Id;

    fn push_moves(&mut self, moves: &mut Vec<Id>) {
        let start = moves.len();
        if self.board.rules().dimensions().is_none() {
            self.push_cells_near_stones(moves);
        } else if self.board.candidates_are_complete() {
            moves.extend(self.board.candidates());
        } else {
            moves.extend(self.board.legal_moves());
        }
        // The order changes no score, but threats first make alpha-beta far quicker.
        let urgency = |id| Side::BOTH.map(|side| self.board.threat(id, side)).into_iter().max();
        moves[start..].sort_unstable_by_key(|&id| std::cmp::Reverse(urgency(id)));
        if self.board.is_stuck() || (self.takes_draws && self.board.follows_pass()) {
            moves.push(PASS);
        }
    }

    fn make(&mut self, id: Id) {
        if id == PASS {
            return self.board.make(PASS);
        }
        let before = lead_in(&self.board, self.board.stretches_through(id));
        self.board.make(id);
        self.leads.push(self.lead() - before + lead_in(&self.board, self.board.stretches_through(id)));
        self.stones.push(id);
    }

    fn unmake(&mut self, id: Id) {
        self.board.unmake();
        if id != PASS {
            self.leads.pop();
            self.stones.pop();
        }
    }

    fn result(&mut self) -> Option<i32> {
        if self.board.is_won() { Some(-1) } else { self.board.is_drawn().then_some(0) }
    }

    fn count(&self) -> Value {
        if self.board.turn() == Side::First { self.lead() } else { -self.lead() }
    }

    fn written(&self, id: Id) -> Move {
        self.board.written(id)
    }

    fn lists_every_move(&self) -> bool {
        self.board.rules().dimensions().is_some() && !self.board.allows_pass()
    }

    fn is_reliable(&self) -> bool {
        !self.board.is_too_intricate()
    }
}
