//! From the bytes of a file to its text, a piece at a time.

mod encoding;
mod lines;
mod list_line;
mod source;
mod text;

pub(crate) use encoding::usual_names;
pub use encoding::{Encoding, Undecodable};
pub(crate) use lines::{Line, Lines};
pub(crate) use list_line::is_fence;
pub use list_line::{ErrorCell, ListLine};
pub use source::Source;
pub(crate) use text::{Text, beginning};
pub use text::{decode, decode_stream};

/// How many bytes are read at once.
const CHUNK_BYTES: usize = 64 << 10;
