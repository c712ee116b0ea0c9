//! One client: its requests answered one at a time, in order.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hexabang_protocol::{Body, Cut, ErrorCode, Fields, Refusal, Reply, Token, Verb};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::Instrument;

use crate::Shared;
use crate::inbox::{Inbox, Letter};
use crate::interpret::{Answer, Step, interpret};
use crate::outbox::Outbox;
use crate::schedule::Scheduled;
use crate::search::{Halt, Search};
use crate::slots::Claim;
use crate::tokens::{Account, Digest};

/// The longest silence during a search. The protocol allows a second, and a client that has gone shows
/// only at the second line after it left.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// How long a closing connection reads on. Closing with input unread resets it, which can destroy the
/// last answer on its way.
const LINGER: Duration = Duration::from_millis(250);

/// Lines of progress that may wait for the socket.
const PROGRESS_LINES: usize = 16;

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
        let result = self.answer(letter, started).await?;
        if let Err(refusal) = result.and_then(|answer| self.push_answer(heading.id, answer)) {
            self.push_refusal(heading.id, refusal);
        }
        if let Some(verb) = heading.verb {
            self.shared.metrics.count_request(verb, started.elapsed());
        }
        tracing::debug!(microseconds = started.elapsed().as_micros() as u64, "answered");
        Ok(())
    }

    async fn answer(&mut self, letter: Letter, started: Instant) -> io::Result<Result<Answer, Refusal>> {
        let (shared, heading) = (self.shared, letter.heading);
        let account = match self.authorize(heading.verb) {
            Ok(account) => account,
            Err(refusal) => return Ok(Err(refusal)),
        };
        Ok(match interpret(letter, shared, account.as_ref(), started).await {
            Ok(Step::Answer(answer)) => Ok(answer),
            // Boxed, so that an idle connection does not carry the room for it.
            Ok(Step::Search(search)) => {
                Box::pin(self.attend(heading.id, search, shared.claim(account.as_ref()))).await?
            }
            Ok(Step::Auth(token)) => self.authenticate(&token).map(|()| Answer::default()),
            Ok(Step::Quit) => {
                self.quitting = true;
                Ok(Answer::default())
            }
            Err(refusal) => Err(refusal),
        })
    }

    /// Keeps the conversation going while a search waits and runs.
    async fn attend(
        &mut self,
        id: Option<u64>,
        search: Arc<Search>,
        claim: Claim<'_>,
    ) -> io::Result<Result<Answer, Refusal>> {
        let _however_this_ends = StopOnDrop(&search.halt);
        let shared = self.shared;
        let (progress, mut seen) = mpsc::channel(PROGRESS_LINES);
        let mut running = pin!(Scheduled { search: &search, shared, claim, progress }.run());
        let mut cut = pin!(cut_by_server(shared, search.started));
        let mut heartbeat = pin!(sleep(HEARTBEAT));
        let found = loop {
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
            self.push_info(id, analysis.to_fields());
        }
        Ok(found.map(|found| search.answer(found)))
    }

    /// The account that pays for this request, if the server has tokens.
    fn authorize(&self, verb: Option<Verb>) -> Result<Option<Arc<Account>>, Refusal> {
        let Some(tokens) = &self.shared.tokens else { return Ok(None) };
        let unauthorized = |why| Err(Refusal::new(ErrorCode::Unauthorized, why));
        match (self.token.and_then(|digest| tokens.account(digest)), verb) {
            (Some(account), _) => Ok(Some(account)),
            (None, Some(Verb::Auth | Verb::Help | Verb::Quit)) => Ok(None),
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
