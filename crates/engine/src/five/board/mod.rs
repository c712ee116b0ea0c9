//! The tuned board of the five-in-a-row games.
//!
//! Each empty cell knows what a stone on it would make on each of its lines. A move changes that for the
//! few cells in line with it, and writes what they were into a log that undoes it. Nothing that a move
//! does depends on the size of the board.

mod geometry;
pub(super) mod half;
mod moves;
mod patterns;
mod setup;
pub(super) mod shape;
mod tactics;
mod tape;
mod windows;

use std::sync::Arc;

use geometry::Geometry;
pub(super) use geometry::Id;
use half::SIDE_CELLS;
use patterns::{Pattern, Patterns};
use shape::Shape;
pub(super) use shape::Threat;
pub(super) use tactics::Situation;
use tape::Tape;
pub(super) use windows::Stretch;

use crate::{Move, Rules, Side, Variant, search::table::mix};

/// Empty cells this near a stone along a line are candidate moves. Further ones must make a threat.
const CANDIDATE_DISTANCE: usize = 2;
const TURN_KEY: u64 = 0x9e37_79b9_7f4a_7c15;

/// All that is kept about a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub(super) struct Spot {
    /// The network's row for each of its lines.
    pub(super) rows: [u16; 4],
    /// For each side, the [`Shape`] on each axis, packed.
    shapes: [u16; 2],
    /// A threat exists only if its cell can be played: in Hexabang, not before it touches a stone.
    threats: [Threat; 2],
    /// Empty and, in Hexabang, touching a stone.
    playable: bool,
    /// Whether it is in the list of candidates.
    listed: bool,
}

impl Spot {
    const INERT: Spot =
        Spot { rows: [0; 4], shapes: [0; 2], threats: [Threat::None; 2], playable: false, listed: false };

    #[inline]
    fn set_line(&mut self, axis: usize, pattern: Pattern, patterns: &Patterns) {
        self.rows[axis % 4] = pattern.row;
        for side in Side::BOTH {
            let shapes = with_shape(self.shapes[side.index()], axis, pattern.shapes[side.index()]);
            self.shapes[side.index()] = shapes;
            self.threats[side.index()] = patterns.threat(side, if self.playable { shapes } else { 0 });
        }
    }
}

#[inline]
fn with_shape(shapes: u16, axis: usize, shape: u8) -> u16 {
    let shift = axis * Shape::BITS;
    shapes & !(Shape::MASK << shift) | u16::from(shape) << shift
}

/// What a move did to one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Change {
    pub(super) before: Spot,
    id: Id,
    /// The line that changed, and its new row.
    pub(super) axis: u16,
    pub(super) row: u16,
}

/// The small state of a position, which is copied rather than undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Frame {
    hash: u64,
    /// The cell of the move that led here, unless this is the root.
    placed: Option<Id>,
    /// Whether that move made five.
    won: bool,
    empty_cells: u32,
    /// How many cells may be fouls for black.
    restricted: u32,
    /// Each side's strongest threat, if it is a sharp one.
    strongest: [Threat; 2],
    /// Where this position's parts of the board's stacks start.
    log_start: usize,
    candidates_start: usize,
    sharp_start: [usize; 2],
}

#[derive(Clone)]
pub(super) struct Board {
    geometry: Arc<Geometry>,
    patterns: &'static Patterns,
    axes: usize,
    tape: Tape,
    spots: Vec<Spot>,
    turn: Side,
    now: Frame,
    earlier: Vec<Frame>,
    log: Vec<Change>,
    /// The cells that are worth trying, and some that have been filled since they were.
    candidates: Vec<Id>,
    /// Whether [`Board::keep_candidates`] has left some out.
    narrowed: bool,
    /// For each side, a stack of lists: the cells with a sharp threat in each position of the path.
    sharp: [Vec<Id>; 2],
}

impl Board {
    pub(super) fn rules(&self) -> Rules {
        self.geometry.rules
    }

    pub(super) fn turn(&self) -> Side {
        self.turn
    }

    pub(super) fn hash(&self) -> u64 {
        self.now.hash
    }

    /// The number of moves made since it was set up.
    pub(super) fn ply(&self) -> usize {
        self.earlier.len()
    }

    pub(super) fn spots(&self) -> &[Spot] {
        &self.spots
    }

    pub(super) fn written(&self, id: Id) -> Move {
        self.rules().move_at(self.geometry.cells[id as usize])
    }

    /// The hash of the position on the path at `ply`.
    pub(super) fn hash_at(&self, ply: usize) -> u64 {
        self.frame(ply).hash
    }

    /// The hash that the position would have after `id`.
    pub(super) fn hash_after(&self, id: Id) -> u64 {
        self.now.hash ^ stone_key(id, self.turn) ^ TURN_KEY
    }

    /// What the move that led to `ply` changed: first its own cell, then those in line with it.
    pub(super) fn changes_at(&self, ply: usize) -> &[Change] {
        let end = if ply < self.ply() { self.frame(ply + 1).log_start } else { self.log.len() };
        &self.log[self.frame(ply).log_start..end]
    }

