//! A generator whose every reply a test decides.

use std::fmt;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use hexabang_engine::Game;

/// One `move` request.
#[derive(Clone)]
pub(crate) struct Request {
    /// Counted from 0, over all connections.
    pub(crate) number: usize,
    line: String,
}

impl Request {
    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        self.line.split(' ').find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    /// The first legal move.
    pub(crate) fn legal(&self) -> Reply {
        Reply::Now(first_legal(&self.line))
    }
}

/// The answer to a `move` request that plays its first legal move.
pub(crate) fn first_legal(line: &str) -> String {
    let request = Request { number: 0, line: line.to_owned() };
    let mut game = Game::new(request.get("game").unwrap().parse().unwrap());
    game.play_list(request.get("moves").unwrap_or_default()).unwrap();
    format!("ok move={}", game.legal_moves()[0])
}

/// A player that is given this seed knows Swap2: it leaves the choice after three stones, and takes first's colour
/// after five.
pub(crate) const KNOWS_SWAP2: &str = "seed=2222";

fn swap2_decision(keys: &str) -> Option<&'static str> {
    let stones =
        keys.split(' ').find_map(|word| word.strip_prefix("moves=")).map(|moves| moves.split(',').count());
    keys.contains(KNOWS_SWAP2).then_some(match stones {
        None => "moves=h8,h9,h10",
        Some(3) => "moves=j8,j9",
        Some(_) => "choice=swap",
    })
}

pub(crate) enum Reply {
    Now(String),
    /// Sent only when the client has given up and said something else.
    Late(String),
    Never,
    HangUp,
}

/// It prints as a player.
pub(crate) struct Mock {
    pub(crate) address: SocketAddr,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    pub(crate) fn start(behaviour: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::start_if(|_| true, behaviour)
    }

    /// Closes each connection, counted from 0, that it does not `greet`.
    pub(crate) fn start_if(
        greet: impl Fn(usize) -> bool + Send + 'static,
        behaviour: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let shared = Arc::new((behaviour, mock.requests.clone()));
        thread::spawn(move || {
            for (_, stream) in listener.incoming().flatten().enumerate().filter(|&(count, _)| greet(count)) {
                let shared = shared.clone();
                thread::spawn(move || serve(&stream, &shared.0, &shared.1));
            }
        });
        mock
    }

    /// A sound generator that takes no client while it has another.
    pub(crate) fn one_at_a_time() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let requests = mock.requests.clone();
        thread::spawn(move || {
            listener.incoming().flatten().for_each(|stream| _ = serve(&stream, &Request::legal, &requests));
        });
        mock
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl fmt::Display for Mock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},name=mock", self.address)
    }
}

fn serve(
    mut stream: &TcpStream,
    behaviour: &impl Fn(&Request) -> Reply,
    requests: &Mutex<Vec<Request>>,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.write_all(b"SHP 1 mock\n")?;
    let mut overdue = None;
    for line in BufReader::new(stream).lines() {
        let line = line?;
        if let Some(text) = overdue.take() {
            stream.write_all(format!("{text}\n").as_bytes())?;
        }
        let reply = if line.starts_with("move ") {
            let mut requests = requests.lock().unwrap();
            let request = Request { number: requests.len(), line };
            requests.push(request.clone());
            drop(requests);
            behaviour(&request)
        } else if let Some(decision) = line.strip_prefix("open ").and_then(swap2_decision) {
            Reply::Now(format!("ok {decision}"))
        } else {
            Reply::Now("error unknown-command".to_owned())
        };
        match reply {
            Reply::Now(text) => stream.write_all(format!("{text}\n").as_bytes())?,
            Reply::Late(text) => overdue = Some(text),
            Reply::Never => return io::copy(&mut stream, &mut io::sink()).map(drop),
            Reply::HangUp => break,
        }
    }
    Ok(())
}
