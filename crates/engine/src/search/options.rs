//! What a caller can ask of a search.

use std::{ops::RangeInclusive, str::FromStr, time::Duration};

use crate::{UnknownKeyword, Weights, keywords};

keywords! {
    /// How a move is chosen. It parses from its number or its name, and prints as its name.
    #[derive(Default)]
    #[non_exhaustive]
    Strategy {
        /// 0: alpha-beta over every legal move with a simple count. Its score is exactly the minimax value.
        Count = "count",
        /// 1: the strongest.
        #[default]
        Pattern = "pattern",
        /// 2: no search, a list of priorities.
        Reflex = "reflex",
        /// 3: any legal move, from the seed.
        Random = "random",
    }
}

impl FromStr for Strategy {
    type Err = UnknownKeyword;

    fn from_str(text: &str) -> Result<Strategy, UnknownKeyword> {
        let numbered = || Strategy::ALL.get(text.parse::<usize>().ok()?).copied();
        let unknown = UnknownKeyword("a strategy is 0 (count), 1 (pattern), 2 (reflex) or 3 (random)");
        Strategy::from_name(text).or_else(numbered).ok_or(unknown)
    }
}

/// The strategy and the limits of a search. Start from the default and set what you need.
///
/// The first limit reached ends the search. With none, a move takes [`SearchOptions::DEFAULT_TIME`]
/// and a solver runs until it is done or stopped. With one thread and a `depth`, `nodes` or `level`,
/// the same seed gives the same move, unless the time or the stop flag cut the search short.
/// A value out of range is taken as the nearest one in range.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// How the move is chosen.
    pub strategy: Strategy,
    /// The most plies to look ahead, forcing moves aside.
    pub depth: Option<u32>,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// The most time to take.
    pub time: Option<Duration>,
    /// What is left on the mover's clock, of which the search takes a share.
    pub clock: Option<Duration>,
    /// What the mover's clock gains with each move.
    pub increment: Option<Duration>,
    /// A playing strength within [`SearchOptions::LEVELS`] that does not depend on the machine.
    pub level: Option<u8>,
    /// Where every random choice comes from.
    pub seed: u64,
    /// How many of the best moves to report or to solve, up to [`SearchOptions::ALL_LINES`].
    pub lines: usize,
    /// Whether the score matters as much as the move, as it always does with several `lines`. A forced move
    /// then gets all of the limits. If this is set and no limit is, the search runs until it is stopped or
    /// has proven its lines.
    pub analysis: bool,
    /// How far the seed may stray from the best move, up to [`SearchOptions::MAX_VARIETY`]. It never gives up
    /// a proven win or walks into a proven loss.
    pub variety: u8,
    /// How many threads search.
    pub threads: usize,
    /// Whether an opening book may answer.
    pub book: bool,
    /// The size of the transposition table in bytes, in place of one that suits the limits.
    pub table_bytes: Option<usize>,
    /// In five in a row, a network in place of the embedded one.
    pub weights: Option<Weights>,
}

impl SearchOptions {
    /// The time for a move when no limit is given.
    pub const DEFAULT_TIME: Duration = Duration::from_secs(1);
    /// The levels, weakest first.
    pub const LEVELS: RangeInclusive<u8> = 1..=10;
    #[doc(hidden)]
    pub const MAX_DEPTH: u32 = 100;
    #[doc(hidden)]
    pub const MAX_THREADS: usize = 256;
    /// Asks for a line for each legal move. The unbounded board gives those of its likeliest moves.
    pub const ALL_LINES: usize = usize::MAX;
    /// The most variety.
    pub const MAX_VARIETY: u8 = 100;

    /// Whether the answer must not depend on the machine or on earlier searches.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.level.is_some()
    }
}

impl Default for SearchOptions {
    fn default() -> SearchOptions {
        SearchOptions {
            strategy: Strategy::default(),
            depth: None,
            nodes: None,
            time: None,
            clock: None,
            increment: None,
            level: None,
            seed: 0,
            lines: 1,
            analysis: false,
            variety: 0,
            threads: 1,
            book: true,
            table_bytes: None,
            weights: None,
        }
    }
}
