//! Showing without a search that a side can never make five.
//!
//! If the empty cells can be put into pairs so that every window open to the attacker holds a whole pair,
//! the defender answers each stone with its partner and no window is ever filled. In Hexabang the partner
//! must then be playable: the two cells touch, or both touch a stone already.

use arrayvec::ArrayVec;

use crate::{
    Side, Variant,
    five::board::{Board, Id},
};

/// A set of the cells that were empty at the root.
type Cells = u128;

pub(super) const MOST_CELLS: usize = Cells::BITS as usize;
/// With more open windows than this there are too few cells to pair.
const MOST_WINDOWS: usize = 160;
/// The search for a pairing gives up after so many tries.
const PATIENCE: u32 = 60;

pub(super) struct Pairing {
    attacker: Side,
    ids: Vec<Id>,
    /// For each cell, those that touch it.
    neighbours: Vec<Cells>,
    /// The empty cells of each window that was open to the attacker at the root.
    windows: Vec<Cells>,
    /// Black in Renju may be forbidden to answer.
    defender_is_free: bool,
}

impl Pairing {
    /// The board has at most [`MOST_CELLS`] empty cells.
    pub(super) fn new(board: &Board, attacker: Side) -> Pairing {
        let ids: Vec<Id> = (0..board.spots().len() as Id).filter(|&id| board.stone(id).is_none()).collect();
        let set = |id: Id| ids.binary_search(&id).map_or(0, |index| 1 << index);
        let touching = |&id: &Id| {
            board.rules().neighbours(board.cell(id)).filter_map(|cell| board.id(cell)).map(set).sum()
        };
        let open = board.stretches().filter(|&stretch| board.stones_if_open(stretch, attacker).is_some());
        Pairing {
            attacker,
            neighbours: ids.iter().map(touching).collect(),
            windows: open.map(|stretch| board.cells_of(stretch).iter().copied().map(set).sum()).collect(),
            defender_is_free: board.rules().variant() != Variant::Renju || attacker == Side::First,
            ids,
        }
    }

    /// Whether a pairing was found, whoever is to move. False means nothing.
    pub(super) fn holds(&self, board: &Board) -> bool {
        let (mut attacking, mut defending, mut playable) = (0, 0, 0);
        for (index, &id) in self.ids.iter().enumerate() {
            match board.stone(id) {
                Some(side) if side == self.attacker => attacking |= 1 << index,
                Some(_) => defending |= 1 << index,
                None => playable |= Cells::from(board.is_playable(id)) << index,
            }
        }
        let mut open = ArrayVec::<Cells, MOST_WINDOWS>::new();
        let mut windows = self.windows.iter().filter(|&window| window & defending == 0);
        if !windows.all(|window| open.try_push(window & !attacking).is_ok()) {
            return false;
        }
        open.is_empty() || (self.defender_is_free && self.pair_up(&mut open, 0, playable, &mut { PATIENCE }))
    }

    /// Covers the window with the fewest free cells first, by the pairs that cover the most windows.
    fn pair_up(&self, open: &mut [Cells], paired: Cells, playable: Cells, patience: &mut u32) -> bool {
        let Some(tightest) = open.iter().map(|window| window & !paired).min_by_key(|free| free.count_ones())
        else {
            return true;
        };
        let mut pairs = ArrayVec::<(usize, Cells), 10>::new();
        for one in members(tightest) {
            let may_answer = self.neighbours[one] | if playable >> one & 1 == 1 { playable } else { 0 };
            for other in members(tightest & may_answer).filter(|&other| other > one) {
                let pair = 1 << one | 1 << other;
                pairs.push((open.iter().filter(|&window| window & pair != pair).count(), pair));
            }
        }
        pairs.sort_by_key(|&(uncovered, _)| uncovered);
        pairs.into_iter().any(|(_, pair)| {
            *patience = patience.saturating_sub(1);
            *patience > 0 && self.pair_up(uncovered_first(open, pair), paired | pair, playable, patience)
        })
    }
}

/// Moves the windows that do not hold `pair` to the front, and returns them.
fn uncovered_first(windows: &mut [Cells], pair: Cells) -> &mut [Cells] {
    let mut kept = 0;
    for index in 0..windows.len() {
        if windows[index] & pair != pair {
            windows.swap(kept, index);
            kept += 1;
        }
    }
    &mut windows[..kept]
}

fn members(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        first
    })
}
