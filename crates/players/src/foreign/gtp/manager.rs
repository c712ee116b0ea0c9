//! Running somebody else's GTP engine.

use std::time::Duration;

use hexabang_engine::variant::Placement;
use hexabang_engine::{Game, Move, Rules, SearchOptions, Side};

use super::{Columns, colour, game_named};
use crate::foreign::pipes::Pipes;
use crate::foreign::unreadable;
use crate::{Fault, FaultKind};

/// No answer that we ask for is longer.
const LONGEST_RESPONSE: usize = 64 * 1024;

/// What we know of one running engine.
#[derive(Debug, Default)]
pub(in crate::foreign) struct Manager {
    /// The moves that the engine has played or been told of.
    moves: Vec<(Side, Move)>,
    /// The last `time_settings` sent in this game.
    time_settings: Option<String>,
    columns: Columns,
}

/// The text after `=`, or after `?`.
type Response = Result<String, String>;

impl Manager {
    pub(in crate::foreign) async fn new_game(
        &mut self,
        pipes: &mut Pipes,
        rules: Rules,
    ) -> Result<(), Fault> {
        *self = Self::default();
        let refusal = |why: String| Fault::new(FaultKind::Unavailable, format!("refuses {rules}: {why}"));
        // Plain GTP never says which game is meant. An engine that can tell is held to it.
        if let Ok(names) = exchange(pipes, "list_games").await?
            && !names.is_empty()
        {
            let mut known = names.lines().filter_map(|name| Some((name, game_named(name)?)));
            let known = known.find(|&(_, (variant, _))| variant == rules.variant());
            let name;
            (name, (_, self.columns)) =
                known.ok_or_else(|| refusal(format!("it plays {}", names.replace('\n', ", "))))?;
            exchange(pipes, &format!("set_game {name}")).await?.map_err(refusal)?;
        }
        let (size, _) = rules.dimensions().unwrap_or_default();
        exchange(pipes, &format!("boardsize {size}")).await?.map_err(refusal)?;
        exchange(pipes, "clear_board").await?.map_err(refusal)?;
        Ok(())
    }

    pub(in crate::foreign) async fn ask(
        &mut self,
        pipes: &mut Pipes,
        game: &Game,
        options: &SearchOptions,
    ) -> Result<Move, Fault> {
        self.catch_up(pipes, game).await?;
        let mover = colour(game.turn());
        self.tell_time(pipes, mover, options).await?;
        let text = exchange(pipes, &format!("genmove {mover}"))
            .await?
            .map_err(|why| unreadable(&format!("? {why}")))?;
        if text.eq_ignore_ascii_case("resign") {
            return Err(Fault::new(FaultKind::Resign, "resigned"));
        }
        let mv = self.columns.parse_vertex(&text).ok_or_else(|| unreadable(&text))?;
        // `genmove` plays the move.
        self.moves.push((game.turn(), mv));
        Ok(mv)
    }

    async fn catch_up(&mut self, pipes: &mut Pipes, game: &Game) -> Result<(), Fault> {
        let moves = moves_from_start(game)?;
        if !moves.starts_with(&self.moves) {
            self.new_game(pipes, game.rules()).await?;
        }
        for &(side, mv) in &moves[self.moves.len()..] {
            let command = format!("play {} {}", colour(side), self.columns.vertex(mv));
            // Some Othello engines want to hear of a pass. Others have passed already, and object.
            if let (Err(why), false) = (exchange(pipes, &command).await?, mv == Move::Pass) {
                return Err(Fault::new(
                    FaultKind::IllegalMove,
                    format!("refused the legal move `{command}`: {why}"),
                ));
            }
        }
        self.moves = moves;
        Ok(())
    }

    /// Both commands are optional, so an error is no fault.
    async fn tell_time(
        &mut self,
        pipes: &mut Pipes,
        mover: &str,
        options: &SearchOptions,
    ) -> Result<(), Fault> {
        // GTP counts whole seconds, and none would mean no limit.
        let seconds = |time: Duration| time.as_secs().clamp(1, i32::MAX as u64);
        let (settings, left) = match (options.time, options.clock) {
            (Some(time), clock) => {
                let time = seconds(clock.map_or(time, |clock| clock.min(time)));
                (format!("0 {time} 1"), format!("{time} 1"))
            }
            (None, Some(clock)) => {
                let settings =
                    self.time_settings.clone().unwrap_or_else(|| format!("{} 0 0", seconds(clock)));
                (settings, format!("{} 0", seconds(clock)))
            }
            (None, None) => return Ok(()),
        };
        if self.time_settings.as_ref() != Some(&settings) {
            let _ = exchange(pipes, &format!("time_settings {settings}")).await?;
            self.time_settings = Some(settings);
        }
        exchange(pipes, &format!("time_left {mover} {left}")).await.map(drop)
    }
}

/// GTP sets a position up by playing it. That will do for a diagram's stones unless they flip others.
fn moves_from_start(game: &Game) -> Result<Vec<(Side, Move)>, Fault> {
    if game.rules().description().placement != Placement::Flanking {
        return Ok(game.stones().map(|(cell, side)| (side, Move::Place(cell))).collect());
    }
    if game.start() != Game::new(game.rules()) {
        return Err(Fault::new(FaultKind::Unavailable, "GTP cannot set up an Othello diagram"));
    }
    Ok(Side::BOTH.into_iter().cycle().zip(game.moves().iter().copied()).collect())
}

/// Sends a command and reads its response, which a blank line ends. What comes before it is skipped.
async fn exchange(pipes: &mut Pipes, command: &str) -> Result<Response, Fault> {
    pipes.send(&format!("{command}\n")).await?;
    let first = loop {
        let line = pipes.line().await?;
        if line.starts_with(['=', '?']) {
            break line;
        }
    };
    let mut text = first[1..].to_owned();
    while text.len() < LONGEST_RESPONSE {
        match pipes.line().await?.as_str() {
            "" => break,
            more => text.extend(["\n", more]),
        }
    }
    let text = text.trim().to_owned();
    Ok(if first.starts_with('=') { Ok(text) } else { Err(text) })
}
