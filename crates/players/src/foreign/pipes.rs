//! Talking to a running engine, a line at a time.

use std::path::Path;

use futures_util::FutureExt;
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::process::ChildStdin;

use crate::Fault;
use crate::dialogue::Dialogue;
use crate::lines::Lines;
use crate::process::Process;

/// An engine that never falls silent must not keep us skipping for ever.
const MOST_SKIPPED_LINES: usize = 10_000;

/// A running engine. Dropping it kills it.
pub(super) struct Pipes {
    process: Process,
    input: ChildStdin,
    output: Lines<DuplexStream>,
    dialogue: Dialogue,
}

impl Pipes {
    pub(super) fn start(argv: &[String], folder: Option<&Path>, dialogue: &Dialogue) -> Result<Self, Fault> {
        let (process, input, output) = Process::start(argv, folder, dialogue)?;
        Ok(Self { process, input, output: Lines::new(output), dialogue: dialogue.clone() })
    }

    /// Sends lines that already have their ends, in one write.
    pub(super) async fn send(&mut self, lines: &str) -> Result<(), Fault> {
        lines.lines().for_each(|line| self.dialogue.sent(line));
        match self.input.write_all(lines.as_bytes()).await {
            Ok(()) => Ok(()),
            Err(_) => Err(self.ending().await),
        }
    }

    /// The next line, trimmed. Cancel-safe.
    pub(super) async fn line(&mut self) -> Result<String, Fault> {
        let Some(line) = self.process.while_running(self.output.next()).await else {
            return Err(self.ending().await);
        };
        self.heard(&line);
        Ok(line)
    }

    /// Skips what the engine has said unasked, which must not pass for the answer to the next request.
    pub(super) fn skip_unasked(&mut self) {
        for _ in 0..MOST_SKIPPED_LINES {
            let Some(Some(line)) = self.output.next().now_or_never() else { break };
            self.heard(&line);
        }
    }

    /// Asks the engine to leave.
    pub(super) fn dismiss(mut self, farewell: &str) {
        let _ = self.input.write(farewell.as_bytes()).now_or_never();
        drop(self.input);
        self.process.wait_briefly();
    }

    fn heard(&self, line: &str) {
        if !line.is_empty() {
            self.dialogue.received(line);
        }
    }

    async fn ending(&mut self) -> Fault {
        let fault = self.process.ending().await;
        self.skip_unasked();
        fault
    }
}
