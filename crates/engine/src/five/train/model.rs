//! The network in floating point, with its gradient.
//!
//! Most lines are rare, so a row is learned as a sum: a part of its own, and parts that it shares with all
//! the lines that look the same to the mover, look the same to the opponent, or make the same two shapes.

use super::{
    layer::{Layer, add_scaled, dot},
    optimiser::Optimiser,
    samples::Sample,
};
use crate::{
    Side,
    five::{
        board::{
            half::{Half, NEAR_CELLS, ROWS},
            shape::{Scoring, Shapes},
        },
        network::{
            self, FEATURE_CEILING, FEATURE_ONE, FEATURES, HIDDEN, LAYER_WEIGHT_ONE, OUTPUT_WEIGHT_ONE, VIEW,
        },
    },
};

/// Where each kind of part starts in the list of parts.
const VIEWS: usize = 2 << NEAR_CELLS;
const OWN_PARTS: usize = ROWS;
const OPPOSING_PARTS: usize = OWN_PARTS + VIEWS * VIEWS;
const SHAPE_PARTS: usize = OPPOSING_PARTS + VIEWS * VIEWS;
const PARTS: usize = SHAPE_PARTS + 64;

/// The layers follow the parts among the parameters, in the order of a weights file. The sums over the board
/// are large, and so are the units; a layer learns better from them shrunk.
const HIDDEN_LAYER: Layer<FEATURES, HIDDEN> = Layer { start: PARTS * VIEW, input_scale: 0.25 };
const FOCUS_LAYER: Layer<HIDDEN, FEATURES> = Layer { start: HIDDEN_LAYER.end(), input_scale: 0.25 };
const OUTPUT_LAYER: Layer<HIDDEN, 1> = Layer { start: FOCUS_LAYER.end(), input_scale: 1.0 };
pub(super) const PARAMETERS: usize = OUTPUT_LAYER.end();

const CEILING: f32 = FEATURE_CEILING as f32 / FEATURE_ONE as f32;
/// The weight of the loss on the move against the loss on the value.
const CHOICE_WEIGHT: f32 = 0.3;
/// The decay of a row's own part is strong: it should hold only what the shared parts cannot.
const OWN_DECAY: f32 = 0.5;
const SHARED_DECAY: f32 = 0.01;

type Features = [f32; FEATURES];

/// With `libm`, since the systems' own `exp` differ in the last bit, and so would the weights.
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

pub(super) struct Model {
    parameters: Vec<f32>,
    /// For each row, the parts of the mover's view and of the opponent's.
    parts: Vec<[[usize; 4]; 2]>,
    /// The parts added up.
    rows: Vec<Features>,
}

pub(super) struct Gradient {
    parameters: Vec<f32>,
    rows: Vec<Features>,
    /// Room for one sample's cells.
    cells: Vec<Features>,
}

impl Gradient {
    pub(super) fn new() -> Gradient {
        Gradient { parameters: vec![0.0; PARAMETERS], rows: vec![[0.0; FEATURES]; ROWS], cells: Vec::new() }
    }
}

pub(super) struct Loss {
    pub(super) value: f32,
    pub(super) choice: Option<f32>,
}

