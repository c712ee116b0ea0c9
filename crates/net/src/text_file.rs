//! Reading the small text files that an operator writes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use hexabang_records::{Encoding, decode};

use crate::Error;

/// Room for some 50,000 tokens.
const MAX_BYTES: u64 = 4 << 20;

/// The file's text with LF line endings.
pub fn read(path: &Path, encoding: Option<Encoding>) -> Result<String, Error> {
    decode(&bytes(path)?, encoding).map_err(|error| Error::file(path, error))
}

/// Likewise for PEM, which is ASCII, so that there is no encoding to name.
pub(crate) fn read_pem(path: &Path) -> Result<String, Error> {
    decode(&bytes(path)?, None).map_err(|error| match error.undecodable() {
        Some(misfit) => Error::file(path, format!("{misfit}; it must be in PEM form")),
        None => Error::file(path, error),
    })
}

fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let length = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    if length.map_err(|error| Error::file(path, error))? as u64 > MAX_BYTES {
        return Err(Error::file(path, format!("is larger than {} MiB", MAX_BYTES >> 20)));
    }
    Ok(bytes)
}
