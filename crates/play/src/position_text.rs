//! A position as one line of text, for the clipboard and for links. It is spelled as in an SHP request.

use hexabang_engine::Game;
use hexabang_protocol::{Command, Request};

use crate::Error;

/// The verb whose request is a position and nothing more.
const VERB: &str = "legal ";

pub(crate) fn write(game: &Game) -> String {
    Request::from(Command::Legal(game.clone())).to_string().trim_start_matches(VERB).to_owned()
}

/// Whether `text` is meant as a position rather than a record.
pub(crate) fn is_position(text: &str) -> bool {
    text.trim_start().starts_with("game=")
}

pub(crate) fn read(text: &str) -> Result<Game, Error> {
    let words: Vec<&str> = text.split_whitespace().collect();
    match Request::parse(format!("{VERB}{}", words.join(" ")).as_bytes()).map(|request| request.command) {
        Ok(Command::Legal(game)) => Ok(game),
        Ok(_) => Err(Error::NoSuch("position")),
        Err(refusal) => Err(Error::PositionText(refusal.text().to_owned())),
    }
}
