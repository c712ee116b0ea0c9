//! What one tab's requests do, and what it is told in return.

use std::future::pending;
use std::time::Duration;

use hexabang_engine::Game;
use hexabang_table::{Access, Event, Referee, Refusal, Thought, greet};
use tokio::task::JoinSet;

use crate::adviser::Adviser;
use crate::catalogue::Catalogue;
use crate::evaluation::Evaluation;
use crate::messages::{Request, Update};
use crate::position::{Spot, rewound};
use crate::problem::Problem;
use crate::saved::Saved;
use crate::setup::{Setup, address};
use crate::sitting::{Opening, Sitting};
use crate::state::State;
use crate::{Config, files};

/// Connection tests under way at once.
const MOST_TESTS: usize = 8;

pub(crate) struct Session {
    /// Empty until the page asks for a game.
    sitting: Option<Sitting>,
    /// The earlier ply on show, if the move list has been stepped back.
    looking_at: Option<usize>,
    adviser: Adviser,
    tests: JoinSet<Update>,
    updates: Vec<Update>,
}

impl Session {
    pub(crate) fn new(config: Config) -> Self {
        let updates = vec![Update::Welcome(Catalogue::new(config))];
        Self { sitting: None, looking_at: None, adviser: Adviser::new(), tests: JoinSet::new(), updates }
    }

