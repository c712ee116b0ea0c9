//! Where the stones are: an array on a bounded board, a map on the unbounded one.

use std::collections::HashMap;

use crate::{Cell, Rules, Side};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stones {
    owners: Owners,
    /// Oldest first, so that nothing depends on the order of a hash map.
    order: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Owners {
    Dense { width: i32, cells: Vec<Option<Side>> },
    Sparse(HashMap<Cell, Side>),
}

impl Stones {
    pub(super) fn new(rules: Rules) -> Stones {
        let owners = match rules.dimensions() {
            Some((width, height)) => Owners::Dense { width, cells: vec![None; (width * height) as usize] },
            None => Owners::Sparse(HashMap::new()),
        };
        Stones { owners, order: Vec::new() }
    }

    /// A cell that is off the board has no stone.
    #[inline]
    pub(super) fn get(&self, cell: Cell) -> Option<Side> {
        match &self.owners {
            Owners::Dense { width, cells } => *cells.get(index(*width, cell)?)?,
            Owners::Sparse(map) => look_up(map, cell),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Cell, Side)> + '_ {
        self.order.iter().filter_map(|&cell| Some((cell, self.get(cell)?)))
    }

    /// The cells that have stones, oldest first.
    pub(super) fn cells(&self) -> &[Cell] {
        &self.order
    }

    pub(super) fn push(&mut self, cell: Cell, side: Side) {
        self.set(cell, Some(side));
        self.order.push(cell);
    }

    pub(super) fn pop(&mut self) {
        if let Some(cell) = self.order.pop() {
            self.set(cell, None);
        }
    }

    pub(super) fn flip<'a>(&mut self, cells: impl Iterator<Item = &'a Cell>) {
        for &cell in cells {
            self.set(cell, self.get(cell).map(|side| !side));
        }
    }

    fn set(&mut self, cell: Cell, owner: Option<Side>) {
        match (&mut self.owners, owner) {
            (Owners::Dense { width, cells }, _) => cells[(cell.y * *width + cell.x) as usize] = owner,
            (Owners::Sparse(map), Some(side)) => _ = map.insert(cell, side),
            (Owners::Sparse(map), None) => _ = map.remove(&cell),
        }
    }
}

/// Apart from [`Stones::get`], which the hashing would make too long to inline.
#[inline(never)]
fn look_up(map: &HashMap<Cell, Side>, cell: Cell) -> Option<Side> {
    map.get(&cell).copied()
}

#[inline]
fn index(width: i32, cell: Cell) -> Option<usize> {
    let row_start = usize::from(u8::try_from(cell.y).ok()?) * width as usize;
    (0..width).contains(&cell.x).then(|| row_start + cell.x as usize)
}
