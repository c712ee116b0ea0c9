//! What the network sees of a cell beyond its own patterns: the cells along its lines, and those between them.

use std::sync::LazyLock;

use super::{
    Board, Id,
    geometry::{Geometry, WALL},
    half::{Half, NEAR_CELLS, SIDE_CELLS},
    tape::Tape,
};
use crate::Side;

/// How many kinds of place there are between two lines. On squares the first is a knight's move.
pub(crate) const PLACES: usize = 3;
/// How many ways a side can see [`NEAR_CELLS`] in one direction, as [`Half::seen_by`] numbers them.
pub(crate) const HALF_VIEWS: usize = 2 << NEAR_CELLS;

/// The places between lines that are one, two and three rows away: each as the steps along its row, and its kind.
/// Those on the other side are the same, backwards.
type Places = [&'static [(isize, usize)]; 3];

const SQUARE_PLACES: Places = [
    &[(-3, 1), (-2, 0), (2, 0), (3, 1)],
    &[(-3, 2), (-1, 0), (1, 0), (3, 2)],
    &[(-2, 2), (-1, 1), (1, 1), (2, 2)],
];
/// The way to another row is slanted, so near a jagged edge a cell may be missed. That costs the network little.
const HEX_PLACES: Places =
    [&[(-2, 1), (-1, 0), (2, 0), (3, 1)], &[(-1, 1), (1, 0), (3, 1)], &[(1, 1), (2, 1)]];

/// The cells in one direction from a cell.
pub(crate) struct Ray {
    /// Nearest first. Those from a wall on are [`Id::MAX`].
    pub(crate) cells: [Id; NEAR_CELLS],
    /// For each side, how it sees the line: `HALF_VIEWS` times this direction, plus the opposite one.
    pub(crate) views: [usize; 2],
}

/// The stones of a board, without all that is worked out from them.
#[derive(Clone, Copy)]
pub(crate) struct Vicinity<'a> {
    geometry: &'a Geometry,
    tape: &'a Tape,
    axes: usize,
}

/// For the codes of the four slots after a cell, and then of the four before one: how each side sees them.
static VIEWS: LazyLock<[[[u8; 2]; 256]; 2]> = LazyLock::new(|| {
    let codes = |bits: usize| (0..NEAR_CELLS).map(move |cell| bits >> (2 * cell) & 3);
    let views = |half: Half| Side::BOTH.map(|side| half.seen_by(side) as u8);
    [
        std::array::from_fn(|bits| views(Half::from_codes(codes(bits)))),
        std::array::from_fn(|bits| views(Half::from_codes(codes(bits).rev()))),
    ]
});

impl Board {
    #[inline]
    pub(crate) fn vicinity(&self) -> Vicinity<'_> {
        Vicinity { geometry: &self.geometry, tape: &self.tape, axes: self.axes }
    }
}

impl Vicinity<'_> {
    /// Visits the cells near `id` that are on none of its lines, each with the kind of its place.
    #[inline(always)]
    pub(crate) fn between_lines(self, id: Id, mut visit: impl FnMut(Id, usize)) {
        self.between_lines_or_walls(id, |cell, kind| {
            if cell != WALL {
                visit(cell, kind);
            }
        });
    }

    /// The same, but may also visit [`Id::MAX`] for a place that is off the board.
    #[inline(always)]
    pub(crate) fn between_lines_or_walls(self, id: Id, visit: impl FnMut(Id, usize)) {
        if self.axes == 3 {
            self.visit_places(id, 2, HEX_PLACES, visit);
        } else {
            self.visit_places(id, 1, SQUARE_PLACES, visit);
        }
    }

    /// The rows are the lines of the first axis, and the axis `across` leads from one to the next.
    #[inline(always)]
    fn visit_places(self, id: Id, across: usize, places: Places, mut visit: impl FnMut(Id, usize)) {
        let Geometry { slots, tape, .. } = self.geometry;
        let around = |slot: u32| &tape[slot as usize - NEAR_CELLS..][..2 * NEAR_CELLS + 1];
        let column = around(slots[id as usize][across]);
        for (rows, places) in (1..).zip(places) {
            for sign in [1, -1] {
                let Some(slots) = slots.get(column[NEAR_CELLS.wrapping_add_signed(sign * rows)] as usize)
                else {
                    continue;
                };
                let row = around(slots[0]);
                for &(steps, kind) in places {
                    visit(row[NEAR_CELLS.wrapping_add_signed(sign * steps)], kind);
                }
            }
        }
    }

    /// Visits both directions of each line through `id`.
    #[inline(always)]
    pub(crate) fn rays(self, id: Id, mut visit: impl FnMut(Ray)) {
        let [after, before] = &*VIEWS;
        for &slot in &self.geometry.slots[id as usize][..self.axes] {
            let window = self.tape.window(slot);
            let after = after[usize::from((window >> (2 * SIDE_CELLS + 2)) as u8)];
            let before = before[usize::from((window >> (2 * (SIDE_CELLS - NEAR_CELLS))) as u8)];
            let views = |near: [u8; 2], far: [u8; 2]| {
                [0, 1].map(|side| usize::from(near[side]) * HALF_VIEWS + usize::from(far[side]))
            };
            let ids = &self.geometry.tape[slot as usize - NEAR_CELLS..][..2 * NEAR_CELLS + 1];
            visit(Ray { cells: [ids[5], ids[6], ids[7], ids[8]], views: views(after, before) });
            visit(Ray { cells: [ids[3], ids[2], ids[1], ids[0]], views: views(before, after) });
        }
    }
}

