//! Running somebody else's Gomocup engine.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use hexabang_engine::{Cell, Decision, Game, Move, Rules, SearchOptions, Side};
use tokio::time::timeout;

use super::{Grid, UNLIMITED, rule_number};
use crate::foreign::pipes::Pipes;
use crate::foreign::{alternate, split_command, unreadable};
use crate::request::Progress;
use crate::{Fault, FaultKind, Thought};

/// Without a limit some engines claim hundreds of megabytes, and clear them on their first move's time.
const DEFAULT_MEMORY_MIB: u32 = 64;
/// How long an engine may take over `ABOUT` before it counts as one that does not answer it.
const ABOUT_PATIENCE: Duration = Duration::from_secs(2);
/// For this long after its move an engine may still be dropping commands, as Rapfi does.
const DEAF_SPELL: Duration = Duration::from_millis(250);
const KNOCK_INTERVAL: Duration = Duration::from_millis(10);

/// What we know of one running engine.
#[derive(Default)]
pub(in crate::foreign) struct Manager {
    memory_mib: u32,
    threads: usize,
    /// The move time that is sent when only depth or nodes are limited, for an engine that ignores those.
    longest_turn: Duration,
    rules: Option<Rules>,
    /// The engine's answer to `ABOUT`, which shows that it is listening.
    about: Option<String>,
    /// The last value sent for each `INFO` key in this game.
    told: HashMap<&'static str, i64>,
    /// The stones on the engine's board, in order.
    board: Vec<(Cell, Side)>,
    moved_at: Option<Instant>,
}

impl Manager {
    pub(in crate::foreign) fn new(memory_mib: Option<u32>, threads: usize, timeout: Duration) -> Self {
        let memory_mib = memory_mib.unwrap_or(DEFAULT_MEMORY_MIB);
        Self { memory_mib, threads, longest_turn: timeout / 2, ..Self::default() }
    }

    /// Whether the position can be sent without starting a new game.
    pub(in crate::foreign) fn can_reach(&self, game: &Game) -> bool {
        self.board.is_empty() || self.next_turn(game).is_some()
    }

    pub(in crate::foreign) async fn new_game(
        &mut self,
        pipes: &mut Pipes,
        rules: Rules,
    ) -> Result<(), Fault> {
        self.wait_until_listening(pipes).await?;
        let start = match rules.dimensions().unwrap_or_default() {
            _ if self.rules == Some(rules) => "RESTART".to_owned(),
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        };
        pipes.send(&format!("{start}\r\n")).await?;
        self.expect_ok(pipes, rules).await?;
        let is_first_game = self.rules.replace(rules).is_none();
        self.told.clear();
        self.board.clear();

        let mut commands = String::new();
        self.tell(&mut commands, "thread_num", self.threads as i64);
        self.tell(&mut commands, "max_memory", i64::from(self.memory_mib) << 20);
        self.tell(&mut commands, "game_type", 1);
        self.tell(&mut commands, "rule", rule_number(rules).unwrap_or_default());
        pipes.send(&commands).await?;
        if is_first_game || self.about.is_some() {
            // `INFO` has no answer. The one to `ABOUT` shows that the table is allocated, off the clock.
            let about = timeout(ABOUT_PATIENCE, ask_about(pipes)).await.unwrap_or(Ok(None))?;
            self.about = self.about.take().or(about);
        }
        Ok(())
    }

    pub(in crate::foreign) async fn ask(
        &mut self,
        pipes: &mut Pipes,
        game: &Game,
        options: &SearchOptions,
        progress: Progress<'_>,
        stray: &mut Option<String>,
    ) -> Result<Move, Fault> {
        self.wait_until_listening(pipes).await?;
        let turn = self.next_turn(game);
        self.board = stones_in_order(game);
        let commands = self.limits(options) + &self.request(game, turn);
        pipes.send(&commands).await?;
        let grid = Grid::of(game.rules());
        let cell = self.read_answer(pipes, progress, stray, |line| grid.parse(line)).await?;
        self.board.push((cell, game.turn()));
        self.moved_at = Some(Instant::now());
        Ok(Move::Place(cell))
    }

    /// `None` if the engine does not know `SWAP2BOARD`. Its board counts as empty afterwards, so the
    /// position that comes of the opening is sent whole.
    pub(in crate::foreign) async fn swap2(
        &mut self,
        pipes: &mut Pipes,
        game: &Game,
        options: &SearchOptions,
        progress: Progress<'_>,
        stray: &mut Option<String>,
    ) -> Result<Option<Decision>, Fault> {
        self.wait_until_listening(pipes).await?;
        let grid = Grid::of(game.rules());
        let stones: String = game.stones().map(|(cell, _)| grid.text(cell) + "\r\n").collect();
        pipes.send(&format!("{}SWAP2BOARD\r\n{stones}DONE\r\n", self.limits(options))).await?;
        let read = |line: &str| match split_command(line).0.as_str() {
            "" => None,
            "unknown" | "error" => Some(None),
            "swap" => Some(Some(Decision::Swap)),
            _ => {
                let line = line.replace(", ", ",");
                let moves = line.split_whitespace().map(|point| grid.parse(point).map(Move::Place));
                Some(Some(Decision::Moves(moves.collect::<Option<_>>()?)))
            }
        };
        let decision = self.read_answer(pipes, progress, stray, read).await?;
        self.moved_at = Some(Instant::now());
        Ok(decision)
    }

    /// The opponent's move, if that is all that the engine's board lacks.
    fn next_turn(&self, game: &Game) -> Option<Cell> {
        let stones = stones_in_order(game);
        let (&(cell, side), earlier) = stones.split_last()?;
        let engine_side = self.board.last().map_or(Side::Second, |&(_, side)| side);
        (earlier == self.board && engine_side == game.turn() && side != engine_side).then_some(cell)
    }

