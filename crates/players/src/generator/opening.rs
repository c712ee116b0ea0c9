//! A generator's part in an opening rule.

use hexabang_engine::{Decision, Game, Opening, OpeningRule};
use tokio::time::Instant;

use super::backend::WhichOpening;
use super::{Generator, Listener};
use crate::{Ask, Fault, FaultKind};

const RULE: OpeningRule = OpeningRule::Swap2;

impl Generator {
    /// Gets a legal decision for a Swap2 opening of 0, 3 or 5 moves, on the same terms as a move.
    ///
    /// A generator that does not know the rule is asked for single moves, and never swaps.
    pub async fn open(&mut self, game: &Game, ask: &Ask, tell: Listener<'_>) -> Result<Decision, Fault> {
        let prompt = RULE.prompt(game).map_err(|why| Fault::new(FaultKind::Unavailable, why))?;
        self.prepare_once(game.rules()).await?;
        let decision = match self.in_time(&WhichOpening(game, RULE), ask, tell).await? {
            Some(decision) => decision,
            None => self.single_moves(game, prompt.move_counts[0], ask, tell).await?,
        };
        match Opening::new(RULE).decide(&mut game.clone(), &decision) {
            Ok(()) => Ok(decision),
            Err(why) => Err(self.illegal(format!("broke the opening rule: {why}"))),
        }
    }

    async fn single_moves(
        &mut self,
        game: &Game,
        count: usize,
        ask: &Ask,
        tell: Listener<'_>,
    ) -> Result<Decision, Fault> {
        let (started, mut ahead) = (Instant::now(), game.clone());
        for _ in 0..count {
            let mv = self.generate(&ahead, &ask.after(started.elapsed()), tell).await?.mv;
            ahead.play(mv).map_err(|why| Fault::new(FaultKind::IllegalMove, why))?;
        }
        Ok(Decision::Moves(ahead.moves()[game.moves().len()..].to_vec()))
    }
}
