//! The keys that steer a search. Player descriptions such as `ai,depth=4` use them too.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use hexabang_engine::SearchOptions;

use crate::Refusal;
use crate::words::{decimal, keywords, quoted};

const ALL_LINES: &str = "all";
pub(crate) const RANDOM_SEED: &str = "random";

/// A seed that is drawn stays below this, so that JavaScript's numbers hold it exactly.
const DRAWN_SEEDS: u64 = 1 << 53;

keywords! {
    /// A key of `move` that is not part of the position.
    ///
    /// ```
    /// use hexabang_engine::SearchOptions;
    /// use hexabang_protocol::SearchKey;
    ///
    /// let mut options = SearchOptions::default();
    /// SearchKey::named("Depth").unwrap().set(&mut options, "4")?;
    /// let written: Vec<_> = SearchKey::written(&options).collect();
    /// assert_eq!(written, [(SearchKey::Depth, "4".to_owned())]);
    /// # Ok::<(), hexabang_protocol::Refusal>(())
    /// ```
    SearchKey {
        /// How the move is chosen, by number or name.
        Strategy = "strategy",
        /// The most plies to look ahead.
        Depth = "depth",
        /// The most positions to visit.
        Nodes = "nodes",
        /// The most milliseconds to take.
        Time = "time",
        /// The milliseconds on the mover's clock.
        Clock = "clock",
        /// The milliseconds that the clock gains with each move.
        Inc = "inc",
        /// A playing strength from 1 to 10.
        Level = "level",
        /// Where every random choice comes from. Setting it to `random` draws a number.
        Seed = "seed",
        /// How many of the best moves to report, or `all`.
        Lines = "lines",
        /// How many threads search.
        Threads = "threads",
        /// Whether an opening book may answer: 1 or 0.
        Book = "book",
        /// How freely to choose among moves that are nearly as good, from 0 to 100.
        Variety = "variety",
    }
}

impl SearchKey {
    /// Sets this key's part of `options`. The refusal's text says what the key takes.
    pub fn set(self, options: &mut SearchOptions, value: &str) -> Result<(), Refusal> {
        let millis = || self.number(value, 0..=u64::MAX).map(Duration::from_millis).map(Some);
        let count = || self.number(value, 1..=u32::MAX as usize);
        let is = |word| value.eq_ignore_ascii_case(word);
        match self {
            Self::Strategy => options.strategy = value.parse().map_err(|why| self.refuse(value, why))?,
            Self::Depth => options.depth = Some(self.number(value, 1..=u32::MAX)?),
            Self::Nodes => options.nodes = Some(self.number(value, 0..=u64::MAX)?),
            Self::Time => options.time = millis()?,
            Self::Clock => options.clock = millis()?,
            Self::Inc => options.increment = millis()?,
            Self::Level => options.level = Some(self.number(value, SearchOptions::LEVELS)?),
            Self::Seed if is(RANDOM_SEED) => options.seed = fastrand::u64(..DRAWN_SEEDS),
            Self::Seed => options.seed = self.number(value, 0..=u64::MAX)?,
            Self::Lines if is(ALL_LINES) => options.lines = SearchOptions::ALL_LINES,
            Self::Lines => options.lines = count()?,
            Self::Threads => options.threads = count()?,
            Self::Book => options.book = self.switch(value)?,
            Self::Variety => options.variety = self.number(value, 0..=SearchOptions::MAX_VARIETY)?,
        }
        Ok(())
    }

    /// This key's value in `options`, unless it is the default.
    #[doc(hidden)]
    pub fn get(self, options: &SearchOptions) -> Option<String> {
        fn unless<T: PartialEq + ToString>(value: T, default: T) -> Option<String> {
            (value != default).then(|| value.to_string())
        }
        let millis = |time: Option<Duration>| Some(time?.as_millis().min(u64::MAX.into()).to_string());
        let default = SearchOptions::default();
        match self {
            Self::Strategy => unless(options.strategy, default.strategy),
            Self::Depth => Some(options.depth?.to_string()),
            Self::Nodes => Some(options.nodes?.to_string()),
            Self::Time => millis(options.time),
            Self::Clock => millis(options.clock),
            Self::Inc => millis(options.increment),
            Self::Level => Some(options.level?.to_string()),
            Self::Seed => unless(options.seed, default.seed),
            Self::Lines if options.lines == SearchOptions::ALL_LINES => Some(ALL_LINES.to_owned()),
            Self::Lines => unless(options.lines, default.lines),
            Self::Threads => unless(options.threads, default.threads),
            Self::Book => unless(u8::from(options.book), default.book.into()),
            Self::Variety => unless(options.variety, default.variety),
        }
    }

    /// Each key that `options` does not leave at its default, with its value.
    pub fn written(options: &SearchOptions) -> impl Iterator<Item = (SearchKey, String)> {
        Self::ALL.iter().filter_map(|&key| Some((key, key.get(options)?)))
    }

    /// The word that it takes in place of a number, if there is one.
    pub(crate) fn word(self) -> Option<&'static str> {
        match self {
            Self::Seed => Some(RANDOM_SEED),
            Self::Lines => Some(ALL_LINES),
            _ => None,
        }
    }

    fn number<T>(self, value: &str, range: RangeInclusive<T>) -> Result<T, Refusal>
    where
        T: FromStr + PartialOrd + Display,
    {
        decimal(value).filter(|number| range.contains(number)).ok_or_else(|| {
            let or_word = self.word().map(|word| format!(", or {word}")).unwrap_or_default();
            let (least, most) = range.into_inner();
            self.refuse(value, format!("it takes a whole number from {least} to {most}{or_word}"))
        })
    }

    fn switch(self, value: &str) -> Result<bool, Refusal> {
        match value.to_ascii_lowercase().as_str() {
            "1" | "on" | "true" => Ok(true),
            "0" | "off" | "false" => Ok(false),
            _ => Err(self.refuse(value, "it takes 1 or 0")),
        }
    }

    fn refuse(self, value: &str, why: impl Display) -> Refusal {
        Refusal::syntax(format_args!("{self} cannot be {}: {why}", quoted(value)))
    }
}
