//! The network in floating point, with its gradient and its optimiser (AdamW).
//!
//! Most lines are rare, so a row is learned as a sum: a part of its own, and parts that it shares with all
//! the lines that look the same to the mover, look the same to the opponent, or make the same two shapes.

use super::samples::Sample;
use crate::{
    Side,
    five::{
        board::{
            half::{Half, NEAR_CELLS, ROWS},
            shape::{Scoring, Shapes},
        },
        network::{
            self, FEATURE_CEILING, FEATURE_ONE, FEATURES, HIDDEN, HIDDEN_WEIGHT_ONE, OUTPUT_WEIGHT_ONE, VIEW,
        },
    },
};

/// Where each kind of part starts in the list of parts.
const VIEWS: usize = 2 << NEAR_CELLS;
const OWN_PARTS: usize = ROWS;
const OPPOSING_PARTS: usize = OWN_PARTS + VIEWS * VIEWS;
const SHAPE_PARTS: usize = OPPOSING_PARTS + VIEWS * VIEWS;
const PARTS: usize = SHAPE_PARTS + 64;

/// Where each layer starts among the parameters. From the head on, the order is that of a weights file.
const HEAD: usize = PARTS * VIEW;
const HIDDEN_BIAS: usize = HEAD + HIDDEN * FEATURES;
const OUTPUT: usize = HIDDEN_BIAS + HIDDEN;
const OUTPUT_BIAS: usize = OUTPUT + HIDDEN;
const PROMISE: usize = OUTPUT_BIAS + 1;
const PARAMETERS: usize = PROMISE + FEATURES;

/// The sums over the board are large; the hidden layer learns better from them shrunk by this.
const SUM_SCALE: f32 = 0.25;
const CEILING: f32 = FEATURE_CEILING as f32 / FEATURE_ONE as f32;
/// No parameter grows beyond this, so that the integer network cannot overflow.
const LARGEST: f32 = 7.9;
/// The weight of the loss on the move against the loss on the value.
const CHOICE_WEIGHT: f32 = 0.15;
/// The decay of a row's own part is strong: it should hold only what the shared parts cannot.
const OWN_DECAY: f32 = 0.3;
const SHARED_DECAY: f32 = 0.01;

type Features = [f32; FEATURES];

pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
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

pub(super) struct Optimiser {
    mean: Vec<f32>,
    square: Vec<f32>,
    steps: i32,
}

pub(super) struct Loss {
    pub(super) value: f32,
    pub(super) choice: Option<f32>,
}

