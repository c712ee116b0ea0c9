//! A stand-in for the page.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hexabang_web::Listener;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async};

pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

/// Serves the board until the test ends, and returns its `HOST:PORT`.
pub(crate) async fn serve() -> String {
    let listener = Listener::bind(0).unwrap();
    let address = listener.url().trim_start_matches("http://").trim_end_matches('/').to_owned();
    tokio::spawn(listener.run(hexabang_protocol::DEFAULT_PORT));
    address
}

pub(crate) async fn get(address: &str, path: &str, headers: &str) -> String {
    let mut stream = TcpStream::connect(address).await.unwrap();
    let request = format!("GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

/// What the owner's link at `path` leaves in a browser.
pub(crate) async fn owners_key(address: &str, path: &str) -> String {
    let page = get(address, path, "Host: localhost").await;
    page.split_once("data-owner=\"").unwrap().1.split_once('"').unwrap().0.to_owned()
}

pub(crate) fn status(response: &str) -> &str {
    &response["HTTP/1.1 ".len()..][..3]
}

pub(crate) fn human(name: &str) -> Value {
    json!({"kind": "human", "name": name})
}

pub(crate) fn computer(depth: u32) -> Value {
    json!({"kind": "computer", "name": "Computer", "strength": {"depth": depth, "strategy": "count"}})
}

pub(crate) fn new_game(game: &str, seats: [Value; 2]) -> Value {
    json!({"type": "new", "setup": {"game": game, "seats": seats, "clock": null}})
}

pub(crate) struct Tab(pub(crate) WebSocketStream<TcpStream>);

impl Tab {
    pub(crate) async fn connect(address: &str, origin: Option<&str>) -> Result<Self, Error> {
        Self::connect_to(address, "socket", origin.map(|origin| ("origin", origin)).as_slice()).await
    }

    /// Connects as a page does that holds `key`.
    pub(crate) async fn showing(address: &str, route: &str, key: &str) -> Self {
        let (origin, protocols) = (format!("http://{address}"), format!("hexabang, owner.{key}"));
        let headers = [("origin", &*origin), ("sec-websocket-protocol", &*protocols)];
        Self::connect_to(address, route, &headers).await.unwrap()
    }

    pub(crate) async fn connect_to(
        address: &str,
        route: &str,
        headers: &[(&'static str, &str)],
    ) -> Result<Self, Error> {
        let mut request = format!("ws://{address}/{route}").into_client_request()?;
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        Ok(Self(client_async(request, TcpStream::connect(address).await?).await?.0))
    }

    pub(crate) async fn open() -> Self {
        let address = serve().await;
        Self::connect(&address, Some(&format!("http://{address}"))).await.unwrap()
    }

    pub(crate) async fn playing(game: &str, seats: [Value; 2]) -> Self {
        let mut tab = Self::open().await;
        tab.ask(new_game(game, seats), "state").await;
        tab
    }

    pub(crate) async fn send(&mut self, request: Value) {
        self.0.send(Message::text(request.to_string())).await.unwrap();
    }

    /// Returns once the program has noticed.
    pub(crate) async fn hang_up(mut self) {
        self.0.get_mut().shutdown().await.unwrap();
        _ = self.0.get_mut().read_to_end(&mut Vec::new()).await;
    }

    /// The next update, or `None` once the connection has ended.
    pub(crate) async fn next(&mut self) -> Option<Value> {
        loop {
            let message = tokio::time::timeout(PATIENCE, self.0.next()).await.expect("no update came")?;
            if let Message::Text(text) = message.ok()? {
                return Some(serde_json::from_str(&text).unwrap());
            }
        }
    }

    /// The next update of type `kind` that is `wanted`. A refusal that was not asked for fails the test.
    pub(crate) async fn until(&mut self, kind: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let update = self.next().await.expect("the connection ended");
            if update["type"] == kind && wanted(&update) {
                return update;
            }
            assert_ne!(update["type"], "refused", "{update}");
        }
    }

    pub(crate) async fn ask(&mut self, request: Value, answer: &str) -> Value {
        self.send(request).await;
        self.until(answer, |_| true).await
    }

    /// Gives an order that has no fields, and returns the next state.
    pub(crate) async fn order(&mut self, order: &str) -> Value {
        self.ask(json!({"type": order}), "state").await
    }

    /// What the page is given to store after `request`.
    pub(crate) async fn saved_after(&mut self, request: Value) -> Value {
        self.send(request).await;
        let mut revision = self.until("keep", |revision| revision["isOpen"] == true).await;
        self.until("state", |_| true).await;
        revision["saved"].take()
    }

    pub(crate) async fn refusal(&mut self, request: Value) -> String {
        self.ask(request, "refused").await["text"].as_str().unwrap().to_owned()
    }

    /// The next state in which the game has this many moves.
    pub(crate) async fn at_ply(&mut self, ply: usize) -> Value {
        self.until("state", |state| state["moves"].as_array().unwrap().len() == ply).await
    }

    pub(crate) async fn click(&mut self, ply: usize, x: i32, y: i32) -> Value {
        self.send(json!({"type": "play", "ply": ply, "cell": {"x": x, "y": y}})).await;
        self.at_ply(ply + 1).await
    }

    pub(crate) async fn paste(&mut self, text: &str) -> Value {
        self.ask(json!({"type": "load", "name": "", "bytes": text.as_bytes()}), "state").await
    }
}
