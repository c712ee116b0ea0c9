//! What stands on each slot of the tape, two bits a slot, so that one read gives a whole stretch of a line.

use super::{
    geometry::{Geometry, WALL},
    half::SIDE_CELLS,
};
use crate::Side;

const SLOTS_PER_WORD: usize = 32;
const WALL_CODE: u64 = 3;
/// The low bit of every slot.
pub(super) const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// The codes are 0 for an empty cell, 1 and 2 for the two sides, and 3 for a wall.
pub(super) const fn code(side: Side) -> u64 {
    side as u64 + 1
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tape(Vec<u64>);

impl Tape {
    pub(super) fn new(geometry: &Geometry) -> Tape {
        let mut tape = Tape(vec![0; geometry.tape.len() / SLOTS_PER_WORD + 2]);
        let walls = (0..).zip(&geometry.tape).filter(|&(_, &id)| id == WALL);
        walls.for_each(|(slot, _)| tape.toggle(slot, WALL_CODE));
        tape
    }

    /// Puts `code` on an empty slot, or takes it off again.
    #[inline]
    pub(super) fn toggle(&mut self, slot: u32, code: u64) {
        self.0[slot as usize / SLOTS_PER_WORD] ^= code << (slot as usize % SLOTS_PER_WORD * 2);
    }

    /// The codes from `slot` on, in the lowest bits first.
    #[inline]
    pub(super) fn read(&self, slot: u32) -> u64 {
        let word = slot as usize / SLOTS_PER_WORD;
        let (high, low, shift) = (self.0[word + 1], self.0[word], slot as usize % SLOTS_PER_WORD * 2);
        if cfg!(target_family = "wasm") {
            // There a shift of 128 bits is a call.
            return low >> shift | high << 1 << (63 - shift);
        }
        ((u128::from(high) << 64 | u128::from(low)) >> shift) as u64
    }

    /// The codes with `slot` at the centre, as the pattern tables take them.
    #[inline]
    pub(super) fn window(&self, slot: u32) -> u64 {
        self.read(slot - SIDE_CELLS as u32)
    }
}

/// The low bit of each empty slot of a window that is within `reach` of its centre.
#[inline]
pub(super) fn empty_slots(window: u64, reach: usize) -> u64 {
    let within = ((1 << (2 * (2 * reach + 1))) - 1) << (2 * (SIDE_CELLS - reach));
    !(window | window >> 1) & LOW_BITS & within
}

/// The numbers of the bits that are set, lowest first.
#[inline]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The empty cells that see a new stone, on all its lines together.
pub(super) struct Sight {
    /// The empty slots of the four windows, interleaved two to each half of the word.
    empty: u64,
    first_slots: [u32; 4],
    /// For each axis, the codes from [`SIDE_CELLS`] before the stone's window.
    stretches: [u64; 4],
    marks: [u16; 16],
}

/// One of them.
pub(super) struct Seen {
    pub(super) axis: usize,
    pub(super) slot: usize,
    /// Those that the stone gives it.
    pub(super) marks: u16,
    /// Its own window, with the stone in it.
    pub(super) window: u64,
}

impl Sight {
    /// The stone gives `marks` to the cells at each place of its windows.
    pub(super) fn new(marks: [u16; 16]) -> Sight {
        Sight { empty: 0, first_slots: [0; 4], stretches: [0; 4], marks }
    }

    #[inline]
    pub(super) fn add(&mut self, axis: usize, first_slot: u32, stretch: u64, reach: usize) {
        self.empty |= empty_slots(stretch >> (2 * SIDE_CELLS), reach) << (axis % 2 + axis / 2 * 32);
        (self.first_slots[axis], self.stretches[axis]) = (first_slot, stretch);
    }

    pub(super) fn len(&self) -> usize {
        self.empty.count_ones() as usize
    }

    /// Takes out the next cell; there must be one.
    #[inline]
    pub(super) fn take(&mut self) -> Seen {
        let bit = self.empty.trailing_zeros() as usize % 64;
        self.empty &= self.empty.wrapping_sub(1);
        let (axis, place) = (bit % 2 + bit / 32 * 2, bit % 32 / 2);
        let slot = self.first_slots[axis] as usize + place;
        Seen { axis, slot, marks: self.marks[place], window: self.stretches[axis] >> (2 * place) }
    }
}