    fn frame(&self, ply: usize) -> &Frame {
        self.earlier.get(ply).unwrap_or(&self.now)
    }

    /// Puts the mover's stone on the empty cell `id`.
    pub(super) fn make(&mut self, id: Id) {
        let side = self.turn;
        let sharp_before = self.open_frame(id);
        let before = std::mem::replace(&mut self.spots[id as usize], Spot::INERT);
        self.log.push(Change { before, id, axis: 0, row: 0 });
        self.now.hash ^= stone_key(id, side);
        self.now.won = before.threats[side.index()] == Threat::Five;
        self.now.empty_cells -= 1;
        let slots = self.geometry.slots[id as usize];
        for (axis, &slot) in slots.iter().enumerate().take(self.axes) {
            self.update_line(axis, slot, side);
        }
        if self.rules().variant() == Variant::Renju {
            self.recount_restricted();
        }
        self.carry_over_sharp_cells(sharp_before);
    }

    /// Takes back the last move.
    pub(super) fn unmake(&mut self) {
        let Some(previous) = self.earlier.pop() else { return };
        self.turn = !self.turn;
        if let Some(id) = self.now.placed {
            for &slot in &self.geometry.slots[id as usize][..self.axes] {
                self.tape.toggle(slot, tape::code(self.turn));
            }
        }
        for change in &self.log[self.now.log_start..] {
            self.spots[change.id as usize] = change.before;
        }
        self.log.truncate(self.now.log_start);
        self.candidates.truncate(self.now.candidates_start);
        for (sharp, start) in self.sharp.iter_mut().zip(self.now.sharp_start) {
            sharp.truncate(start);
        }
        self.now = previous;
    }

    /// Starts the next position, and returns where the lists of sharp cells of the last one start.
    #[inline]
    fn open_frame(&mut self, placed: Id) -> [usize; 2] {
        self.earlier.push(self.now);
        self.turn = !self.turn;
        self.now.hash ^= TURN_KEY;
        self.now.placed = Some(placed);
        self.now.log_start = self.log.len();
        self.now.candidates_start = self.candidates.len();
        std::mem::replace(&mut self.now.sharp_start, [self.sharp[0].len(), self.sharp[1].len()])
    }

    /// Puts a stone on `slot` and looks up the new pattern of each empty cell that can see it.
    #[inline]
    fn update_line(&mut self, axis: usize, slot: u32, side: Side) {
        let first = slot - SIDE_CELLS as u32;
        let stretch = self.tape.window(first) | tape::code(side) << (4 * SIDE_CELLS);
        self.tape.toggle(slot, tape::code(side));
        let (patterns, spots) = (self.patterns, &mut self.spots[..]);
        let ids = &self.geometry.tape[first as usize..][..=2 * SIDE_CELLS];
        for place in tape::places(tape::empty_slots(stretch >> (2 * SIDE_CELLS), patterns.reach)) {
            let (id, distance) = (ids[place], place.abs_diff(SIDE_CELLS));
            let pattern = patterns.line(stretch >> (2 * place));
            let spot = &mut spots[id as usize];
            let before = *spot;
            self.log.push(Change { before, id, axis: axis as u16, row: pattern.row });
            spot.playable |= distance == 1;
            spot.set_line(axis, pattern, patterns);
            let worth_trying =
                (distance <= CANDIDATE_DISTANCE) | (spot.threats[side.index()] >= Threat::Slight);
            if worth_trying & spot.playable & !spot.listed {
                spot.listed = true;
                self.candidates.push(id);
            }
            for (index, sharp) in self.sharp.iter_mut().enumerate() {
                if (spot.threats[index] >= Threat::SHARP) & (before.threats[index] < Threat::SHARP) {
                    sharp.push(id);
                }
            }
        }
    }

    /// Completes the new lists of sharp cells with the old ones that are sharp still.
    #[inline]
    fn carry_over_sharp_cells(&mut self, before: [usize; 2]) {
        for (side, sharp) in self.sharp.iter_mut().enumerate() {
            let threat = |id: Id| self.spots[id as usize].threats[side];
            let start = self.now.sharp_start[side];
            for index in before[side]..start {
                if threat(sharp[index]) >= Threat::SHARP {
                    sharp.push(sharp[index]);
                }
            }
            self.now.strongest[side] =
                sharp[start..].iter().map(|&id| threat(id)).fold(Threat::None, Ord::max);
        }
    }

    fn recount_restricted(&mut self) {
        for change in &self.log[self.now.log_start..] {
            self.now.restricted += u32::from(self.spots[change.id as usize].threats[0].may_be_foul());
            self.now.restricted -= u32::from(change.before.threats[0].may_be_foul());
        }
    }
}

#[inline]
fn stone_key(id: Id, side: Side) -> u64 {
    mix(u64::from(id) * 2 + tape::code(side))
}
