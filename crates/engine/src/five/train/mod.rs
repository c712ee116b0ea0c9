//! Training the five-in-a-row network on the engine's own games. Files are the caller's business.

mod layer;
mod model;
mod optimiser;
mod samples;
mod selfplay;

use model::{Gradient, Loss, Model};
use optimiser::Optimiser;
use samples::Sample;
pub use selfplay::SelfPlay;

const BATCH: usize = 1024;
/// One game in so many is kept out of training, to measure the loss on.
const HELD_OUT_EVERY: usize = 40;

/// A network in floating point, and the positions that it learns from.
pub struct Trainer {
    model: Model,
    samples: Vec<Sample>,
    held_out: Vec<Sample>,
}

impl Trainer {
    /// Goes on from a [`Trainer::checkpoint`] or, with none, from small random numbers.
    /// `None` if the checkpoint is of another shape of network.
    pub fn new(checkpoint: Option<&[u8]>) -> Option<Trainer> {
        let model = checkpoint.map_or_else(|| Some(Model::random()), Model::from_bytes)?;
        Some(Trainer { model, samples: Vec::new(), held_out: Vec::new() })
    }

    /// Adds the positions of `games`, which has a line of [`SelfPlay::game`] for each.
    /// A line that is not one is refused by its number.
    pub fn add_games(&mut self, games: &str) -> Result<(), usize> {
        let swapped = super::network::swapped_rows();
        for (index, line) in games.lines().enumerate() {
            let pile = if index % HELD_OUT_EVERY == 0 { &mut self.held_out } else { &mut self.samples };
            pile.extend(samples::of_game(line, &swapped).ok_or(index + 1)?);
        }
        Ok(())
    }

    /// How many positions it learns from.
    pub fn positions(&self) -> usize {
        self.samples.len()
    }

    /// Learns from `epochs` passes over the positions, at a rate that falls from `rate` to nothing.
    pub fn fit(&mut self, epochs: usize, rate: f32, seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut optimiser = Optimiser::new(model::PARAMETERS);
        let mut gradient = Gradient::new();
        let batches = self.samples.len().div_ceil(BATCH);
        for epoch in 0..epochs {
            rng.shuffle(&mut self.samples);
            for (index, batch) in self.samples.chunks(BATCH).enumerate() {
                batch.iter().for_each(|sample| _ = self.model.backpropagate(sample, &mut gradient));
                let done = (epoch * batches + index) as f32 / (epochs * batches) as f32;
                self.model.step(&mut optimiser, &mut gradient, rate * (1.0 - done));
            }
        }
    }

    /// The mean cross-entropy of the values and of the moves, on the games that were held out.
    pub fn loss(&self) -> (f32, f32) {
        let mut unused = Gradient::new();
        let losses: Vec<Loss> =
            self.held_out.iter().map(|one| self.model.backpropagate(one, &mut unused)).collect();
        let mean = |all: Vec<f32>| all.iter().sum::<f32>() / all.len().max(1) as f32;
        (
            mean(losses.iter().map(|loss| loss.value).collect()),
            mean(losses.iter().filter_map(|loss| loss.choice).collect()),
        )
    }

    /// Everything that [`Trainer::new`] needs to go on.
    pub fn checkpoint(&self) -> Vec<u8> {
        self.model.to_bytes()
    }

    /// The network in integers, as the engine embeds it.
    pub fn weights(&self) -> Vec<u8> {
        self.model.quantise().into_iter().flat_map(i16::to_le_bytes).collect()
    }
}
