//! One client: its requests answered one at a time, in order.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hexabang_engine::{Game, SearchOptions};
use hexabang_protocol::{
    Analysis, Body, Command, Cut, ErrorCode, Fields, Legal, Refusal, Reply, Token, Verb,
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::Instrument;

use crate::inbox::{Inbox, Letter};
use crate::outbox::Outbox;
use crate::schedule::{Scheduled, try_tiny};
use crate::search::{Found, Goal, Halt, Search, guarded};
use crate::slots::Claim;
use crate::tokens::{Account, Digest};
use crate::{Shared, describe};

/// The longest silence during a search. The protocol allows a second, and a client that has gone shows
/// only at the second line after it left.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// How long a closing connection reads on. Closing with input unread resets it, which can destroy the
/// last answer on its way.
const LINGER: Duration = Duration::from_millis(250);

/// Lines of progress that may wait for the socket.
const PROGRESS_LINES: usize = 16;

/// A successful reply.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) info: Vec<Fields>,
    pub(crate) ok: Fields,
}

/// What a request comes to.
enum Step {
    Answer(Answer),
    Search(Arc<Search>, Option<Arc<Account>>),
}

pub(crate) struct Connection<'a, R, W> {
    inbox: Inbox<R>,
    outbox: Outbox<W>,
    shared: &'a Arc<Shared>,
    token: Option<Digest>,
    quitting: bool,
}

impl<'a, R: AsyncRead + Unpin, W: AsyncWrite + Unpin> Connection<'a, R, W> {
    pub(crate) fn new((reader, writer): (R, W), shared: &'a Arc<Shared>) -> Self {
        let (buffers, patience) = (&shared.memory.buffers, shared.limits.io_timeout);
        Self {
            inbox: Inbox::new(reader, buffers.open(), patience),
            outbox: Outbox::new(writer, buffers.open(), patience),
            shared,
            token: None,
            quitting: false,
        }
    }

    /// Fails when the client does: it has gone, or has stopped reading.
    pub(crate) async fn serve(&mut self) -> io::Result<()> {
        self.outbox.push(&self.shared.greeting);
        self.outbox.flush().await?;
        while !self.quitting
            && let Some(letter) = self.next_letter().await?
        {
            let (id, verb) = (letter.heading.id, letter.heading.verb.map(Verb::name));
            self.reply_to(letter).instrument(tracing::info_span!("request", id, verb)).await?;
            self.outbox.flush().await?;
            if !self.inbox.is_empty() {
                // A client that pipelines takes its turn with the others.
                tokio::task::yield_now().await;
            }
        }
        let closing = async { self.outbox.close().await.and(self.inbox.discard().await) };
        let _ = Box::pin(timeout(LINGER, closing)).await;
        Ok(())
    }

    async fn next_letter(&mut self) -> io::Result<Option<Letter>> {
        while self.inbox.is_empty() && self.inbox.wants_input() {
            match self.shared.shutdown.run_until_cancelled(self.inbox.read()).await {
                Some(result) => result?,
                None => self.inbox.end(),
            }
        }
        Ok(self.inbox.take())
    }

    async fn reply_to(&mut self, letter: Letter) -> io::Result<()> {
        let (heading, started) = (letter.heading, Instant::now());
        let result = match guarded(|| self.begin(letter, started)) {
            Ok(Step::Answer(answer)) => Ok(answer),
            // Boxed, so that an idle connection does not carry the room for it.
            Ok(Step::Search(search, account)) => Box::pin(self.attend(heading.id, search, account)).await?,
            Err(refusal) => Err(refusal),
        };
        if let Err(refusal) = result.and_then(|answer| self.push_answer(heading.id, answer)) {
            self.push_refusal(heading.id, refusal);
        }
        if let Some(verb) = heading.verb {
            self.shared.metrics.count_request(verb, started.elapsed());
        }
        tracing::debug!(microseconds = started.elapsed().as_micros() as u64, "answered");
        Ok(())
    }

    /// All that can be done without waiting.
    fn begin(&mut self, letter: Letter, started: Instant) -> Result<Step, Refusal> {
        let account = self.authorize(letter.heading.verb)?;
        let claim = claim(self.shared, account.as_deref());
        let (goal, game, options) = match letter.open()?.command {
            Command::Move(game, options) => {
                (self.shared.backend.clone().map_or(Goal::Move, Goal::ForeignMove), game, options)
            }
            Command::Solve(game, options) => (Goal::Solve, game, options),
            command => return self.answer_at_once(command, claim).map(Step::Answer),
        };
        let search = self.prepare(goal, game, options, claim, started)?;
        Ok(match try_tiny(&search, self.shared)? {
            Some(found) => Step::Answer(search.answer(found)),
            None => Step::Search(Arc::new(search), account),
        })
    }

    fn answer_at_once(&mut self, command: Command, claim: Claim<'_>) -> Result<Answer, Refusal> {
        let mut answer = Answer::default();
        match command {
            Command::Legal(game) => answer.ok = Legal::from(&game).to_fields(),
            Command::About => answer = describe::about(self.shared, claim),
            Command::Help => answer = describe::help(),
            Command::Auth(token) => self.authenticate(&token)?,
            Command::Quit => self.quitting = true,
            // A `stop` has done its work by the time that its turn comes.
            Command::Ping | Command::Stop => {}
            other => return Err(Refusal::new(ErrorCode::UnknownCommand, other.verb())),
        }
        Ok(answer)
    }

