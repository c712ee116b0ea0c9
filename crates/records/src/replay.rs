//! What the readers and writers share about boards and moves.

use hexabang_engine::{Cell, Game, IllegalMove, Move, Outcome, Rules, Side, Size, Variant};

use crate::error::Result;
use crate::text::quote;
use crate::{Error, Reason, Record};

/// The games that files from Gomoku programs may mean, likeliest first.
pub(crate) const FIVE_IN_A_ROW: [Variant; 3] = [Variant::Gomoku, Variant::GomokuExact, Variant::Renju];

/// The rules of a five-in-a-row file that does not name them: the caller's, or each that it could be.
pub(crate) fn five_in_a_row_variants(given: Option<Rules>) -> Vec<Variant> {
    match given.map(Rules::variant).filter(|variant| FIVE_IN_A_ROW.contains(variant)) {
        Some(variant) => vec![variant],
        None => FIVE_IN_A_ROW.into(),
    }
}

/// The first reading that works, or else why the likeliest does not.
pub(crate) fn first_that_fits(
    variants: &[Variant],
    read: impl Fn(Variant) -> Result<Record>,
) -> Result<Record> {
    let mut readings = variants.iter().map(|&variant| read(variant));
    readings.next().unwrap_or(Err(Error::NoGame)).or_else(|error| readings.find_map(Result::ok).ok_or(error))
}

/// Reads a size such as `15`, `15:20` or `15x20`.
pub(crate) fn parse_size(text: &str) -> Option<Size> {
    let (width, height) = text.split_once([':', 'x', 'X']).unwrap_or((text, text));
    let length = |digits: &str| Some(digits.trim().parse::<u64>().ok()?.try_into().unwrap_or(u8::MAX));
    Some(Size::Bounded { width: length(width)?, height: length(height)? })
}

/// Converts between a cell and its place in a picture, whose rows count from the top. Its own inverse.
pub(crate) fn as_drawn(rules: Rules, cell: Cell) -> Cell {
    match rules.dimensions() {
        Some((_, height)) if !rules.first_row_on_top() => {
            Cell::new(cell.x, (height - 1).saturating_sub(cell.y))
        }
        _ => cell,
    }
}

/// The position before the first move, if it is not the usual one.
pub(crate) fn set_up(game: &Game) -> Option<Game> {
    let start = game.start();
    let usual = Game::new(game.rules());
    (start.turn() != usual.turn() || start.start_diagram() != usual.start_diagram()).then_some(start)
}

/// A game being rebuilt from a file, move by move.
pub(crate) struct Replay {
    pub(crate) game: Game,
    /// Other Renju programs record the forbidden move with which black lost.
    ended_by_foul: Option<Error>,
}

impl Replay {
    pub(crate) fn new(game: Game) -> Self {
        Self { game, ended_by_foul: None }
    }

    /// Plays a move that stands in the file as `text`, after a forced pass if that was left out.
    pub(crate) fn play(&mut self, mv: Move, text: &str, line: usize) -> Result<()> {
        if let Some(foul) = self.ended_by_foul.take() {
            return Err(foul);
        }
        match self.game.play_with_implied_pass(mv) {
            Ok(()) => {}
            // Some programs close a game with the passes that showed it to be over.
            Err(IllegalMove::GameOver) if mv == Move::Pass => {}
            Err(why @ IllegalMove::Forbidden(_)) => self.ended_by_foul = Some(self.refusal(text, why, line)),
            Err(why) => return Err(self.refusal(text, why, line)),
        }
        Ok(())
    }

    pub(crate) fn refusal(&self, text: &str, why: impl std::fmt::Display, line: usize) -> Error {
        let (number, rules) = (self.game.moves().len() + 1, self.game.rules());
        Error::at(line, format!("move {number} of {rules}, {}, {why}", quote(text)))
    }

    pub(crate) fn into_record(self, first: &str, second: &str) -> Record {
        let record = Record::new(self.game, first, second);
        match self.ended_by_foul {
            Some(_) => record.ended(Outcome::Win(Side::Second), Reason::IllegalMove),
            None => record,
        }
    }
}
