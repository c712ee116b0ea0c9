//! The network in floating point, with its gradient.

use super::{
    cells::Cells,
    choice::{Choice, PolicyWeights},
    layer::{Layer, add_scaled},
    optimiser::Optimiser,
    rows::{Row, Rows, SHARED_DECAY},
    samples::Sample,
};
use crate::{
    Side,
    five::network::{
        CONTEXTS, FEATURE_ONE, FEATURES, HIDDEN, LAYER_WEIGHT_ONE, LEARNED_ROWS, OUTPUT_WEIGHT_ONE, OUTPUTS,
        VIEW,
    },
};

/// The layers of a head, in the order of a weights file. The sums over the board are large, and so are the
/// units; a layer learns better from them shrunk.
const HIDDEN_LAYER: Layer<FEATURES, HIDDEN> =
    Layer { start: 0, input_scale: 0.25, weight_one: LAYER_WEIGHT_ONE };
const POLICY_LAYER: Layer<HIDDEN, { FEATURES + CONTEXTS }> =
    Layer { start: HIDDEN_LAYER.end(), input_scale: 0.25, weight_one: LAYER_WEIGHT_ONE };
const OUTPUT_LAYER: Layer<HIDDEN, OUTPUTS> =
    Layer { start: POLICY_LAYER.end(), input_scale: 1.0, weight_one: OUTPUT_WEIGHT_ONE };
const HEAD: usize = OUTPUT_LAYER.end();

/// The weight of the squared loss on the predicted error against the loss on the value.
const ERROR_WEIGHT: f32 = 0.06;
/// Logits beyond this all mean the same, a game that is decided.
const DECIDED: f32 = 4.0;

/// With `libm`, since the systems' own `exp` differ in the last bit, and so would the weights.
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-logit))
}

pub(super) struct Model {
    /// Those of the rows, and then one head, or one for each side to move.
    parameters: Vec<f32>,
    rows: Rows,
    heads: usize,
    /// The heads as a file will have them. Their inputs are large, so unforeseen rounding would shift every score.
    rounded_heads: Vec<f32>,
}

pub(super) struct Gradient {
    heads: Vec<f32>,
    rows: Vec<Row>,
    cells: Cells,
}

impl Gradient {
    pub(super) fn new(model: &Model) -> Gradient {
        Gradient {
            heads: vec![0.0; model.heads * HEAD],
            rows: vec![Row::default(); LEARNED_ROWS],
            cells: Cells::default(),
        }
    }
}

pub(super) struct Loss {
    pub(super) value: f32,
    pub(super) choice: Option<f32>,
}

impl Model {
    /// From the blocks of a weights file. If the colours do not differ, only the first block counts.
    pub(super) fn new(blocks: &[Vec<i16>], colours_differ: bool) -> Model {
        let heads = 1 + usize::from(colours_differ);
        let blocks = Side::BOTH.map(|side| &blocks[side.index() % heads % blocks.len()][..]);
        let rows = Rows::new(blocks, colours_differ);
        let mut parameters = vec![0.0; rows.parameter_count()];
        for block in &blocks[..heads] {
            parameters.extend(
                block[LEARNED_ROWS * VIEW..]
                    .iter()
                    .zip(head_ones())
                    .map(|(&number, one)| f32::from(number) / one),
            );
        }
        let rounded_heads = rounded(&parameters[rows.parameter_count()..]);
        Model { parameters, rows, heads, rounded_heads }
    }

    pub(super) fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    pub(super) fn blocks(&self) -> Vec<Vec<i16>> {
        let block = |&side: &Side| {
            let head = self.head(side).iter().zip(head_ones()).map(|(parameter, one)| parameter * one);
            self.rows.scaled(side).chain(head).map(|number| number.round() as i16).collect()
        };
        Side::BOTH[..self.heads].iter().map(block).collect()
    }

    fn head(&self, mover: Side) -> &[f32] {
        &self.rounded_heads[mover.index() % self.heads * HEAD..][..HEAD]
    }

