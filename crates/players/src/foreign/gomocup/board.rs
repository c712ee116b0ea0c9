//! The board as a Gomocup manager has given it: stones that are ours or theirs, not black or white.

use hexabang_engine::{Cell, Game, Move, Rules, Side, Size, Variant};

use super::{Grid, usual_game};
use crate::foreign::position;

pub(super) struct Board {
    /// Any game of this size. The manager may name the rule later.
    shape: Rules,
    pub(super) grid: Grid,
    /// Each stone and whether it is ours. Colours follow from the counts when it is our turn.
    stones: Vec<(Cell, bool)>,
    /// Why the manager's last list of stones was refused. A move among the others would be a guess.
    damage: Option<String>,
}

impl Board {
    pub(super) fn new(shape: Rules) -> Self {
        Self { shape, grid: Grid::of(shape), stones: Vec::new(), damage: None }
    }

    pub(super) fn of_size(lengths: [i32; 2], is_row_first: bool) -> Result<Self, String> {
        let [width, height] = lengths.map(|length| length.try_into().unwrap_or(0));
        let shape = Rules::new(usual_game().variant(), Size::Bounded { width, height });
        let mut board = Self::new(shape.map_err(|why| why.to_string())?);
        board.grid.is_row_first = is_row_first;
        Ok(board)
    }

    pub(super) fn clear(&mut self) {
        self.stones.clear();
        self.damage = None;
    }

    pub(super) fn place(&mut self, cell: Cell, is_ours: bool) -> Result<(), String> {
        if !self.shape.contains(cell) || self.stones.iter().any(|&(taken, _)| taken == cell) {
            return Err(format!("{} is not an empty cell", self.grid.text(cell)));
        }
        self.stones.push((cell, is_ours));
        Ok(())
    }

    /// Takes one line of a list. A mistake is kept for later, since a manager reads nothing before `DONE`.
    pub(super) fn list(&mut self, stone: Result<(Cell, bool), String>) {
        let mistake = stone.and_then(|(cell, is_ours)| self.place(cell, is_ours)).err();
        self.damage = self.damage.take().or(mistake);
    }

    pub(super) fn check(&self) -> Result<(), String> {
        self.damage.clone().map_or(Ok(()), Err)
    }

    pub(super) fn take_back(&mut self, cell: Cell) -> Result<(), String> {
        let index = self.stones.iter().position(|&(taken, _)| taken == cell).ok_or("no stone is there")?;
        self.stones.remove(index);
        Ok(())
    }

    /// Adds our part of an opening. Whatever has been swapped, a `TURN` can follow only if the last stone
    /// is ours, so the stones change hands to fit that.
    pub(super) fn continue_opening(&mut self, mut cells: impl Iterator<Item = Cell>) -> Result<(), String> {
        cells.try_for_each(|cell| self.place(cell, true))?;
        for (age, (_, is_ours)) in self.stones.iter_mut().rev().enumerate() {
            *is_ours = age % 2 == 0;
        }
        Ok(())
    }

    /// The position with us to move.
    pub(super) fn game(&self, variant: Variant) -> Result<Game, String> {
        let ours = self.stones.iter().filter(|stone| stone.1).count();
        let is_black = 2 * ours >= self.stones.len() && !self.opponent_had_to_pass(variant)?;
        let us = if is_black { Side::First } else { Side::Second };
        self.coloured(variant, us, us)
    }

    /// Whether the opponent opened, and as Renju's black has had to pass. The protocol cannot tell of a pass, but
    /// after one we have two stones in a row, or are asked to move again.
    fn opponent_had_to_pass(&self, variant: Variant) -> Result<bool, String> {
        if !variant.description().has_fouls || self.stones.first().is_none_or(|stone| stone.1) {
            return Ok(false);
        }
        let rules = self.rules(variant)?;
        let is_stuck_after = |count: usize| {
            let stones =
                self.stones[..count].iter().map(|&(cell, ours)| (cell, Side::BOTH[usize::from(ours)]));
            Game::from_stones(rules, stones, Side::First).is_ok_and(|game| game.must_pass())
        };
        let twice = self.stones.windows(2).position(|pair| pair[0].1 && pair[1].1);
        Ok(is_stuck_after(self.stones.len()) || twice.is_some_and(|index| is_stuck_after(index + 1)))
    }

    /// The position with black to move, whose stone is the first that was listed.
    pub(super) fn game_for_black(&self, variant: Variant) -> Result<Game, String> {
        let we_opened = self.stones.first().is_none_or(|stone| stone.1);
        self.coloured(variant, if we_opened { Side::First } else { Side::Second }, Side::First)
    }

    /// The stones as the moves of an opening, whosever they are said to be.
    pub(super) fn opening(&self, variant: Variant) -> Result<Game, String> {
        let mut game = Game::new(self.rules(variant)?);
        let played = self.stones.iter().try_for_each(|&(cell, _)| game.play(Move::Place(cell)));
        played.map(|()| game).map_err(|why| format!("a stone of the opening {why}"))
    }

    fn coloured(&self, variant: Variant, us: Side, turn: Side) -> Result<Game, String> {
        let colour = |&(cell, is_ours): &(Cell, bool)| (cell, if is_ours { us } else { !us });
        let stones: Vec<_> = self.stones.iter().map(colour).collect();
        position(self.rules(variant)?, &stones, turn).map_err(|why| why.to_string())
    }

    fn rules(&self, variant: Variant) -> Result<Rules, String> {
        self.check()?;
        Rules::new(variant, self.shape.size()).map_err(|why| why.to_string())
    }
}
