//! Building the tuned board from a game.

use std::{cell::RefCell, convert::Infallible, sync::Arc};

use super::{
    Board, Frame, Geometry, Id, Patterns, SIDE_CELLS, Seen, Spot, TURN_KEY, Tape,
    spot::{LISTED, PLAYABLE},
    stone_key,
};
use crate::{Game, Move, Side, Variant};

/// On squares, the empty cells this near a stone along a line are the candidate moves.
const CANDIDATE_DISTANCE: usize = 3;
/// A cell's share of the geometry, the spots and a search's tables, with room to spare.
const BYTES_PER_CELL: usize = 288;
/// Enough for most searches, so that the stacks seldom grow.
const LOG_CAPACITY: usize = 512;
const CELLS_CAPACITY: usize = 128;
const USUAL_PLIES: usize = 12;
const STONES_PER_HEED: usize = 512;

thread_local! {
    /// Laying out a board takes as long as a shallow search, and requests come for the same one again.
    static LAST_BLANK: RefCell<Option<Board>> = const { RefCell::new(None) };
}

impl Board {
    pub(crate) fn new(game: &Game) -> Board {
        let Ok(board) = Board::heeding::<Infallible>(game, &|| Ok(()));
        board
    }

    /// Builds the board, unless `heed` fails. It is asked every few milliseconds, so never on an ordinary board.
    pub(crate) fn heeding<E>(game: &Game, heed: &dyn Fn() -> Result<(), E>) -> Result<Board, E> {
        let mut board = Board::blank_for(game, heed)?;
        board.unusual_foul_steps = Arc::default();
        board.reserve_stacks();
        board.turn = game.turn();
        board.now.passes = game.moves().iter().rev().take_while(|&&mv| mv == Move::Pass).count() as u8;
        board.now.hash = board.geometry.salt ^ if game.turn() == Side::First { 0 } else { TURN_KEY };
        for (count, (cell, side)) in (1_usize..).zip(game.stones()) {
            if count.is_multiple_of(STONES_PER_HEED) {
                heed()?;
            }
            if let Some(id) = board.geometry.id(cell) {
                board.add_root_stone(id, side);
            }
        }
        board.list_root_cells();
        Ok(board)
    }

    /// An upper bound on the bytes that the board of `game` and the tables of a search on it take.
    pub(crate) fn memory(game: &Game) -> usize {
        Geometry::most_cells(game) * BYTES_PER_CELL
    }

    fn blank_for<E>(game: &Game, heed: &dyn Fn() -> Result<(), E>) -> Result<Board, E> {
        if let Some(board) =
            LAST_BLANK.with_borrow(|last| last.as_ref().filter(|last| last.rules() == game.rules()).cloned())
        {
            return Ok(board);
        }
        let board = Board::blank(Geometry::new(game, heed)?);
        if game.rules().dimensions().is_some() {
            LAST_BLANK.set(Some(board.clone()));
        }
        Ok(board)
    }

    /// Without stones no line has a shape or a row, whatever walls are on it.
    fn blank(geometry: Geometry) -> Board {
        let variant = geometry.rules.variant();
        Board {
            patterns: Patterns::of(geometry.rules),
            axes: geometry.rules.axes().len(),
            has_fouls: variant.description().has_fouls,
            unusual_foul_steps: Arc::default(),
            marks: std::array::from_fn(|place| marks_at(place.abs_diff(SIDE_CELLS), variant)),
            tape: Tape::new(&geometry),
            spots: vec![Spot::inert(if variant.is_hexagonal() { 0 } else { PLAYABLE }); geometry.cells.len()],
            root_stones: Vec::new(),
            turn: Side::First,
            now: Frame { empty_cells: geometry.cells.len() as u32, ..Frame::default() },
            earlier: Vec::new(),
            log: Vec::new(),
            candidates: Vec::new(),
            narrowed: false,
            sharp: Default::default(),
            geometry: Arc::new(geometry),
        }
    }

    /// Unlike a move, this leaves the threats and the lists for [`Board::list_root_cells`] to work out once.
    fn add_root_stone(&mut self, id: Id, side: Side) {
        self.root_stones.push((id, side));
        self.spots[id as usize] = Spot::inert(0);
        self.now.hash ^= stone_key(id, side);
        self.now.empty_cells -= 1;
        let mut sight = self.lay_stone(id, side);
        for _ in 0..sight.len() {
            let Seen { axis, slot, marks, window } = sight.take();
            let spot = &mut self.spots[self.geometry.tape[slot] as usize];
            spot.set_line(axis, self.patterns.line(window), marks);
        }
    }

    /// In the order of their ids, so that a search does not depend on how the position arose.
    fn list_root_cells(&mut self) {
        for (id, spot) in (0..).zip(&mut self.spots).filter(|(_, spot)| spot.is_playable()) {
            spot.update_threats(self.patterns);
            if spot.marks & LISTED != 0 {
                self.candidates.push(id);
            }
            for (side, threat) in spot.threats.into_iter().enumerate() {
                if threat.is_sharp() {
                    self.sharp[side].push(id);
                    self.now.strongest[side] = self.now.strongest[side].max(threat);
                }
            }
            self.now.restricted += u32::from(self.has_fouls && spot.threats[0].may_be_foul());
        }
    }

    /// A tiny search would feel the cost of growing the stacks from nothing.
    fn reserve_stacks(&mut self) {
        self.log.reserve(LOG_CAPACITY);
        self.candidates.reserve(CELLS_CAPACITY);
        self.sharp.iter_mut().for_each(|sharp| sharp.reserve(CELLS_CAPACITY));
        self.earlier.reserve(USUAL_PLIES);
        self.root_stones.reserve(CELLS_CAPACITY);
    }
}

/// What a stone makes of an empty cell that is in line with it.
fn marks_at(distance: usize, variant: Variant) -> u16 {
    let reach = if variant.is_hexagonal() { 1 } else { CANDIDATE_DISTANCE };
    if distance <= reach { PLAYABLE | LISTED } else { 0 }
}
