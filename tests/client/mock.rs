//! A generator that behaves, or misbehaves, as a test tells it to.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::support::PATIENCE;

/// An answer that ends with this closes the connection.
pub(crate) const HANG_UP: &str = "(hangs up)";

pub(crate) struct Mock {
    pub(crate) address: String,
    requests: Receiver<String>,
}

impl Mock {
    /// Sends `answer(n)`, as it is, for the request that is its `n`th from 0 over all connections.
    pub(crate) fn start(answer: impl Fn(usize) -> String + Send + Sync + 'static) -> Self {
        Self::with_greeting("SHP 1 mock\n", answer)
    }

    /// Gives these answers in order, and the last one from then on.
    pub(crate) fn scripted(answers: &[&str]) -> Self {
        let answers: Vec<_> = answers.iter().map(ToString::to_string).collect();
        Self::start(move |n| answers[n.min(answers.len() - 1)].clone())
    }

    pub(crate) fn with_greeting(
        greeting: &'static str,
        answer: impl Fn(usize) -> String + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let (sender, requests) = mpsc::channel();
        let count = AtomicUsize::new(0);
        let respond = Arc::new(move |request: String| {
            let n = count.fetch_add(1, Ordering::SeqCst);
            let _ = sender.send(request);
            answer(n)
        });
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let respond = respond.clone();
                thread::spawn(move || converse(&stream, greeting, &*respond));
            }
        });
        Self { address, requests }
    }

    /// A player's description with this address and these options.
    pub(crate) fn player(&self, options: &str) -> String {
        format!("{}{options}", self.address)
    }

    #[track_caller]
    pub(crate) fn next_request(&self) -> String {
        self.requests.recv_timeout(PATIENCE).expect("no request came")
    }

    /// The requests that have not been looked at yet.
    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

fn converse(mut stream: &TcpStream, greeting: &str, respond: &dyn Fn(String) -> String) -> io::Result<()> {
    let answers = BufReader::new(stream).lines().map_while(Result::ok).map(respond);
    for text in [greeting.to_owned()].into_iter().chain(answers) {
        stream.write_all(text.trim_end_matches(HANG_UP).as_bytes())?;
        if text.ends_with(HANG_UP) {
            break;
        }
    }
    Ok(())
}
