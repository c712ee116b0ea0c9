//! The solver's scores, and what is known of one while it is being narrowed down.
//!
//! A draw is 0. A win is 1 if it takes the winner's last possible move, and 1 more for each move that the
//! winner has to spare; a loss is the negative. So a score does not depend on where the search began.

use super::super::{bits::Bits, board::Board, shape::Shape};
use crate::{
    Outcome, Proof, Side,
    score::{Value, value},
};

/// The score of a win by the move that is `plies` from a position, 1 being its own.
#[inline(always)]
pub(super) fn win_in(empties: i32, plies: i32) -> i32 {
    (empties + 2 - plies) / 2
}

/// The length of the game that a win or loss stands for.
pub(super) fn plies(empties: i32, score: i32) -> i32 {
    let winner_moves_on_odd = (empties + i32::from(score < 0)) % 2;
    empties + 1 + winner_moves_on_odd - 2 * score.abs()
}

/// The least and the greatest score that a position may have.
#[derive(Clone, Copy)]
pub(in super::super) struct Bounds<B> {
    empties: i32,
    pub(super) lower: i32,
    pub(super) upper: i32,
    /// A move that scores at least `lower`.
    pub(in super::super) best: B,
}

impl<B: Bits> Bounds<B> {
    /// What the next two plies show, if only the moves in `allowed` may be played. There must be one.
    pub(in super::super) fn within_two_plies(shape: &Shape<B>, board: &Board<B>, allowed: B) -> Self {
        let empties = board.empties;
        let (wins, safe) = (board.winning_moves(shape) & allowed, board.safe_moves(shape) & allowed);
        let (lower, upper, moves) = if wins.any() {
            (win_in(empties, 1), win_in(empties, 1), wins)
        } else if safe.any() {
            (-win_in(empties, 4), win_in(empties, 3), safe)
        } else {
            (-win_in(empties, 2), -win_in(empties, 2), allowed)
        };
        Bounds { empties, lower, upper, best: B::bit(moves.first()) }
    }

    /// A result that is known from elsewhere.
    pub(in super::super) fn exactly(board: &Board<B>, score: i32, best: B) -> Self {
        Bounds { empties: board.empties, lower: score, upper: score, best }
    }

    /// Takes in a search that chose `cell`. A win or loss that it saw is real, but may not be the quickest.
    pub(in super::super) fn learn(&mut self, value: Value, cell: B) {
        let Some(score) = value::plies_to_end(value).map(|plies| win_in(self.empties, plies as i32)) else {
            return;
        };
        if value < 0 { self.cap(-score) } else { self.raise(score, cell) }
    }

    pub(super) fn raise(&mut self, score: i32, cell: B) {
        if score > self.lower {
            (self.lower, self.best) = (score, cell);
        }
    }

    /// Takes in that the moves which are being searched score no more. `best` need not be one of them.
    pub(super) fn cap(&mut self, score: i32) {
        self.upper = self.upper.min(score).max(self.lower);
    }

    /// The bounds of the better of two sets of moves.
    pub(in super::super) fn or(mut self, other: Self) -> Self {
        self.raise(other.lower, other.best);
        Bounds { upper: self.upper.max(other.upper), ..self }
    }

    /// The bounds of moves that are no better than those of `other`.
    pub(in super::super) fn no_better_than(mut self, other: Self) -> Self {
        self.cap(other.upper);
        self
    }

    /// The most that the moves may be worth.
    pub(in super::super) fn ceiling(&self) -> Value {
        self.upper.signum() * value::win_in(plies(self.empties, self.upper) as usize)
    }

    pub(in super::super) fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    /// Whether `best` is known to be as good as any move, the length of a win aside.
    pub(in super::super) fn settles_move(&self) -> bool {
        self.is_exact() || self.lower > 0
    }

    /// The value, once it is known who wins: a win with its length in plies, or a draw.
    pub(in super::super) fn value(&self) -> Option<Value> {
        let length = |score| plies(self.empties, score) as usize;
        match (self.lower, self.upper) {
            (1.., _) => Some(value::win_in(length(self.lower))),
            (_, ..0) => Some(value::loss_in(length(self.upper))),
            _ => self.is_exact().then_some(0),
        }
    }

    pub(in super::super) fn proof(&self, mover: Side) -> Option<Proof> {
        let value = self.value()?;
        let plies = value::plies_to_end(value).filter(|_| self.is_exact());
        Some(Proof { plies, ..Proof::new(Outcome::of_lead(mover, value)) })
    }

    /// The score to test next: is the position worth at least that score?
    ///
    /// Quick wins are cheap to find or rule out, and on a large board they are all that can be found, so
    /// they come first. Then the result, and from there the length a step at a time, since each test leaves
    /// most of the next one's proof in the table.
    pub(super) fn next_target(&self) -> Option<i32> {
        const SOLVABLE_EMPTIES: i32 = 34;
        let quick = (self.empties / 4).max(self.empties - SOLVABLE_EMPTIES);
        let length = |score: i32, is_open: bool| if is_open { plies(self.empties, score) } else { i32::MAX };
        let (win, loss) = (length(self.upper, self.upper > 0), length(self.lower, self.lower < 0));
        if self.is_exact() {
            None
        } else if win.min(loss) <= quick {
            Some(if win < loss { self.upper } else { self.lower + 1 })
        } else {
            Some(1.clamp(self.lower + 1, self.upper))
        }
    }
}
