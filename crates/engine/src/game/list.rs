//! Playing a list of moves, as people and transcripts write them.

use super::{Game, IllegalMove};
use crate::{Move, Rules};

/// Which move of a list was refused, and why. It prints as "move 2 (a1) touches no stone".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} ({text}) {reason}")]
#[non_exhaustive]
pub struct MoveListError {
    /// Its place in the list, from 1.
    pub number: usize,
    /// How it was written, cut short and in printable ASCII.
    pub text: String,
    /// What is wrong with it.
    pub reason: IllegalMove,
}

impl Game {
    /// Plays all the moves of `list`, or none if one is refused.
    ///
    /// Moves are separated by commas or white space, or run together (`f5d6c3`, and `4453` on up to
    /// nine columns). A forced pass that another move follows may be left out.
    pub fn play_list(&mut self, list: &str) -> Result<(), MoveListError> {
        let before = self.moves.len();
        let mut texts = split(self.rules, list).zip(1..).peekable();
        while let Some((text, number)) = texts.next() {
            if let Err(reason) = self.play_listed(text, texts.peek().is_none()) {
                while self.moves.len() > before {
                    self.undo();
                }
                return Err(MoveListError { number, text: printable(text), reason });
            }
        }
        Ok(())
    }

    fn play_listed(&mut self, text: &str, is_last: bool) -> Result<(), IllegalMove> {
        self.play_with_implied_pass(text.parse().map_err(|_| self.notation_error())?)?;
        if is_last && self.is_too_intricate() { Err(IllegalMove::TooIntricate) } else { Ok(()) }
    }

    /// Plays `mv` as a transcript means it: after a pass, if one is forced. A refusal changes nothing.
    #[doc(hidden)]
    pub fn play_with_implied_pass(&mut self, mv: Move) -> Result<(), IllegalMove> {
        match self.play(mv) {
            Err(_) if self.must_pass() => {
                self.play(Move::Pass)?;
                self.play(mv).inspect_err(|_| _ = self.undo())
            }
            result => result,
        }
    }
}

/// The text of each move. Nothing between two commas is a move that went missing, and is kept to be refused.
fn split(rules: Rules, list: &str) -> impl Iterator<Item = &str> {
    let items = list.trim().split_terminator(',');
    let words = items.flat_map(|item| item.split_whitespace().chain(item.trim().is_empty().then_some("")));
    words.flat_map(move |word| {
        let mut remaining = Some(word);
        std::iter::from_fn(move || {
            let (first, rest) = remaining?.split_at(first_move_length(rules, remaining?));
            remaining = Some(rest).filter(|rest| !rest.is_empty());
            Some(first)
        })
    })
}

/// Where the first move ends in a word that may hold several.
fn first_move_length(rules: Rules, word: &str) -> usize {
    let bytes = word.as_bytes();
    let letters = bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let digits = bytes[letters..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let one_digit_columns = rules.has_falling_stones() && rules.dimensions().is_some_and(|(w, _)| w <= 9);
    if letters >= 4 && bytes[..4].eq_ignore_ascii_case(b"pass") {
        4
    } else if letters > 0 && digits > 0 && bytes.get(letters + digits).is_some_and(u8::is_ascii_alphabetic) {
        letters + digits
    } else if one_digit_columns && letters == 0 && digits > 0 && !word.contains(':') {
        1
    } else {
        word.len()
    }
}

fn printable(text: &str) -> String {
    const LONGEST: usize = 24;
    text.chars().take(LONGEST).map(|symbol| if symbol.is_ascii_graphic() { symbol } else { '?' }).collect()
}
