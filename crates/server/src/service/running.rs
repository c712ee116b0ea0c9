//! A request that takes a while, as its caller sees it.

use std::pin::{Pin, pin};
use std::time::Duration;

use hexabang_protocol::{Analysis, Cut, Refusal};
use tokio::sync::mpsc;
use tokio::time::{Instant, Sleep, sleep, sleep_until};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::request::Request;
use super::{Answer, busy, failed};

/// The longest silence. SHP allows a second, and a client that has gone shows only at the second line
/// after it left.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// Room for a whole ranking on the largest board. A search uses only as much as it has paid for.
const MOST_PROGRESS: usize = 8192;

#[derive(Clone)]
pub(super) struct Progress(mpsc::Sender<Analysis>);

impl Progress {
    /// Drops the line if `room` lines are unread: a search does not wait for a caller that reads slowly.
    pub(super) fn offer(&self, line: Analysis, room: usize) {
        if self.0.max_capacity() - self.0.capacity() < room {
            let _ = self.0.try_send(line);
        }
    }
}

pub(crate) enum Update {
    Progress(Analysis),
    /// Nothing new, but the time that has passed.
    Alive(Analysis),
    Done(Result<Answer, Refusal>),
}

/// It runs in a task of its own, so a caller that is slow to listen holds up no slot. Dropping it ends it.
pub(crate) struct Running {
    request: Request,
    task: AbortOnDropHandle<Result<Answer, Refusal>>,
    progress: mpsc::Receiver<Analysis>,
    heartbeat: Pin<Box<Sleep>>,
}

impl Running {
    pub(super) fn spawn<F>(request: Request, work: impl FnOnce(Progress) -> F) -> Self
    where
        F: Future<Output = Result<Answer, Refusal>> + Send + 'static,
    {
        let (sender, progress) = mpsc::channel(MOST_PROGRESS);
        let task = tokio::spawn(within_limits(request.clone(), work(Progress(sender))).in_current_span());
        Self { request, task: AbortOnDropHandle::new(task), progress, heartbeat: Box::pin(sleep(HEARTBEAT)) }
    }

    /// Waits for news, or only for the end. Cancel-safe, and not to be called after [`Update::Done`].
    pub(crate) async fn next(&mut self, wants_progress: bool) -> Update {
        tokio::select! {
            biased;
            Some(line) = self.progress.recv(), if wants_progress => Update::Progress(line),
            result = &mut self.task => Update::Done(result.unwrap_or_else(|_| Err(failed()))),
            () = &mut self.heartbeat, if wants_progress => {
                self.heartbeat.as_mut().reset(Instant::now() + HEARTBEAT);
                let mut alive = Analysis::default();
                alive.time = Some(self.request.started.elapsed());
                Update::Alive(alive)
            }
        }
    }

    /// The progress that has been reported and not yet taken.
    pub(crate) fn unread(&mut self) -> impl Iterator<Item = Analysis> {
        std::iter::from_fn(|| self.progress.try_recv().ok())
    }

    /// Has it answer with its best so far.
    pub(crate) fn halt(&self, cut: Cut) {
        self.request.halt.raise(cut);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.halt(Cut::Stop);
    }
}

/// Halts `work` when the server, and not the client, wants it to end.
async fn within_limits(
    request: Request,
    work: impl Future<Output = Result<Answer, Refusal>>,
) -> Result<Answer, Refusal> {
    let Request { service, started, halt, holder, .. } = &request;
    let limit = service.shutdown.run_until_cancelled(sleep_until(*started + service.limits.max_time));
    let mut work = pin!(work);
    tokio::select! {
        biased;
        timed_out = limit => halt.raise(timed_out.map_or(Cut::Shutdown, |()| Cut::MaxTime)),
        result = &mut work => return result,
        () = holder.evicted.cancelled() => {
            halt.raise(Cut::Stop);
            return Err(busy("the server is full, and this address holds most of it"));
        }
    }
    work.await
}
