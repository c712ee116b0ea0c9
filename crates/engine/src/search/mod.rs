//! What every game's search shares: the request, its limits, the table and the root of the tree.
//!
//! A family of games plugs in by implementing [`Family`]. Its board is a [`Position`], which gives it
//! perft and strategy 0; its strategy 1 is a [`Tree`] that [`deepen`] drives. Nothing here calls
//! a family; the options only carry five in a row's weights.

mod budget;
mod count;
mod finding;
mod job;
mod options;
pub(crate) mod pages;
mod position;
mod report;
mod root;
pub(crate) mod table;
mod tree;

pub(crate) use budget::{Budget, Interrupted, Limits, Searched, time_limit};
pub(crate) use count::count;
pub(crate) use finding::Finding;
pub(crate) use job::{Family, Job, Progress, position_rng};
pub use options::{SearchOptions, Strategy};
pub(crate) use position::{Position, perft};
pub use report::{Line, Proof, Report, ScoreBound, Solution};
pub(crate) use root::deepen;
pub(crate) use tree::{Tree, Window};