impl Model {
    pub(super) fn random() -> Model {
        let mut rng = fastrand::Rng::with_seed(1);
        let spread = |at| match at {
            _ if at < OWN_PARTS * VIEW || (FOCUS_LAYER.start..FOCUS_LAYER.biases()).contains(&at) => 0.0,
            _ if at < HIDDEN_LAYER.start => 0.1,
            _ => 0.4,
        };
        Model::new((0..PARAMETERS).map(|at| (rng.f32() - 0.5) * spread(at)).collect())
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Model> {
        let numbers = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        (bytes.len() == 4 * PARAMETERS).then(|| Model::new(numbers.collect()))
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.parameters.iter().flat_map(|number| number.to_le_bytes()).collect()
    }

    fn new(parameters: Vec<f32>) -> Model {
        let own = parts_of_rows();
        let parts =
            own.iter().zip(network::swapped_rows()).map(|(&row, swapped)| [row, own[usize::from(swapped)]]);
        let mut model = Model { parameters, parts: parts.collect(), rows: vec![[0.0; FEATURES]; ROWS] };
        model.add_up_rows();
        model
    }

    /// Row 0, the line without stones, stays zero: that is why the size of the board does not matter.
    fn add_up_rows(&mut self) {
        let parameters = self.parameters.as_chunks::<VIEW>().0;
        for (row, parts) in self.rows.iter_mut().zip(&self.parts).skip(1) {
            *row = [0.0; FEATURES];
            for (view, parts) in row.chunks_exact_mut(VIEW).zip(parts) {
                parts.iter().for_each(|&part| add_scaled(view, &parameters[part], 1.0));
            }
        }
    }

    pub(super) fn quantise(&self) -> Vec<i16> {
        let rows = self.rows.iter().flat_map(|row| &row[..VIEW]).map(|feature| feature * FEATURE_ONE as f32);
        rows.chain(HIDDEN_LAYER.scaled(&self.parameters, LAYER_WEIGHT_ONE, FEATURE_ONE))
            .chain(FOCUS_LAYER.scaled(&self.parameters, LAYER_WEIGHT_ONE, FEATURE_ONE))
            .chain(OUTPUT_LAYER.scaled(&self.parameters, OUTPUT_WEIGHT_ONE, FEATURE_ONE))
            .map(|number| number.round() as i16)
            .collect()
    }

    /// Adds the sample's share to `gradient`. A name that starts with `by` is a slope of the loss.
    pub(super) fn backpropagate(&self, sample: &Sample, gradient: &mut Gradient) -> Loss {
        let Gradient { parameters: slopes, rows: by_rows, cells } = gradient;
        cells.clear();
        cells.extend(sample.cells.iter().map(|&rows| self.cell_features(rows)));
        let mut sums = [0.0; FEATURES];
        cells.iter().for_each(|cell| add_scaled(&mut sums, cell, 1.0));
        let units = HIDDEN_LAYER.forward(&self.parameters, &sums).map(|unit| unit.max(0.0));
        let [logit] = OUTPUT_LAYER.forward(&self.parameters, &units);
        let focus = FOCUS_LAYER.forward(&self.parameters, &units);

        let (value, by_logit) = value_loss(logit, sample.value);
        let moves = &cells[..sample.moves];
        let (choice, by_promises) = sample.choice.map(|choice| choice_loss(moves, &focus, choice)).unzip();
        let by_promises = by_promises.unwrap_or_default();

        let mut by_focus = [0.0; FEATURES];
        moves.iter().zip(&by_promises).for_each(|(cell, &slope)| add_scaled(&mut by_focus, cell, slope));
        let mut by_units = FOCUS_LAYER.backward(&self.parameters, &units, &by_focus, slopes);
        add_scaled(&mut by_units, &OUTPUT_LAYER.backward(&self.parameters, &units, &[by_logit], slopes), 1.0);
        let by_units = std::array::from_fn(|at| if units[at] > 0.0 { by_units[at] } else { 0.0 });
        let by_sums = HIDDEN_LAYER.backward(&self.parameters, &sums, &by_units, slopes);
        for (index, (rows, cell)) in sample.cells.iter().zip(cells).enumerate() {
            let mut by_cell = by_sums;
            add_scaled(&mut by_cell, &focus, by_promises.get(index).copied().unwrap_or(0.0));
            pass_to_rows(by_cell, cell, *rows, by_rows);
        }
        Loss { value, choice }
    }

    fn cell_features(&self, rows: [u16; 4]) -> Features {
        let [a, b, c, d] = rows.map(|row| &self.rows[usize::from(row)]);
        let mut features = [0.0; FEATURES];
        for at in 0..FEATURES {
            features[at] = (a[at] + b[at] + c[at] + d[at]).clamp(0.0, CEILING);
        }
        features
    }

    /// Moves the parameters against `gradient`, and empties that.
    pub(super) fn step(&mut self, optimiser: &mut Optimiser, gradient: &mut Gradient, rate: f32) {
        self.share_out_rows(gradient);
        let decay = |at| if at < OWN_PARTS * VIEW { OWN_DECAY } else { SHARED_DECAY };
        optimiser.step(&mut self.parameters, &mut gradient.parameters, rate, decay);
        self.add_up_rows();
    }

    fn share_out_rows(&self, gradient: &mut Gradient) {
        let by_parts = gradient.parameters.as_chunks_mut::<VIEW>().0;
        for (row, parts) in gradient.rows.iter_mut().zip(&self.parts) {
            for (view, parts) in row.chunks_exact(VIEW).zip(parts) {
                parts.iter().for_each(|&part| add_scaled(&mut by_parts[part], view, 1.0));
            }
            *row = [0.0; FEATURES];
        }
    }
}

/// The loss on the value, and its slope by the logit.
fn value_loss(logit: f32, target: f32) -> (f32, f32) {
    let guess = sigmoid(logit);
    (target * surprise(guess) + (1.0 - target) * surprise(1.0 - guess), guess - target)
}

/// The loss on the choice among `moves`, and its slope by each one's promise.
fn choice_loss(moves: &[Features], focus: &Features, choice: usize) -> (f32, Vec<f32>) {
    // Lower odds would be subnormal numbers, which are slow.
    const LOWEST_LOGIT: f32 = -30.0;
    let promises: Vec<f32> = moves.iter().map(|cell| dot(cell, focus)).collect();
    let highest = promises.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> =
        promises.iter().map(|promise| libm::expf((promise - highest).max(LOWEST_LOGIT))).collect();
    let total: f32 = odds.iter().sum();
    let slope = |(index, odds): (usize, &f32)| CHOICE_WEIGHT * (odds / total - f32::from(index == choice));
    (surprise(odds[choice] / total), odds.iter().enumerate().map(slope).collect())
}

fn surprise(chance: f32) -> f32 {
    -chance.max(1e-6).ln()
}

/// Only the features that are neither off nor at their ceiling depend on the cell's rows.
#[inline(always)]
fn pass_to_rows(mut by_cell: Features, cell: &Features, rows: [u16; 4], by_rows: &mut [Features]) {
    for (slope, &feature) in by_cell.iter_mut().zip(cell) {
        *slope = if feature > 0.0 && feature < CEILING { *slope } else { 0.0 };
    }
    for row in rows.into_iter().filter(|&row| row != 0) {
        add_scaled(&mut by_rows[usize::from(row)], &by_cell, 1.0);
    }
}

/// The four parts of each row, as the first player sees it.
fn parts_of_rows() -> Vec<[usize; 4]> {
    let (halves, mut shapes) = (Half::all(NEAR_CELLS), Shapes::new(Scoring::FiveOrMore));
    let mut parts = vec![[0; 4]; ROWS];
    for (left, right) in halves.iter().flat_map(|left| halves.iter().map(move |right| (left, right))) {
        let [own, opposing] = Side::BOTH.map(|side| (left.seen_by(side), right.seen_by(side)));
        let either_way = |(one, other): (usize, usize)| one.min(other) * VIEWS + one.max(other);
        let both_shapes = shapes.of(own.0, own.1) as usize * 8 + shapes.of(opposing.0, opposing.1) as usize;
        let row = usize::from(left.near().row(right.near()));
        parts[row] = [
            row,
            OWN_PARTS + either_way(own),
            OPPOSING_PARTS + either_way(opposing),
            SHAPE_PARTS + both_shapes,
        ];
    }
    parts
}