    fn request(&self, game: &Game, turn: Option<Cell>) -> String {
        let (grid, mover) = (Grid::of(game.rules()), game.turn());
        let field = |&(cell, side): &(Cell, Side)| {
            format!("{},{}\r\n", grid.text(cell), if side == mover { 1 } else { 2 })
        };
        match turn {
            Some(cell) => format!("TURN {}\r\n", grid.text(cell)),
            None if self.board.is_empty() => "BEGIN\r\n".to_owned(),
            None => format!("BOARD\r\n{}DONE\r\n", self.board.iter().map(field).collect::<String>()),
        }
    }

    fn limits(&mut self, options: &SearchOptions) -> String {
        let milliseconds = |time: Duration| time.as_millis().min(UNLIMITED as u128) as i64;
        // A match time of 0 would mean no limit.
        let clock = options.clock.map(|clock| milliseconds(clock).max(1));
        let whole_clock =
            clock.map_or(0, |clock| clock.max(self.told.get("timeout_match").copied().unwrap_or(0)));
        let turn = options.time.map(milliseconds).or(clock.map(|_| whole_clock));
        let mut commands = String::new();
        self.tell(&mut commands, "timeout_turn", turn.unwrap_or(milliseconds(self.longest_turn)));
        self.tell(&mut commands, "timeout_match", whole_clock);
        self.tell(&mut commands, "thread_num", options.threads as i64);
        // Not in the specification, but engines that have such limits agree on these keys.
        let (depth, nodes) =
            (options.depth.map(i64::from), options.nodes.map(|nodes| nodes.min(i64::MAX as u64) as i64));
        for (key, limit, none) in
            [("max_depth", depth, SearchOptions::MAX_DEPTH.into()), ("max_node", nodes, 0)]
        {
            if limit.is_some() || self.told.contains_key(key) {
                self.tell(&mut commands, key, limit.unwrap_or(none));
            }
        }
        commands + &format!("INFO time_left {}\r\n", clock.unwrap_or(UNLIMITED))
    }

    fn tell(&mut self, commands: &mut String, key: &'static str, value: i64) {
        if self.told.insert(key, value) != Some(value) {
            *commands += &format!("INFO {key} {value}\r\n");
        }
    }

    /// Knocks until an engine that has only just moved answers. That costs a round trip and no pause.
    async fn wait_until_listening(&mut self, pipes: &mut Pipes) -> Result<(), Fault> {
        let moved_at = self.moved_at.take();
        while self.about.is_some() && moved_at.is_some_and(|at| at.elapsed() < DEAF_SPELL) {
            pipes.send("ABOUT\r\n").await?;
            let heard = async {
                while Some(pipes.line().await?) != self.about {}
                Ok(())
            };
            if let Ok(heard) = timeout(KNOCK_INTERVAL, heard).await {
                return heard;
            }
        }
        Ok(())
    }

    async fn expect_ok(&self, pipes: &mut Pipes, rules: Rules) -> Result<(), Fault> {
        loop {
            let line = pipes.line().await?;
            match split_command(&line).0.as_str() {
                "ok" => return Ok(()),
                "error" | "unknown" => {
                    return Err(Fault::new(FaultKind::Unavailable, format!("refuses {rules}: {line}")));
                }
                // A banner, or a last word on the game before.
                _ => {}
            }
        }
    }

    /// The first line that `read` accepts. It keeps `stray` up to date, since the caller learns nothing
    /// else if time runs out.
    async fn read_answer<T>(
        &self,
        pipes: &mut Pipes,
        progress: Progress<'_>,
        stray: &mut Option<String>,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        let mut has_chatted = false;
        loop {
            let line = pipes.line().await?;
            progress(1, Thought::default());
            if let Some(answer) = read(&line) {
                return Ok(answer);
            }
            if !line.is_empty() && !self.is_about(&line) {
                *stray = None;
            }
            match split_command(&line) {
                (word, cell) if word == "suggest" => pipes.send(&format!("PLAY {cell}\r\n")).await?,
                (word, _) if word.is_empty() || word == "ok" || self.is_about(&line) => {}
                _ if is_chatter(&line) => has_chatted = true,
                // The rest of a message with a line end in it, as PentaZen's have.
                (word, _) if has_chatted && word != "error" && word != "unknown" => *stray = Some(line),
                _ => return Err(unreadable(&line)),
            }
        }
    }

    /// An answer to `ABOUT` may come late, or twice.
    fn is_about(&self, line: &str) -> bool {
        self.about.as_deref() == Some(line) || line.contains("=\"")
    }
}

async fn ask_about(pipes: &mut Pipes) -> Result<Option<String>, Fault> {
    pipes.send("ABOUT\r\n").await?;
    loop {
        let line = pipes.line().await?;
        match split_command(&line).0.as_str() {
            "unknown" => return Ok(None),
            "error" | "ok" => {}
            _ if is_chatter(&line) => {}
            _ => return Ok(Some(line)),
        }
    }
}

fn is_chatter(line: &str) -> bool {
    ["", "message", "debug", "info", "forbid"].contains(&split_command(line).0.as_str())
}

/// Engines take the order of `BOARD` as the order of play, so a diagram's stones alternate too.
fn stones_in_order(game: &Game) -> Vec<(Cell, Side)> {
    let mut stones: Vec<_> = game.stones().collect();
    let played = stones.split_off(game.start().stones().count());
    let (first, second): (Vec<_>, Vec<_>) = stones.into_iter().partition(|&(_, side)| side == Side::First);
    [alternate(first, second), played].concat()
}