/// A [`Vicinity`] that outlives its board.
#[cfg(feature = "train")]
pub(crate) struct Snapshot {
    geometry: std::sync::Arc<Geometry>,
    tape: Tape,
}

#[cfg(feature = "train")]
impl Snapshot {
    pub(crate) fn of(board: &Board) -> Snapshot {
        Snapshot { geometry: board.geometry.clone(), tape: board.tape.clone() }
    }

    pub(crate) fn vicinity(&self) -> Vicinity<'_> {
        Vicinity { geometry: &self.geometry, tape: &self.tape, axes: self.geometry.rules.axes().len() }
    }
}

#[cfg(test)]
mod tests {
    use std::iter::repeat;

    use super::*;
    use crate::{Cell, Game};

    fn between_lines(rules: &str, cell: Cell) -> Vec<(Cell, usize)> {
        let (board, mut found) = (Board::new(&Game::new(rules.parse().unwrap())), Vec::new());
        board
            .vicinity()
            .between_lines(board.id(cell).unwrap(), |id, kind| found.push((board.cell(id), kind)));
        found.sort();
        found
    }

    #[test]
    fn on_squares_the_cells_between_lines_are_the_rest_of_a_seven_by_seven() {
        let rules: crate::Rules = "gomoku:8x7".parse().unwrap();
        for centre in rules.cells() {
            let with_kind = |cell: Cell| {
                let (dx, dy) = ((cell.x - centre.x).abs(), (cell.y - centre.y).abs());
                let kind = [(2, 1), (3, 1), (3, 2)].iter().position(|&at| at == (dx.max(dy), dx.min(dy)))?;
                Some((cell, kind))
            };
            let mut expected: Vec<_> = rules.cells().filter_map(with_kind).collect();
            expected.sort();
            assert_eq!(between_lines("gomoku:8x7", centre), expected);
        }
    }

    #[test]
    fn on_hexagons_they_are_the_rest_of_those_within_three_steps() {
        let (rules, centre): (crate::Rules, _) = ("hexabang".parse().unwrap(), Cell::new(7, 7));
        let steps = |from: Cell, count: i32| {
            let ways = rules.axes().iter().flat_map(move |&axis| [(axis, count), (axis, -count)]);
            ways.map(move |(axis, count)| rules.step(from, axis, count))
        };
        let in_line: Vec<Cell> = (0..=3).flat_map(|count| steps(centre, count)).collect();
        let with_kind =
            |kind| steps(centre, kind + 1).flat_map(|cell| steps(cell, 1)).zip(repeat(kind as usize));
        let mut expected: Vec<_> =
            (0..2).flat_map(with_kind).filter(|(cell, _)| !in_line.contains(cell)).collect();
        expected.sort();
        expected.dedup_by_key(|(cell, _)| *cell);
        assert_eq!(expected.len(), 18);
        assert_eq!(between_lines("hexabang", centre), expected);
    }
}
