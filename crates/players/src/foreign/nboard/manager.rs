//! Running somebody else's NBoard engine.

use std::time::Duration;

use hexabang_engine::{Game, Score, SearchOptions};
use hexabang_records::ggf::{self, parse_move};

use super::DISC;
use crate::foreign::pipes::Pipes;
use crate::foreign::unreadable;
use crate::request::Progress;
use crate::{Answer, Fault, Thought};

/// The protocol requires a depth, and some engines obey nothing else.
const DEFAULT_DEPTH: u32 = 12;
/// The clock of a game that has none.
const AMPLE_TIME: Duration = Duration::from_secs(10 * 3600);

/// What we know of one running engine.
pub(in crate::foreign) struct Manager {
    depth: u32,
    pings: u64,
}

impl Manager {
    pub(in crate::foreign) fn new(options: &SearchOptions) -> Self {
        Self { depth: depth(options), pings: 0 }
    }

    pub(in crate::foreign) async fn new_game(&mut self, pipes: &mut Pipes) -> Result<(), Fault> {
        if self.pings == 0 {
            pipes.send(&format!("nboard 2\nset depth {}\n", self.depth)).await?;
        }
        self.synchronise(pipes).await
    }

    /// `go` does not play its move. Sending the whole game each time also suits engines that think it does.
    pub(in crate::foreign) async fn ask(
        &mut self,
        pipes: &mut Pipes,
        game: &Game,
        options: &SearchOptions,
        progress: Progress<'_>,
    ) -> Result<Answer, Fault> {
        if self.depth != depth(options) {
            self.depth = depth(options);
            pipes.send(&format!("set depth {}\n", self.depth)).await?;
        }
        pipes.send(&format!("set game {}\n", ggf::write(game, clock(game, options)))).await?;
        self.synchronise(pipes).await?;
        pipes.send("go\n").await?;
        loop {
            let line = pipes.line().await?;
            progress(1, Thought::default());
            if let Some(text) = line.strip_prefix("===") {
                let mv = parse_move(text).ok_or_else(|| unreadable(&line))?;
                // `MOVE/EVAL/TIME`. The specification's own example has spaces between them.
                let discs = text.trim().split(['/', ' ']).nth(1).and_then(|discs| discs.parse::<f64>().ok());
                let score = discs.map(|discs| {
                    Score(Score((discs.clamp(-64.0, 64.0) * DISC).round() as i32).for_side(game.turn()))
                });
                return Ok(Answer { mv, thought: Thought { score, ..Thought::default() } });
            }
        }
    }

    /// Whatever comes before the `pong` belongs to an earlier position.
    async fn synchronise(&mut self, pipes: &mut Pipes) -> Result<(), Fault> {
        self.pings += 1;
        pipes.send(&format!("ping {}\n", self.pings)).await?;
        let pong = format!("pong {}", self.pings);
        while pipes.line().await? != pong {}
        Ok(())
    }
}

fn depth(options: &SearchOptions) -> u32 {
    options.depth.unwrap_or(DEFAULT_DEPTH).clamp(1, 60)
}

/// NBoard has no time for a move, so that is sent as a clock that allows it for each move to come.
fn clock(game: &Game, options: &SearchOptions) -> Duration {
    let moves_to_come = (64 - game.stones().count() as u32).div_ceil(2);
    let by_move = options.time.map(|time| time.saturating_mul(moves_to_come));
    [by_move, options.clock].into_iter().flatten().fold(AMPLE_TIME, Duration::min).max(Duration::from_secs(1))
}
