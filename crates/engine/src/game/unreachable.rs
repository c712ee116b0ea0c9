//! Why a diagram that the rules can judge could still never arise in play.

use std::collections::HashSet;

use super::Game;
use crate::{Cell, Move, Side, variant::Placement};

/// Why no game leads to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names and messages say it")]
pub enum Unreachable {
    /// The players have not taken turns. `stones` are the first player's and the second's.

    #[error("with {mover} to move, {} stones against {} cannot come from taking turns", .stones[0], .stones[1])]
    Turns { mover: &'static str, stones: [usize; 2] },
    /// In a game where each stone is played next to another, one is apart from the rest.
    #[error("the stone on {} is not connected to the others", Move::Place(*.0))]
    Apart(Cell),
    /// A cell that is filled from the start is empty.
    #[error("{} is empty, but has a disc from the start", Move::Place(*.0))]
    EmptyStart(Cell),
    /// The game went on after it was won.
    #[error("{0} has a winning line, so it cannot be {0}'s turn")]
    WinnerToMove(&'static str),
}

impl Game {
    /// A reason why this position cannot arise in play, if it has a plain one. `None` is no proof that it can.
    ///
    /// ```
    /// use hexabang_engine::{Game, Side};
    ///
    /// let game = Game::from_diagram("hexabang:4x3".parse()?, "x.../..../...o", Side::First)?;
    /// assert_eq!(game.unreachable().unwrap().to_string(), "the stone on d3 is not connected to the others");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unreachable(&self) -> Option<Unreachable> {
        let apart = || self.stone_apart().map(Unreachable::Apart);
        let by_turns = || self.uneven_turns().or_else(|| self.winner_to_move());
        match self.rules.description().placement {
            Placement::Anywhere | Placement::Falling => by_turns(),
            Placement::Touching { .. } => by_turns().or_else(apart),
            Placement::Flanking => self.empty_start().map(Unreachable::EmptyStart).or_else(apart),
        }
    }

    /// Passes explain a difference only if they are among the moves: in a diagram it is more likely a slip.
    fn uneven_turns(&self) -> Option<Unreachable> {
        let stones = Side::BOTH.map(|side| self.stone_count(side));
        let is_even = stones[0] == stones[1] + self.turn.index() || self.moves.contains(&Move::Pass);
        (!is_even).then(|| Unreachable::Turns { mover: self.rules.variant().colour(self.turn), stones })
    }

    fn winner_to_move(&self) -> Option<Unreachable> {
        let winner = self.outcome?.winner().filter(|&winner| winner == self.turn)?;
        Some(Unreachable::WinnerToMove(self.rules.variant().colour(winner)))
    }

    fn empty_start(&self) -> Option<Cell> {
        Game::new(self.rules).stones().map(|(cell, _)| cell).find(|&cell| self.stone(cell).is_none())
    }

    fn stone_apart(&self) -> Option<Cell> {
        let mut pending = vec![self.stones().next()?.0];
        let mut connected = HashSet::new();
        while let Some(cell) = pending.pop() {
            if self.stone(cell).is_some() && connected.insert(cell) {
                pending.extend(self.rules.neighbours(cell));
            }
        }
        self.stones().map(|(cell, _)| cell).find(|cell| !connected.contains(cell))
    }
}
