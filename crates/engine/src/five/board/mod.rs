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
mod spot;
mod tactics;
mod tape;
pub(super) mod vicinity;
mod windows;

use std::sync::{Arc, atomic::AtomicU32};

use geometry::Geometry;
pub(super) use geometry::Id;
use half::SIDE_CELLS;
use patterns::Patterns;
pub(super) use shape::Threat;
use spot::LISTED;
pub(super) use spot::Spot;
pub(super) use tactics::Situation;
use tape::{Seen, Sight, Tape};
pub(super) use windows::Stretch;

use crate::{Move, Rules, Side, search::table::mix};

const TURN_KEY: u64 = 0x9e37_79b9_7f4a_7c15;
const PASS_KEY: u64 = 0x2545_f491_4f6c_dd1d;

/// Renju's pass, as a move. It names no cell, so the board can only make it, hash it and write it.
pub(super) const PASS: Id = Id::MAX - 1;

/// What a move did to one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Change {
    before: Spot,
    pub(super) update: Update,
}

/// A cell exchanges one of the network's rows for another. Row 0 is all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Update {
    pub(super) id: Id,
    pub(super) added: u16,
    pub(super) removed: u16,
}

/// The cells that a move adds to the board's lists, as a bit for each of its changes.
#[derive(Default)]
struct News {
    candidates: u64,
    sharp: [u64; 2],
}

