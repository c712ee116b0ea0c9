//! The NBoard protocol for Othello, version 2, as NTest's "NBoard Protocol" specifies it.

mod engine;
mod manager;

pub(super) use engine::Engine;
use hexabang_engine::Variant;
pub(super) use manager::Manager;

/// The only game, at its usual size.
pub(super) const GAME: Variant = Variant::Othello;
/// Our scores count a disc as this much; NBoard's count it as 1.
const DISC: f64 = 100.0;
