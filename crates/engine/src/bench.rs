//! A fixed piece of work for each game: its time measures speed, and its node count pins behaviour.

use std::time::Duration;

use crate::{Game, SearchOptions, connect4, five, othello};

/// Positions of one game to search to one depth.
pub(crate) struct Suite {
    pub(crate) name: &'static str,
    pub(crate) rules: &'static str,
    pub(crate) depth: u32,
    /// Move lists.
    pub(crate) positions: &'static [&'static str],
}

/// What [`bench()`] measured for one game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Benchmark {
    pub name: &'static str,
    /// The positions visited. It is the same on every machine, and so is a signature of the search.
    pub nodes: u64,
    /// The time that one thread took.
    pub time: Duration,
}

#[doc(hidden)]
impl Benchmark {
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-9)) as u64
    }
}

/// Searches each game's fixed positions with strategy 1, a game each time the iterator is advanced.
/// `depth` replaces the depths that the games have by default.
pub fn bench(depth: Option<u32>) -> impl Iterator<Item = Benchmark> {
    suites().map(move |suite| {
        let options =
            SearchOptions { depth: depth.or(Some(suite.depth)), book: false, ..SearchOptions::default() };
        let reports = suite.games().filter_map(|game| game.search(&options).ok());
        let (nodes, time) =
            reports.fold((0, Duration::ZERO), |sum, one| (sum.0 + one.nodes, sum.1 + one.time));
        Benchmark { name: suite.name, nodes, time }
    })
}

fn suites() -> impl Iterator<Item = &'static Suite> {
    [five::BENCH, connect4::BENCH, othello::BENCH].into_iter().flatten()
}

impl Suite {
    fn games(&self) -> impl Iterator<Item = Game> {
        self.positions.iter().filter_map(|moves| {
            let mut game = Game::new(self.rules.parse().ok()?);
            game.play_list(moves).ok().map(|()| game)
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_position_is_legal_and_live() {
        for suite in super::suites() {
            let live = suite.games().filter(|game| game.outcome().is_none());
            assert_eq!(live.count(), suite.positions.len(), "{}", suite.name);
        }
    }
}
