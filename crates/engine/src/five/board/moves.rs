//! The legal moves, and the shorter list of candidates that a search tries.

use std::sync::atomic::Ordering::Relaxed;

use super::{Board, Id, LISTED, Threat, tape};
use crate::{
    Cell, Side,
    game::renju::{self, Content, Steps},
    variant::Placement,
};

/// The foul tests of ordinary positions take fewer steps than this, and a search may make any number of them.
const ORDINARY_FOUL_STEPS: u32 = 32;

impl Board {
    /// Whether the player to move may play `id`, once there is a stone on the board.
    #[inline]
    pub(crate) fn is_legal(&self, id: Id) -> bool {
        let spot = &self.spots[id as usize];
        let threat = spot.threats[self.turn.index()];
        spot.is_playable() && (!threat.may_be_foul() || (threat != Threat::Forbidden && !self.is_foul(id)))
    }

    /// The tables cannot tell a real three from a false one; the rule itself must. A cell that it leaves
    /// undecided is not played.
    #[cold]
    fn is_foul(&self, id: Id) -> bool {
        let look = |cell| match self.geometry.id(cell).map(|id| self.stone(id)) {
            Some(None) => Content::Empty,
            Some(Some(Side::First)) => Content::Black,
            _ => Content::Blocked,
        };
        let before = self.unusual_foul_steps.load(Relaxed);
        let mut steps = Steps(before);
        let foul = renju::foul(look, self.geometry.cells[id as usize], &mut steps);
        if steps.0 - before > ORDINARY_FOUL_STEPS || (foul.is_err() && !self.is_too_intricate()) {
            self.unusual_foul_steps.fetch_add(steps.0 - before, Relaxed);
        }
        foul != Ok(None)
    }

    /// Whether Renju's foul tests have used up their steps, on this board or a clone of it. From then on a
    /// legal move may be missing, so nothing that a search finds is to be trusted.
    #[inline]
    pub(crate) fn is_too_intricate(&self) -> bool {
        Steps(self.unusual_foul_steps.load(Relaxed)).are_used_up()
    }

    pub(crate) fn stone(&self, id: Id) -> Option<Side> {
        let code = self.tape.read(self.geometry.slots[id as usize][0]) & 3;
        Side::BOTH.into_iter().find(|&side| tape::code(side) == code)
    }

    pub(crate) fn id(&self, cell: Cell) -> Option<Id> {
        self.geometry.id(cell)
    }

    pub(crate) fn cell(&self, id: Id) -> Cell {
        self.geometry.cells[id as usize]
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.now.empty_cells as usize == self.spots.len()
    }

    pub(crate) fn empty_cells(&self) -> usize {
        self.now.empty_cells as usize
    }

    #[cfg(test)]
    pub(crate) fn restricted(&self) -> u32 {
        self.now.restricted
    }

    /// Whether the last move made five.
    pub(crate) fn is_won(&self) -> bool {
        self.now.won
    }

    /// Whether a game that nobody has won is over: the board is full, or both players have passed.
    #[inline]
    pub(crate) fn is_drawn(&self) -> bool {
        self.now.empty_cells == 0 || self.now.passes == 2
    }

    /// Whether a player may pass by choice. That never wins, because the opponent can pass too, but it may
    /// save a game that every stone would lose.
    pub(crate) fn allows_pass(&self) -> bool {
        self.has_fouls
    }

    /// Whether the last move was a pass, so that the player to move can draw by passing too.
    pub(crate) fn follows_pass(&self) -> bool {
        self.now.passes > 0
    }

    /// Whether the player to move has no legal cell.
    #[inline]
    pub(crate) fn is_stuck(&self) -> bool {
        self.now.empty_cells == self.now.restricted && self.legal_moves().next().is_none()
    }

    /// Every legal cell; on the unbounded board, every one in the region that is laid out.
    pub(crate) fn legal_moves(&self) -> impl Iterator<Item = Id> {
        let (rules, opening) = (self.rules(), self.is_blank());
        let opens_inside = rules.description().placement == Placement::Touching { opens_on_border: false };
        let may_open = move |id| !opens_inside || !rules.is_on_border(self.cell(id));
        (0..self.spots.len() as Id).filter(move |&id| if opening { may_open(id) } else { self.is_legal(id) })
    }

    /// The legal moves that are worth trying in a quiet position.
    #[inline]
    pub(crate) fn candidates(&self) -> impl Iterator<Item = Id> {
        self.candidates.iter().copied().filter(|&id| self.is_legal(id))
    }

    /// Whether the candidates are all the legal moves: they are in Hexabang, and on a crowded board.
    pub(crate) fn candidates_are_complete(&self) -> bool {
        let playable = || self.candidates.iter().filter(|&&id| self.spots[id as usize].is_playable()).count();
        !self.is_blank() && ((self.axes == 3 && !self.narrowed) || playable() == self.empty_cells())
    }

    /// Drops the root's other candidates. A move near one brings it back.
    pub(crate) fn keep_candidates(&mut self, kept: impl Iterator<Item = Id>) {
        self.candidates.drain(..).for_each(|id| self.spots[id as usize].marks &= !LISTED);
        self.candidates.extend(kept);
        self.candidates.iter().for_each(|&id| self.spots[id as usize].marks |= LISTED);
        self.narrowed = true;
    }
}