    fn prepare(
        &self,
        goal: Goal,
        game: Game,
        mut options: SearchOptions,
        claim: Claim<'_>,
        started: Instant,
    ) -> Result<Search, Refusal> {
        tracing::debug!(game = %game.rules(), moves = game.moves().len(), "searching");
        options.threads = options.threads.min(self.shared.limits.max_threads).min(claim.searches());
        let search = Search { goal, game, options, started, halt: Halt::default() };
        search.check().map(|()| search)
    }

    /// Keeps the conversation going while a search waits and runs.
    async fn attend(
        &mut self,
        id: Option<u64>,
        search: Arc<Search>,
        account: Option<Arc<Account>>,
    ) -> io::Result<Result<Answer, Refusal>> {
        let _however_this_ends = StopOnDrop(&search.halt);
        let shared = self.shared;
        let (progress, mut seen) = mpsc::channel(PROGRESS_LINES);
        let claim = claim(shared, account.as_deref());
        let mut running = pin!(Scheduled { search: &search, shared, claim, progress }.run());
        let mut cut = pin!(cut_by_server(shared, search.started));
        let mut heartbeat = pin!(sleep(HEARTBEAT));
        let found: Result<Found, Refusal> = loop {
            if self.inbox.has_stop() {
                search.halt.raise(Cut::Stop);
            }
            tokio::select! {
                biased;
                cut = &mut cut, if !search.halt.is_raised() => search.halt.raise(cut),
                found = &mut running => break found,
                sent = self.outbox.flush(), if !self.outbox.is_empty() => sent?,
                Some(analysis) = seen.recv(), if self.outbox.is_empty() => self.push_info(id, analysis.to_fields()),
                () = &mut heartbeat, if self.outbox.is_empty() => {
                    heartbeat.as_mut().reset(Instant::now() + HEARTBEAT);
                    self.push_info(id, Fields::new().with("time", search.started.elapsed().as_millis()));
                }
                read = self.inbox.read(), if self.inbox.wants_input() => read?,
            }
        };
        while let Ok(analysis) = seen.try_recv() {
            self.push_info(id, Analysis::to_fields(&analysis));
        }
        Ok(found.map(|found| search.answer(found)))
    }

    /// The account that pays for this request, if the server has tokens.
    fn authorize(&self, verb: Option<Verb>) -> Result<Option<Arc<Account>>, Refusal> {
        let Some(tokens) = &self.shared.tokens else { return Ok(None) };
        let unauthorized = |why| Err(Refusal::new(ErrorCode::Unauthorized, why));
        match (self.token.and_then(|digest| tokens.account(digest)), verb) {
            (Some(account), _) => Ok(Some(account)),
            (None, Some(Verb::Auth | Verb::Help | Verb::Ping | Verb::Quit)) => Ok(None),
            (None, _) if self.token.is_some() => unauthorized("the token has been withdrawn"),
            (None, _) => unauthorized("this server needs a token: send auth token=SECRET first"),
        }
    }

    fn authenticate(&mut self, token: &Token) -> Result<(), Refusal> {
        let Some(tokens) = &self.shared.tokens else { return Ok(()) };
        self.token = tokens.authenticate(token);
        let account = self.token.and_then(|digest| tokens.account(digest));
        let account =
            account.ok_or_else(|| Refusal::new(ErrorCode::Unauthorized, "the token is not valid"))?;
        tracing::debug!(account = account.name, "authenticated");
        Ok(())
    }

    /// Progress is left out when there is no memory for it.
    fn push_info(&mut self, id: Option<u64>, fields: Fields) {
        self.outbox.try_push(Reply { id, body: Body::Info(fields) });
    }

    fn push_answer(&mut self, id: Option<u64>, Answer { info, ok }: Answer) -> Result<(), Refusal> {
        let mut lines = info.into_iter().map(Body::Info).chain([Body::Ok(ok)]);
        if lines.all(|body| self.outbox.try_push(Reply { id, body })) {
            return Ok(());
        }
        Err(Refusal::new(ErrorCode::Busy, "no memory is free for so long a reply"))
    }

    fn push_refusal(&mut self, id: Option<u64>, refusal: Refusal) {
        let code = refusal.code();
        match code {
            ErrorCode::Internal => tracing::error!(%code, text = refusal.text(), "failed"),
            // The word that is no verb may be a token that was pasted on its own.
            ErrorCode::UnknownCommand => tracing::debug!(%code, "refused"),
            _ => tracing::debug!(%code, text = refusal.text(), "refused"),
        }
        self.shared.metrics.count_error(code);
        self.outbox.push(Reply { id, body: Body::Error(refusal) });
    }
}

fn claim<'a>(shared: &'a Shared, account: Option<&'a Account>) -> Claim<'a> {
    Claim { token: account.map(|account| &*account.share), server: &shared.slots }
}

/// Completes when the server, and not the client, wants the search to end.
async fn cut_by_server(shared: &Shared, started: Instant) -> Cut {
    let capped = shared.shutdown.run_until_cancelled(sleep_until(started + shared.limits.max_time));
    capped.await.map_or(Cut::Shutdown, |()| Cut::MaxTime)
}

/// Ends the search of a client that has gone.
struct StopOnDrop<'a>(&'a Halt);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise(Cut::Stop);
    }
}
