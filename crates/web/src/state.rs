//! All that the page shows of a game, sent whole whenever any of it changes.

use hexabang_engine::Game;
use hexabang_table::Status;
use serde::Serialize;

use crate::files::{self, FileFormat};
use crate::messages::SideIndex;
use crate::position::Position;
use crate::saved::{Saved, milliseconds};
use crate::setup::Setup;
use crate::sitting::{Closure, Sitting};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    setup: Setup,
    moves: Vec<String>,
    /// The position on show: the present one, unless the move list has been stepped back.
    position: Position,
    turn: Option<SideIndex>,
    ending: Option<Ending>,
    failure: Option<Failure>,
    paused: bool,
    pace: u64,
    clocks: Option<[u64; 2]>,
    clock_runs: bool,
    can_undo: bool,
    can_redo: bool,
    formats: Vec<FileFormat>,
    saved: Saved,
}

#[derive(Debug, Serialize)]
struct Ending {
    winner: Option<SideIndex>,
    /// As in a record, or `abandoned`. A record from elsewhere may give none.
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
struct Failure {
    side: SideIndex,
    text: String,
}

impl State {
    pub(crate) fn of(sitting: &Sitting, shown: &Game) -> Self {
        let (referee, game, ending) = (sitting.referee(), sitting.game(), sitting.ending());
        let failure = match referee.status() {
            Status::Failed(failed) => {
                Some(Failure { side: SideIndex(failed.side), text: failed.fault.to_string() })
            }
            _ => None,
        };
        Self {
            setup: sitting.setup().clone(),
            moves: game.moves().iter().map(ToString::to_string).collect(),
            position: Position::of(shown),
            turn: ending.is_none().then_some(SideIndex(game.turn())),
            ending: ending.map(Ending::from),
            paused: referee.is_paused(),
            pace: milliseconds(referee.pace()),
            clocks: sitting.clocks().map(|clocks| clocks.map(milliseconds)),
            // Without a human a turn is mostly a wait for the pace, which costs no time.
            clock_runs: ending.is_none() && failure.is_none() && referee.has_human(),
            failure,
            can_undo: sitting.can_undo(),
            can_redo: referee.can_redo(),
            formats: files::formats(game.rules()),
            saved: Saved::of(sitting),
        }
    }
}

impl From<Closure> for Ending {
    fn from(closure: Closure) -> Self {
        match closure {
            Closure::Decided(outcome, reason) => Self {
                winner: outcome.winner().map(SideIndex),
                reason: reason.map(|reason| reason.to_string()),
            },
            Closure::Abandoned => Self { winner: None, reason: Some("abandoned".to_owned()) },
        }
    }
}
