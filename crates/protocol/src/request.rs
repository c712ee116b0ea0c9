//! What a client sends.

use std::fmt;

use hexabang_engine::{Game, SearchOptions};

use crate::words::{Commas, Words, keywords, quoted};
use crate::{ErrorCode, Refusal, SearchKey, position};

const TOKEN_KEY: &str = "token";
const SOLVE_KEYS: &[SearchKey] = &[SearchKey::Time, SearchKey::Nodes, SearchKey::Threads, SearchKey::Book];

keywords! {
    /// What a request asks for.
    Verb {
        /// Choose a move.
        Move = "move",
        /// Prove the result.
        Solve = "solve",
        /// List the legal moves, or give the result of a finished game.
        Legal = "legal",
        /// Have every earlier search of this connection answer at once.
        Stop = "stop",
        /// Describe the server.
        About = "about",
        /// Explain the verbs.
        Help = "help",
        /// Only answer.
        Ping = "ping",
        /// Answer, and close the connection.
        Quit = "quit",
        /// Present a token.
        Auth = "auth",
    }
}

impl Verb {
    /// The keys that it takes.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match self {
            Self::Move | Self::Solve | Self::Legal => &position::KEYS,
            Self::Auth => &[TOKEN_KEY],
            _ => &[],
        };
        own.iter().copied().chain(self.search_keys().iter().map(|key| key.name()))
    }

    fn search_keys(self) -> &'static [SearchKey] {
        match self {
            Self::Move => SearchKey::ALL,
            Self::Solve => SOLVE_KEYS,
            _ => &[],
        }
    }
}

/// A secret for `auth`. It has no `Display`, and its `Debug` hides it, so that it stays out of logs.
#[derive(Clone, PartialEq, Eq)]
pub struct Token(String);

impl Token {
    /// Checks that `secret` can be sent.
    pub fn new(secret: &str) -> Result<Self, Refusal> {
        if secret.is_empty() || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Refusal::syntax("a token is one word of printable ASCII"));
        }
        Ok(Self(secret.to_owned()))
    }

    /// The secret itself.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Token(..)")
    }
}

/// A [`Verb`] with its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// See [`Verb::Move`].
    Move(Game, SearchOptions),
    /// See [`Verb::Solve`]. Only the options that it takes are sent.
    Solve(Game, SearchOptions),
    /// See [`Verb::Legal`].
    Legal(Game),
    /// See [`Verb::Stop`].
    Stop,
    /// See [`Verb::About`].
    About,
    /// See [`Verb::Help`].
    Help,
    /// See [`Verb::Ping`].
    Ping,
    /// See [`Verb::Quit`].
    Quit,
    /// See [`Verb::Auth`].
    Auth(Token),
}

impl Command {
    /// Its verb.
    pub fn verb(&self) -> Verb {
        match self {
            Self::Move(..) => Verb::Move,
            Self::Solve(..) => Verb::Solve,
            Self::Legal(_) => Verb::Legal,
            Self::Stop => Verb::Stop,
            Self::About => Verb::About,
            Self::Help => Verb::Help,
            Self::Ping => Verb::Ping,
            Self::Quit => Verb::Quit,
            Self::Auth(_) => Verb::Auth,
        }
    }
}

/// The start of a line, which can be read cheaply and whatever is wrong with the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Heading {
    /// The ID that every line of the reply repeats.
    pub id: Option<u64>,
    /// The verb, if it is one.
    pub verb: Option<Verb>,
}

impl Heading {
    /// The heading of `line`.
    pub fn of(line: &[u8]) -> Self {
        let mut words = Words::new(line.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        Self { id: words.id(), verb: words.next().and_then(Verb::named) }
    }
}

/// One line from a client: `[ID] VERB KEY=VALUE ...`.
///
/// Printing an `auth` request prints its token.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    /// A number that every line of the reply repeats.
    pub id: Option<u64>,
    /// What is asked.
    pub command: Command,
}

