//! What a Gomocup manager has said with `INFO`: the rule and the limits.

use std::collections::HashMap;
use std::time::Duration;

use hexabang_engine::{Game, SearchOptions, Searcher, Variant};

use super::{RENJU, RULES, UNLIMITED};
use crate::foreign::serve::{tighter, usable};
use crate::foreign::split_command;

const KEYS: [&str; 11] = [
    "timeout_turn",
    "timeout_match",
    "time_left",
    "time_increment",
    "max_memory",
    "hash_size",
    "rule",
    "max_depth",
    "max_node",
    "thread_num",
    "show_detail",
];
/// What Yixin-Board sends for Renju. To everybody else it is a continuous game.
const YIXIN_RENJU: i64 = 2;
/// The program itself, apart from its table.
const OWN_BYTES: usize = 24 << 20;
/// The largest `hash_size`, in KiB, is two to this power.
pub(super) const MOST_HASH_BITS: u32 = 21;

pub(super) struct Info(HashMap<&'static str, i64>);

impl Info {
    pub(super) fn new(rule: i64) -> Self {
        Self(HashMap::from([("rule", rule)]))
    }

    /// Takes `KEY VALUE`, if it is one that we heed.
    pub(super) fn note(&mut self, text: &str) {
        let (key, value) = split_command(text);
        self.0.extend(KEYS.into_iter().find(|&known| known == key).zip(value.parse().ok()));
    }

    pub(super) fn shows_detail(&self) -> bool {
        self.positive::<i64>("show_detail").is_some()
    }

    pub(super) fn variant(&self, is_yixin: bool) -> Result<Variant, String> {
        let rule = if is_yixin && self.0["rule"] == YIXIN_RENJU { RENJU } else { self.0["rule"] };
        let known = RULES.iter().find(|&&(number, _)| number == rule);
        known.map(|&(_, variant)| variant).ok_or_else(|| format!("rule {rule} is not played; 0, 1 and 4 are"))
    }

    /// The player's `options`, within the manager's limits.
    pub(super) fn limit(&self, mut options: SearchOptions, game: &Game) -> SearchOptions {
        // `time_left` goes negative once a manager's tolerance is being used up.
        let time = |milliseconds: i64| Duration::from_millis(milliseconds.clamp(0, UNLIMITED).unsigned_abs());
        let whole_clock = self.0.get("timeout_match").copied();
        let left = self.0.get("time_left").copied().or(whole_clock);
        let clock = left.filter(|&left| left < UNLIMITED && whole_clock != Some(0));
        options.time = tighter(options.time, self.0.get("timeout_turn").map(|&turn| usable(time(turn))));
        options.clock = tighter(options.clock, clock.map(|left| usable(time(left))));
        options.increment = self.positive("time_increment").map(time).or(options.increment);
        // Yixin-Board sets no depth by sending 100, or the number of cells.
        let depth = self.positive("max_depth").filter(|&depth| depth < SearchOptions::MAX_DEPTH);
        options.depth = tighter(options.depth, depth);
        options.nodes = tighter(options.nodes, self.positive("max_node"));
        options.threads = self.positive("thread_num").unwrap_or(options.threads);
        if let Some(room) = self.room().filter(|&room| Searcher::memory_to_search(game, &options) > room) {
            options.table_bytes = Some(1 << (room / 2).max(1).ilog2());
        }
        options
    }

    /// The bytes that a search may take.
    fn room(&self) -> Option<usize> {
        let beside_program = |allowed: usize| allowed.saturating_sub(OWN_BYTES).max(allowed / 8);
        let table = self.positive::<usize>("hash_size").map(|kibibytes| kibibytes.saturating_mul(1024));
        tighter(self.positive("max_memory").map(beside_program), table)
    }

    /// The value of a key for which 0 means no limit.
    fn positive<T: TryFrom<i64>>(&self, key: &str) -> Option<T> {
        T::try_from(*self.0.get(key).filter(|&&value| value > 0)?).ok()
    }
}
