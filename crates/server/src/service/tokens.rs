//! Who may use the server, and how much of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use hexabang_net::{Digest, Error};
use hexabang_protocol::Token;
use hexabang_records::{Encoding, read_text};

use super::slots::Share;
use crate::Limits;

pub(crate) struct Account {
    /// How the log speaks of it.
    pub(crate) name: String,
    pub(crate) share: Arc<Share>,
}

/// The tokens that a server accepts. Clones share one [`reload`](Self::reload).
///
/// The file has a line `TOKEN [name=NAME] [searches=N]` for each, and `#` starts a comment. Without
/// `searches`, a token gets an equal part of [`Limits::max_searches`], and at least one.
#[derive(Clone)]
pub struct Tokens {
    path: PathBuf,
    encoding: Option<Encoding>,
    limits: Limits,
    accounts: Arc<RwLock<HashMap<Digest, Arc<Account>>>>,
}

impl Tokens {
    /// Reads a file with at least one token, for a server with these limits.
    pub fn load(path: &Path, encoding: Option<Encoding>, limits: &Limits) -> Result<Self, Error> {
        let tokens =
            Self { path: path.to_owned(), encoding, limits: limits.workable(), accounts: Arc::default() };
        match tokens.reload()? {
            0 => Err(Error::file(path, "holds no token, so nobody could use the server")),
            _ => Ok(tokens),
        }
    }

    /// Reads the file again and returns the number of tokens. One that has gone is refused from its next
    /// request on. After an error the old tokens stay in force.
    pub fn reload(&self) -> Result<usize, Error> {
        let lines = parse(&read_text(&self.path, self.encoding)?)
            .map_err(|problem| Error::file(&self.path, problem))?;
        let count = lines.len();
        let accounts =
            lines.into_iter().map(|(digest, line)| (digest, self.open(digest, line, count))).collect();
        *self.accounts.write().unwrap_or_else(PoisonError::into_inner) = accounts;
        Ok(count)
    }

    /// What stands for `token` in later requests, if it is valid. Tokens themselves are not kept.
    pub(crate) fn authenticate(&self, token: &Token) -> Option<Digest> {
        let offered = Digest::of(token.reveal());
        let account = self.account(offered)?;
        tracing::debug!(account = account.name, "authenticated");
        Some(offered)
    }

    /// The account of an authenticated token, unless it has been withdrawn since.
    pub(crate) fn account(&self, digest: Digest) -> Option<Arc<Account>> {
        self.accounts.read().unwrap_or_else(PoisonError::into_inner).get(&digest).cloned()
    }

    /// Keeps a share that has not changed, since it counts the searches that are running.
    fn open(&self, digest: Digest, line: Line, tokens: usize) -> Arc<Account> {
        let most = self.limits.max_searches;
        let searches = line.searches.unwrap_or(most / tokens).clamp(1, most);
        let kept = self.account(digest).map(|old| Arc::clone(&old.share));
        let share = kept.filter(|share| share.searches == searches);
        let share = share.unwrap_or_else(|| Arc::new(Share::new(searches, &self.limits)));
        Arc::new(Account { name: line.name, share })
    }
}

struct Line {
    name: String,
    searches: Option<usize>,
}

/// Its errors give a line's number and none of its words, since any of them might be the secret.
fn parse(text: &str) -> Result<HashMap<Digest, Line>, String> {
    let mut lines = HashMap::new();
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
        let Some(token) = words.next() else { continue };
        let problem = |problem: &str| format!("line {number}: {problem}");
        let token = Token::new(token).map_err(|refusal| problem(refusal.text()))?;
        if lines.insert(Digest::of(token.reveal()), parse_settings(words, number).map_err(problem)?).is_some()
        {
            return Err(problem("an earlier line has the same token"));
        }
    }
    Ok(lines)
}

fn parse_settings<'a>(words: impl Iterator<Item = &'a str>, number: usize) -> Result<Line, &'static str> {
    let mut line = Line { name: format!("line-{number}"), searches: None };
    for word in words {
        let (key, value) = word.split_once('=').unwrap_or_default();
        match key.to_ascii_lowercase().as_str() {
            "name" if !value.is_empty() => line.name = value.to_owned(),
            "searches" => {
                let searches = value.parse().ok().filter(|&searches| searches > 0);
                line.searches = Some(searches.ok_or("searches must be a number from 1")?);
            }
            _ => return Err("expected TOKEN [name=NAME] [searches=N]"),
        }
    }
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &[u8]) -> Result<Tokens, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Tokens::load(file.path(), None, &Limits { max_searches: 12, ..Limits::default() })
    }

    fn find(tokens: &Tokens, token: &str) -> Option<(String, usize)> {
        let account = tokens.account(tokens.authenticate(&Token::new(token).unwrap())?)?;
        Some((account.name.clone(), account.share.searches))
    }

    #[test]
    fn a_file_gives_names_and_shares_however_it_was_saved() {
        let text = "# The club\nAb3= name=site searches=9 # paid\n\n\tplain\nlarge searches=99";
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for saved in [text.into(), windows.into_bytes(), text.replace('\n', "\r").into_bytes(), utf16] {
            let tokens = load(&saved).unwrap();
            assert_eq!(find(&tokens, "Ab3="), Some(("site".into(), 9)));
            assert_eq!(find(&tokens, "plain"), Some(("line-4".into(), 4)));
            assert_eq!(find(&tokens, "large"), Some(("line-5".into(), 12)));
            assert_eq!([find(&tokens, "ab3="), find(&tokens, "plai")], [None, None]);
        }
    }

    #[test]
    fn a_bad_file_is_explained_without_its_secrets() {
        for (text, problem) in [
            ("site s3cret", "line 1: expected TOKEN"),
            ("\ns3cret searches=0", "line 2: searches must be"),
            ("s3cret\ns3cret", "line 2: an earlier line"),
            ("s3cret\u{e9}", "line 1: a token is"),
            ("# s3cret", "holds no token"),
        ] {
            let message = load(text.as_bytes()).err().unwrap().to_string();
            assert!(message.contains(problem) && !message.contains("s3cret"), "{message}");
        }
    }
}
