//! The port for the operator's tools: `/metrics` and `/health`.

use std::sync::Arc;
use std::time::Duration;

use hexabang_net::http::{self, Guard, Request, Response, Routes, Server, StatusCode, header};
use hexabang_net::{BoxFuture, Budget, Peer, Port};
use tokio::net::TcpListener;
use tokio_util::sync::DropGuard;

use crate::service::Service;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Few and short-lived, since they are outside the server's memory budgets.
const MOST_CONNECTIONS: usize = 64;
const TIMEOUT: Duration = Duration::from_secs(5);

struct Monitor(Arc<Service>);

/// Serves until the guard is dropped.
pub(crate) fn monitor(listeners: Vec<TcpListener>, service: Arc<Service>) -> DropGuard {
    let port = Port { connections: Budget::new(MOST_CONNECTIONS), timeout: TIMEOUT, ..Port::default() };
    let running = port.shutdown.clone().drop_guard();
    Server::new(Guard::ReadOnly, Arc::new(Monitor(service))).serve(port, listeners);
    running
}

impl Routes for Monitor {
    fn respond(self: Arc<Self>, request: Request, _: Arc<Peer>) -> BoxFuture<Response> {
        let Self(service) = &*self;
        let response = match request.uri().path() {
            "/metrics" => http::typed(OPEN_METRICS, service.metrics.render(&service.memory)),
            "/health" if service.shutdown.is_cancelled() => {
                http::text(StatusCode::SERVICE_UNAVAILABLE, "shutting down")
            }
            "/health" => http::text(StatusCode::OK, "ok"),
            _ => http::text(StatusCode::NOT_FOUND, "this port has /metrics and /health"),
        };
        Box::pin(std::future::ready(http::with_headers(response, &[(header::CONNECTION, "close")])))
    }
}
