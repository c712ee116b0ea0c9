//! Trying other weights for the solver's order of moves.

use std::cell::Cell;

use super::order::{Table, WEIGHTS};
use crate::{Game, SearchOptions};

thread_local! {
    /// The solver of a build with the tuner reads its weights from here.
    pub(super) static ON_TRIAL: Cell<&'static Table> = const { Cell::new(&WEIGHTS) };
}

/// A whole set of weights. It prints as the Rust that `order.rs` holds.
#[derive(Clone, Copy)]
pub struct Ordering(Table);

impl Ordering {
    /// The weights that the engine has.
    pub fn embedded() -> Ordering {
        Ordering(WEIGHTS)
    }

    /// Every number in it.
    pub fn numbers_mut(&mut self) -> impl Iterator<Item = &mut i32> {
        self.0.iter_mut().flat_map(|weights| weights.each()).map(|(_, number)| number)
    }

    /// The nodes that solving each of `games` takes, with one thread and no book. Each call keeps a few hundred
    /// bytes for good, which spares the solver a parameter that only the tuner needs.
    pub fn nodes_to_solve(&self, games: &[Game]) -> Vec<u64> {
        let options = SearchOptions { book: false, table_bytes: Some(1 << 20), ..SearchOptions::default() };
        let before = ON_TRIAL.replace(Box::leak(Box::new(self.0)));
        let nodes =
            games.iter().map(|game| game.solve(&options).map_or(0, |solution| solution.nodes)).collect();
        ON_TRIAL.set(before);
        nodes
    }
}

impl std::fmt::Display for Ordering {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut table = self.0;
        let columns = table.each_mut().map(|weights| weights.each());
        for (row, (name, _)) in columns[0].iter().enumerate() {
            writeln!(f, "{name}: {:?},", columns.each_ref().map(|column| *column[row].1))?;
        }
        Ok(())
    }
}
