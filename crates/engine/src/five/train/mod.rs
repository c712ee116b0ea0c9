//! Training the five-in-a-row networks on the engine's own games. Files are the caller's business.

mod cells;
mod choice;
mod layer;
mod model;
mod optimiser;
mod ply;
mod rows;
mod samples;
mod selfplay;
mod tuning;

use model::{Gradient, Loss, Model};
use optimiser::Optimiser;
use samples::Sample;
pub use selfplay::SelfPlay;
pub use tuning::Tuner;

use super::network::file;
pub use super::search::Constants;
use crate::{Variant, WeightsError};

const BATCH: usize = 2048;
/// One game in this many is kept out of training, to measure the loss on.
const HELD_OUT_EVERY: usize = 40;

/// The file of weights that the engine has for `variant`.
pub fn embedded_weights(variant: Variant) -> &'static [u8] {
    file::embedded(variant).0
}

/// A file of weights that knows nothing.
pub fn random_weights() -> Vec<u8> {
    file::write_blocks(&[model::random_block()])
}

/// The positions of some games, as the network sees them. They take about 400 kB a game.
#[derive(Default)]
pub struct Positions {
    taught: Vec<Sample>,
    held_out: Vec<Sample>,
}

impl Positions {
    /// `games` has a line of [`SelfPlay::game`] for each. A line that is not one is refused by its number,
    /// unless it starts with `#`. `lambda` is how much of a position's target is the next position's; the rest is
    /// the score of its own search.
    pub fn of_games(games: &str, lambda: f32) -> Result<Positions, usize> {
        let mut positions = Positions::default();
        for (index, line) in games.lines().enumerate().filter(|(_, line)| !line.starts_with('#')) {
            let pile =
                if index % HELD_OUT_EVERY == 0 { &mut positions.held_out } else { &mut positions.taught };
            pile.extend(samples::of_game(line, lambda).ok_or(index + 1)?);
        }
        Ok(positions)
    }

    /// Adds the positions of other games.
    pub fn append(&mut self, mut other: Positions) {
        self.taught.append(&mut other.taught);
        self.held_out.append(&mut other.held_out);
    }

    /// Keeps only the positions that are held out.
    pub fn into_held_out(self) -> Positions {
        Positions { taught: Vec::new(), ..self }
    }
}

/// A network in floating point, while it learns.
pub struct Trainer {
    model: Model,
    optimiser: Optimiser,
    /// One for each thread.
    gradients: Vec<Gradient>,
    rng: fastrand::Rng,
}

impl Trainer {
    /// Goes on from a file of weights. Where the rules treat the colours differently, so does the network.
    pub fn new(variant: Variant, weights: &[u8], threads: usize) -> Result<Trainer, WeightsError> {
        let model = Model::new(&file::read_blocks(weights)?, variant.description().has_fouls);
        Ok(Trainer {
            optimiser: Optimiser::new(model.parameter_count()),
            gradients: (0..threads.max(1)).map(|_| Gradient::new(&model)).collect(),
            rng: fastrand::Rng::with_seed(1),
            model,
        })
    }

    /// Learns from each position once, at a rate that goes from the first of `rates` to the second.
    pub fn fit(&mut self, positions: &mut Positions, rates: [f32; 2]) {
        self.rng.shuffle(&mut positions.taught);
        let batches = positions.taught.chunks(BATCH);
        let change = (rates[1] - rates[0]) / batches.len() as f32;
        for (index, batch) in batches.enumerate() {
            self.backpropagate(batch);
            self.model.step(&mut self.optimiser, &mut self.gradients, rates[0] + change * index as f32);
        }
    }

    fn backpropagate(&mut self, batch: &[Sample]) {
        let (model, shares) = (&self.model, batch.chunks(batch.len().div_ceil(self.gradients.len())));
        std::thread::scope(|scope| {
            for (share, gradient) in shares.zip(&mut self.gradients) {
                scope
                    .spawn(move || share.iter().for_each(|sample| _ = model.backpropagate(sample, gradient)));
            }
        });
    }

    /// The mean cross-entropy of the values and of the moves, on the games that were held out.
    pub fn loss(&self, positions: &Positions) -> (f32, f32) {
        let mut unused = Gradient::new(&self.model);
        let losses: Vec<Loss> =
            positions.held_out.iter().map(|one| self.model.backpropagate(one, &mut unused)).collect();
        let mean = |all: Vec<f32>| all.iter().sum::<f32>() / all.len().max(1) as f32;
        (
            mean(losses.iter().map(|loss| loss.value).collect()),
            mean(losses.iter().filter_map(|loss| loss.choice).collect()),
        )
    }

    /// The network in integers, as a file.
    pub fn weights(&self) -> Vec<u8> {
        file::write_blocks(&self.model.blocks())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Weights;

    #[test]
    fn weights_pass_through_the_trainer_unchanged() {
        for variant in [Variant::Hexabang, Variant::Gomoku, Variant::Renju] {
            let file = embedded_weights(variant);
            assert!(Trainer::new(variant, file, 1).unwrap().weights() == file, "{variant}");
        }
    }

    #[test]
    fn fitting_lowers_the_loss_and_tells_renjus_colours_apart() {
        let variant = Variant::Renju;
        let player = SelfPlay::new(variant, Weights::from_bytes(embedded_weights(variant)).unwrap(), 100);
        let games: Vec<String> = (0..12).map(|seed| player.game(seed)).collect();
        let mut positions = Positions::of_games(&games.join("\n"), 0.5).unwrap();
        let mut trainer = Trainer::new(variant, &random_weights(), 2).unwrap();
        let before = trainer.loss(&positions);
        (0..20).for_each(|_| trainer.fit(&mut positions, [0.03; 2]));
        assert!(trainer.loss(&positions).1 < before.1 - 0.2);
        let blocks = file::read_blocks(&trainer.weights()).unwrap();
        assert!(blocks[0] != blocks[1]);
        let saved = Trainer::new(variant, &trainer.weights(), 1).unwrap();
        assert_eq!(saved.loss(&positions), trainer.loss(&positions), "the file holds what was fitted");
    }
}
