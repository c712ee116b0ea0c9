//! What the people at the table can tell the referee.

use std::time::Duration;

use hexabang_engine::{Move, SearchOptions, Side};
use hexabang_records::Reason;
use tokio::time::Instant;

use super::{Clock, Phase, Referee, Refusal, Seat, Tempo};
use crate::{Answer, Ask, Player, PlayerKind, Thought};

const HINT_TIME: Duration = Duration::from_millis(400);

impl Referee {
    /// Plays a human's move. `ply` is the number of moves that the game had when the move was chosen.
    pub fn play(&mut self, ply: usize, mv: Move) -> Result<(), Refusal> {
        self.refuse_if_over()?;
        if ply != self.game.moves().len() {
            return Err(Refusal::Stale);
        }
        if !self.player(self.game.turn()).is_human() {
            return Err(Refusal::NotYourTurn);
        }
        self.game.check(mv).map_err(|why| Refusal::Illegal(mv, why))?;
        let elapsed = self.last_move.elapsed();
        self.charge_running_clock();
        self.apply(Answer { mv, thought: Thought::default() }, elapsed)
    }

    /// Goes back to a human's last turn, clocks included. With no human, goes back one move and pauses.
    /// After a resignation or a forfeit on a human's turn, it only reopens the game.
    pub fn undo(&mut self) -> Result<(), Refusal> {
        let plies = self.plies_to_undo().ok_or(Refusal::NothingToUndo)?;
        let mut taken_back = Vec::new();
        for _ in 0..plies {
            let clocks = self.latest_clocks();
            // The first entry stays, to serve for the moves from before this referee's time.
            self.past_clocks.truncate(self.past_clocks.len().saturating_sub(1).max(1));
            taken_back.extend(self.game.undo().map(|mv| (mv, clocks)));
        }
        if plies > 0 {
            self.undone.push(taken_back);
        }
        self.jump();
        Ok(())
    }

    /// Plays again what the last undo took back.
    pub fn redo(&mut self) -> Result<(), Refusal> {
        for (mv, clocks) in self.undone.pop().ok_or(Refusal::NothingToRedo)?.into_iter().rev() {
            self.game.play(mv).map_err(|why| Refusal::Illegal(mv, why))?;
            self.past_clocks.push(clocks);
        }
        self.jump();
        Ok(())
    }

    /// Whether [`Referee::undo`] would do something.
    pub fn can_undo(&self) -> bool {
        self.plies_to_undo().is_some()
    }

    /// Whether [`Referee::redo`] would do something.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Has the local AI look for a move, which arrives as [`Event::Hint`](crate::Event::Hint) unless
    /// the position changes first.
    pub fn hint(&mut self) -> Result<(), Refusal> {
        self.refuse_if_over()?;
        if self.has_human() && !self.player(self.game.turn()).is_human() {
            return Err(Refusal::NotYourTurn);
        }
        let mut options = SearchOptions::default();
        options.time = Some(HINT_TIME);
        let ask = Ask { margin: Duration::MAX, ..Ask::new(options) };
        self.hint = Seat::new(Player::new(PlayerKind::Ai)).ask(&self.game, ask);
        Ok(())
    }

    /// Asks the generator that is thinking, if one is, for its best move so far.
    pub fn move_now(&mut self) {
        if let Phase::Thinking(thinking) = &self.phase {
            thinking.move_now();
        }
    }

    /// Ends the game as a loss for `side`.
    pub fn resign(&mut self, side: Side) -> Result<(), Refusal> {
        self.refuse_if_over()?;
        self.lose(side, Reason::Resign, None);
        Ok(())
    }

    /// Pauses or resumes. A pause stops a human's clock. A generator finishes its search, and its move waits.
    pub fn set_paused(&mut self, paused: bool) {
        self.set_tempo(if paused { Tempo::Paused } else { Tempo::Running });
    }

    /// Lets one more move be played, and then pauses.
    pub fn step(&mut self) {
        self.set_tempo(Tempo::Stepping);
    }

    /// Sets the least time between two moves, in a game without a human.
    pub fn set_pace(&mut self, pace: Duration) {
        self.pace = pace;
    }

    /// Gives `side` other options or another player, and starts its turn afresh if it is to move.
    /// Its clock goes on, unless the new player's `clock` differs from the old one's.
    pub fn set_player(&mut self, side: Side, player: Player) {
        if side == self.game.turn() && self.refuse_if_over().is_ok() {
            self.charge_running_clock();
            self.next_turn();
        }
        if player.options.clock != self.player(side).options.clock {
            let clock = player.options.clock.map(Clock::new);
            self.clocks[side.index()] = clock;
            let undone = self.undone.iter_mut().flatten().map(|(_, clocks)| clocks);
            self.past_clocks.iter_mut().chain(undone).for_each(|clocks| clocks[side.index()] = clock);
        }
        self.thoughts[side.index()] = None;
        self.seats[side.index()].change_to(player);
    }

    /// Lets the local AI take over `side`, with the same search options.
    pub fn use_local_ai(&mut self, side: Side) {
        let mut player = Player::new(PlayerKind::Ai);
        player.options = self.player(side).options.clone();
        self.set_player(side, player);
    }

    /// Asks a generator that failed once more.
    pub fn retry(&mut self) {
        if matches!(self.phase, Phase::Failed(_)) {
            self.next_turn();
        }
    }

    /// Ends the game as a loss for the generator that failed, if one has.
    pub fn claim(&mut self) {
        if let Phase::Failed(fault) = &self.phase {
            self.forfeit(fault.clone());
        }
    }

    fn refuse_if_over(&self) -> Result<(), Refusal> {
        if matches!(self.phase, Phase::Over(_)) { Err(Refusal::GameOver) } else { Ok(()) }
    }

    fn set_tempo(&mut self, tempo: Tempo) {
        if matches!(self.phase, Phase::Human) {
            self.charge_running_clock();
        }
        self.tempo = tempo;
    }

    fn plies_to_undo(&self) -> Option<usize> {
        let moves = self.game.moves();
        if matches!(&self.phase, Phase::Over(ending) if matches!(ending.reason, Reason::Resign | Reason::Time))
            && self.human_chooses()
        {
            return Some(0);
        }
        if !self.has_human() {
            return moves.last().map(|_| 1);
        }
        let movers = [!self.game.turn(), self.game.turn()].into_iter().cycle();
        let was_chosen = |(&mv, side): (&Move, Side)| mv != Move::Pass && self.player(side).is_human();
        moves.iter().rev().zip(movers).position(was_chosen).map(|later_moves| later_moves + 1)
    }

    fn latest_clocks(&self) -> super::Clocks {
        self.past_clocks.last().copied().unwrap_or(self.clocks)
    }

    /// Goes on from a position that undo or redo has brought back.
    fn jump(&mut self) {
        self.clocks = self.latest_clocks();
        self.thoughts = [None, None];
        self.events.clear();
        self.last_move = Instant::now();
        if !self.has_human() {
            self.tempo = Tempo::Paused;
        }
        self.next_turn();
    }
}
