//! Turns the bytes of a file, however it was saved, into text with LF line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const BYTE_ORDER_MARK: char = '\u{feff}';
const DOS_END_OF_FILE: char = '\u{1a}';

/// Decodes a text file and ends each of its lines with one LF.
///
/// UTF-8 and UTF-16 are recognised with or without a byte-order mark. Anything else is read in the
/// encoding that an SGF `CA` property names, or failing that as Windows-1252.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = guess_encoding(bytes).decode(bytes);
    text.trim_end_matches([DOS_END_OF_FILE, '\0'])
        // Files joined end to end keep a mark in front of each.
        .replace(BYTE_ORDER_MARK, "")
        .replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        // Editors convert a file to UTF-8 and leave its old `CA`, so valid UTF-8 outranks the label.
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => declared_encoding(bytes).unwrap_or(WINDOWS_1252),
    }
}

/// The first legacy encoding that a `CA[...]` names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    const LONGEST_LABEL: usize = 32;
    (0..bytes.len())
        .filter_map(|at| {
            let (name, rest) = bytes[at..].split_at_checked(3)?;
            name.eq_ignore_ascii_case(b"CA[").then_some(rest)
        })
        .filter_map(|rest| {
            let end = rest.iter().take(LONGEST_LABEL).position(|&byte| byte == b']')?;
            Encoding::for_label(&rest[..end])
        })
        .find(|&encoding| encoding != UTF_8 && encoding.is_ascii_compatible())
}

/// The lines that are not blank, trimmed, each with its number from 1.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// A piece of a file, short and harmless enough to stand in a message.
pub(crate) fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String = text.chars().take(LONGEST).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{cut}`", one_line(&shown))
}

/// `text` with a space for each control character, so that it cannot end its line or move a cursor.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf_16_is_recognised_with_and_without_its_mark() {
        for text in ["\u{feff}é f5\r\n", "é f5\r\n"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            assert_eq!(decode(&little), "é f5\n");
            assert_eq!(decode(&big), "é f5\n");
        }
    }

    #[test]
    fn a_label_counts_only_for_bytes_that_are_not_utf_8() {
        assert_eq!(decode(b"CA[gb2312]PB[\xce\xe5]"), "CA[gb2312]PB[五]");
        assert_eq!(decode("CA[gb2312]PB[五]".as_bytes()), "CA[gb2312]PB[五]");
        assert_eq!(decode(b"CA[UTF-8]PB[Jos\xe9]"), "CA[UTF-8]PB[José]");
    }
}
