//! One connection to a shared game.

use std::sync::Arc;

use hexabang_net::http::{Request, Response};
use hexabang_play::Reply;
use serde::Deserialize;
use tokio::sync::oneshot;

use super::door::{Admission, Door, Message, NO_SUCH_GAME, Visit, Wish};
use crate::caller::Caller;
use crate::catalogue;
use crate::site::Site;
use crate::wire::{self, Gone, Link, Notice, Terms, Wire};

/// A state is held twice, as the latest and on its way out. Twice as much again pays for the game behind it.
const TERMS: Terms = Terms { is_limited: true, message_bytes: 4096, own_bytes: 16 * 1024, weight: 4 };

#[derive(Deserialize)]
struct Greeting {
    r#type: Wish,
    key: String,
}

pub(crate) fn upgrade(request: &Request, site: Arc<Site>, caller: Caller) -> Response {
    wire::upgrade(request, site, caller, TERMS, |wire, site, caller| {
        Box::pin(async move { converse(wire, &site, caller).await })
    })
}

/// However a connection ends, the game hears of it.
struct Presence {
    door: Door,
    visit: Visit,
}

impl Drop for Presence {
    fn drop(&mut self) {
        _ = self.door.send(Message::Leave(self.visit.number));
    }
}

async fn converse(mut wire: Wire, site: &Site, caller: Caller) -> Result<(), Gone> {
    wire.send(catalogue::welcome(site, &caller)).await?;
    let Presence { door, visit } = &mut join(&mut wire, site).await?;
    let link = |key: &String| Link::new(&caller.public_url, key);
    let (invite, watch) = (visit.invitation.as_ref().map(link), link(&visit.watchers_key));
    wire.send(Notice::Joined { invited: visit.is_invited, invite, watch }).await?;
    loop {
        tokio::select! {
            text = wire.receive() => obey(&mut wire, door, visit.number, &text?.text).await?,
            changed = visit.screen.changed() => {
                let screen = changed.map_err(|_| NO_SUCH_GAME).and_then(|()| visit.screen.borrow_and_update().clone());
                match screen {
                    Ok(state) => wire.send_text(&state).await?,
                    Err(why) => return Err(close(&mut wire, site, why).await),
                }
            }
        }
    }
}

/// A wrong key ends the connection.
async fn join(wire: &mut Wire, site: &Site) -> Result<Presence, Gone> {
    loop {
        let Greeting { r#type: wish, key } = match serde_json::from_str(&wire.receive().await?.text) {
            Ok(greeting) => greeting,
            Err(_) => {
                wire.refuse("join the game first").await?;
                continue;
            }
        };
        let Some((door, secret)) = site.public.as_ref().and_then(|public| public.games.find(&key)) else {
            return Err(close(wire, site, NO_SUCH_GAME).await);
        };
        let (answer, answered) = oneshot::channel();
        _ = door.send(Message::Knock(secret.to_owned(), wish, answer));
        match answered.await.unwrap_or(Admission::Refused(NO_SUCH_GAME)) {
            Admission::Refused(why) => return Err(close(wire, site, why).await),
            Admission::Seat(key) => wire.send(Notice::Seat { key }).await?,
            Admission::Joined(visit) => return Ok(Presence { door, visit }),
        }
    }
}

async fn obey(wire: &mut Wire, door: &Door, number: u64, text: &str) -> Result<(), Gone> {
    let command = match serde_json::from_str(text) {
        Ok(command) => command,
        Err(error) => return wire.refuse(error).await,
    };
    let (answer, answered) = oneshot::channel();
    _ = door.send(Message::Command(number, command, answer));
    match answered.await {
        // If the game has gone, its screen says so next.
        Ok(Ok(Reply::Done | Reply::Ignored)) | Err(_) => Ok(()),
        Ok(Ok(reply)) => wire.send(reply).await,
        Ok(Err(error)) => wire.refuse(error).await,
    }
}

/// A game that has ended with the program will be back, so its pages must not be told to stay away.
async fn close(wire: &mut Wire, site: &Site, why: &'static str) -> Gone {
    if site.port.shutdown.is_cancelled() { Gone } else { wire.close(why).await }
}