    /// What the page has yet to be told.
    pub(crate) fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.updates)
    }

    pub(crate) fn hear(&mut self, message: &str) {
        let request = serde_json::from_str(message).map_err(Problem::from);
        if let Err(problem) = request.and_then(|request| self.obey(request)) {
            self.updates.push(Update::Refused { text: problem.to_string() });
        }
    }

    /// Resolves when something has happened without the page's doing. Cancel-safe.
    pub(crate) async fn go_on(&mut self) {
        let event = async {
            match &mut self.sitting {
                Some(sitting) => sitting.next_event().await,
                None => pending().await,
            }
        };
        tokio::select! {
            event = event => self.report(event),
            () = self.adviser.progress() => self.tell_advice(),
            Some(tested) = self.tests.join_next() => self.updates.extend(tested.ok()),
        }
    }

    fn obey(&mut self, request: Request) -> Result<(), Problem> {
        match request {
            // These say for themselves what has changed, if anything has.
            Request::Play { ply, cell } => return self.play(ply, cell),
            Request::Test { id, host, port } => return self.test(id, host, port),
            Request::Save { extension } => return self.save(&extension),
            Request::Load { name, bytes, index } => return self.load(&name, &bytes, index),

            Request::New { setup } => self.start(setup)?,
            Request::Restore { saved } => self.replace(Saved::restore(saved)?),
            Request::Rematch => self.rematch()?,
            Request::PlayFromHere => self.play_from_here()?,
            Request::Seat { side, seat } => {
                self.sitting()?.reseat(side.0, seat)?;
                self.updates.push(Update::Accepted);
            }
            Request::Look { ply } => {
                self.looking_at = (ply < self.sitting()?.game().moves().len()).then_some(ply)
            }
            Request::Analyse { on } => self.adviser.set_analysing(on),
            Request::Undo => self.at_present()?.undo()?,
            Request::Redo => self.at_present()?.order()?.redo()?,
            Request::Resign => self.at_present()?.resign()?,
            Request::End => self.at_present()?.abandon()?,
            Request::Step => self.at_present()?.order()?.step(),
            Request::Hint => self.referee()?.hint()?,
            Request::MoveNow => self.referee()?.move_now(),
            Request::Pause => self.referee()?.set_paused(true),
            Request::Resume => self.referee()?.set_paused(false),
            Request::Pace { milliseconds } => {
                self.sitting()?.set_pace(Duration::from_millis(milliseconds.into()))
            }
            Request::Retry => self.referee()?.retry(),
        }
        self.tell_state();
        Ok(())
    }

    fn sitting(&mut self) -> Result<&mut Sitting, Problem> {
        self.sitting.as_mut().ok_or(Problem::NoGame)
    }

    fn referee(&mut self) -> Result<&mut Referee, Problem> {
        Ok(self.sitting()?.order()?)
    }

    /// The sitting, with its present position back on show.
    fn at_present(&mut self) -> Result<&mut Sitting, Problem> {
        self.looking_at = None;
        self.sitting()
    }

    fn replace(&mut self, sitting: Sitting) {
        self.sitting = Some(sitting);
        self.looking_at = None;
    }

    fn start(&mut self, setup: Setup) -> Result<(), Problem> {
        let game = Game::new(setup.game);
        let opening = match &self.sitting {
            Some(before) => before.opening(game),
            None => Opening::new(game),
        };
        self.replace(Sitting::new(setup, opening)?);
        self.adviser.set_analysing(false);
        self.updates.push(Update::Accepted);
        Ok(())
    }

    fn rematch(&mut self) -> Result<(), Problem> {
        let mut setup = self.sitting()?.setup().clone();
        setup.seats.reverse();
        self.start(setup)
    }

    fn play_from_here(&mut self) -> Result<(), Problem> {
        let ply = self.looking_at.ok_or(Refusal::Stale)?;
        let before = self.sitting()?;
        let sitting = Sitting::new(before.setup().clone(), before.opening(rewound(before.game(), ply)))?;
        self.replace(sitting);
        Ok(())
    }

    fn play(&mut self, ply: usize, spot: Spot) -> Result<(), Problem> {
        let referee = self.referee()?;
        let rules = referee.game().rules();
        match referee.play(ply, rules.move_at(spot.cell(rules))) {
            // The second half of a double click is not worth a complaint.
            Ok(()) | Err(Refusal::Stale) => Ok(()),
            Err(refusal) => Err(refusal.into()),
        }
    }

    fn test(&mut self, id: u32, host: String, port: u16) -> Result<(), Problem> {
        if self.tests.len() >= MOST_TESTS {
            return Err(Problem::TooManyTests);
        }
        self.tests.spawn(async move {
            let greeting = match address(&host, port) {
                Ok(address) => greet(&address, &Access::default()).await.map_err(|fault| fault.to_string()),
                Err(error) => Err(error.to_string()),
            };
            Update::Tested { id, ok: greeting.is_ok(), text: greeting.unwrap_or_else(|text| text) }
        });
        Ok(())
    }

    fn save(&mut self, extension: &str) -> Result<(), Problem> {
        let file = files::save(self.sitting()?, extension)?;
        self.updates.push(file);
        Ok(())
    }

    fn load(&mut self, name: &str, bytes: &[u8], index: Option<usize>) -> Result<(), Problem> {
        let present = self.sitting()?;
        let records = files::read(name, bytes, present.game().rules())?;
        if records.len() > 1 && index.is_none() {
            let games = (1..).zip(&records).map(|(number, record)| files::title(number, record)).collect();
            self.updates.push(Update::Choose { games });
            return Ok(());
        }
        let record =
            records.into_iter().nth(index.unwrap_or(0)).ok_or(Problem::NoSuch("game in the file"))?;
        let loaded = files::take_up(record, present)?;
        self.replace(loaded);
        self.updates.push(Update::Accepted);
        self.tell_state();
        Ok(())
    }

    fn report(&mut self, event: Event) {
        match event {
            // The position after a move has been told already.
            Event::Turn(_) => {}
            Event::Progress(_, thought) => self.tell_thought(&thought),
            Event::Retrying(_, cause) => {
                self.updates.push(Update::Thinking { text: format!("trying again: {cause}") })
            }
            Event::Hint(answer) => {
                self.adviser.set_hint(answer.mv);
                self.tell_advice();
            }
            _ => self.tell_state(),
        }
    }

    fn tell_state(&mut self) {
        let Some(sitting) = &self.sitting else { return };
        let shown = rewound(sitting.game(), self.looking_at.unwrap_or(usize::MAX));
        self.updates.push(Update::State(Box::new(State::of(sitting, &shown))));
        self.adviser.follow(sitting.game(), &shown);
        self.tell_advice();
    }

    fn tell_advice(&mut self) {
        let advice = self.sitting.as_ref().map(|sitting| self.adviser.advice(sitting.ending().is_some()));
        self.updates.extend(advice.map(Update::Advice));
    }

    fn tell_thought(&mut self, thought: &Thought) {
        if let (Some(sitting), Some(depth), Some(score)) = (&self.sitting, thought.depth, thought.score) {
            let evaluation = Evaluation::new(score, sitting.game().rules().variant());
            self.updates.push(Update::Thinking { text: format!("depth {depth} · {}", evaluation.text) });
        }
    }
}
