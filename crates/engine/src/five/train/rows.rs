//! The rows of the network while it learns: those that it started from, plus corrections.
//!
//! Most lines are rare, so a row's correction is a sum: a part of its own, and parts that it shares with the rows
//! that are like it in some way. In a game whose colours differ, each colour has a second set of parts to itself.

use super::{cells::Features, layer::add_scaled};
use crate::{
    Side,
    five::{
        board::{
            half::{Half, NEAR_CELLS},
            shape::{Scoring, Shapes},
            vicinity::HALF_VIEWS,
        },
        network::{self, FEATURE_ONE, GATE_ROWS, LEARNED_ROWS, PLACE_ROWS, VIEW},
    },
};

/// Where each kind of part starts in a set. The rows' own come first.
const PLAYERS_PARTS: usize = LEARNED_ROWS;
const OPPONENTS_PARTS: usize = PLAYERS_PARTS + HALF_VIEWS * HALF_VIEWS;
const SHAPE_PARTS: usize = OPPONENTS_PARTS + HALF_VIEWS * HALF_VIEWS;
const GATE_SHAPE_PARTS: usize = SHAPE_PARTS + 64;
const GATE_NEAR_PARTS: usize = GATE_SHAPE_PARTS + 8;
const GATE_FAR_PARTS: usize = GATE_NEAR_PARTS + HALF_VIEWS;
const PARTS: usize = GATE_FAR_PARTS + HALF_VIEWS;

/// The decay of a row's own part is strong: it should hold only what the shared parts cannot.
const OWN_DECAY: f32 = 0.5;
pub(super) const SHARED_DECAY: f32 = 0.01;

type View = [f32; VIEW];

/// The first player's view, and the second's.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row(pub(super) [View; 2]);

impl Row {
    #[inline(always)]
    pub(super) fn both(&self) -> &Features {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub(super) fn both_mut(&mut self) -> &mut Features {
        bytemuck::cast_mut(&mut self.0)
    }
}

pub(super) struct Rows {
    start: Vec<Row>,
    /// For each row and view, its parts.
    parts: Vec<[Vec<u32>; 2]>,
    swapped: Vec<u16>,
    colours_differ: bool,
    /// The start and the parts, added up and rounded as a file will have them.
    pub(super) sums: Vec<Row>,
}

impl Rows {
    /// `blocks` has one for each side.
    pub(super) fn new(blocks: [&[i16]; 2], colours_differ: bool) -> Rows {
        let (swapped, shared) = (network::swapped_rows(), parts_of_rows());
        let as_seen = || swapped.iter().enumerate().map(|(row, &swapped)| [row, usize::from(swapped)]);
        let view = |side: usize, row: usize| {
            blocks[side].as_chunks::<VIEW>().0[row].map(|number| f32::from(number) / FEATURE_ONE as f32)
        };
        let parts = |side: usize, row: usize| {
            let of_colour =
                shared[row].iter().filter(|_| colours_differ).map(|part| part + PARTS * (1 + side));
            shared[row].iter().copied().chain(of_colour).map(|part| part as u32).collect()
        };
        let start: Vec<Row> =
            as_seen().map(|[first, second]| Row([view(0, first), view(1, second)])).collect();
        let parts = as_seen().map(|[first, second]| [parts(0, first), parts(1, second)]).collect();
        Rows { sums: start.clone(), start, parts, swapped, colours_differ }
    }

    pub(super) fn parameter_count(&self) -> usize {
        PARTS * VIEW * if self.colours_differ { 3 } else { 1 }
    }

    pub(super) fn decay(part: usize) -> f32 {
        let has_others = matches!(part % PARTS, ..PLACE_ROWS | GATE_ROWS..LEARNED_ROWS);
        if has_others { OWN_DECAY } else { SHARED_DECAY }
    }

    pub(super) fn add_up(&mut self, parameters: &[f32]) {
        const ONE: f32 = FEATURE_ONE as f32;
        let values = parameters.as_chunks::<VIEW>().0;
        for ((sum, start), parts) in self.sums.iter_mut().zip(&self.start).zip(&self.parts) {
            for (side, parts) in parts.iter().enumerate() {
                let mut view = start.0[side];
                parts.iter().for_each(|&part| add_scaled(&mut view, &values[part as usize], 1.0));
                view.iter_mut().for_each(|number| *number = (*number * ONE).round_ties_even() * ONE.recip());
                sum.0[side] = view;
            }
        }
    }

    /// Adds the slopes by the rows to those by their parts.
    pub(super) fn share_out(&self, by_rows: &[Row], by_parameters: &mut [f32]) {
        let by_parts = by_parameters.as_chunks_mut::<VIEW>().0;
        for (by_row, parts) in by_rows.iter().zip(&self.parts) {
            for (by_view, parts) in by_row.0.iter().zip(parts) {
                parts.iter().for_each(|&part| add_scaled(&mut by_parts[part as usize], by_view, 1.0));
            }
        }
    }

    /// The numbers that start the block of `side`.
    pub(super) fn scaled(&self, side: Side) -> impl Iterator<Item = f32> {
        let row = move |row| if side == Side::First { row } else { usize::from(self.swapped[row]) };
        (0..LEARNED_ROWS)
            .flat_map(move |at| self.sums[row(at)].0[side.index()])
            .map(|number| number * FEATURE_ONE as f32)
    }
}

/// The parts of each row, as the first player sees it. A line is like those that look the same to the player, look
/// the same to the opponent, or make the same two shapes.
fn parts_of_rows() -> Vec<Vec<usize>> {
    let (halves, mut shapes) = (Half::all(NEAR_CELLS), Shapes::new(Scoring::FiveOrMore));
    let mut parts: Vec<_> = (0..LEARNED_ROWS).map(|row| vec![row]).collect();
    for (left, right) in halves.iter().flat_map(|left| halves.iter().map(move |right| (left, right))) {
        let [own, opposing] = Side::BOTH.map(|side| (left.seen_by(side), right.seen_by(side)));
        let either_way = |(one, other): (usize, usize)| one.min(other) * HALF_VIEWS + one.max(other);
        let [own_shape, opposing_shape] = [own, opposing].map(|(one, other)| shapes.of(one, other) as usize);
        let (line, gate) =
            (usize::from(left.near().row(right.near())), GATE_ROWS + own.0 * HALF_VIEWS + own.1);
        parts[line] = vec![
            line,
            PLAYERS_PARTS + either_way(own),
            OPPONENTS_PARTS + either_way(opposing),
            SHAPE_PARTS + own_shape * 8 + opposing_shape,
        ];
        parts[gate] =
            vec![gate, GATE_SHAPE_PARTS + own_shape, GATE_NEAR_PARTS + own.0, GATE_FAR_PARTS + own.1];
    }
    // The line without stones stays zero: that is why the size of the board does not matter.
    parts[0].clear();
    parts
}
