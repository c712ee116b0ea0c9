//! From a line to what must be done about it.

use std::sync::Arc;
use std::time::Duration;

use hexabang_protocol::{Command, ErrorCode, Fields, Legal, Refusal, Token};
use tokio::time::Instant;

use crate::inbox::Letter;
use crate::schedule::{GLANCE, try_tiny};
use crate::search::{Goal, Halt, Search, failed, guarded};
use crate::tokens::Account;
use crate::{Shared, describe};

/// Replaying the longest game of Renju takes 50 ms, so only lines up to this are read on an I/O thread.
const LONG_LINE: usize = 1024;

/// A long game takes long to set up, so cutting its tiny search as soon as others' would do that twice.
const LONG_LINE_GLANCE: Duration = Duration::from_millis(10);

/// A successful reply.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) info: Vec<Fields>,
    pub(crate) ok: Fields,
}

/// What is left for the connection to do.
pub(crate) enum Step {
    Answer(Answer),
    Search(Arc<Search>),
    Auth(Token),
    Quit,
}

/// Parses a request, and answers it if that needs neither the connection nor a slot.
pub(crate) async fn interpret(
    letter: Letter,
    shared: &Arc<Shared>,
    account: Option<&Arc<Account>>,
    started: Instant,
) -> Result<Step, Refusal> {
    if letter.bytes() <= LONG_LINE {
        return guarded(|| step(letter, shared, account, started, GLANCE));
    }
    let lease = shared.memory.buffers.lease(letter.bytes());
    let lease = lease.ok_or_else(Letter::over_budget)?;
    let permit = Box::pin(Arc::clone(&shared.long_line_readers).acquire_owned()).await;
    let (shared, account, span) = (Arc::clone(shared), account.cloned(), tracing::Span::current());
    let read = tokio::task::spawn_blocking(move || {
        let _held = (lease, permit);
        span.in_scope(|| step(letter, &shared, account.as_ref(), started, LONG_LINE_GLANCE))
    });
    read.await.unwrap_or_else(|_| Err(failed()))
}

fn step(
    letter: Letter,
    shared: &Shared,
    account: Option<&Arc<Account>>,
    started: Instant,
    glance: Duration,
) -> Result<Step, Refusal> {
    let claim = shared.claim(account);
    let (goal, game, mut options) = match letter.open()?.command {
        Command::Move(game, options) => {
            (shared.backend.clone().map_or(Goal::Move, Goal::ForeignMove), game, options)
        }
        Command::Solve(game, options) => (Goal::Solve, game, options),
        Command::Legal(game) => {
            return Ok(Step::Answer(Answer { info: Vec::new(), ok: Legal::from(&game).to_fields() }));
        }
        Command::About => return Ok(Step::Answer(describe::about(shared, claim))),
        Command::Help => return Ok(Step::Answer(describe::help())),
        // A `stop` has done its work by the time that its turn comes.
        Command::Ping | Command::Stop => return Ok(Step::Answer(Answer::default())),
        Command::Auth(token) => return Ok(Step::Auth(token)),
        Command::Quit => return Ok(Step::Quit),
        other => return Err(Refusal::new(ErrorCode::UnknownCommand, other.verb())),
    };
    tracing::debug!(game = %game.rules(), moves = game.moves().len(), "searching");
    options.threads = options.threads.min(shared.limits.max_threads).min(claim.searches());
    let search = Search { goal, game, options, started, halt: Halt::default() };
    search.check()?;
    Ok(match try_tiny(&search, shared, glance)? {
        Some(found) => Step::Answer(search.answer(found)),
        None => Step::Search(Arc::new(search)),
    })
}