impl Request {
    /// Reads a line and replays its game. The refusal is the answer to send, with the [`Heading`]'s ID.
    pub fn parse(line: &[u8]) -> Result<Self, Refusal> {
        let mut words = Words::new(ascii(line)?);
        let id = words.id();
        let verb = read_verb(words.next().unwrap_or_default())?;
        let values = Values::read(verb, words)?;
        let game = || position::read(position::KEYS.map(|key| values.get(key)));
        let options = values.options()?;
        let command = match verb {
            Verb::Move => Command::Move(game()?, options),
            Verb::Solve => Command::Solve(game()?, options),
            Verb::Legal => Command::Legal(game()?),
            Verb::Stop => Command::Stop,
            Verb::About => Command::About,
            Verb::Help => Command::Help,
            Verb::Ping => Command::Ping,
            Verb::Quit => Command::Quit,
            Verb::Auth => Command::Auth(Token::new(values.get(TOKEN_KEY).unwrap_or_default())?),
        };
        Ok(Self { id, command })
    }
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self { id: None, command }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = self.id {
            write!(out, "{id} ")?;
        }
        let verb = self.command.verb();
        out.write_str(verb.name())?;
        match &self.command {
            Command::Move(game, options) | Command::Solve(game, options) => {
                position::write(game, out)?;
                let mut taken =
                    SearchKey::written(options).filter(|(key, _)| verb.search_keys().contains(key));
                taken.try_for_each(|(key, value)| write!(out, " {key}={value}"))
            }
            Command::Legal(game) => position::write(game, out),
            Command::Auth(token) => write!(out, " {TOKEN_KEY}={}", token.reveal()),
            _ => Ok(()),
        }
    }
}

fn ascii(line: &[u8]) -> Result<&str, Refusal> {
    match line.iter().position(|byte| !matches!(byte, b' '..=b'~' | b'\t')) {
        Some(index) => Err(Refusal::syntax(format_args!("byte {} is not printable ASCII", index + 1))),
        None => str::from_utf8(line).map_err(Refusal::syntax),
    }
}

fn read_verb(word: &str) -> Result<Verb, Refusal> {
    Verb::named(word).ok_or_else(|| {
        // This is also where a missing verb ends up.
        if word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Refusal::syntax("a request is [ID] VERB KEY=VALUE ..., with an ID of at most 19 digits");
        }
        let word = quoted(word.split('=').next().unwrap_or_default());
        Refusal::new(ErrorCode::UnknownCommand, format_args!("{word} is none of {}", Commas(Verb::ALL)))
    })
}

/// The keys of a request that its verb knows, each once.
struct Values<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Values<'a> {
    fn read(verb: Verb, words: Words<'a>) -> Result<Self, Refusal> {
        // A stray word after `auth` is probably the secret.
        let show = |word| if verb == Verb::Auth { "that word".to_owned() } else { quoted(word) };
        let mut values = Self(Vec::new());
        for word in words {
            let Some((key, value)) = word.split_once('=') else {
                return Err(Refusal::syntax(format_args!("{} is not KEY=VALUE", show(word))));
            };
            match verb.keys().find(|known| known.eq_ignore_ascii_case(key)) {
                Some(key) if values.get(key).is_some() => {
                    return Err(Refusal::syntax(format_args!("the key {key} is repeated")));
                }
                Some(key) => values.0.push((key, value)),
                None if matches!(key.as_bytes(), [b'x' | b'X', b'-', ..]) => {}
                None => return Err(unknown_key(verb, &show(key))),
            }
        }
        Ok(values)
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| *known == key).map(|&(_, value)| value)
    }

    fn options(&self) -> Result<SearchOptions, Refusal> {
        let mut options = SearchOptions::default();
        for (key, value) in self.0.iter().filter_map(|&(key, value)| Some((SearchKey::named(key)?, value))) {
            key.set(&mut options, value)?;
        }
        Ok(options)
    }
}

fn unknown_key(verb: Verb, shown: &str) -> Refusal {
    match &verb.keys().collect::<Vec<_>>()[..] {
        [] => Refusal::syntax(format_args!("{shown} is not a key of {verb}, which takes none")),
        keys => Refusal::syntax(format_args!("{shown} is not a key of {verb}, which takes {}", Commas(keys))),
    }
}
