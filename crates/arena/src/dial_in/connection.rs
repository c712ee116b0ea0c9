//! The league's end of an entrant's connection, from its greeting on.
//!
//! A task keeps the connection, so that a hang-up is seen at once, and lends it to each game through a pipe.
//! It counts the replies that are owed, so a late one can never reach a later game.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use hexabang_engine::Rules;
use hexabang_net::Stream;
use hexabang_protocol::{Body, Greeting, Reply};
use tokio::io::DuplexStream;
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::sleep;

use super::messages::READY;
use super::wire::{ALLOWANCE, PATIENCE, Wire, within};
use super::{Farewell, GameResult};

/// The silence after which an entrant is pinged. It also keeps a NAT from forgetting the connection.
pub(super) const PING_INTERVAL: Duration = Duration::from_secs(20);

const PIPE_BYTES: usize = 16 << 10;

/// The handle of a connection. Dropping it closes the connection once its game is over.
pub(crate) struct Connection {
    commands: mpsc::UnboundedSender<Command>,
    is_idle: Arc<AtomicBool>,
}

enum Command {
    Play(DuplexStream, oneshot::Receiver<GameResult>),
    Close(Farewell),
}

impl Connection {
    pub(super) fn start(wire: Wire, greeting: Greeting, rules: Rules, became_idle: Arc<Notify>) -> Self {
        let (commands, inbox) = mpsc::unbounded_channel();
        let is_idle = Arc::new(AtomicBool::new(true));
        let task = Task { wire, owed: 0, greeting, rules, is_idle: is_idle.clone(), became_idle };
        tokio::spawn(task.run(inbox));
        Self { commands, is_idle }
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.commands.is_closed()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.is_idle.load(Ordering::Acquire) && self.is_open()
    }

    /// Lends the connection to a game: the game's end of the pipe, and where to say how the game went.
    ///
    /// An SHP greeting arrives once the entrant has answered `ready`. If it has just hung up, the pipe is closed.
    pub(crate) fn lend(&self) -> (DuplexStream, oneshot::Sender<GameResult>) {
        self.is_idle.store(false, Ordering::Release);
        let ((stream, far_end), (result, awaited)) = (tokio::io::duplex(PIPE_BYTES), oneshot::channel());
        let _ = self.commands.send(Command::Play(far_end, awaited));
        (stream, result)
    }

    /// Has it close once its game is over. The future, which need not be awaited, waits for that.
    pub(crate) fn close(self, farewell: Farewell) -> impl Future<Output = ()> {
        let _ = self.commands.send(Command::Close(farewell));
        async move { self.commands.closed().await }
    }
}

struct Task {
    wire: Wire,
    /// The requests that the entrant has not answered yet.
    owed: usize,
    greeting: Greeting,
    rules: Rules,
    is_idle: Arc<AtomicBool>,
    became_idle: Arc<Notify>,
}

impl Task {
    async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Command>) -> io::Result<()> {
        loop {
            tokio::select! {
                command = inbox.recv() => match command {
                    Some(Command::Play(pipe, result)) => self.play(pipe, result).await?,
                    Some(Command::Close(farewell)) => return self.ask(&farewell.line()).await,
                    None => return Ok(()),
                },
                // It has hung up, or spoken unasked.
                _ = self.wire.read() => return Ok(()),
                () = sleep(PING_INTERVAL) => self.ask("ping").await?,
            }
        }
    }

    async fn play(&mut self, pipe: DuplexStream, result: oneshot::Receiver<GameResult>) -> io::Result<()> {
        self.ask(&format!("{READY} game={}", self.rules)).await?;
        self.relay(Wire::new(Stream::new(pipe, PATIENCE), ALLOWANCE)).await?;
        self.ask(&result.await.map_or_else(|_| "ping".to_owned(), |result| result.line())).await?;
        self.is_idle.store(true, Ordering::Release);
        self.became_idle.notify_one();
        Ok(())
    }

    /// Passes lines both ways until the game drops its end of the pipe. An error is the entrant's.
    async fn relay(&mut self, mut game: Wire) -> io::Result<()> {
        // A failure to write to the game shows when it is next read.
        let _ = game.write(&self.greeting.to_string()).await;
        loop {
            tokio::select! {
                request = game.read() => match request {
                    Ok(request) => self.send(&request).await?,
                    Err(_) => return Ok(()),
                },
                reply = self.wire.read() => {
                    let reply = reply?;
                    self.count(&reply)?;
                    let _ = game.write(&reply).await;
                }
                () = sleep(PING_INTERVAL), if self.owed == 0 => self.ask("ping").await?,
            }
        }
    }

    /// Sends a request, and waits until it and all earlier ones have an answer, `ok` or `error`.
    async fn ask(&mut self, request: &str) -> io::Result<()> {
        self.send(request).await?;
        within(PATIENCE, async {
            while self.owed > 0 {
                let reply = self.wire.read().await?;
                self.count(&reply)?;
            }
            Ok(())
        })
        .await
    }

    async fn send(&mut self, request: &str) -> io::Result<()> {
        self.owed += 1;
        self.wire.write(request).await
    }

    fn count(&mut self, reply: &str) -> io::Result<()> {
        if self.owed == 0 {
            return Err(io::Error::other("it spoke unasked"));
        }
        let is_info = matches!(Reply::parse(reply.as_bytes()), Ok(Reply { body: Body::Info(_), .. }));
        self.owed -= usize::from(!is_info);
        Ok(())
    }
}
