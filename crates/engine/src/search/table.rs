//! The transposition table, shared by the threads of a search without a lock.
//!
//! An entry is two words: its data, and its key XOR its data. Two threads may tear an entry, but a torn
//! one matches no key.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Window;
use crate::score::Value;

const WORD_BYTES: usize = size_of::<u64>();
const CACHE_LINE_WORDS: usize = 8;
const AGES: u8 = 64;
/// How many plies of depth an entry's worth loses with each search that goes by.
const DEPTH_PER_AGE: i32 = 4;

/// The memory of a table, which may outlive a search.
#[derive(Default)]
pub(crate) struct TableMemory {
    words: Vec<AtomicU64>,
    age: u8,
}

impl TableMemory {
    /// The zeroed pages come from the system as they are touched, so a large table starts at once.
    /// If the system refuses that much memory, the table is smaller.
    pub(crate) fn new(bytes: usize) -> TableMemory {
        // Each part of a split table needs a cache line.
        let words = (bytes / WORD_BYTES).max(2 * CACHE_LINE_WORDS);
        match bytemuck::allocation::try_zeroed_vec(words + CACHE_LINE_WORDS) {
            Ok(words) => {
                super::pages::prefer_huge(&words);
                TableMemory { words, age: 0 }
            }
            Err(()) => TableMemory::new(bytes / 2),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.words.len().saturating_sub(CACHE_LINE_WORDS) * WORD_BYTES
    }

    /// The table for one more search. What earlier ones stored is kept, but is replaced more readily.
    pub(crate) fn begin_search(&mut self) -> Table<'_> {
        self.age = (self.age + 1) % AGES;
        let to_boundary = self.words.as_ptr().addr().wrapping_neg() / WORD_BYTES % CACHE_LINE_WORDS;
        Table { words: &self.words[to_boundary..][..self.bytes() / WORD_BYTES], age: self.age }
    }
}

/// How a stored value relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// What a fail-soft search in `window` has shown by returning `value`.
    pub(crate) fn of(value: Value, window: Window) -> Bound {
        match value {
            _ if value >= window.beta => Bound::Lower,
            _ if value <= window.alpha => Bound::Upper,
            _ => Bound::Exact,
        }
    }
}

/// What is known of a position. A win's distance is counted from the position, not from the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The best move, in the game's own encoding.
    pub(crate) mv: u32,
    pub(crate) value: Value,
    pub(crate) depth: u8,
    pub(crate) bound: Bound,
}

impl Entry {
    /// Whether the value is outside `window` for certain, or exact.
    pub(crate) fn settles(&self, window: Window) -> bool {
        self.bound == Bound::Exact || self.bound == Bound::of(self.value, window)
    }

    fn pack(self, age: u8) -> u64 {
        let (value, depth) = (u64::from(self.value as u16), u64::from(self.depth));
        u64::from(self.mv) << 32 | value << 16 | depth << 8 | u64::from(age) << 2 | self.bound as u64
    }

    fn unpack(data: u64) -> Option<Entry> {
        let bound = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][data as usize & 3]?;
        Some(Entry {
            mv: (data >> 32) as u32,
            value: ((data >> 16) as i16).into(),
            depth: (data >> 8) as u8,
            bound,
        })
    }
}

/// A search's view of the table.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    words: &'a [AtomicU64],
    age: u8,
}

impl<'a> Table<'a> {
    /// The bare memory, aligned to a cache line, for a solver with entries of its own.
    pub(crate) fn words(self) -> &'a [AtomicU64] {
        self.words
    }

    /// A table of one in `parts` of the memory, and the bare rest, for a game that both searches and solves.
    pub(crate) fn split(self, parts: usize) -> (Table<'a>, &'a [AtomicU64]) {
        let (words, rest) =
            self.words.split_at((self.words.len() / parts).next_multiple_of(CACHE_LINE_WORDS));
        (Table { words, ..self }, rest)
    }

    /// `key` must be well mixed: its high bits choose the bucket.
    #[inline]
    pub(crate) fn probe(self, key: u64) -> Option<Entry> {
        self.bucket(key)
            .iter()
            .map(read)
            .find(|&(stored, _)| stored == key)
            .and_then(|(_, data)| Entry::unpack(data))
    }

    /// Overwrites the position's own entry, or else the less valuable of its bucket.
    #[inline]
    pub(crate) fn store(self, key: u64, entry: Entry) {
        let worth = |slot: &[AtomicU64; 2]| match read(slot) {
            (stored, _) if stored == key => i32::MIN,
            (_, 0) => i32::MIN + 1,
            (_, data) => {
                let searches_ago = self.age.wrapping_sub(data as u8 >> 2) % AGES;
                i32::from((data >> 8) as u8) - DEPTH_PER_AGE * i32::from(searches_ago)
            }
        };
        let [one, other] = self.bucket(key);
        let [check, data] = if worth(one) <= worth(other) { one } else { other };
        check.store(key ^ entry.pack(self.age), Relaxed);
        data.store(entry.pack(self.age), Relaxed);
    }

    /// Starts to fetch the entry for `key` from memory, so that other work hides the wait.
    #[inline]
    pub(crate) fn prefetch(self, key: u64) {
        super::pages::prefetch(self.bucket(key));
    }

    #[inline]
    fn bucket(self, key: u64) -> &'a [[AtomicU64; 2]; 2] {
        let buckets = self.words.as_chunks().0.as_chunks().0;
        slot(buckets, key)
    }
}

/// The one of `slots` that the high bits of `key` choose.
#[inline(always)]
pub(crate) fn slot<T>(slots: &[T], key: u64) -> &T {
    let count = slots.len() as u64;
    // A 32-bit machine has no 128-bit product, and with its shorter count needs none for the same result.
    let index = match usize::BITS {
        32 => ((key >> 32) * count + ((u64::from(key as u32) * count) >> 32)) >> 32,
        _ => ((u128::from(key) * u128::from(count)) >> 64) as u64,
    };
    &slots[index as usize]
}

/// The key and the data of a slot.
#[inline(always)]
pub(crate) fn read([check, data]: &[AtomicU64; 2]) -> (u64, u64) {
    let data = data.load(Relaxed);
    (check.load(Relaxed) ^ data, data)
}

/// Spreads the bits of `number` over a whole word, one to one (the finaliser of SplitMix64).
#[inline]
pub(crate) const fn mix(number: u64) -> u64 {
    let number = (number ^ (number >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let number = (number ^ (number >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    number ^ (number >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_bucket_gives_up_its_shallower_entry() {
        let mut memory = TableMemory::new(0);
        let table = memory.begin_search();
        let entry = |depth| Entry { mv: u32::MAX, value: -29_995, depth, bound: Bound::Lower };
        for (key, depth) in [(1, 9), (2, 3), (3, 1)] {
            table.store(key, entry(depth));
        }
        assert_eq!([1, 2, 3].map(|key| table.probe(key)), [Some(entry(9)), None, Some(entry(1))]);
    }

    #[test]
    fn the_smallest_table_can_be_split() {
        let mut memory = TableMemory::new(0);
        let (table, rest) = memory.begin_search().split(2);
        assert_eq!([table.words().len(), rest.len()], [CACHE_LINE_WORDS; 2]);
    }
}
