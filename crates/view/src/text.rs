//! Showing text that comes from elsewhere: a generator, a name, a file.

use std::fmt::{self, Write};

/// `text` on one line, with `?` for each character that could steer a terminal or reorder what is around it.
pub fn printable(text: &str) -> String {
    text.chars().map(defused).collect()
}

/// Like [`printable`], but line ends and tabs stay.
pub fn printable_lines(text: &str) -> String {
    let kept = |symbol| if matches!(symbol, '\n' | '\t') { symbol } else { defused(symbol) };
    text.replace("\r\n", "\n").chars().map(kept).collect()
}

fn defused(symbol: char) -> char {
    match symbol {
        '\t' => ' ',
        // The C0 and C1 controls, and DEL.
        _ if symbol.is_control() => '?',
        // Unicode's Bidi_Control: marks, embeddings, overrides and isolates.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '?',
        // Line and paragraph separators, the deprecated switches of shaping, and hidden annotations.
        '\u{2028}' | '\u{2029}' | '\u{206a}'..='\u{206f}' | '\u{fff9}'..='\u{fffb}' => '?',
        _ => symbol,
    }
}

/// Prints text that is [`printable`] and stays text in HTML, within an element or a quoted attribute.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|symbol| match symbol {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            _ => f.write_char(defused(symbol)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_of_every_kind_are_replaced() {
        let controls = "\0\u{7}\r\n\u{1b}\u{7f}\u{85}\u{9b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2066}\u{2069}";
        assert_eq!(printable(controls), "?".repeat(14));
        assert_eq!(printable("Ada\u{1b}[2J\t\u{202e}Ünal"), "Ada?[2J ?Ünal");
        assert_eq!(printable_lines("a\r\n\u{9b}\tb\r"), "a\n?\tb?");
    }

    #[test]
    fn names_in_any_script_are_kept_with_their_joiners() {
        for name in ["李世石", "مهدی\u{200c}پور", "שרה", "Zoë", "👩\u{200d}💻"] {
            assert_eq!(printable(name), name);
        }
    }

    #[test]
    fn markup_and_controls_stay_text_in_html() {
        assert_eq!(Escaped("<a b='\u{1b}\"'>&").to_string(), "&lt;a b=&#39;?&quot;&#39;&gt;&amp;");
    }
}
