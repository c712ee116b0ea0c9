//! Text encodings. None is ever guessed: a wrong guess garbles names, and in SGF it can lose moves.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::error::Place;

/// A text encoding, known by the names of the [Encoding Standard](https://encoding.spec.whatwg.org/).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

#[doc(hidden)]
impl Encoding {
    /// What text is read as unless something names another encoding.
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// The names to suggest for text that does not fit, and who writes in each.
    pub const USUAL: [(&str, &str); 9] = [
        ("gbk", "Simplified Chinese"),
        ("big5", "Traditional Chinese"),
        ("shift_jis", "Japanese"),
        ("euc-kr", "Korean"),
        ("windows-1250", "Central European"),
        ("windows-1251", "Cyrillic"),
        ("windows-1252", "Western European"),
        ("utf-16le", "Unicode, as Windows saves it"),
        ("utf-8", "Unicode"),
    ];

    /// The encoding that a label inside a file names. A label that could be read as ASCII is not in UTF-16,
    /// whatever it says, so that name stands for UTF-8.
    pub(crate) fn of_label(label: &[u8]) -> Option<Self> {
        encoding_rs::Encoding::for_label(label).map(|named| Self(named.output_encoding()))
    }

    /// Whether a file of plain ASCII reads the same in it.
    pub fn is_ascii_compatible(self) -> bool {
        self.0.is_ascii_compatible()
    }

    /// The text in one field of a binary file, which begins at `offset`.
    pub(crate) fn decode_field(self, bytes: &[u8], offset: u64) -> Result<String, Error> {
        let text = self.0.decode_without_bom_handling_and_without_replacement(bytes);
        text.map(String::from).ok_or_else(|| self.misfit_at(Place::Byte(offset)))
    }

    pub(crate) fn misfit_at(self, place: impl Into<Place>) -> Error {
        Error::Undecodable(Undecodable { place: place.into(), encoding: self })
    }
}

impl FromStr for Encoding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())
            .map(Self)
            .ok_or(Error::UnknownEncoding)
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// Where bytes do not fit an encoding. It reads like `line 2: the text is not UTF-8`.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{}", Error::at(*place, format!("the text is not {encoding}")))]
pub struct Undecodable {
    place: Place,
    encoding: Encoding,
}

/// The usual names, for a message.
pub(crate) fn usual_names() -> String {
    let [others @ .., last] = Encoding::USUAL.map(|(name, _)| name);
    format!("{} or {last}", others.join(", "))
}
