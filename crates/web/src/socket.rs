//! Carries one tab's messages to and from its [`Session`].

use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;

use crate::Config;
use crate::messages::MAX_MESSAGE_BYTES;
use crate::session::Session;

pub(crate) async fn upgrade(State(config): State<Config>, upgrade: WebSocketUpgrade) -> Response {
    let limited = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    limited.on_upgrade(move |socket| async move {
        if let Err(error) = converse(socket, Session::new(config)).await {
            tracing::debug!(%error, "a page's connection ended");
        }
    })
}

/// Returns when the page has gone. That drops the session, which stops its searches.
async fn converse(mut socket: WebSocket, mut session: Session) -> Result<(), axum::Error> {
    loop {
        for update in session.take_updates() {
            socket.send(Message::text(serde_json::to_string(&update).map_err(axum::Error::new)?)).await?;
        }
        tokio::select! {
            message = socket.recv() => match message.transpose()? {
                Some(Message::Text(text)) => session.hear(&text),
                Some(_) => {}
                None => return Ok(()),
            },
            () = session.go_on() => {}
        }
    }
}
