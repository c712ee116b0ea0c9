//! What a cell sees in one direction along a line, and the numbering of such views.

use arrayvec::ArrayVec;

use crate::Side;

/// How far a cell looks each way. Four cells show every five through it; the fifth shows an overline.
pub(crate) const SIDE_CELLS: usize = 5;
/// How far it needs to look where an overline wins too. The network never looks further.
pub(crate) const NEAR_CELLS: usize = 4;
/// The number of distinct pairs of halves `NEAR_CELLS` long, a line and its mirror image being one.
pub(crate) const ROWS: usize = Half::count(NEAR_CELLS) * (Half::count(NEAR_CELLS) + 1) / 2;

/// What a cell may hold, by its code.
const CONTENTS: [Option<Side>; 3] = [None, Some(Side::First), Some(Side::Second)];

/// The cells on one side of a cell, nearest first, up to the wall.
#[derive(Clone, Debug)]
pub(crate) struct Half(ArrayVec<Option<Side>, SIDE_CELLS>);

impl Half {
    /// How many halves have at most `reach` cells.
    pub(crate) const fn count(reach: usize) -> usize {
        (3_usize.pow(reach as u32 + 1) - 1) / 2
    }

    /// Every half of at most `reach` cells, in the order of [`Half::index`].
    pub(crate) fn all(reach: usize) -> Vec<Half> {
        let spell = |mut index: usize| {
            let mut cells = ArrayVec::new();
            while index > 0 {
                cells.push(CONTENTS[(index - 1) % 3]);
                index = (index - 1) / 3;
            }
            Half(cells)
        };
        (0..Half::count(reach)).map(spell).collect()
    }

    /// From two-bit codes as they are on the tape, nearest first.
    pub(super) fn from_codes(codes: impl Iterator<Item = usize>) -> Half {
        Half(codes.map_while(|code| CONTENTS.get(code).copied()).collect())
    }

    /// Its first `reach` cells as a number in bijective base three.
    pub(crate) fn index(&self, reach: usize) -> usize {
        let digit = |cell: &Option<Side>| cell.map_or(1, |side| 2 + side.index());
        self.0.iter().take(reach).rev().fold(0, |index, cell| index * 3 + digit(cell))
    }

    /// As `side` sees it, to whom an opposing stone is a wall: a bit for each own stone, and a last bit to end it.
    pub(crate) fn seen_by(&self, side: Side) -> usize {
        let open = self.0.iter().take_while(|&&cell| cell != Some(!side));
        let (bits, end) =
            open.fold((0, 1), |(bits, bit), cell| (bits + bit * usize::from(cell.is_some()), bit * 2));
        bits + end
    }

    pub(crate) fn with_colours_swapped(&self) -> Half {
        Half(self.0.iter().map(|cell| cell.map(|side| !side)).collect())
    }

    pub(crate) fn near(&self) -> Near {
        let has_stone = self.0.iter().take(NEAR_CELLS).any(Option::is_some);
        Near { index: self.index(NEAR_CELLS), has_stone }
    }
}

/// The part of a half that the network sees.
#[derive(Clone, Copy)]
pub(crate) struct Near {
    index: usize,
    has_stone: bool,
}

impl Near {
    /// The network's row for the line with these two halves. A line without stones has row 0.
    pub(crate) fn row(self, other: Near) -> u16 {
        let (low, high) = (self.index.min(other.index), self.index.max(other.index));
        if self.has_stone || other.has_stone { (high * (high + 1) / 2 + low) as u16 } else { 0 }
    }
}
