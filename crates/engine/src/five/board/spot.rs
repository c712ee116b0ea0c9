//! All that the board keeps about one cell, in sixteen bytes.

use super::{
    patterns::{Pattern, Patterns},
    shape::{Crossing, Shape, Threat},
};
use crate::Side;

/// The cell is empty and, in Hexabang, touches a stone.
pub(super) const PLAYABLE: u16 = 1;
/// The cell is in the list of candidates.
pub(super) const LISTED: u16 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub(crate) struct Spot {
    /// The network's row for each of its lines.
    pub(crate) rows: [u16; 4],
    /// The first player's [`Crossing`], and above it the second's.
    shapes: u32,
    /// A threat exists only if its cell can be played.
    pub(super) threats: [Threat; 2],
    pub(super) marks: u16,
}

impl Spot {
    /// A cell that is filled, or that sees no stone.
    pub(super) const fn inert(marks: u16) -> Spot {
        Spot { rows: [0; 4], shapes: 0, threats: [Threat::None; 2], marks }
    }

    #[inline]
    pub(super) fn is_playable(&self) -> bool {
        self.marks & PLAYABLE != 0
    }

    /// A bit for each of the board's lists that the cell belongs in: the candidates, and each side's sharp cells.
    #[inline]
    pub(super) fn lists(&self) -> u16 {
        let threats = u16::from_le_bytes(self.threats.map(|threat| threat as u8));
        threats & u16::from_le_bytes([Threat::SHARP as u8; 2]) | self.marks & LISTED
    }

    #[inline]
    pub(super) fn shapes(&self, side: Side) -> Crossing {
        Crossing((self.shapes >> (side.index() * Crossing::BITS)) as usize % Crossing::COUNT)
    }

    /// Puts `pattern` on `axis`, and adds `marks`. The threats are out of date until [`Spot::update_threats`].
    #[inline]
    pub(super) fn set_line(&mut self, axis: usize, pattern: Pattern, marks: u16) {
        const BOTH_SIDES: u32 = Shape::MASK << Crossing::BITS | Shape::MASK;
        let shift = axis * Shape::BITS;
        self.rows[axis % 4] = pattern.row;
        self.marks |= marks;
        self.shapes = self.shapes & !(BOTH_SIDES << shift) | u32::from(pattern.shapes) << shift;
    }

    #[inline]
    pub(super) fn update_threats(&mut self, patterns: &Patterns) {
        let playable =
            Spot { shapes: self.shapes & u32::from(self.marks & PLAYABLE).wrapping_neg(), ..*self };
        self.threats = Side::BOTH.map(|side| patterns.threat(side, playable.shapes(side)));
    }
}
