//! Rules, search and solvers for Hexabang, Gomoku, Renju, Connect Four and Othello.
//!
//! The engine has two layers. Outside is one concrete [`Game`], with plainly written rules, checked
//! play and undo. Inside, each family of games has a tuned board that a [`Searcher`] builds from the
//! game once a request. The crate does no I/O.
//!
//! ```
//! use hexabang_engine::{Game, SearchOptions};
//!
//! let mut game = Game::new("connect4".parse()?);
//! game.play_list("4,4,5,5")?;
//!
//! let mut options = SearchOptions::default();
//! options.depth = Some(4);
//! let report = game.search(&options)?;
//!
//! assert_eq!(report.score.win_in(), Some((game.turn(), 3)));
//! game.play(report.best)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod blocking;
mod connect4;
mod dispatch;
mod five;
mod game;
mod judge;
mod notation;
mod opening;
mod othello;
mod plain;
mod proof;
mod quick;
mod reflex;
mod rules;
mod score;
mod search;
mod side;
#[doc(hidden)]
pub mod variant;

pub use bench::{Benchmark, bench};
#[cfg(feature = "train")]
pub use connect4::tune as tune_connect4;
pub use dispatch::{GameOver, Searcher};
#[cfg(feature = "train")]
pub use five::train as train_five;
pub use five::{Weights, WeightsError};
pub use game::{DiagramError, Foul, Game, IllegalMove, MoveListError, Unreachable};
pub use judge::{Balance, BalanceError, OpeningChoice, Tactic, TacticKind, tactics};
pub use notation::{Cell, Move, ParseMoveError};
pub use opening::{Decision, Opening, OpeningError, OpeningRule, Participant, Prompt};
#[cfg(feature = "train")]
pub use othello::train as train_othello;
pub use proof::{
    Checkpoint, ProofError, ProofProgress, ProveError, Recovery, Verified, prove, verify, verify_with_effort,
};
pub use rules::{Rules, RulesError, Size};
pub use score::Score;
pub use search::{
    Line, ParseScoreBoundError, ParseStrategyError, Proof, Report, ScoreBound, SearchOptions, Solution,
    Strategy,
};
pub use side::{Outcome, ParseSideError, Side};
pub use variant::Variant;