    /// Adds the sample's share to `gradient`. A name that starts with `by` is a slope of the loss.
    pub(super) fn backpropagate(&self, sample: &Sample, gradient: &mut Gradient) -> Loss {
        let Gradient { heads: by_heads, rows: by_rows, cells } = gradient;
        let (head, by_head) =
            (self.head(sample.mover), &mut by_heads[sample.mover.index() % self.heads * HEAD..]);
        let sums = turned(cells.forward(sample, &self.rows.sums), sample.mover);
        let units = HIDDEN_LAYER.forward(head, &sums).map(|unit| unit.max(0.0));
        let [logit, predicted_error] = OUTPUT_LAYER.forward(head, &units);
        let policy_weights = PolicyWeights::from(turned(POLICY_LAYER.forward(head, &units), sample.mover));

        let (value, by_logit) = value_loss(logit, sample.value);
        let by_error = ERROR_WEIGHT * (predicted_error - disagreement(logit, sample.searched));
        let choice = Choice::backpropagate(sample, &policy_weights, cells, &self.rows.sums, by_rows);

        let mut by_units =
            POLICY_LAYER.backward(head, &units, &turned(choice.by_weights.joined(), sample.mover), by_head);
        add_scaled(&mut by_units, &OUTPUT_LAYER.backward(head, &units, &[by_logit, by_error], by_head), 1.0);
        let by_units = std::array::from_fn(|at| if units[at] > 0.0 { by_units[at] } else { 0.0 });
        let by_sums = turned(HIDDEN_LAYER.backward(head, &sums, &by_units, by_head), sample.mover);
        cells.pass_back(sample, &by_sums, &policy_weights.on_features, &choice.by_coarse_policy, by_rows);
        Loss { value, choice: choice.loss }
    }

    /// Moves the parameters against the sum of `gradients`, and empties those.
    pub(super) fn step(&mut self, optimiser: &mut Optimiser, gradients: &mut [Gradient], rate: f32) {
        let (mut slopes, heads_start) = (vec![0.0; self.parameters.len()], self.rows.parameter_count());
        for gradient in gradients {
            self.rows.share_out(&gradient.rows, &mut slopes);
            slopes[heads_start..].iter_mut().zip(&gradient.heads).for_each(|(sum, slope)| *sum += slope);
            gradient.rows.fill(Row::default());
            gradient.heads.fill(0.0);
        }
        let decay = |part| if part * VIEW < heads_start { Rows::decay(part) } else { SHARED_DECAY };
        optimiser.step(&mut self.parameters, &slopes, rate, decay);
        self.rows.add_up(&self.parameters);
        self.rounded_heads = rounded(&self.parameters[heads_start..]);
    }
}

fn rounded(heads: &[f32]) -> Vec<f32> {
    let with_ones = heads.chunks(HEAD).flat_map(|head| head.iter().zip(head_ones()));
    with_ones.map(|(parameter, one)| (parameter * one).round() / one).collect()
}

/// For each parameter of a head, the integer that stands for 1.0.
fn head_ones() -> impl Iterator<Item = f32> {
    HIDDEN_LAYER.ones().chain(POLICY_LAYER.ones()).chain(OUTPUT_LAYER.ones())
}

/// Small random numbers, but for the empty line's row and the policy layer, so that no move is preferred.
pub(super) fn random_block() -> Vec<i16> {
    let mut rng = fastrand::Rng::with_seed(1);
    let rows = (0..LEARNED_ROWS * VIEW).map(|at| if at < VIEW { 0.0 } else { 0.05 * FEATURE_ONE as f32 });
    let is_policy = |at| (POLICY_LAYER.start..POLICY_LAYER.biases()).contains(&at);
    let head = head_ones().enumerate().map(|(at, one)| if is_policy(at) { 0.0 } else { 0.4 * one });
    rows.chain(head).map(|spread| ((rng.f32() - 0.5) * spread).round() as i16).collect()
}

/// The loss on the value, and its slope by the logit.
fn value_loss(logit: f32, target: f32) -> (f32, f32) {
    let guess = sigmoid(logit);
    (target * surprise(guess) + (1.0 - target) * surprise(1.0 - guess), guess - target)
}

fn disagreement(logit: f32, other: f32) -> f32 {
    (logit.clamp(-DECIDED, DECIDED) - other.clamp(-DECIDED, DECIDED)).abs()
}

pub(super) fn surprise(chance: f32) -> f32 {
    -chance.max(1e-6).ln()
}

/// The cells have the first player's view first, and a head the mover's.
fn turned<const N: usize>(mut numbers: [f32; N], mover: Side) -> [f32; N] {
    if mover == Side::Second {
        let (features, contexts) = numbers.split_at_mut(FEATURES);
        for both in [features, contexts] {
            let (first, second) = both.split_at_mut(both.len() / 2);
            first.swap_with_slice(second);
        }
    }
    numbers
}
