//! What every game's search shares: the request, its limits, the table and the root of the tree.
//!
//! A family of games plugs in by implementing [`Family`]. Its board is a [`Position`], which gives it
//! perft and strategy 0; its strategy 1 is a [`Tree`] that [`deepen`] drives.

mod budget;
mod count;
mod job;
mod options;
pub(crate) mod pages;
mod position;
mod report;
mod root;
mod searcher;
pub(crate) mod table;

#[cfg(feature = "train")]
pub(crate) use budget::Limits;
pub(crate) use budget::{Budget, Interrupted};
pub(crate) use count::count;
pub(crate) use job::{Family, Finding, Job, Progress, Verdict};
pub use options::{ParseStrategyError, SearchOptions, Strategy};
pub(crate) use position::{Position, perft};
pub use report::{Line, Proof, Report, Solution};
pub(crate) use root::{Tree, Window, deepen};
pub(crate) use searcher::position_rng;
pub use searcher::{GameOver, Searcher};
