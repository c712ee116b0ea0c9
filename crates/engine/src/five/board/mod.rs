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
    /// Where this position's parts of the board's stacks are.
    log_start: usize,
    log_end: usize,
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
    /// It never shrinks, so that a move can write its changes in place.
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
        let frame = self.frame(ply);
        &self.log[frame.log_start..frame.log_end]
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
        self.now.hash ^= stone_key(id, side);
        self.now.won = before.threats[side.index()] == Threat::Five;
        self.now.empty_cells -= 1;
        let sight = self.lay_stone(id, side);
        let news = self.log_changes(Change { before, update: Update { id, added: 0, removed: 0 } }, sight);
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
        for change in &self.log[self.now.log_start..self.now.log_end] {
            self.spots[change.update.id as usize] = change.before;
        }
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
        self.now.log_start = self.now.log_end;
        self.now.strongest = [Threat::None; 2];
        self.now.candidates_start = self.candidates.len();
        std::mem::replace(&mut self.now.sharp_start, [self.sharp[0].len(), self.sharp[1].len()])
    }

    /// Puts a stone on the tape, on each of its lines.
    #[inline]
    fn lay_stone(&mut self, id: Id, side: Side) -> Sight {
        let mut sight = Sight::new(self.marks);
        for (axis, &slot) in self.geometry.slots[id as usize].iter().enumerate().take(self.axes) {
            let first = slot - SIDE_CELLS as u32;
            let stretch = self.tape.window(first) | tape::code(side) << (4 * SIDE_CELLS);
            sight.add(axis, first, stretch, self.patterns.reach);
            self.tape.toggle(slot, tape::code(side));
        }
        sight
    }

    /// Logs the stone's `own` change, and then makes and logs those of the cells in `sight`. Returns their news.
    #[inline]
    fn log_changes(&mut self, own: Change, sight: Sight) -> u64 {
        self.now.log_end += 1 + sight.len();
        if self.log.len() < self.now.log_end {
            self.log.resize(self.now.log_end, own);
        }
        self.log[self.now.log_start] = own;
        let changes = &mut self.log[self.now.log_start + 1..self.now.log_end];
        update_spots(sight, self.patterns, &self.geometry.tape, &mut self.spots, changes)
    }

    /// Lists the cells that have become candidates or sharp. `news` has a bit for the change of each.
    #[inline]
    fn list(&mut self, news: u64) {
        for index in tape::set_bits(news) {
            let Change { before, update: Update { id, .. } } = self.log[self.now.log_start + 1 + index];
            let after = &self.spots[id as usize];
            push_if(&mut self.candidates, id, (after.marks ^ before.marks) & LISTED != 0);
            for (side, sharp) in self.sharp.iter_mut().enumerate() {
                push_if(sharp, id, after.threats[side].is_sharp() & !before.threats[side].is_sharp());
                self.now.strongest[side] = self.now.strongest[side].max(after.threats[side]);
            }
        }
    }

    /// Completes the new lists of sharp cells with the old ones that are sharp still, and finds the strongest.
    #[inline(always)]
    fn carry_over_sharp_cells(&mut self, before: [usize; 2]) {
        for (side, sharp) in self.sharp.iter_mut().enumerate() {
            let mut strongest = self.now.strongest[side];
            for index in before[side]..self.now.sharp_start[side] {
                let id = sharp[index];
                let threat = self.spots[id as usize].threats[side];
                push_if(sharp, id, threat.is_sharp());
                strongest = strongest.max(threat);
            }
            self.now.strongest[side] = if strongest.is_sharp() { strongest } else { Threat::None };
        }
    }

    fn recount_restricted(&mut self) {
        for change in &self.log[self.now.log_start..self.now.log_end] {
            self.now.restricted += u32::from(self.spots[change.update.id as usize].threats[0].may_be_foul());
            self.now.restricted -= u32::from(change.before.threats[0].may_be_foul());
        }
    }
}

/// Looks up the new pattern of each empty cell that sees a stone, and writes its change. Returns a bit for each change
/// that is news to the board's lists. No loop takes more of a search's time, so it does not branch, and it stands
/// alone to have the registers to itself.
#[inline(never)]
fn update_spots(
    mut sight: Sight,
    patterns: &Patterns,
    ids: &[Id],
    spots: &mut [Spot],
    changes: &mut [Change],
) -> u64 {
    let mut news = 0;
    for change in changes.iter_mut() {
        let Seen { axis, slot, marks, window } = sight.take();
        let (id, pattern) = (ids[slot], patterns.line(window));
        let spot = &mut spots[id as usize];
        *change =
            Change { before: *spot, update: Update { id, added: pattern.row, removed: spot.rows[axis] } };
        let listed = spot.lists();
        spot.set_line(axis, pattern, marks);
        spot.update_threats(patterns);
        news = news << 1 | u64::from(spot.lists() & !listed != 0);
    }
    news.reverse_bits().unbounded_shr(u64::BITS - changes.len() as u32)
}

/// It does not branch, because the condition cannot be predicted.
#[inline(always)]
fn push_if(list: &mut Vec<Id>, id: Id, condition: bool) {
    let kept = list.len() + usize::from(condition);
    list.push(id);
    list.truncate(kept);
}

#[inline]
fn pass_key(passes: u8) -> u64 {
    PASS_KEY.wrapping_mul(passes.into())
}

#[inline]
fn stone_key(id: Id, side: Side) -> u64 {
    mix(u64::from(id) * 2 + tape::code(side))
}
