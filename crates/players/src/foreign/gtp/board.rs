//! The board as a GTP controller has given it. Either colour may move at any time.

use hexabang_engine::{Cell, Game, Move, Outcome, Rules, Side};

use super::Columns;
use crate::foreign::position;

pub(super) struct Board {
    start: Game,
    /// Each `play` and `genmove`, which `undo` takes back one at a time.
    plays: Vec<(Side, Move)>,
    game: Game,
}

impl Board {
    pub(super) fn new(rules: Rules) -> Self {
        Self::starting_at(Game::new(rules))
    }

    fn starting_at(start: Game) -> Self {
        Self { game: start.clone(), start, plays: Vec::new() }
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    /// Begins anew from the present position with `added` stones and `turn` to move.
    pub(super) fn set_up(&mut self, added: &[(Cell, Side)], turn: Side) -> Option<()> {
        let is_kept = |&(cell, _): &(Cell, Side)| added.iter().all(|stone| stone.0 != cell);
        let stones: Vec<_> = self.game.stones().filter(is_kept).chain(added.iter().copied()).collect();
        *self = Self::starting_at(position(self.game.rules(), &stones, turn).ok()?);
        Some(())
    }

    /// The game with `side` to move. A forced pass is played, since controllers differ on whether they
    /// tell of one. Any other change of turn makes a new position of the same stones.
    pub(super) fn with_turn(&self, side: Side) -> Option<Game> {
        let mut game = self.game.clone();
        if game.turn() == side || game.must_pass() && game.play(Move::Pass).is_ok() {
            return Some(game);
        }
        position(game.rules(), &game.stones().collect::<Vec<_>>(), side).ok()
    }

    /// `None` if the move is illegal. A pass after the end changes nothing.
    pub(super) fn play(&mut self, side: Side, mv: Move) -> Option<()> {
        if self.plays.len() == Game::MAX_MOVES {
            return None;
        }
        if self.game.outcome().is_none() || mv != Move::Pass {
            let mut game = self.with_turn(side)?;
            game.play(mv).ok()?;
            self.game = game;
        }
        self.plays.push((side, mv));
        Some(())
    }

    pub(super) fn undo(&mut self) -> Option<()> {
        self.plays.pop()?;
        let plays = std::mem::take(&mut self.plays);
        self.game = self.start.clone();
        plays.into_iter().try_for_each(|(side, mv)| self.play(side, mv))
    }

    pub(super) fn final_score(&self) -> Option<String> {
        let margin = self.game.final_discs().map_or(1, i32::abs);
        Some(match self.game.outcome()? {
            Outcome::Win(winner) => format!("{}+{margin}", ["B", "W"][winner.index()]),
            Outcome::Draw => "0".to_owned(),
        })
    }

    pub(super) fn size(&self) -> i32 {
        self.game.rules().dimensions().unwrap_or_default().0
    }

    /// With its letters and numbers, the way up that the game is drawn.
    pub(super) fn picture(&self, columns: Columns) -> String {
        let size = self.size();
        let letters: String = (0..size).flat_map(|x| [' ', columns.letter(x)]).collect();
        let rows =
            (0..size).map(|row| if self.game.rules().first_row_on_top() { row } else { size - 1 - row });
        rows.fold(format!("\n  {letters}"), |text, y| format!("{text}\n{:2} {}", y + 1, self.row(y)))
    }

    /// As GoGui reads it, which has row 1 at the bottom in every game.
    pub(super) fn bare_picture(&self) -> String {
        (0..self.size()).rev().map(|y| self.row(y)).collect::<Vec<_>>().join("\n")
    }

    fn row(&self, y: i32) -> String {
        let symbol = |x| self.game.stone(Cell::new(x, y)).map_or(".", |side| ["X", "O"][side.index()]);
        (0..self.size()).map(symbol).collect::<Vec<_>>().join(" ")
    }
}
