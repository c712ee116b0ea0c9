//! Reading the small text files that an operator writes.

use std::path::Path;

use crate::Error;

/// The file's text with LF line endings, whichever editor saved it.
pub(crate) fn read(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(|error| Error::file(path, error))?;
    // A byte order mark overrides UTF-8. What cannot be decoded is harmless in a comment, and is not
    // ASCII anywhere else.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
