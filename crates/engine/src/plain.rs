//! The plain rules as a position: for perft on the unbounded board, and to test the tuned boards against.

use crate::{Game, Move, score::Value, search::Position};

impl Position for Game {
    type Move = Move;

    fn push_moves(&mut self, moves: &mut Vec<Move>) {
        moves.extend(self.legal_moves());
    }

    fn make(&mut self, mv: Move) {
        _ = self.play(mv);
    }

    fn unmake(&mut self, _: Move) {
        self.undo();
    }

    fn result(&mut self) -> Option<i32> {
        Some(self.outcome()?.winner().map_or(0, |winner| if winner == self.turn() { 1 } else { -1 }))
    }

    fn count(&self) -> Value {
        0
    }

    fn written(&self, mv: Move) -> Move {
        mv
    }
}
