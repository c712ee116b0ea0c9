//! A generator's best lines in a position, for as long as somebody looks at them.

use std::time::Duration;

use hexabang_engine::{Game, SearchOptions};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::Generator;
use super::backend::Backend;
use crate::request::Progress;
use crate::{Ask, Fault, News, Thought};

/// No protocol can ask for a search without end, so another program is given longer and longer.
const FIRST_ROUND: Duration = Duration::from_secs(2);
const LONGEST_ROUND: Duration = Duration::from_secs(3600);

impl Generator {
    /// Reports the best `options.lines` moves, each with its rank from 1. The last line of a rank stands,
    /// and its `pv` is legal and not empty.
    ///
    /// With no limit in `options` it runs until it has a proof, `stop` is cancelled or it is dropped.
    pub async fn analyze(
        &mut self,
        game: &Game,
        options: &SearchOptions,
        stop: &CancellationToken,
        on_line: &mut (dyn FnMut(usize, Thought) + Send),
    ) -> Result<(), Fault> {
        let mut ask = Ask::new(options.clone());
        ask.options.analysis = true;
        if matches!(self.backend, Backend::Local(_)) {
            // Stopped rather than dropped, it keeps its table for the next position.
            ask.move_now = stop.clone();
            return self.report_lines(game, &ask, on_line).await.map(drop);
        }
        stop.run_until_cancelled(self.analyze_in_rounds(game, ask, on_line)).await.unwrap_or(Ok(()))
    }

    async fn analyze_in_rounds(
        &mut self,
        game: &Game,
        mut ask: Ask,
        on_line: Progress<'_>,
    ) -> Result<(), Fault> {
        let SearchOptions { time, clock, depth, nodes, level, .. } = ask.options;
        if (time, clock, depth, nodes, level) != (None, None, None, None, None) {
            return self.report_lines(game, &ask, on_line).await.map(drop);
        }
        self.prepare_once(game.rules()).await?;
        let (mut round, mut shown_depth) = (FIRST_ROUND, None);
        loop {
            // A round begins at depth 1, which is no news until it passes the round before.
            let (floor, started) = (shown_depth, Instant::now());
            let mut if_deeper = |rank, thought: Thought| {
                if thought.depth >= floor || thought.proof.is_some() {
                    shown_depth = shown_depth.max(thought.depth);
                    on_line(rank, thought);
                }
            };
            ask.options.time = Some(round);
            let is_proven = self.report_lines(game, &ask, &mut if_deeper).await?;
            // More time is of no use to one that has a proof, or does not take what it is given.
            if started.elapsed() < if is_proven { round / 2 } else { FIRST_ROUND / 4 } {
                return Ok(());
            }
            round = (round * 4).min(LONGEST_ROUND);
        }
    }

    /// One search. It returns whether that ended with a proof.
    async fn report_lines(&mut self, game: &Game, ask: &Ask, on_line: Progress<'_>) -> Result<bool, Fault> {
        let ranks = ask.options.lines.clamp(1, Game::MAX_MOVES);
        let mut best_shown = None;
        let mut tell = |news| {
            if let News::Line(rank, thought) = news
                && rank <= ranks
                && let Some(thought) = legal_part(game, thought)
            {
                if rank == 1 {
                    best_shown = Some(thought.pv[0]);
                }
                on_line(rank, thought);
            }
        };
        let mut answer = self.generate(game, ask, &mut tell).await?;
        let is_proven = answer.thought.proof.is_some();
        // A level or variety may answer with a lesser move, which must not displace the best line.
        let may_be_lesser = ask.options.level.is_some() || ask.options.variety > 0;
        // A line of rank 1 begins a new ranking, so the answer is not added to one that it already heads.
        if best_shown.is_none_or(|best| if best == answer.mv { ranks == 1 } else { !may_be_lesser }) {
            if answer.thought.pv.first() != Some(&answer.mv) {
                answer.thought.pv = vec![answer.mv];
            }
            legal_part(game, answer.thought).into_iter().for_each(|thought| on_line(1, thought));
        }
        Ok(is_proven)
    }
}

/// `thought` up to the first illegal move of its `pv`, unless that leaves none.
fn legal_part(game: &Game, mut thought: Thought) -> Option<Thought> {
    let mut ahead = game.clone();
    thought.pv.truncate(thought.pv.iter().take_while(|&&mv| ahead.play(mv).is_ok()).count());
    (!thought.pv.is_empty()).then_some(thought)
}
