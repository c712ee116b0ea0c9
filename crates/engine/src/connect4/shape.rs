//! Where the cells of a board lie among the bits: column after column, each from the bottom, with a clear
//! bit above it so that no pattern runs on into the next.

use super::bits::Bits;
use crate::Move;

pub(super) const MAX_WIDTH: usize = 16;

#[derive(Clone)]
pub(super) struct Shape<B> {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) cells: B,
    pub(super) bottom: B,
    /// The top row and every second one below it. If a player answers each move in the same column, these
    /// are the cells that it gets; on a board of even height they are the even rows.
    pub(super) upper: B,
    /// Empty beyond the width.
    pub(super) columns: [B; MAX_WIDTH],
}

impl<B: Bits> Shape<B> {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let select = |wanted: &dyn Fn(u32, u32) -> bool| {
            let cells = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
            let bits = cells.filter(|&(x, y)| wanted(x, y)).map(|(x, y)| B::bit(x * B::stride(height) + y));
            bits.fold(B::NONE, B::bitor)
        };
        Shape {
            width,
            height,
            cells: select(&|_, _| true),
            bottom: select(&|_, y| y == 0),
            upper: select(&|_, y| (height - y) % 2 == 1),
            columns: std::array::from_fn(|column| select(&|x, _| x as usize == column)),
        }
    }

    #[inline(always)]
    pub(super) fn stride(&self) -> u32 {
        B::stride(self.height)
    }

    /// The steps of the axes that cross columns: the rows first, then the diagonals. A column's step is 1.
    #[inline(always)]
    pub(super) fn across(&self) -> [u32; 3] {
        [self.stride(), self.stride() - 1, self.stride() + 1]
    }

    /// The steps of all four axes.
    #[inline(always)]
    pub(super) fn axes(&self) -> [u32; 4] {
        [1, self.stride(), self.stride() - 1, self.stride() + 1]
    }

    #[inline(always)]
    pub(super) fn column_of(&self, index: u32) -> usize {
        (index / self.stride()) as usize
    }

    /// The move that fills the first of `cells`.
    pub(super) fn written(&self, cells: B) -> Move {
        Move::Drop(self.column_of(cells.first()) as u8)
    }

    /// Grows by one with each column towards the middle.
    pub(super) fn centrality(&self, column: usize) -> i32 {
        (column as i32).min(self.width as i32 - 1 - column as i32)
    }

    /// The bit above each column's stones, on the board or not.
    #[inline(always)]
    pub(super) fn surface(&self, occupied: B) -> B {
        (occupied << 1 | self.bottom) ^ occupied
    }

    /// The cells, empty or not, that would give `stones` four in a row.
    #[inline(always)]
    pub(super) fn completions(&self, stones: B) -> B {
        let mut found = stones << 1 & stones << 2 & stones << 3;
        for step in self.across() {
            let (before, after) =
                (stones << step & stones << (2 * step), stones >> step & stones >> (2 * step));
            found = found | before & (stones << (3 * step) | stones >> step);
            found = found | after & (stones >> (3 * step) | stones << step);
        }
        found & self.cells
    }

    /// Each column from the bottom up to and including its lowest mark; all of a column that has none.
    #[inline(always)]
    pub(super) fn up_to(&self, marks: B) -> B {
        let marks = marks | self.bottom << self.height;
        (marks.minus(self.bottom) ^ marks) & self.cells
    }

    /// The columns that hold a mark.
    #[inline(always)]
    pub(super) fn columns_with(&self, marks: B) -> B {
        let lids = self.bottom << self.height;
        let marked = !lids.minus(marks) & lids;
        marked.minus(marked >> self.height)
    }

    #[inline(always)]
    pub(super) fn mirror(&self, bits: B) -> B {
        bits.mirror_bytes(self.width).unwrap_or_else(|| {
            let (stride, first_column) = (self.stride(), self.columns[0] | self.columns[0] << 1);
            let take_column =
                |(image, rest): (B, B), _| (image << stride | rest & first_column, rest >> stride);
            (0..self.width).fold((B::NONE, bits), take_column).0
        })
    }
}
