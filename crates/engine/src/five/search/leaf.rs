//! The leaves: the static value, unless forcing moves win outright.

use super::{Search, constants::LEAF_FOURS};
use crate::{
    five::board::{Id, Situation, Threat},
    score::{Value, value},
    search::{Budget, Interrupted, Window},
};

/// What the search of fours returns for a line that does not win.
const NO_WIN: Value = 0;

impl Search<'_> {
    pub(super) fn leaf(
        &mut self,
        window: Window,
        situation: Situation,
        budget: &mut Budget<'_>,
    ) -> Result<Value, Interrupted> {
        let standing = self.evaluator.score(&self.board);
        if standing >= window.beta {
            return Ok(standing);
        }
        Ok(self.quick_win(situation, budget)?.unwrap_or(standing))
    }

    /// The value of a win by continuous fours, perhaps ending in a double three, if one is easily found.
    pub(super) fn quick_win(
        &mut self,
        situation: Situation,
        budget: &mut Budget<'_>,
    ) -> Result<Option<Value>, Interrupted> {
        let value = self.attack(situation, None, LEAF_FOURS, budget)?;
        Ok((value > NO_WIN).then_some(value))
    }

    /// Tries the fours that leave another to follow; after the first, only those in line with the `last`.
    fn attack(
        &mut self,
        situation: Situation,
        last: Option<Id>,
        fours_left: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Value, Interrupted> {
        let mover = self.board.turn();
        let unanswerable = situation == Situation::Quiet && !self.board.strongest(!mover).is_four();
        for wanted in [Threat::FourThree, Threat::DoubleThree, Threat::FourAndMore] {
            if self.board.strongest(mover) < wanted
                || fours_left == 0
                || (wanted == Threat::DoubleThree && !unanswerable)
            {
                continue;
            }
            for index in 0..self.board.sharp_cells(mover).len() {
                let id = self.board.sharp_cells(mover)[index];
                let follows = || {
                    wanted != Threat::FourAndMore || last.is_none_or(|last| self.board.are_in_line(id, last))
                };
                if self.board.threat(id, mover) == wanted && follows() {
                    let value =
                        self.after(id, budget, |search, budget| search.defend(id, fours_left - 1, budget))?;
                    if value > NO_WIN {
                        return Ok(value);
                    }
                }
            }
        }
        Ok(NO_WIN)
    }

    /// The defender's value after the attacker's `last` move: a loss, or else [`NO_WIN`].
    fn defend(&mut self, last: Id, fours_left: usize, budget: &mut Budget<'_>) -> Result<Value, Interrupted> {
        let ply = self.board.ply();
        match self.board.situation() {
            Situation::Lost => Ok(value::loss_in(ply + 2)),
            Situation::MustBlock(id) => {
                self.after(id, budget, |search, budget| search.resume(last, fours_left, budget))
            }
            Situation::Threatened if !self.has_defence() => Ok(value::loss_in(ply + 4)),
            _ => Ok(NO_WIN),
        }
    }

    /// The attacker's value after a block, which may have made a four of its own.
    fn resume(&mut self, last: Id, fours_left: usize, budget: &mut Budget<'_>) -> Result<Value, Interrupted> {
        match self.board.situation() {
            Situation::Wins { plies, .. } => Ok(value::win_in(self.board.ply() + plies)),
            Situation::MustBlock(id)
                if fours_left > 0 && self.board.threat(id, self.board.turn()).is_four() =>
            {
                self.after(id, budget, |search, budget| search.defend(id, fours_left - 1, budget))
            }
            situation @ (Situation::Quiet | Situation::Threatened) => {
                self.attack(situation, Some(last), fours_left, budget)
            }
            _ => Ok(NO_WIN),
        }
    }

    fn has_defence(&self) -> bool {
        let mut found = false;
        self.board.push_defences(|_| found = true);
        found
    }
}
