//! Which moves are legal, and why the others are not.

use super::{
    Foul, Game,
    renju::{self, Spot},
};
use crate::{Cell, Move, Side, Size, Variant};

/// Why a move is refused. It prints as what follows the move in a sentence: "a1 touches no stone".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The game has ended.
    #[error("comes after the end of the game")]
    GameOver,
    /// The game has [`Game::MAX_MOVES`] moves already.
    #[error("is past the limit of {} moves", Game::MAX_MOVES)]
    TooManyMoves,
    /// It is unreadable, or written for another game.
    #[error("is not a move in this game, whose moves look like {example}")]
    Notation {
        /// A well-written move.
        example: &'static str,
    },
    /// The board has no such cell or column.
    #[error("is off the board")]
    OffBoard,
    /// A stone is there.
    #[error("is taken")]
    Occupied,
    /// Hexabang's touching rule.
    #[error("touches no stone")]
    TouchesNoStone,
    /// The opening rule of `hexabang-inner`.
    #[error("is on the border, where the opening stone may not go")]
    OpensOnBorder,
    /// Renju forbids it to black.
    #[error("is forbidden to black: it makes {0}")]
    Forbidden(Foul),
    /// The Connect Four column has no room.
    #[error("is a full column")]
    ColumnFull,
    /// An Othello move must flip a disc.
    #[error("flips no disc")]
    FlipsNothing,
    /// Only an Othello player who has no move passes.
    #[error("is not allowed while there is a move to play")]
    NeedlessPass,
}

impl Game {
    /// Whether `mv` is legal now and, unless it is a pass, which cell it would fill.
    pub fn check(&self, mv: Move) -> Result<Option<Cell>, IllegalMove> {
        if self.outcome.is_some() {
            return Err(IllegalMove::GameOver);
        }
        if self.moves.len() >= Game::MAX_MOVES {
            return Err(IllegalMove::TooManyMoves);
        }
        match mv {
            Move::Pass if self.must_pass() => Ok(None),
            Move::Pass => Err(IllegalMove::NeedlessPass),
            Move::Drop(column) if self.rules.variant() == Variant::ConnectFour => {
                self.landing(column).map(Some)
            }
            Move::Place(cell) | Move::Point(cell) if self.rules.move_at(cell) == mv => {
                self.check_cell(cell).map(|()| Some(cell))
            }
            _ => Err(self.notation_error()),
        }
    }

    /// The legal moves; none once the game is over.
    ///
    /// On the unbounded board, where every empty cell is legal, those that touch a stone, or `0:0`.
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        if self.must_pass() {
            return vec![Move::Pass];
        }
        let mut moves: Vec<Move> =
            self.legal_cells().into_iter().map(|cell| self.rules.move_at(cell)).collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    /// The cells that Renju forbids to the player to move.
    pub fn forbidden(&self) -> Vec<Cell> {
        let is_forbidden =
            |&cell: &Cell| matches!(self.check(Move::Place(cell)), Err(IllegalMove::Forbidden(_)));
        if self.rules.variant() == Variant::Renju {
            self.rules.cells().filter(is_forbidden).collect()
        } else {
            Vec::new()
        }
    }

    pub(super) fn notation_error(&self) -> IllegalMove {
        let example = match (self.rules.variant(), self.rules.size()) {
            (Variant::ConnectFour, _) => "4",
            (_, Size::Unbounded) => "3:-4",
            _ => "c3",
        };
        IllegalMove::Notation { example }
    }

    pub(super) fn has_legal_cell(&self) -> bool {
        match self.rules.variant() {
            Variant::Renju => {
                // A free cell is usually beside the last stone, which saves a scan of the board every move.
                let near = self.last_cell().into_iter().flat_map(|cell| self.rules.neighbours(cell));
                near.chain(self.rules.cells()).any(|cell| self.check_cell(cell).is_ok())
            }
            _ => self.empty_count() != Some(0),
        }
    }

    fn legal_cells(&self) -> Vec<Cell> {
        let is_legal = |&cell: &Cell| self.check_cell(cell).is_ok();
        match self.rules.size() {
            Size::Bounded { .. } => self.rules.cells().filter(is_legal).collect(),
            Size::Unbounded if self.stones.is_empty() => vec![self.rules.centre()],
            Size::Unbounded => {
                self.stones().flat_map(|(cell, _)| self.rules.neighbours(cell)).filter(is_legal).collect()
            }
        }
    }

    fn check_cell(&self, cell: Cell) -> Result<(), IllegalMove> {
        let refuse_if = |broken: bool, reason| if broken { Err(reason) } else { Ok(()) };
        refuse_if(!self.rules.contains(cell), IllegalMove::OffBoard)?;
        refuse_if(self.stone(cell).is_some(), IllegalMove::Occupied)?;
        match self.rules.variant() {
            Variant::HexabangInner if self.stones.is_empty() => {
                refuse_if(self.rules.is_on_border(cell), IllegalMove::OpensOnBorder)
            }
            Variant::Hexabang | Variant::HexabangInner if !self.stones.is_empty() => {
                refuse_if(!self.touches_stone(cell), IllegalMove::TouchesNoStone)
            }
            Variant::Renju if self.turn == Side::First => renju::foul(&|cell| self.spot(cell), cell)
                .map_or(Ok(()), |foul| Err(IllegalMove::Forbidden(foul))),
            Variant::Othello => refuse_if(!self.flanks(cell, self.turn), IllegalMove::FlipsNothing),
            _ => Ok(()),
        }
    }

    fn touches_stone(&self, cell: Cell) -> bool {
        self.rules.neighbours(cell).any(|near| self.stone(near).is_some())
    }

    fn landing(&self, column: u8) -> Result<Cell, IllegalMove> {
        let upward = (0..).map(|y| Cell::new(column.into(), y));
        let mut cells = upward.take_while(|&cell| self.rules.contains(cell)).peekable();
        cells.peek().ok_or(IllegalMove::OffBoard)?;
        cells.find(|&cell| self.stone(cell).is_none()).ok_or(IllegalMove::ColumnFull)
    }

    fn spot(&self, cell: Cell) -> Spot {
        match self.stone(cell) {
            Some(Side::First) => Spot::Black,
            None if self.rules.contains(cell) => Spot::Empty,
            _ => Spot::Blocked,
        }
    }
}
