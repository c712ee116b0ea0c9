//! What the operator allows, and how the memory ceiling is divided.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use hexabang_net::{Budget, Port};

pub(crate) const MIB: usize = 1024 * 1024;

/// Set aside for the code, the engine's constant tables, thread stacks, the allocator's slack, and the
/// position that each worker thread is reading.
const PROGRAM_BYTES: usize = 32 * MIB;

/// Reading the longest position and listing its moves takes 3 MiB, so the part above has room for this many.
const MOST_WORKERS: usize = 4;

/// The bounds that a server keeps to, whatever its clients ask.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limits {
    /// The longest that a request may take, waiting included.
    pub max_time: Duration,
    pub max_threads: usize,
    /// The most threads that long searches may use together.
    pub max_searches: usize,
    pub max_queue: usize,
    /// The ceiling on the server's memory, in MiB. At least [`Self::MIN_MEMORY`].
    pub memory: usize,
    /// How long a client may take over a TLS handshake, over sending one request, or over reading one reply.
    pub io_timeout: Duration,
    /// The most connections from one IPv4 address or one IPv6 /64 network.
    pub max_per_address: Option<NonZeroUsize>,
}

impl Limits {
    pub const MIN_MEMORY: usize = 64;

    /// The same limits, moved into the range in which a server works.
    pub(crate) fn workable(&self) -> Self {
        const MOST: usize = 1 << 20;
        const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
        let max_searches = self.max_searches.clamp(1, MOST);
        Self {
            max_time: self.max_time.min(LONGEST),
            max_threads: self.max_threads.clamp(1, max_searches),
            max_searches,
            max_queue: self.max_queue.min(MOST),
            memory: self.memory.max(Self::MIN_MEMORY),
            io_timeout: self.io_timeout.min(LONGEST),
            max_per_address: self.max_per_address,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_time: Duration::from_secs(60),
            max_threads: cores(),
            max_searches: 4 * cores(),
            max_queue: 256,
            memory: 1024,
            io_timeout: Port::TIMEOUT,
            max_per_address: None,
        }
    }
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// How many large positions may be read at once.
pub(crate) fn workers() -> usize {
    cores().min(MOST_WORKERS)
}

/// The memory ceiling in separate parts, so that a flood of one kind cannot starve the others.
pub(crate) struct Memory {
    /// A fixed charge for each connection.
    pub(crate) clients: Arc<Budget>,
    /// Long requests and long replies.
    pub(crate) buffers: Arc<Budget>,
    /// The games of searches that wait or run.
    pub(crate) games: Arc<Budget>,
    /// The tables of long searches.
    pub(crate) tables: Arc<Budget>,
    /// The boards and tables of tiny and short searches.
    pub(crate) short_tables: Arc<Budget>,
}

impl Memory {
    /// The 32nds of the memory that each budget gets, in the order of the fields.
    pub(crate) const SERVER: [usize; 5] = [6, 2, 1, 21, 2];
    /// The browser board also pays for its visitors' boards and messages from `clients`.
    pub(crate) const BOARD: [usize; 5] = [15, 1, 1, 14, 1];

    pub(crate) fn new(limits: &Limits, parts: [usize; 5]) -> Self {
        let part = (limits.memory.saturating_mul(MIB) - PROGRAM_BYTES) / 32;
        let [clients, buffers, games, tables, short_tables] = parts.map(|parts| Budget::new(parts * part));
        Self { clients, buffers, games, tables, short_tables }
    }

    pub(crate) fn parts(&self) -> [(&'static str, &Budget); 5] {
        [
            ("clients", &self.clients),
            ("buffers", &self.buffers),
            ("games", &self.games),
            ("tables", &self.tables),
            ("short-tables", &self.short_tables),
        ]
    }
}
