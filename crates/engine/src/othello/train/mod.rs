//! Learns the evaluation of 8x8 Othello from self-play. This is a tool, not a stable interface.
//!
//! A round is `play` with the current weights, then `fit` to the games so far. Weights and
//! games are byte strings, so that the caller owns all files.

mod fit;
mod games;
mod network;
mod rows;
#[cfg(test)]
mod tests;

pub use fit::{Fit, Fitted, fit};
pub use games::{Play, play};

/// The trainer was given bytes that it did not write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[doc(hidden)]
pub enum FormatError {
    #[error("not Othello weights of this version")]
    Weights,
    #[error("not Othello training games of this version")]
    Games,
}

/// Weights that know nothing.
pub fn blank_weights() -> Vec<u8> {
    let sharing = rows::Sharing::new();
    network::Network::new(sharing.vectors, &mut fastrand::Rng::with_seed(0)).export(&sharing)
}
