//! One of the places at which the games of a match are played side by side.

use std::time::Duration;

use hexabang_engine::{Game, Move};
use hexabang_table::{Ending, Event, Fault, Referee, Seat, Setup};

use crate::error::Result;
use crate::played::{Notes, Played, Thinking};
use crate::schedule::Fixture;
use crate::{Error, Settings};

/// Keeps the two players of its last game running, since the next game is often theirs too.
#[derive(Default)]
pub(crate) struct Desk {
    seated: Vec<(usize, Seat)>,
}

impl Desk {
    /// Plays one game. With a forfeit comes the fault that caused it.
    pub(crate) async fn play(
        &mut self,
        settings: &Settings,
        fixture: Fixture,
        opening: Game,
    ) -> Result<(Played, Option<Fault>)> {
        self.seated.retain(|(index, _)| fixture.players.contains(index));
        let [first, second] = fixture.players;
        let seats = [self.seat(settings, first).await?, self.seat(settings, second).await?];

        let opening_length = opening.moves().len();
        let mut setup = Setup::new(opening);
        setup.margin = settings.margin;
        setup.move_limit = settings.move_limit;
        setup.seed = Some(fixture.seed(settings.seed));
        let mut referee = Referee::new(setup, seats);

        let mut thinking = [Thinking::default(); 2];
        let Ending { outcome, reason, fault, .. } = loop {
            match referee.next_event().await {
                Event::Moved { side, mv, elapsed, .. } if mv != Move::Pass => {
                    thinking[side.index()].add(elapsed)
                }
                Event::Fault(failed) => {
                    return Err(unavailable(settings, fixture.players[failed.side.index()], failed.fault));
                }
                Event::Over(ending) => break ending,
                _ => {}
            }
        };
        if let Some(failed) = &fault {
            // It starts afresh, so that nothing that it still has to say can reach another game.
            self.seated.retain(|(index, _)| *index != fixture.players[failed.side.index()]);
        }
        let fault = fault.map(|failed| failed.fault);
        let message = fault.as_ref().map(|fault| fault.message.clone());
        let notes = Notes { fixture, opening: opening_length, thinking, fault: message };
        Ok((Played { record: referee.record(), outcome, reason, notes }, fault))
    }

    /// The player with this index, started and ready for a new game.
    pub(crate) async fn seat(&mut self, settings: &Settings, index: usize) -> Result<Seat> {
        if let Some(at) = self.seated.iter().position(|(seated, _)| *seated == index) {
            if self.seated[at].1.prepare(settings.rules).await.is_ok() {
                return Ok(self.seated[at].1.clone());
            }
            self.seated.remove(at);
        }
        let mut player = settings.entrants().swap_remove(index);
        player.name = Some(settings.names().swap_remove(index));
        let seat = Seat::new(player);
        seat.prepare(settings.rules).await.map_err(|fault| unavailable(settings, index, fault))?;
        self.seated.push((index, seat.clone()));
        Ok(seat)
    }
}

impl Thinking {
    fn add(&mut self, elapsed: Duration) {
        self.moves += 1;
        self.micros += elapsed.as_micros() as u64;
    }
}

fn unavailable(settings: &Settings, index: usize, fault: Fault) -> Error {
    Error::Unavailable { name: settings.names().swap_remove(index), fault }
}
