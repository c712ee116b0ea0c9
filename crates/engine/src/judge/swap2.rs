//! The AI's decisions under an opening rule.

use std::{sync::atomic::AtomicBool, time::Duration};

use super::balance::{BalanceError, Series};
use crate::{Decision, Game, OpeningRule, Score, SearchOptions, Searcher};

/// With a lead no greater than this for either colour, it adds stones and leaves the choice to the opponent.
const TOO_CLOSE_TO_CALL: i32 = 15;

/// What the AI decided under an opening rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct OpeningChoice {
    pub decision: Decision,
    /// The score of the position that it leads to, for the first player.
    pub score: Score,
    pub nodes: u64,
    pub time: Duration,
    /// Whether the stop flag ended the search.
    pub stopped: bool,
}

impl Searcher {
    /// Answers the prompt of `rule`. Stones after which the opponent chooses a colour are balanced and vary with
    /// the seed; given the choice itself, it takes the colour that leads. The limits cover the whole decision.
    #[doc(hidden)]
    pub fn open(
        &mut self,
        game: &Game,
        rule: OpeningRule,
        options: &SearchOptions,
        stop: &AtomicBool,
    ) -> Result<OpeningChoice, BalanceError> {
        let prompt = rule.prompt(game)?;
        let mut series = Series::new(self, game, options, stop);
        // A single move settles the colours. Several leave the choice to the opponent.
        let stones_to_balance = prompt.move_counts.iter().copied().find(|&count| count > 1);
        let parts = if stones_to_balance.is_some() { 2 } else { 1 };
        let searched = prompt.may_swap.then(|| series.search(game, parts, 0)).transpose()?;
        let is_level = searched.as_ref().is_none_or(|report| report.score.0.abs() <= TOO_CLOSE_TO_CALL);
        let balance = stones_to_balance.filter(|_| is_level).map(|stones| series.balance(game, stones));
        let (decision, score) = match (balance, searched) {
            (Some(Ok(balance)), _) => (Decision::Moves(balance.moves), balance.score),
            (_, Some(report)) if report.score.0 > 0 => (Decision::Swap, report.score),
            (_, Some(report)) => (Decision::Moves(vec![report.best]), report.score),
            (_, None) => return Err(BalanceError::NoRoom),
        };
        Ok(OpeningChoice {
            decision,
            score,
            nodes: series.nodes,
            time: series.elapsed(),
            stopped: series.stopped,
        })
    }
}
