//! Sets of cells as bits, in three widths, and the patterns of four that are read from them.
//!
//! A pattern is sought along a `step`: the distance in bits between neighbours on one axis. A *window* is
//! four cells in a row, and is named by its lowest bit.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use crate::{bit_set::BitSet, search::table::mix};

/// An unsigned number wide enough for a board. Shifts are by less than 64, except in [`Bits::bit`].
pub(super) trait Bits:
    Copy
    + Ord
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;

    fn bit(index: u32) -> Self;

    /// Subtraction that wraps round.
    fn minus(self, other: Self) -> Self;

    fn count(self) -> i32;

    /// The index of the lowest bit.
    fn first(self) -> u32;

    /// Two hashes. Up to 64 bits the first is one to one.
    fn hashes(self) -> [u64; 2];

    /// The mirror image in one step, where the type has a way to it.
    fn mirror_bytes(self, _width: u32) -> Option<Self> {
        None
    }

    /// The distance between columns, of which at least one bit is always clear.
    fn stride(height: u32) -> u32 {
        height + 1
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & self.minus(Self::bit(0))
    }

    #[inline(always)]
    fn only_if(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }

    /// The index of each bit, lowest first.
    #[inline(always)]
    fn indices(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let index = self.any().then(|| self.first());
            self = self.without_first();
            index
        })
    }

    /// The windows that lie wholly in the set.
    #[inline(always)]
    fn fours(self, step: u32) -> Self {
        let pairs = self & self >> step;
        pairs & pairs >> (2 * step)
    }

    /// The windows that hold at least one cell of the set, and some that are not on the board.
    #[inline(always)]
    fn at_least_one(self, step: u32) -> Self {
        let either = self | self >> step;
        either | either >> (2 * step)
    }

    /// The same for at least two cells.
    #[inline(always)]
    fn at_least_two(self, step: u32) -> Self {
        let (either, both) = (self | self >> step, self & self >> step);
        both | both >> (2 * step) | either & either >> (2 * step)
    }

    /// The cells of a set of windows.
    #[inline(always)]
    fn cells_of_windows(self, step: u32) -> Self {
        let pairs = self | self << step;
        pairs | pairs << (2 * step)
    }
}

/// The part of [`Bits`] that every machine integer does alike.
macro_rules! integer_bits {
    () => {
        const NONE: Self = 0;

        #[inline(always)]
        fn bit(index: u32) -> Self {
            1 << index
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            self.wrapping_sub(other)
        }

        #[inline(always)]
        fn count(self) -> i32 {
            self.count_ones() as i32
        }

        #[inline(always)]
        fn first(self) -> u32 {
            self.trailing_zeros()
        }
    };
}

/// A column is a byte, so that steps are constants and a mirror image is a byte swap.
impl Bits for u64 {
    integer_bits!();

    #[inline(always)]
    fn hashes(self) -> [u64; 2] {
        [mix(self), 0]
    }

    #[inline(always)]
    fn mirror_bytes(self, width: u32) -> Option<u64> {
        Some(self.swap_bytes() >> (64 - 8 * width))
    }

    #[inline(always)]
    fn stride(_: u32) -> u32 {
        8
    }
}

impl Bits for u128 {
    integer_bits!();

    fn hashes(self) -> [u64; 2] {
        hash_words(&[self as u64, (self >> 64) as u64])
    }
}

fn hash_words(words: &[u64]) -> [u64; 2] {
    words.iter().fold([0, 1], |[one, other], &word| [mix(one ^ word), mix(other.wrapping_add(word)) ^ one])
}

const WORDS: usize = 5;

/// Enough bits for sixteen columns of seventeen.
pub(super) type Wide = BitSet<WORDS>;

impl Wide {
    fn from_fn(word: impl FnMut(usize) -> u64) -> Wide {
        BitSet(std::array::from_fn(word))
    }

    /// Zero beyond either end.
    fn word(self, index: usize) -> u128 {
        self.0.get(index).map_or(0, |&word| word.into())
    }
}

impl Bits for Wide {
    const NONE: Wide = Wide::EMPTY;

    fn bit(index: u32) -> Wide {
        Wide::single(index)
    }

    fn minus(self, other: Wide) -> Wide {
        let mut borrow = false;
        Wide::from_fn(|index| {
            let difference;
            (difference, borrow) = self.0[index].borrowing_sub(other.0[index], borrow);
            difference
        })
    }

    fn count(self) -> i32 {
        self.len()
    }

    fn first(self) -> u32 {
        let index = self.0.iter().position(|&word| word != 0).unwrap_or(WORDS - 1);
        64 * index as u32 + self.0[index].trailing_zeros()
    }

    fn hashes(self) -> [u64; 2] {
        hash_words(&self.0)
    }

    fn any(self) -> bool {
        !self.is_empty()
    }
}

impl Shl<u32> for Wide {
    type Output = Wide;

    fn shl(self, by: u32) -> Wide {
        Wide::from_fn(|i| ((self.word(i) << 64 | self.word(i.wrapping_sub(1))) << (by % 64) >> 64) as u64)
    }
}

impl Shr<u32> for Wide {
    type Output = Wide;

    fn shr(self, by: u32) -> Wide {
        Wide::from_fn(|i| ((self.word(i + 1) << 64 | self.word(i)) >> (by % 64)) as u64)
    }
}
