//! One game in one tab: a referee, the setup that it came from, and endings that it has not seen.

use std::future::pending;
use std::time::Duration;

use hexabang_engine::{Game, Outcome, Side};
use hexabang_records::{Reason, Record};
use hexabang_table::{Event, OnFault, Referee, Refusal, Status};

use crate::problem::Problem;
use crate::setup::{Seat, Setup};

/// The state in which a game is taken up.
pub(crate) struct Opening {
    pub(crate) game: Game,
    pub(crate) closure: Option<Closure>,
    /// What is left on the clocks; by default they are full.
    pub(crate) clocks: Option<[Duration; 2]>,
    pub(crate) paused: bool,
    pub(crate) pace: Duration,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Closure {
    Decided(Outcome, Option<Reason>),
    Abandoned,
}

impl Opening {
    const DEFAULT_PACE: Duration = Duration::from_secs(1);

    pub(crate) fn new(game: Game) -> Self {
        Self { game, closure: None, clocks: None, paused: false, pace: Self::DEFAULT_PACE }
    }

    pub(crate) fn of_record(record: Record) -> Self {
        let off_the_board = record.result.filter(|_| record.game.outcome().is_none());
        Self {
            closure: off_the_board.map(|outcome| Closure::Decided(outcome, record.reason)),
            ..Self::new(record.game)
        }
    }
}

pub(crate) struct Sitting {
    setup: Setup,
    referee: Referee,
    /// An ending that came with a record, or from "End game". The referee is left alone while there is one.
    closure: Option<Closure>,
}

impl Sitting {
    pub(crate) fn new(mut setup: Setup, opening: Opening) -> Result<Self, Problem> {
        setup.game = opening.game.rules();
        let seat = |side: Side| {
            let mut player = setup.seats[side.index()].player(setup.clock)?;
            if let (Some(full), Some(left)) = (&mut player.options.clock, opening.clocks) {
                *full = left[side.index()];
            }
            Ok::<_, Problem>(hexabang_table::Seat::new(player))
        };
        let mut terms = hexabang_table::Setup::new(opening.game);
        terms.on_fault = OnFault::Wait;
        terms.pace = opening.pace;
        // The page offers no way to resume a game that has a human.
        terms.paused = opening.paused && !setup.seats.iter().any(Seat::is_human);
        let referee = Referee::new(terms, [seat(Side::First)?, seat(Side::Second)?]);
        Ok(Self { setup, referee, closure: opening.closure })
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(crate) fn game(&self) -> &Game {
        self.referee.game()
    }

    pub(crate) fn referee(&self) -> &Referee {
        &self.referee
    }

    /// The referee, to be given an order.
    pub(crate) fn order(&mut self) -> Result<&mut Referee, Refusal> {
        if self.closure.is_some() { Err(Refusal::GameOver) } else { Ok(&mut self.referee) }
    }

    /// Cancel-safe.
    pub(crate) async fn next_event(&mut self) -> Event {
        match self.order() {
            Ok(referee) => referee.next_event().await,
            Err(_) => pending().await,
        }
    }

    pub(crate) fn ending(&self) -> Option<Closure> {
        match self.referee.status() {
            Status::Over(ending) => Some(Closure::Decided(ending.outcome, Some(ending.reason))),
            _ => self.closure,
        }
    }

    pub(crate) fn is_abandoned(&self) -> bool {
        self.closure == Some(Closure::Abandoned)
    }

    pub(crate) fn clocks(&self) -> Option<[Duration; 2]> {
        Some([self.referee.clock(Side::First)?, self.referee.clock(Side::Second)?])
    }

    pub(crate) fn record(&self) -> Record {
        let mut record = self.referee.record();
        if let Some(Closure::Decided(outcome, reason)) = self.closure {
            (record.result, record.reason) = (Some(outcome), reason);
        }
        record
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.closure.is_some() || self.referee.can_undo()
    }

    /// Takes back an ending that the referee has not seen, or else a turn.
    pub(crate) fn undo(&mut self) -> Result<(), Problem> {
        if self.closure.take().is_none() {
            self.referee.undo()?;
        }
        // A game restored after its flag fell has no earlier reading to go back to.
        if self.clocks().is_some_and(|clocks| clocks.contains(&Duration::ZERO)) {
            *self =
                Self::new(self.setup.clone(), Opening { paused: true, ..self.opening(self.game().clone()) })?;
        }
        Ok(())
    }

    /// Ends the game without a result. A fresh referee that is never polled leaves nobody thinking.
    pub(crate) fn abandon(&mut self) -> Result<(), Problem> {
        if self.ending().is_some() {
            return Err(Refusal::GameOver.into());
        }
        let (closure, clocks) = (Some(Closure::Abandoned), self.clocks());
        *self =
            Self::new(self.setup.clone(), Opening { closure, clocks, ..self.opening(self.game().clone()) })?;
        Ok(())
    }

    /// Resigns for the only human, or for the one who is to move.
    pub(crate) fn resign(&mut self) -> Result<(), Refusal> {
        let turn = self.game().turn();
        let human = [turn, !turn].into_iter().find(|side| self.setup.seats[side.index()].is_human());
        self.order()?.resign(human.ok_or(Refusal::NotYourTurn)?)
    }

    pub(crate) fn reseat(&mut self, side: Side, seat: Seat) -> Result<(), Problem> {
        let mut player = seat.player(self.setup.clock)?;
        // The referee would take another length, such as the full one after a reload, for a new clock.
        player.options.clock = self.referee.player(side).options.clock;
        self.referee.set_player(side, player);
        self.setup.seats[side.index()] = seat;
        if self.referee.has_human() {
            self.referee.set_paused(false);
        }
        Ok(())
    }

    pub(crate) fn set_pace(&mut self, pace: Duration) {
        self.referee.set_pace(pace);
    }

    /// An opening for `game` at this sitting's pace.
    pub(crate) fn opening(&self, game: Game) -> Opening {
        Opening { pace: self.referee.pace(), ..Opening::new(game) }
    }
}
