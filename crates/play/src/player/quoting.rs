//! Quotes and backslashes in a player: as in a shell, except that a Windows path keeps its backslashes.

use super::PlayerError;

/// Which backslashes protect the next character. The others stand for themselves.
#[derive(Clone, Copy)]
enum Backslashes {
    /// All but those before a letter or a digit, which need no protection.
    Unix,
    /// Only those before `'`, which is how [`quoted`] writes one.
    Windows,
}

impl Backslashes {
    const HERE: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    fn protect(self, next: char) -> bool {
        match self {
            Self::Unix => !next.is_alphanumeric(),
            Self::Windows => next == '\'',
        }
    }

    /// Reads up to the first comma that is not protected. Returns its place, and the text before it with
    /// each plain backslash doubled, as a shell would need it.
    fn scan(self, text: &str) -> Result<(Option<usize>, String), PlayerError> {
        let (mut quote, mut for_shell) = (None, String::new());
        let mut symbols = text.char_indices().peekable();
        while let Some((index, symbol)) = symbols.next() {
            if (symbol, quote) == (',', None) {
                return Ok((Some(index), for_shell));
            }
            for_shell.push(symbol);
            match (symbol, quote) {
                ('\\', None | Some('"')) => {
                    let protected = symbols.next_if(|&(_, next)| self.protect(next));
                    for_shell.push(protected.map_or('\\', |(_, next)| next));
                }
                ('"' | '\'', None) => quote = Some(symbol),
                _ if quote == Some(symbol) => quote = None,
                _ => {}
            }
        }
        if quote.is_some() { Err(PlayerError::OpenQuote) } else { Ok((None, for_shell)) }
    }

    fn words(self, text: &str) -> Result<Vec<String>, PlayerError> {
        shell_words::split(&self.scan(text)?.1).map_err(|_| PlayerError::OpenQuote)
    }
}

/// Splits at the first comma that is not protected.
pub(super) fn split_at_comma(text: &str) -> Result<(&str, Option<&str>), PlayerError> {
    let (comma, _) = Backslashes::HERE.scan(text)?;
    Ok(comma.map_or((text, None), |index| (&text[..index], Some(&text[index + 1..]))))
}

/// The words of a text that has no unprotected comma.
pub(super) fn words(text: &str) -> Result<Vec<String>, PlayerError> {
    Backslashes::HERE.words(text)
}

/// Quotes a word as a shell would need it, and protects its commas.
pub(super) fn quoted(word: &str) -> String {
    if word.contains(',') {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        shell_words::quote(word).into()
    }
}

pub(super) fn command_line(argv: &[String]) -> String {
    argv.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::Backslashes::{Unix, Windows};
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let cases = [
            (Unix, r"C:\engines\2024\pbrain.exe", r"C:\engines\2024\pbrain.exe"),
            (Unix, r"my\ engine 1\,2 a\\b", r"my engine|1,2|a\b"),
            (
                Windows,
                r#""C:\Program Files\_x\e.exe" -d "D:\books\""#,
                r"C:\Program Files\_x\e.exe|-d|D:\books\",
            ),
            (Windows, r"\\host\c$\..\e.exe C:\ .\", r"\\host\c$\..\e.exe|C:\|.\"),
        ];
        for (system, text, expected) in cases {
            assert_eq!(system.words(text).unwrap().join("|"), expected);
        }
    }

    #[test]
    fn a_quoted_word_reads_back_on_either_system() {
        for word in [r"O'Hara, Kim", r"\\host\a b\", r#"say "hi""#] {
            for system in [Unix, Windows] {
                assert_eq!(system.words(&quoted(word)).unwrap(), [word]);
            }
        }
    }
}
