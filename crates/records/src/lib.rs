//! Game records: JSON lines, SGF, Piskvork, Othello PGN and transcripts, and plain move lists.
//!
//! A [`Record`] holds a [`Game`](hexabang_engine::Game), so its moves are always legal. [`read`] and
//! [`write()`] work in memory; [`load`] and [`save`] choose the [`Format`] by a file's extension.
//!
//! ```
//! use hexabang_records::{Format, read, write};
//!
//! let records = read(b"(;GM[4]SZ[15]PB[Kim];B[hh];W[ih])", None, None)?;
//! assert_eq!(records[0].first, "Kim");
//! assert_eq!(write(&records, Format::MoveList)?, "# gomoku:15x15\nh8 i8\n");
//! # Ok::<(), hexabang_records::Error>(())
//! ```

mod error;
mod file;
mod format;
mod json;
mod list;
mod pgn;
mod psq;
mod record;
mod replay;
mod sgf;
mod text;

pub use error::Error;
pub use file::{load, read_text, save, write_atomically};
pub use format::{Format, read, write};
pub use record::{ParseReasonError, Reason, Record};
pub use text::decode;

/// The most bytes that are read from one file.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The most games that are read from one file.
const MAX_GAMES: usize = 200_000;

/// How deep variations may nest. Some programs open a new one for each move of the longest game.
const MAX_NESTING: usize = 5_000;
