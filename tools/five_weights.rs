//! The weights that the trainer and the tuner of five in a row start from.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use hexabang_engine::{Variant, Weights, train_five, variant::Family};

/// The bytes of the weights in `file`, or else of those that the engine has for `game`.
pub(crate) fn read(game: Variant, file: Option<&Path>) -> Result<Vec<u8>> {
    ensure!(game.description().family == Family::Five, "{game} is not five in a row");
    let Some(path) = file else { return Ok(train_five::embedded_weights(game).to_vec()) };
    let checked = || -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take(Weights::MAX_BYTES as u64).read_to_end(&mut bytes)?;
        Weights::from_bytes(&bytes)?;
        Ok(bytes)
    };
    checked().with_context(|| format!("cannot read {}", path.display()))
}