impl Model {
    pub(super) fn random() -> Model {
        let mut rng = fastrand::Rng::with_seed(1);
        let spread = |at| {
            if at < OWN_PARTS * VIEW {
                0.0
            } else if at < HEAD {
                0.1
            } else {
                0.4
            }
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
        let one = |at| match at {
            ..HIDDEN_BIAS => HIDDEN_WEIGHT_ONE as f32 * SUM_SCALE,
            HIDDEN_BIAS..OUTPUT | OUTPUT_BIAS => FEATURE_ONE as f32,
            _ => OUTPUT_WEIGHT_ONE as f32,
        };
        let rows = self.rows.iter().flat_map(|row| &row[..VIEW]).map(|feature| feature * FEATURE_ONE as f32);
        let head = (HEAD..PARAMETERS).map(|at| self.parameters[at] * one(at));
        rows.chain(head).map(|number| number.round() as i16).collect()
    }

    /// Adds the sample's share to `gradient`.
    pub(super) fn backpropagate(&self, sample: &Sample, gradient: &mut Gradient) -> Loss {
        gradient.cells.clear();
        gradient.cells.extend(sample.cells.iter().map(|&rows| self.cell_features(rows)));
        let mut sums = [0.0; FEATURES];
        gradient.cells.iter().for_each(|cell| add_scaled(&mut sums, cell, SUM_SCALE));
        let (value, by_sums) = self.learn_value(&sums, sample.value, &mut gradient.parameters);
        let (choice, by_promise) = self.learn_choice(sample, gradient).unzip();
        let (by_promise, promise) = (by_promise.unwrap_or_default(), self.promise_weights());
        for (index, (rows, cell)) in sample.cells.iter().zip(&gradient.cells).enumerate() {
            let mut slope = by_sums;
            add_scaled(&mut slope, &promise, by_promise.get(index).copied().unwrap_or(0.0));
            for (slope, &feature) in slope.iter_mut().zip(cell) {
                *slope = if feature > 0.0 && feature < CEILING { *slope } else { 0.0 };
            }
            for &row in rows.iter().filter(|&&row| row != 0) {
                add_scaled(&mut gradient.rows[usize::from(row)], &slope, 1.0);
            }
        }
        Loss { value, choice }
    }

    fn cell_features(&self, rows: [u16; 4]) -> Features {
        let mut features = [0.0; FEATURES];
        rows.iter().for_each(|&row| add_scaled(&mut features, &self.rows[usize::from(row)], 1.0));
        features.iter_mut().for_each(|feature| *feature = feature.clamp(0.0, CEILING));
        features
    }

    fn promise_weights(&self) -> Features {
        std::array::from_fn(|at| self.parameters[PROMISE + at])
    }

    /// The loss on the value, and its slope by each cell's features.
    fn learn_value(&self, sums: &Features, target: f32, gradient: &mut [f32]) -> (f32, Features) {
        let weights = self.parameters[HEAD..HIDDEN_BIAS].as_chunks::<FEATURES>().0;
        let hidden: [f32; HIDDEN] = std::array::from_fn(|unit| {
            (dot(&weights[unit], sums) + self.parameters[HIDDEN_BIAS + unit]).max(0.0)
        });
        let guess =
            sigmoid(dot(&hidden, &self.parameters[OUTPUT..OUTPUT_BIAS]) + self.parameters[OUTPUT_BIAS]);
        let error = guess - target;
        gradient[OUTPUT_BIAS] += error;
        add_scaled(&mut gradient[OUTPUT..OUTPUT_BIAS], &hidden, error);
        let mut by_sums = [0.0; FEATURES];
        for unit in (0..HIDDEN).filter(|&unit| hidden[unit] > 0.0) {
            let slope = error * self.parameters[OUTPUT + unit];
            gradient[HIDDEN_BIAS + unit] += slope;
            add_scaled(&mut gradient[HEAD + unit * FEATURES..][..FEATURES], sums, slope);
            add_scaled(&mut by_sums, &weights[unit], slope * SUM_SCALE);
        }
        let surprise = |chance: f32| -chance.max(1e-6).ln();
        (target * surprise(guess) + (1.0 - target) * surprise(1.0 - guess), by_sums)
    }

    /// The loss on the choice of move, and its slope by each move's promise.
    fn learn_choice(&self, sample: &Sample, gradient: &mut Gradient) -> Option<(f32, Vec<f32>)> {
        let (choice, weights) = (sample.choice?, self.promise_weights());
        let mut slopes: Vec<f32> =
            gradient.cells[..sample.moves].iter().map(|cell| dot(cell, &weights)).collect();
        let highest = slopes.iter().copied().fold(f32::MIN, f32::max);
        slopes.iter_mut().for_each(|promise| *promise = (*promise - highest).exp());
        let total: f32 = slopes.iter().sum();
        let loss = -(slopes[choice] / total).max(1e-6).ln();
        for (index, (slope, cell)) in slopes.iter_mut().zip(&gradient.cells).enumerate() {
            *slope = CHOICE_WEIGHT * (*slope / total - f32::from(index == choice));
            add_scaled(&mut gradient.parameters[PROMISE..], cell, *slope);
        }
        Some((loss, slopes))
    }

    pub(super) fn optimiser(&self) -> Optimiser {
        Optimiser { mean: vec![0.0; PARAMETERS], square: vec![0.0; PARAMETERS], steps: 0 }
    }

    /// Moves the parameters against `gradient`, and empties that.
    pub(super) fn step(&mut self, optimiser: &mut Optimiser, gradient: &mut Gradient, rate: f32) {
        const MEAN_KEPT: f32 = 0.9;
        const SQUARE_KEPT: f32 = 0.995;
        const WARM_UP_STEPS: f32 = 100.0;
        const SMALLEST_SCALE: f32 = 0.01;
        self.share_out_rows(gradient);
        optimiser.steps += 1;
        let rate = rate * (optimiser.steps as f32 / WARM_UP_STEPS).min(1.0);
        let unbiased = 1.0 / (1.0 - SQUARE_KEPT.powi(optimiser.steps));
        let moments = optimiser.mean.iter_mut().zip(&mut optimiser.square);
        for (at, ((parameter, slope), (mean, square))) in
            self.parameters.iter_mut().zip(&mut gradient.parameters).zip(moments).enumerate()
        {
            // The tiny constant keeps the moments of unused parts away from the slow subnormal numbers.
            let slope = std::mem::take(slope) + 1e-12;
            *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * slope;
            *square = SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * slope * slope;
            let decay = if at < OWN_PARTS * VIEW { OWN_DECAY } else { SHARED_DECAY };
            let change = *mean / ((*square * unbiased).sqrt() + SMALLEST_SCALE) + decay * *parameter;
            *parameter = (*parameter - rate * change).clamp(-LARGEST, LARGEST);
        }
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

#[inline(always)]
fn add_scaled(sums: &mut [f32], addends: &[f32], scale: f32) {
    sums.iter_mut().zip(addends).for_each(|(sum, addend)| *sum += addend * scale);
}

/// In eight lanes, since the compiler may not reorder a sum of floats to vectorise it.
#[inline(always)]
fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (one, other) in one.as_chunks::<8>().0.iter().zip(other.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += one[lane] * other[lane]);
    }
    lanes.iter().sum()
}
