//! The one place that decides whose turn it is, what is legal and when time is up.

mod clock;
mod commands;
mod flow;
mod seat;
mod types;

use std::collections::VecDeque;
use std::time::Duration;

use hexabang_engine::{Game, Move, Side};
use hexabang_records::Record;
use tokio::time::Instant;

use self::clock::Clock;
pub use self::seat::Seat;
use self::seat::Thinking;
pub use self::types::{Ending, Event, OnFault, Refusal, Setup, Status};
use crate::{Answer, Fault, Player, PlayerFault, Thought};

/// Runs one game.
///
/// It is a plain value: read its state at any time, give it commands, and await
/// [`Referee::next_event`] to let the game go on. Dropping it stops whoever is thinking.
#[derive(Debug)]
pub struct Referee {
    game: Game,
    seats: [Seat; 2],
    on_fault: OnFault,
    margin: Duration,
    seed: u64,
    move_limit: usize,
    pace: Duration,
    tempo: Tempo,
    phase: Phase,
    events: VecDeque<Event>,
    hint: Option<Thinking>,
    thoughts: [Option<Thought>; 2],
    clocks: Clocks,
    /// The clocks when this referee took over and after each move since, for undo.
    past_clocks: Vec<Clocks>,
    /// What each undo took back: moves in the order of their removal, each with the clocks after it.
    undone: Vec<Vec<(Move, Clocks)>>,
    /// When the turn began or, if later, when its clock was last charged.
    turn_began: Instant,
    last_move: Instant,
}

type Clocks = [Option<Clock>; 2];

#[derive(Debug)]
enum Phase {
    /// The turn has not begun.
    Idle,
    Human,
    Thinking(Thinking),
    /// A move waits for the pace, or for the end of a pause.
    Holding(Answer, Duration),
    Failed(PlayerFault),
    Over(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tempo {
    Running,
    /// Running for one move, then paused.
    Stepping,
    Paused,
}

impl Referee {
    /// Sets up the table. No player is started and no clock runs until the referee is polled.
    pub fn new(setup: Setup, seats: [Seat; 2]) -> Self {
        let clocks =
            [0, 1].map(|side| setup.clocks[side].or(seats[side].player().options.clock).map(Clock::new));
        let mut referee = Self {
            game: setup.game,
            on_fault: setup.on_fault,
            margin: setup.margin,
            seed: setup.seed.unwrap_or_else(fresh_seed),
            move_limit: setup.move_limit.min(Game::MAX_MOVES),
            pace: setup.pace,
            tempo: if setup.paused { Tempo::Paused } else { Tempo::Running },
            phase: Phase::Idle,
            events: VecDeque::new(),
            hint: None,
            thoughts: [None, None],
            clocks,
            past_clocks: vec![clocks],
            undone: Vec::new(),
            turn_began: Instant::now(),
            last_move: Instant::now(),
            seats,
        };
        referee.next_turn();
        referee
    }

    /// Starts both players now, off the clock. Without this, each is started at its first turn.
    pub async fn prepare(&self) -> Result<(), PlayerFault> {
        for side in Side::BOTH {
            let prepared = self.seats[side.index()].prepare(self.game.rules()).await;
            prepared.map_err(|fault| self.blame(side, fault))?;
        }
        Ok(())
    }

    /// Plays to the end. It is an error, not a result, if the game comes to wait on a fault.
    pub async fn finish(&mut self) -> Result<Ending, PlayerFault> {
        loop {
            match &self.phase {
                Phase::Over(ending) => return Ok(ending.clone()),
                Phase::Failed(fault) => return Err(fault.clone()),
                _ => _ = self.next_event().await,
            }
        }
    }

    /// The position, and the moves that led to it.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who plays `side`.
    pub fn player(&self, side: Side) -> &Player {
        self.seats[side.index()].player()
    }

    /// Whether a human plays either side.
    pub fn has_human(&self) -> bool {
        self.seats.iter().any(|seat| seat.player().is_human())
    }

    /// What the game is waiting for.
    pub fn status(&self) -> Status<'_> {
        match &self.phase {
            Phase::Over(ending) => Status::Over(ending),
            Phase::Failed(fault) => Status::Failed(fault),
            _ if self.tempo == Tempo::Paused => Status::Paused,
            _ if self.human_chooses() => Status::HumanToMove(self.game.turn()),
            _ => Status::Thinking(self.game.turn()),
        }
    }

    /// The latest that `side`'s generator said about its present search, or else its last move.
    pub fn thought(&self, side: Side) -> Option<&Thought> {
        self.thoughts[side.index()].as_ref()
    }

    /// What is left on `side`'s clock at this instant, if it has one.
    pub fn clock(&self, side: Side) -> Option<Duration> {
        let is_running = side == self.game.turn() && self.clock_runs();
        let running = if is_running { self.turn_began.elapsed() } else { Duration::ZERO };
        self.clocks[side.index()].map(|clock| clock.left.saturating_sub(running))
    }

    /// Whether the game is paused, or will be again after a single step.
    pub fn is_paused(&self) -> bool {
        self.tempo != Tempo::Running
    }

    /// The least time between two moves, in a game without a human.
    pub fn pace(&self) -> Duration {
        self.pace
    }

    /// The game so far, with its result if it has one.
    pub fn record(&self) -> Record {
        let [first, second] = Side::BOTH.map(|side| self.player(side).label());
        let record = Record::new(self.game.clone(), first, second);
        match &self.phase {
            Phase::Over(ending) => record.ended(ending.outcome, ending.reason),
            _ => record,
        }
    }

    /// Whether the side to move is human and has more to do than pass.
    fn human_chooses(&self) -> bool {
        self.player(self.game.turn()).is_human() && !self.game.must_pass()
    }

    fn clock_runs(&self) -> bool {
        match self.phase {
            Phase::Human => self.tempo != Tempo::Paused,
            Phase::Thinking(_) => true,
            _ => false,
        }
    }

    fn blame(&self, side: Side, fault: Fault) -> PlayerFault {
        PlayerFault { side, player: self.player(side).label(), fault }
    }
}

/// Small enough for a generator in any language to read exactly.
fn fresh_seed() -> u64 {
    fastrand::u64(1..1 << 31)
}
