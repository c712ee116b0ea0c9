//! Who plays, and how moves are got from those who are not human.
//!
//! A [`Player`] is a description. A [`Generator`] is one at work: it holds a player to the rules and the
//! time, and leaves the asking to `local`, `shp` or `foreign`, none of which knows of it.

mod foreign;
mod generator;
mod lines;
mod local;
mod player;
pub(crate) mod process;
mod request;
pub(crate) mod setback;
pub(crate) mod shp;

pub use foreign::{ServeError, serve};
pub use generator::Generator;
pub use local::LocalAi;
pub use player::{Address, Dialect, Player, PlayerError, PlayerKind, Program};
pub use request::{Answer, Ask, Notice, Thought};
pub(crate) use shp::TOKEN_ADVICE;
pub use shp::{Access, AccessError, Credentials, connect, greet, serves_several};
