//! A bare SHP client, and a server that can be asked for its metrics.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::Command;
use std::time::{Duration, Instant};

use hexabang_protocol::Fields;

use crate::support::{self, PATIENCE, Process, SERVER};

/// A search that outlasts any test, unless it is stopped.
pub(crate) const LONG: &str = "move game=hexabang:20x20 moves=j10,k10 time=600000";

/// A search that is too large for the I/O thread and small enough for the short lane.
pub(crate) const BRIEF: &str = "move game=connect4:4x4 board=xxx./ooo./..../.... turn=first nodes=20000";

pub(crate) struct Client(BufReader<TcpStream>);

impl Client {
    /// Connects, and leaves the greeting unread.
    pub(crate) fn dial(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    /// Connects from a second address. Linux has all of 127.0.0.0/8 on loopback.
    #[cfg(target_os = "linux")]
    pub(crate) fn connect_from_elsewhere(address: SocketAddr) -> Self {
        let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
        socket.bind(&SocketAddr::from(([127, 0, 0, 2], 0)).into()).unwrap();
        socket.connect(&address.into()).unwrap();
        let mut client = Self::over(socket.into());
        assert_starts(&client.line(), "SHP 1 ");
        client
    }

    fn over(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    #[track_caller]
    pub(crate) fn connect(address: SocketAddr) -> Self {
        let mut client = Self::dial(address);
        assert_starts(&client.line(), "SHP 1 ");
        client
    }

    pub(crate) fn socket(&self) -> &TcpStream {
        self.0.get_ref()
    }

    pub(crate) fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.socket().write_all(bytes.as_ref()).unwrap();
    }

    pub(crate) fn send(&mut self, line: &str) {
        self.write(format!("{line}\n"));
    }

    #[track_caller]
    pub(crate) fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.strip_suffix('\n').expect("the server hung up").to_owned()
    }

    /// The next line that is not `info`.
    #[track_caller]
    pub(crate) fn answer(&mut self) -> String {
        loop {
            let line = self.line();
            if !is_info(&line) {
                return line;
            }
        }
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.answer()
    }

    /// Every answer until the server closes the connection.
    pub(crate) fn rest(self) -> Vec<String> {
        self.0.lines().map(Result::unwrap).filter(|line| !is_info(line)).collect()
    }

    /// All that comes until the server closes the connection.
    #[track_caller]
    pub(crate) fn read_to_end(mut self) -> String {
        let mut text = String::new();
        self.0.read_to_string(&mut text).unwrap();
        text
    }

    /// Ends the input, and returns the answers that still come.
    pub(crate) fn finish(self) -> Vec<String> {
        self.socket().shutdown(Shutdown::Write).unwrap();
        self.rest()
    }
}

pub(crate) fn is_info(line: &str) -> bool {
    line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with("info")
}

#[track_caller]
pub(crate) fn assert_starts(text: &str, start: &str) {
    assert!(text.starts_with(start), "expected {start:?} at the start of {text:?}");
}

pub(crate) fn field(line: &str, key: &str) -> Option<String> {
    Fields::from_text(line).get(key).map(String::from)
}

/// The program `server`, with a metrics port and an HTTP port.
pub(crate) struct Host {
    pub(crate) process: Process,
    pub(crate) address: SocketAddr,
    pub(crate) monitor: SocketAddr,
    pub(crate) http: SocketAddr,
}

impl Host {
    pub(crate) fn start(args: &[&str]) -> Self {
        Self::launch(support::command(SERVER).args(args))
    }

    /// Its settings are variables, so that the command's own flags override them.
    pub(crate) fn launch(command: &mut Command) -> Self {
        let ports = ["HEXABANG_PORT", "HEXABANG_METRICS_PORT", "HEXABANG_HTTP_PORT"].map(|name| (name, "0"));
        let mut process = Process::start(command.envs(ports).env("HEXABANG_MAX_TIME", "10m"));
        let [address, monitor, http] = [(); 3].map(|()| process.stderr.wait_for_address());
        Self { process, address, monitor, http }
    }

    pub(crate) fn connect(&self) -> Client {
        Client::connect(self.address)
    }

    /// A client that has sent `request` and waits for its answer.
    pub(crate) fn asked(&self, request: &str) -> Client {
        let mut client = self.connect();
        client.send(request);
        client
    }

    pub(crate) fn get(&self, path: &str) -> String {
        let mut client = Client::dial(self.monitor);
        client.write(format!("GET {path} HTTP/1.0\r\n\r\n"));
        client.read_to_end()
    }

    #[track_caller]
    pub(crate) fn metric(&self, name: &str) -> u64 {
        let (page, prefix) = (self.get("/metrics"), format!("hexabang_{name} "));
        let value = page.lines().find_map(|line| line.strip_prefix(&prefix));
        value.unwrap_or_else(|| panic!("no {name} in:\n{page}")).parse().unwrap()
    }

    pub(crate) fn memory_used(&self, budget: &str) -> u64 {
        self.metric(&format!("memory_used_bytes{{budget=\"{budget}\"}}"))
    }

    #[track_caller]
    pub(crate) fn wait_for(&self, name: &str, value: u64) {
        eventually(|| self.metric(name) == value);
    }

    /// Waits until nothing is left of any client.
    #[track_caller]
    pub(crate) fn wait_until_idle(&self) {
        for gauge in ["clients", "searches", "queue"] {
            self.wait_for(gauge, 0);
        }
        for budget in ["clients", "buffers", "games", "tables", "short-tables"] {
            eventually(|| self.memory_used(budget) == 0);
        }
    }
}

/// Polls for a state that announces itself with no event.
#[track_caller]
pub(crate) fn eventually(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The path of a test certificate or key.
pub(crate) fn fixture(name: &str) -> String {
    format!("{}/tests/server/tls/{name}.pem", env!("CARGO_MANIFEST_DIR"))
}

/// A file that lives as long as the value.
pub(crate) struct TextFile(tempfile::NamedTempFile);

impl TextFile {
    pub(crate) fn new(text: &str) -> Self {
        let file = Self(tempfile::NamedTempFile::new().unwrap());
        file.replace(text);
        file
    }

    pub(crate) fn replace(&self, text: &str) {
        std::fs::write(&self.0, text).unwrap();
    }

    pub(crate) fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }
}
