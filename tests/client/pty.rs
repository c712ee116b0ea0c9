//! A program in a real pseudo-terminal, and what a person would see there.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use pty_process::Size;
use pty_process::blocking::{Command, Pts, Pty};
use tempfile::TempDir;
use vt100::{MouseProtocolMode, Parser, Screen};

use crate::support::{HEXABANG, PATIENCE, signal};

pub(crate) struct Terminal {
    pty: Arc<Pty>,
    /// Held open, so that the terminal outlives the program.
    _pts: Pts,
    child: Child,
    output: Receiver<Vec<u8>>,
    parser: Parser,
    _home: TempDir,
}

impl Terminal {
    /// Runs the client at 80x24, without colour, so that stones are letters.
    pub(crate) fn start(args: &[&str]) -> Self {
        Self::run(HEXABANG, args, "1")
    }

    pub(crate) fn run(program: &str, args: &[&str], no_color: &str) -> Self {
        let (pty, home) = (Arc::new(Pty::new().unwrap()), tempfile::tempdir().unwrap());
        pty.resize(Size::new(24, 80)).unwrap();
        let pts = pty.pts().unwrap();
        let mut command = Command::new(program);
        command
            .args(args)
            .env_clear()
            .env("TERM", "xterm-256color")
            .env("NO_COLOR", no_color)
            .env("HOME", home.path());
        let child = command.spawn(&pts).unwrap();

        let (sender, output) = mpsc::channel();
        let reader = pty.clone();
        thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        Self { pty, _pts: pts, child, output, parser: Parser::new(24, 80, 0), _home: home }
    }

    pub(crate) fn press(&mut self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub(crate) fn click(&mut self, (row, column): (u16, u16)) {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1));
    }

    pub(crate) fn resize(&mut self, columns: u16, rows: u16) {
        self.parser.screen_mut().set_size(rows, columns);
        self.pty.resize(Size::new(rows, columns)).unwrap();
    }

    pub(crate) fn screen(&self) -> &Screen {
        self.parser.screen()
    }

    #[track_caller]
    pub(crate) fn wait_until(&mut self, is_there: impl Fn(&Screen) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !is_there(self.screen()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => self.parser.process(&bytes),
                _ => panic!("it never showed; the screen is:\n{}", self.screen().contents()),
            }
        }
    }

    /// Waits until `text` is on the screen, and returns its row and column.
    #[track_caller]
    pub(crate) fn see(&mut self, text: &str) -> (u16, u16) {
        self.wait_until(|screen| find(screen, text).is_some());
        find(self.screen(), text).unwrap()
    }

    pub(crate) fn terminate(&self) {
        signal(self.child.id(), "TERM");
    }

    /// Waits for the program to end, checks that the terminal is as it was, and returns the exit status.
    #[track_caller]
    pub(crate) fn expect_restored(&mut self) -> Option<i32> {
        self.wait_until(|screen| {
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && screen.mouse_protocol_mode() == MouseProtocolMode::None
        });
        let status = self.child.wait().unwrap();
        // Only a terminal that has left raw mode echoes.
        self.press("echoed");
        self.see("echoed");
        status.code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn find(screen: &Screen, text: &str) -> Option<(u16, u16)> {
    let column_in = |line: String| Some(line[..line.find(text)?].chars().count() as u16);
    (0..).zip(screen.rows(0, screen.size().1)).find_map(|(row, line)| Some((row, column_in(line)?)))
}