/// The small state of a position, which is copied rather than undone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Frame {
    hash: u64,
    /// The cell of the move that led here, unless this is the root or follows a pass.
    placed: Option<Id>,
    /// How many passes in a row led here. Two end the game.
    passes: u8,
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
    has_fouls: bool,
    /// The steps that foul tests far beyond the ordinary have taken, over all clones of the board.
    unusual_foul_steps: Arc<AtomicU32>,
    /// The marks that a stone gives to the empty cells at each place of its windows.
    marks: [u16; 16],
    tape: Tape,
    spots: Vec<Spot>,
    /// The stones that it was set up with.
    root_stones: Vec<(Id, Side)>,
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
        self.now.hash ^ pass_key(self.now.passes)
    }

    /// The number of moves made since it was set up.
    pub(super) fn ply(&self) -> usize {
        self.earlier.len()
    }

    /// `None` at the root and after a pass.
    pub(super) fn last_move(&self) -> Option<Id> {
        self.now.placed
    }

    /// The cell of the move `age` plies before the last, unless that was a pass or came before the root.
    #[inline]
    pub(super) fn earlier_move(&self, age: usize) -> Option<Id> {
        self.frame(self.ply().checked_sub(age)?).placed
    }

    pub(super) fn root_stones(&self) -> &[(Id, Side)] {
        &self.root_stones
    }

    pub(super) fn spots(&self) -> &[Spot] {
        &self.spots
    }

    pub(super) fn written(&self, id: Id) -> Move {
        if id == PASS { Move::Pass } else { self.rules().move_at(self.geometry.cells[id as usize]) }
    }

    /// The hash of the stones and the turn on the path at `ply`.
    pub(super) fn hash_at(&self, ply: usize) -> u64 {
        self.frame(ply).hash
    }

    /// The hash that the position would have after `id`.
    pub(super) fn hash_after(&self, id: Id) -> u64 {
        let key = if id == PASS { pass_key(self.now.passes + 1) } else { stone_key(id, self.turn) };
        self.now.hash ^ key ^ TURN_KEY
    }

    /// What the move that led to `ply` changed: first its own cell, then those in line with it.
    pub(super) fn changes_at(&self, ply: usize) -> &[Change] {
        let end = if ply < self.ply() { self.frame(ply + 1).log_start } else { self.log.len() };
        &self.log[self.frame(ply).log_start..end]
    }

    fn frame(&self, ply: usize) -> &Frame {
        self.earlier.get(ply).unwrap_or(&self.now)
    }

    /// Puts the mover's stone on the empty cell `id`, or passes.
    pub(super) fn make(&mut self, id: Id) {
        if id == PASS {
            return self.pass();
        }
        let side = self.turn;
        let sharp_before = self.open_frame(Some(id));
        self.now.passes = 0;
        let before = std::mem::replace(&mut self.spots[id as usize], Spot::inert(0));
        self.log.push(Change { before, update: Update { id, added: 0, removed: 0 } });
        self.now.hash ^= stone_key(id, side);
        self.now.won = before.threats[side.index()] == Threat::Five;
        self.now.empty_cells -= 1;
        let sight = self.lay_stone(id, side);
        let news = self.update_spots(sight);
        self.list(news);
        if self.has_fouls {
            self.recount_restricted();
        }
        self.carry_over_sharp_cells(sharp_before);
    }

    #[cold]
    fn pass(&mut self) {
        let sharp_before = self.open_frame(None);
        self.now.passes += 1;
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
            self.spots[change.update.id as usize] = change.before;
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
    fn open_frame(&mut self, placed: Option<Id>) -> [usize; 2] {
        self.earlier.push(self.now);
        self.turn = !self.turn;
        self.now.hash ^= TURN_KEY;
        self.now.placed = placed;
        self.now.log_start = self.log.len();
        self.now.candidates_start = self.candidates.len();
        std::mem::replace(&mut self.now.sharp_start, [self.sharp[0].len(), self.sharp[1].len()])
    }

    /// Puts a stone on the tape, on each of its lines.
    #[inline]
    fn lay_stone(&mut self, id: Id, side: Side) -> Sight {
        let mut sight = Sight::default();
        for (axis, &slot) in self.geometry.slots[id as usize].iter().enumerate().take(self.axes) {
            let first = slot - SIDE_CELLS as u32;
            let stretch = self.tape.window(first) | tape::code(side) << (4 * SIDE_CELLS);
            sight.add(axis, first, stretch, self.patterns.reach);
            self.tape.toggle(slot, tape::code(side));
        }
        sight
    }

    /// Looks up the new pattern of each empty cell that sees the stone. This loop is most of a search's
    /// time, and its conditions cannot be predicted, so it notes them as bits and does not branch on them.
    #[inline]
    fn update_spots(&mut self, mut sight: Sight) -> News {
        let (patterns, spots, ids) = (self.patterns, &mut self.spots[..], &self.geometry.tape[..]);
        let mut news = News::default();
        self.log.extend((0..sight.len()).map(|index| {
            let Seen { axis, slot, place, window } = sight.take();
            let (id, pattern) = (ids[slot], patterns.line(window));
            let spot = &mut spots[id as usize];
            let (before, removed) = (*spot, spot.rows[axis]);
            spot.set_line(axis, pattern, self.marks[place]);
            spot.update_threats(patterns);
            news.candidates |= u64::from(((spot.marks ^ before.marks) / LISTED) & 1) << index;
            for (side, sharp) in news.sharp.iter_mut().enumerate() {
                *sharp |=
                    u64::from(spot.threats[side].sharp_bit() & !before.threats[side].sharp_bit()) << index;
            }
            Change { before, update: Update { id, added: pattern.row, removed } }
        }));
        news
    }

    #[inline]
    fn list(&mut self, news: News) {
        let changes = &self.log[self.now.log_start + 1..];
        tape::set_bits(news.candidates).for_each(|index| self.candidates.push(changes[index].update.id));
        for (sharp, bits) in self.sharp.iter_mut().zip(news.sharp) {
            tape::set_bits(bits).for_each(|index| sharp.push(changes[index].update.id));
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
            self.now.restricted += u32::from(self.spots[change.update.id as usize].threats[0].may_be_foul());
            self.now.restricted -= u32::from(change.before.threats[0].may_be_foul());
        }
    }
}

#[inline]
fn pass_key(passes: u8) -> u64 {
    PASS_KEY.wrapping_mul(passes.into())
}

#[inline]
fn stone_key(id: Id, side: Side) -> u64 {
    mix(u64::from(id) * 2 + tape::code(side))
}
