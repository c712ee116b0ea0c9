//! HTTP and JSON on the service.

mod json;
mod keys;
mod monitor;
mod openapi;
mod response;

use std::sync::Arc;

use hexabang_net::http::{
    self, BodyError, Bytes, Guard, HeaderMap, Method, Request, Response, Routes, Server, StatusCode,
};
use hexabang_net::{BoxFuture, Origin, Peer};
use hexabang_protocol::{ErrorCode, MAX_REQUEST_BYTES, Query, Refusal, SearchKey, Token, Verb};
use tokio::time::Instant;
use tracing::Instrument;

use crate::service::{Account, Service, busy, no_room_for_request, too_long};
pub(crate) use monitor::monitor;
use response::{EVENT_STREAM, Failure, JSON, Replier};

/// Each is `/v1/VERB`.
const VERBS: [Verb; 6] = [Verb::Move, Verb::Solve, Verb::Legal, Verb::Show, Verb::Open, Verb::About];

/// A verb that takes keys takes them as a body.
fn method(verb: Verb) -> Method {
    if verb.keys().next().is_some() { Method::POST } else { Method::GET }
}

/// The routes under `/v1`, for programs and for the pages of `cors`.
pub(crate) fn server(service: Arc<Service>, cors: Vec<Origin>) -> Arc<Server> {
    let has_tokens = service.tokens.is_some();
    let description = openapi::description(has_tokens).to_string().into();
    Server::new(Guard::Api { cors, has_tokens }, Arc::new(Api { service, description }))
}

struct Api {
    service: Arc<Service>,
    description: Bytes,
}

impl Routes for Api {
    fn respond(self: Arc<Self>, request: Request, peer: Arc<Peer>) -> BoxFuture<Response> {
        Box::pin(async move { self.route(request, peer).await.unwrap_or_else(Failure::into_response) })
    }

    fn refuse(&self, status: StatusCode, why: &str) -> Response {
        match status {
            StatusCode::SERVICE_UNAVAILABLE => Failure::from(busy(why)).into_response(),
            _ => Failure::new(status, "forbidden", why).into_response(),
        }
    }
}

impl Api {
    async fn route(&self, request: Request, peer: Arc<Peer>) -> Result<Response, Failure> {
        let name = request.uri().path().strip_prefix("/v1/").unwrap_or_default();
        let verb = VERBS.into_iter().find(|verb| verb.name() == name);
        if verb.is_none() && name != "openapi.json" {
            return Err(Failure::not_found());
        }
        let allowed = verb.map_or(Method::GET, method);
        let asked = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        match verb {
            _ if asked != allowed => Err(Failure::wrong_method(allowed)),
            Some(verb) => {
                let span = tracing::info_span!("request", verb = verb.name());
                self.ask(verb, request, peer).instrument(span).await
            }
            None => Ok(http::typed(JSON, self.description.clone())),
        }
    }

    async fn ask(&self, verb: Verb, request: Request, peer: Arc<Peer>) -> Result<Response, Failure> {
        let (head, body) = request.into_parts();
        let mut replier = Replier { service: self.service.clone(), peer, verb, started: Instant::now() };
        let account = self.authorize(&head.headers).map_err(|refusal| replier.refuse(refusal))?;
        if account.is_some() {
            replier.peer.settle(&replier.peer.holder, http::CONNECTION_BYTES);
        }
        let query = match head.method {
            Method::POST => {
                match http::read_body(body, &replier.peer, MAX_REQUEST_BYTES, replier.buffer()).await {
                    Ok(text) => read_query(verb, text.as_ref()),
                    Err(BodyError::TooSlow) => return Err(Failure::too_slow()),
                    Err(BodyError::TooLong) => Err(too_long()),
                    Err(BodyError::NoRoom) => Err(no_room_for_request()),
                    Err(BodyError::Broken(why)) => Err(Refusal::new(ErrorCode::Syntax, why)),
                }
            }
            _ => Ok(Query::new(verb)),
        };
        replier.started = Instant::now();
        let begun = query.and_then(|query| {
            self.service.begin(query, replier.peer.address.ip(), account, None, replier.started)
        });
        let begun = begun.map_err(|refusal| replier.refuse(refusal))?;
        if wants_events(&head.headers) { replier.stream(begun).await } else { replier.answer(begun).await }
    }

    fn authorize(&self, headers: &HeaderMap) -> Result<Option<Arc<Account>>, Refusal> {
        let token = match http::bearer_token(headers).and_then(|secret| Token::new(secret).ok()) {
            Some(token) => self.service.authenticate(&token)?,
            None => None,
        };
        self.service.authorize(token, "send the header Authorization: Bearer SECRET")
    }
}

/// Without a seed a site would replay one game for ever, so one is drawn.
fn read_query(verb: Verb, text: &[u8]) -> Result<Query, Refusal> {
    let (mut query, seed) = (json::read(verb, text)?, SearchKey::Seed.name());
    if query.get(seed).is_none() && verb.keys().any(|key| key == seed) {
        query.set(seed, "random")?;
    }
    Ok(query)
}

/// Whether `Accept` names events, and likes them at least as much as JSON.
fn wants_events(headers: &HeaderMap) -> bool {
    let json = || [JSON, "application/*", "*/*"].into_iter().find_map(|range| quality(headers, range));
    quality(headers, EVENT_STREAM).is_some_and(|events| events > 0.0 && events >= json().unwrap_or(0.0))
}

/// The `q` that `Accept` gives to a media range, if it names that range.
fn quality(headers: &HeaderMap, range: &str) -> Option<f32> {
    http::items(headers, "accept", ',').find_map(|item| {
        let mut parts = item.split(';').map(str::trim);
        parts.next().filter(|named| named.eq_ignore_ascii_case(range))?;
        let given = parts.find_map(|part| part.strip_prefix(['q', 'Q'])?.strip_prefix('=')?.parse().ok());
        Some(given.unwrap_or(1.0))
    })
}
