//! Helpers for the tests that run the built programs. Each test program includes this file with
//! `#[path = "../support/mod.rs"] mod support;`.

#![allow(dead_code, reason = "each test program uses its own part of this module")]

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// How long a test waits for something that should happen at once. Only a failing test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) const HEXABANG: &str = env!("CARGO_BIN_EXE_hexabang");
pub(crate) const SERVER: &str = env!("CARGO_BIN_EXE_server");

/// A command that is shielded from the user's settings and cannot touch their saved game.
pub(crate) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("HEXABANG_")) {
        command.env_remove(name);
    }
    command.env("HEXABANG_STATE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("state"));
    command
}

/// The client, with these arguments.
pub(crate) fn hexabang(args: &[&str]) -> Command {
    let mut command = command(HEXABANG);
    command.args(args);
    command
}

/// Runs the client to its end, with no input.
pub(crate) fn run(args: &[&str]) -> Finished {
    run_with_input(args, "")
}

/// Runs the client to its end, with `input` as all of its standard input.
pub(crate) fn run_with_input(args: &[&str], input: &str) -> Finished {
    let mut process = Process::start(&mut hexabang(args));
    process.send(input);
    process.finish()
}

/// All that a program left behind.
#[derive(Debug)]
pub(crate) struct Finished {
    /// The exit status, or `None` if a signal ended it.
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Finished {
    /// Asserts the exit status.
    #[track_caller]
    pub(crate) fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    /// The last line of standard output, as JSON.
    #[track_caller]
    pub(crate) fn json(&self) -> serde_json::Value {
        let line = self.stdout.lines().last().unwrap_or_default();
        serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line:?}\n{}", self.stderr))
    }
}

/// Asserts that `text` contains `part`, and shows both if not.
#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// Sends a signal, named as for `kill`, to a process that the test started.
#[track_caller]
pub(crate) fn signal(id: u32, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {id}")]).status().unwrap().success());
}

/// One output stream of a running program, read on a thread so that the program never blocks on it.
pub(crate) struct Lines {
    incoming: Receiver<String>,
    seen: String,
}

impl Lines {
    fn new(stream: impl Read + Send + 'static) -> Self {
        let (sender, incoming) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(stream).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
        });
        Self { incoming, seen: String::new() }
    }

    #[track_caller]
    fn next_before(&mut self, deadline: Instant) -> Option<String> {
        match self.incoming.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(line) => {
                self.seen.extend([&line, "\n"]);
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the program hangs after:\n{}", self.seen),
        }
    }

    /// Skips to the next line that contains `part`, and returns it.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, part: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        while let Some(line) = self.next_before(deadline) {
            if line.contains(part) {
                return line;
            }
        }
        panic!("the output ended without {part:?}:\n{}", self.seen)
    }

    /// Skips to the next line that names an IPv4 loopback address with its port, and returns that.
    #[track_caller]
    pub(crate) fn wait_for_address(&mut self) -> SocketAddr {
        const HOST: &str = "127.0.0.1:";
        let line = self.wait_for(HOST);
        let after_host = line.split(HOST).nth(1).unwrap_or_default();
        let port: String = after_host.chars().take_while(char::is_ascii_digit).collect();
        format!("{HOST}{port}").parse().unwrap_or_else(|_| panic!("no port in {line:?}"))
    }

    /// Everything from the first line to the end of the stream.
    #[track_caller]
    fn all(&mut self) -> String {
        let deadline = Instant::now() + PATIENCE;
        while self.next_before(deadline).is_some() {}
        self.seen.clone()
    }
}

/// A running program, killed when dropped.
pub(crate) struct Process {
    child: Child,
    pub(crate) stdout: Lines,
    pub(crate) stderr: Lines,
}

impl Process {
    #[track_caller]
    pub(crate) fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let stdout = Lines::new(child.stdout.take().unwrap());
        let stderr = Lines::new(child.stderr.take().unwrap());
        Self { child, stdout, stderr }
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Writes to its standard input. A program that has already ended shows that in [`Self::finish`].
    pub(crate) fn send(&mut self, text: &str) {
        let _ = self.child.stdin.as_mut().unwrap().write_all(text.as_bytes());
    }

    /// Sends it a signal, named as for `kill`: `INT`, `TERM`, `HUP`, `KILL`.
    #[track_caller]
    pub(crate) fn signal(&self, name: &str) {
        signal(self.id(), name);
    }

    /// Closes its standard input and waits for it to end.
    #[track_caller]
    pub(crate) fn finish(mut self) -> Finished {
        drop(self.child.stdin.take());
        self.wait()
    }

    /// Waits for it to end by itself, with its standard input still open.
    #[track_caller]
    pub(crate) fn wait(mut self) -> Finished {
        let (stdout, stderr) = (self.stdout.all(), self.stderr.all());
        Finished { code: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The program `server` on a free loopback port, killed when dropped.
pub(crate) struct Server {
    pub(crate) process: Process,
    pub(crate) address: SocketAddr,
}

impl Server {
    #[track_caller]
    pub(crate) fn start(args: &[&str]) -> Self {
        let mut process = Process::start(command(SERVER).args(["--port", "0"]).args(args));
        let address = process.stderr.wait_for_address();
        Self { process, address }
    }
}

/// The text of each game's file under a state folder.
pub(crate) fn stored_games(state_folder: &Path) -> Vec<String> {
    let paths =
        std::fs::read_dir(state_folder.join("games")).into_iter().flatten().flatten().map(|it| it.path());
    let games = paths.filter(|path| path.extension() == Some("game".as_ref()));
    games.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}
