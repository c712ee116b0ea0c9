//! Stochastic gradient descent over the positions of self-play games.

use arrayvec::ArrayVec;

use super::network::{Network, UNIT};
use super::rows::Sharing;
use super::{FormatError, games};
use crate::othello::board::Board;
use crate::othello::discs::Discs;
use crate::othello::eval::{DISC, EXTRAS, Weights, extras, head};
use crate::othello::kernel::{Kernel, Portable, accelerated, with_kernel};
use crate::othello::midgame::Node;
use crate::othello::patterns::{LAYOUT, PATTERNS, States};
use crate::search::pages::prefetch;

/// One game in this many is kept out of the fit, to measure it by.
const HELD_OUT: usize = 40;
/// A vector that is used in more than this share of the positions takes smaller steps.
const COMMON: f32 = 0.01;
/// One position in this many is enough to tell which vectors are common.
const CENSUS_STEP: usize = 16;

/// The settings of a fit.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// How much a position's target leans on how its game went on (1) and not on its own search (0).
    pub lambda: f32,
    /// The size of the first steps. It falls steadily to zero.
    pub rate: f32,
    /// How many passes over the positions.
    pub epochs: usize,
}

/// The outcome of a fit.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// The new weights, in the format that the engine embeds.
    pub weights: Vec<u8>,
    /// How many positions they were fitted to.
    pub positions: usize,
    /// The root mean square error on held-out games in discs, with 1 to 10 squares empty, 11 to 20 and so on.
    pub errors: [f32; 6],
}

#[derive(Clone, Copy)]
struct Sample {
    board: Board,
    /// In discs.
    target: f32,
}

/// Learns weights afresh from the files of `games`.
pub fn fit(games: &[Vec<u8>], settings: Fit) -> Result<Fitted, FormatError> {
    let (mut samples, mut held_out) = (Vec::new(), Vec::new());
    for file in games {
        games::for_each_target(file, settings.lambda, |game, board, target| {
            let set = if game % HELD_OUT == HELD_OUT - 1 { &mut held_out } else { &mut samples };
            set.push(Sample { board, target });
        })?;
    }
    let sharing = Sharing::new();
    let network = with_kernel!(|kernel| descend(kernel, &sharing, &mut samples, settings));
    let weights = network.export(&sharing);
    let errors = errors(Weights::read(&weights).ok_or(FormatError::Weights)?, &held_out);
    Ok(Fitted { weights, positions: samples.len(), errors })
}

type Used = ArrayVec<u32, { 2 * PATTERNS + EXTRAS }>;

/// The vectors whose sum stands for `board`.
#[inline(always)]
fn vectors_used(kernel: impl Kernel, sharing: &Sharing, board: Board) -> Used {
    let (states, mut used) = (States::of(board), Used::new());
    let patterns = LAYOUT.starts.iter().zip(states.0).map(|(start, state)| start + usize::from(state));
    for row in patterns.chain(extras(board, [kernel.moves(board), kernel.moves(board.passed())])) {
        let (own, core) = sharing.vectors_of[row];
        used.push(own);
        used.extend(core);
    }
    used
}

/// For each vector, the size of its steps next to a rare one's.
fn paces(sharing: &Sharing, samples: &[Sample]) -> Vec<f32> {
    let mut uses = vec![0_u32; sharing.vectors];
    for sample in samples.iter().step_by(CENSUS_STEP) {
        vectors_used(Portable, sharing, sample.board).iter().for_each(|&vector| uses[vector as usize] += 1);
    }
    let common = COMMON * (samples.len() / CENSUS_STEP + 1) as f32;
    uses.into_iter().map(|uses| (1.0 + uses as f32 / common).sqrt().recip()).collect()
}

fn descend(kernel: impl Kernel, sharing: &Sharing, samples: &mut [Sample], settings: Fit) -> Network {
    accelerated!(kernel, {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut network = Network::new(sharing.vectors, &mut rng);
        rng.shuffle(samples);
        let paces = paces(sharing, samples);
        let steps = settings.epochs * samples.len();
        let mut ahead: Option<(Sample, Used)> = None;
        // Each step fetches the next one's vectors, which are scattered over megabytes.
        for (step, &next) in samples.iter().cycle().take(steps).enumerate() {
            let next_used = vectors_used(kernel, sharing, next.board);
            for &vector in &next_used {
                prefetch(&network.vectors[vector as usize]);
            }
            if let Some((sample, used)) = &ahead {
                let rate = settings.rate * (1.0 - step as f32 / steps as f32);
                network.learn(head(sample.board), used, sample.target / UNIT, rate, &paces);
            }
            ahead = Some((next, next_used));
        }
        network
    })
}

fn errors(weights: Weights<'_>, samples: &[Sample]) -> [f32; 6] {
    let mut totals = [(0.0, 0_u32); 6];
    for &Sample { board, target } in samples {
        let estimate = Node::root(board).evaluate(Portable, weights) as f32 / DISC as f32;
        let (squares, count) = &mut totals[(board.empties() as usize - 1) / 10];
        (*squares, *count) = (*squares + f64::from(estimate - target).powi(2), *count + 1);
    }
    totals.map(|(squares, count)| (squares / f64::from(count.max(1))).sqrt() as f32)
}
