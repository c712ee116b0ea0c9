//! One connection to a generator, a line at a time.

use std::io;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use hexabang_protocol::{BadReply, Body, Command, Decoder, Frame, Greeting, Reply, Request};
use tokio::io::AsyncWriteExt;
use tokio_util::codec::FramedRead;

use super::Stream;
use crate::dialogue::Dialogue;
use crate::process::Process;
use crate::setback::Setback;
use crate::{Fault, FaultKind};

/// How long a parting `stop` may take to send.
const FAREWELL_TIME: Duration = Duration::from_secs(1);

pub(super) struct Link {
    lines: FramedRead<Box<dyn Stream>, Decoder>,
    /// The program at the other end, if we run it. It dies with the link.
    process: Option<Process>,
    dialogue: Dialogue,
}

impl Link {
    pub(super) fn new(stream: Box<dyn Stream>, process: Option<Process>, dialogue: &Dialogue) -> Self {
        Self { lines: FramedRead::new(stream, Decoder::for_replies()), process, dialogue: dialogue.clone() }
    }

    pub(super) async fn greeting(&mut self) -> Result<Greeting, Setback> {
        Greeting::parse(&self.line().await?).map_err(nonsense)
    }

    pub(super) async fn send(&mut self, command: Command) -> Result<(), Setback> {
        let is_secret = matches!(command, Command::Auth(_));
        let line = Request::from(command).to_string();
        self.dialogue.sent(if is_secret { "auth token=(hidden)" } else { &line });
        let stream = self.lines.get_mut();
        match stream.write_all((line + "\n").as_bytes()).await.and(stream.flush().await) {
            Ok(()) => Ok(()),
            Err(error) => Err(self.lost(Some(error)).await),
        }
    }

    /// Cancel-safe.
    pub(super) async fn reply(&mut self) -> Result<Body, Setback> {
        Ok(Reply::parse(&self.line().await?).map_err(nonsense)?.body)
    }

    /// Whether the generator has neither spoken unasked nor hung up.
    pub(super) fn is_quiet(&mut self) -> bool {
        let next = self.lines.next().now_or_never();
        if let Some(Some(Ok(Frame::Line(line)))) = &next {
            self.dialogue.received(&String::from_utf8_lossy(line));
        }
        next.is_none() && self.lines.read_buffer().is_empty()
    }

    /// Closes the connection, asking the generator not to go on with a search that nobody waits for.
    pub(super) fn abandon(self) {
        let mut stream = self.lines.into_inner();
        let farewell = async move {
            stream.write_all(format!("{}\n", Request::from(Command::Stop)).as_bytes()).await?;
            stream.shutdown().await
        };
        if let Ok(runtime) = tokio::runtime::Handle::try_current() {
            runtime.spawn(async { tokio::time::timeout(FAREWELL_TIME, farewell).await });
        }
    }

    async fn line(&mut self) -> Result<Vec<u8>, Setback> {
        let frame = match &mut self.process {
            Some(process) => process.while_running(self.lines.next()).await,
            None => self.lines.next().await,
        };
        match frame {
            Some(Ok(Frame::Line(line))) => {
                self.dialogue.received(&String::from_utf8_lossy(&line));
                Ok(line)
            }
            Some(Ok(Frame::TooLong { .. })) => {
                Err(Fault::new(FaultKind::IllegalMove, "answered nonsense: a line without end").into())
            }
            Some(Err(error)) => Err(self.lost(Some(error)).await),
            None => Err(self.lost(None).await),
        }
    }

    /// A network may fail for a moment, but a program that ends has crashed.
    async fn lost(&mut self, error: Option<io::Error>) -> Setback {
        let message = match (&mut self.process, error) {
            (Some(process), _) => return Setback::Final(process.ending().await),
            (None, Some(error)) => format!("lost the connection: {error}"),
            (None, None) => "closed the connection".to_owned(),
        };
        Setback::HungUp(Fault::new(FaultKind::Disconnect, message))
    }
}

pub(super) fn nonsense(why: BadReply) -> Setback {
    Fault::new(FaultKind::IllegalMove, format!("answered nonsense: {why}")).into()
}
