//! Which moves are legal, and why the others are not.

use super::{Foul, Game, renju::Steps};
use crate::{Cell, Move, Size, variant::Placement};

/// Why a move is refused. It prints as what follows the move in a sentence: "a1 touches no stone".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names and messages say it")]
pub enum IllegalMove {
    #[error("comes after the end of the game")]
    GameOver,
    /// The game has 4,096 moves already, the most that are allowed.
    #[error("is past the limit of {} moves", Game::MAX_MOVES)]
    TooManyMoves,
    /// It is unreadable, or written for another game.
    #[error("is not a move in this game, whose moves look like {example}")]
    Notation { example: &'static str },
    #[error("is off the board")]
    OffBoard,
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
    #[error("is a full column")]
    ColumnFull,
    #[error("flips no disc")]
    FlipsNothing,
    /// Outside Renju, only an Othello player who has no move passes.
    #[error("is not allowed while there is a move to play")]
    NeedlessPass,
    /// Renju's fouls take too many steps to work out, for the move or after it.
    #[error("needs more than {} steps to work out black's fouls", Game::MAX_FOUL_STEPS)]
    TooIntricate,
}

impl Game {
    /// Whether `mv` is legal now and, unless it is a pass, which cell it would fill.
    pub fn check(&self, mv: Move) -> Result<Option<Cell>, IllegalMove> {
        self.check_counting(mv, &mut Steps::default())
    }

    pub(super) fn check_counting(&self, mv: Move, steps: &mut Steps) -> Result<Option<Cell>, IllegalMove> {
        refuse_if(self.outcome.is_some(), IllegalMove::GameOver)?;
        refuse_if(self.moves.len() >= Game::MAX_MOVES, IllegalMove::TooManyMoves)?;
        match mv {
            Move::Pass if self.rules.description().has_fouls || self.must_pass() => Ok(None),
            Move::Pass => Err(IllegalMove::NeedlessPass),
            Move::Drop(column) if self.rules.has_falling_stones() => self.landing(column).map(Some),
            Move::Place(cell) | Move::Point(cell) if self.rules.move_at(cell) == mv => {
                self.check_cell(cell, steps).map(|()| Some(cell))
            }
            _ => Err(self.notation_error()),
        }
    }

    /// The legal moves in order; none once the game is over. A pass is listed only when it is forced,
    /// though Renju always allows one.
    ///
    /// On the unbounded board, where every empty cell is legal, those that touch a stone, or `0:0`.
    pub fn legal_moves(&self) -> Vec<Move> {
        let moves = match self.rules.dimensions() {
            _ if self.outcome.is_some() => return Vec::new(),
            Some((width, height)) if self.rules.has_falling_stones() => {
                let has_room = |&x: &i32| self.stone(Cell::new(x, height - 1)).is_none();
                (0..width).filter(has_room).map(|x| Move::Drop(x as u8)).collect()
            }
            Some(dimensions) => self.legal_places(dimensions),
            None => self.points_near_stones(),
        };
        if moves.is_empty() && self.must_pass() { vec![Move::Pass] } else { moves }
    }

    /// Whether the one legal move is [`Move::Pass`]: in Othello nothing flips, and in Renju every empty cell is
    /// forbidden to black.
    #[doc(hidden)]
    pub fn must_pass(&self) -> bool {
        let flips_nothing = || self.outcome.is_none() && !self.can_flank(self.turn);
        self.has_only_fouls || (self.rules.has_flipping_discs() && flips_nothing())
    }

    pub(super) fn notation_error(&self) -> IllegalMove {
        let example = match self.rules.size() {
            _ if self.rules.has_falling_stones() => "4",
            Size::Unbounded => "3:-4",
            Size::Bounded { .. } => "c3",
        };
        IllegalMove::Notation { example }
    }

    pub(super) fn has_legal_cell(&self, steps: &mut Steps) -> bool {
        // A free cell is usually beside the last stone, which saves a scan of the board every move.
        let near = self.stones.cells().last().into_iter().flat_map(|&cell| self.rules.neighbours(cell));
        near.chain(self.rules.cells()).any(|cell| self.check_cell(cell, steps).is_ok())
    }

    fn legal_places(&self, (width, height): (i32, i32)) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.empty_count().unwrap_or_default());
        let is_free = self.rules.description().placement == Placement::Anywhere && !self.risks_foul();
        let mut steps = Steps::default();
        for x in 0..width {
            for cell in (0..height).map(|y| Cell::new(x, y)) {
                if self.stone(cell).is_none() && (is_free || self.check_cell(cell, &mut steps).is_ok()) {
                    moves.push(Move::Place(cell));
                }
            }
        }
        moves
    }

    fn points_near_stones(&self) -> Vec<Move> {
        let near = self.stones().flat_map(|(cell, _)| self.rules.neighbours(cell));
        let cells = near.chain(self.stones.cells().is_empty().then(|| self.rules.centre()));
        let mut moves: Vec<Move> =
            cells.filter(|&cell| self.stone(cell).is_none()).map(Move::Point).collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    fn check_cell(&self, cell: Cell, steps: &mut Steps) -> Result<(), IllegalMove> {
        refuse_if(!self.rules.contains(cell), IllegalMove::OffBoard)?;
        refuse_if(self.stone(cell).is_some(), IllegalMove::Occupied)?;
        match self.rules.description().placement {
            Placement::Anywhere | Placement::Falling => Ok(()),
            Placement::Touching { opens_on_border } if self.stones.cells().is_empty() => {
                refuse_if(!opens_on_border && self.rules.is_on_border(cell), IllegalMove::OpensOnBorder)
            }
            Placement::Touching { .. } => refuse_if(!self.touches_stone(cell), IllegalMove::TouchesNoStone),
            Placement::Flanking => refuse_if(!self.flanks(cell, self.turn), IllegalMove::FlipsNothing),
        }?;
        if self.risks_foul() { self.check_foul(cell, steps) } else { Ok(()) }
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
}

fn refuse_if(broken: bool, reason: IllegalMove) -> Result<(), IllegalMove> {
    if broken { Err(reason) } else { Ok(()) }
}
