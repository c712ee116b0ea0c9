//! Quiescence search: a leaf is worth its static value, unless it has a victory by continuous fours (VCF).

use super::{Search, constants::MAX_VCF_FOURS};
use crate::{
    five::board::{Id, Situation, Threat},
    score::{Value, value},
    search::{Searched, Window},
};

/// What the VCF search returns for a line that does not win.
const NO_WIN: Value = 0;

impl Search<'_> {
    pub(super) fn quiescence(&mut self, window: Window, situation: Situation) -> Searched {
        let static_value = self.evaluation().score;
        if static_value >= window.beta {
            return Ok(static_value);
        }
        Ok(self.find_vcf(situation)?.unwrap_or(static_value))
    }

    /// The value of a VCF, which may end in a double three. The search is quick and may miss a win.
    pub(super) fn find_vcf(&mut self, situation: Situation) -> Searched<Option<Value>> {
        let value = self.attack(situation, None, MAX_VCF_FOURS)?;
        Ok((value > NO_WIN).then_some(value))
    }

    /// Tries the forcing moves that may lead to a win, the strongest first.
    fn attack(&mut self, situation: Situation, last: Option<Id>, fours_left: usize) -> Searched {
        let mover = self.board.turn();
        let unanswerable = situation == Situation::Quiet && !self.board.strongest(!mover).is_four();
        for wanted in [Threat::FourThree, Threat::DoubleThree, Threat::FourAndMore, Threat::Four] {
            if self.board.strongest(mover) < wanted
                || fours_left == 0
                || (wanted == Threat::DoubleThree && !unanswerable)
                || (wanted == Threat::Four && !self.board.opponent_has_fouls())
            {
                continue;
            }
            for index in 0..self.board.sharp_cells(mover).len() {
                let id = self.board.sharp_cells(mover)[index];
                if self.board.threat(id, mover) == wanted && self.may_win(id, wanted, last) {
                    let value = self.after(id, |search| search.defend(id, fours_left - 1))?;
                    if value > NO_WIN {
                        return Ok(value);
                    }
                }
            }
        }
        Ok(NO_WIN)
    }

    /// Whether a forcing move is worth trying. A four must prepare another threat and be in line with the `last`
    /// four, unless the block that it forces may be a Renju foul.
    fn may_win(&self, id: Id, threat: Threat, last: Option<Id>) -> bool {
        match threat {
            Threat::FourAndMore if last.is_none_or(|last| self.board.are_in_line(id, last)) => true,
            Threat::FourAndMore | Threat::Four => self.board.block_may_be_foul(id),
            _ => true,
        }
    }

    /// The defender's value after the attacker's `last` move: a loss, or else [`NO_WIN`].
    fn defend(&mut self, last: Id, fours_left: usize) -> Searched {
        let ply = self.board.ply();
        match self.board.situation() {
            Situation::Lost => Ok(value::loss_in(ply + 2)),
            Situation::MustBlock(id) => self.after(id, |search| search.resume(last, fours_left)),
            Situation::Threatened if !self.has_defence() => Ok(value::loss_in(ply + 4)),
            _ => Ok(NO_WIN),
        }
    }

    /// The attacker's value after a block, which may have made a four of its own.
    fn resume(&mut self, last: Id, fours_left: usize) -> Searched {
        match self.board.situation() {
            Situation::Wins { plies, .. } => Ok(value::win_in(self.board.ply() + plies)),
            Situation::MustBlock(id)
                if fours_left > 0 && self.board.threat(id, self.board.turn()).is_four() =>
            {
                self.after(id, |search| search.defend(id, fours_left - 1))
            }
            situation @ (Situation::Quiet | Situation::Threatened) => {
                self.attack(situation, Some(last), fours_left)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Game, SearchOptions, Searcher, Variant,
        five::{
            board::Board,
            search::{Breadth, Constants},
        },
    };

    #[test]
    fn a_lone_four_wins_where_its_block_is_a_foul() {
        let find_vcf = |variant: Variant| {
            let mut game = Game::new(variant.into());
            // White's g7 has to be blocked on h8, which makes two threes.
            game.play_list("f8,i9,g8,j10,h6,k11,h7,a1,l12").unwrap();
            Searcher::run_job(&game, &SearchOptions::default(), |job| {
                let board = Board::new(&game);
                let mut search =
                    Search::new(job, board, Constants::TUNED, Breadth::Candidates, 0, job.budget());
                search.find_vcf(Situation::Quiet).ok()
            })
        };
        assert_eq!(find_vcf(Variant::Renju), Some(Some(value::win_in(3))));
        assert_eq!(find_vcf(Variant::Gomoku), Some(None));
    }
}
