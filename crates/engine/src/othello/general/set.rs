//! A set of squares on a board of up to 16x16. Bit `y * 16 + x` is a square.

use crate::bit_set::BitSet;

const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;

/// The eight directions, as steps in `x` and `y`.
pub(super) const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)];

/// Four rows to a word.
pub(super) type Set = BitSet<4>;

impl Set {
    pub(super) fn contains(self, square: u8) -> bool {
        self.0[usize::from(square / 64)] >> (square % 64) & 1 == 1
    }

    /// Every square moved one step. Those that leave the 16x16 frame are lost.
    #[inline(always)]
    pub(super) fn shifted(self, (dx, dy): (i32, i32)) -> Self {
        let [a, b, c, d] = match dx {
            1 => self.0.map(|word| word << 1 & !FIRST_COLUMN),
            -1 => self.0.map(|word| (word & !FIRST_COLUMN) >> 1),
            _ => self.0,
        };
        Self(match dy {
            1 => [a << 16, b << 16 | a >> 48, c << 16 | b >> 48, d << 16 | c >> 48],
            -1 => [a >> 16 | b << 48, b >> 16 | c << 48, c >> 16 | d << 48, d >> 16],
            _ => [a, b, c, d],
        })
    }

    /// The squares and all that touch them.
    pub(super) fn spread(self) -> Self {
        let row = self | self.shifted((1, 0)) | self.shifted((-1, 0));
        row | row.shifted((0, 1)) | row.shifted((0, -1))
    }

    pub(super) fn squares(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let (place, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
            let square = place as u32 * 64 + word.trailing_zeros();
            *word &= *word - 1;
            Some(square as u8)
        })
    }
}

impl FromIterator<u8> for Set {
    fn from_iter<I: IntoIterator<Item = u8>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::single(square.into()))
    }
}
