//! Who may call: tokens, TLS, and the pages that a user visits.

use std::process::Command;

use super::{call, request};
use crate::harness::{Client, Host, TextFile, assert_starts, fixture};
use crate::support::{Process, assert_contains};

const MOVE: &str = r#"{"game":"othello","depth":1}"#;

#[test]
fn a_token_is_needed_for_all_but_the_description() {
    let tokens = TextFile::new("s3cret searches=1");
    let host = Host::start(&["--tokens", tokens.path(), "--log", "trace"]);
    for headers in [&[][..], &["Authorization: Bearer S3CRET"], &["Authorization: Basic s3cret"]] {
        for (route, body) in [("POST /v1/move", MOVE), ("GET /v1/about", "")] {
            let response = call(&host, route, headers, body);
            assert_eq!(response.error(), "401 unauthorized");
            assert_eq!(response.header("www-authenticate"), Some("Bearer"));
        }
    }
    let about = call(&host, "GET /v1/about", &["Authorization: bearer s3cret", "Host: moves.example"], "");
    assert_eq!(about.json()["max-searches"], 1);
    assert_contains(&call(&host, "GET /v1/openapi.json", &[], "").body, r#""security":[{"token":[]}]"#);
    host.process.signal("TERM");
    assert!(!host.process.wait().exited(0).stderr.to_lowercase().contains("s3cret"));
}

#[test]
fn a_visited_page_can_drive_neither_port() {
    let host = Host::start(&[]);
    for (route, headers) in [
        ("POST /v1/move", &["Origin: https://visited.example", "Content-Type: text/plain"][..]),
        ("POST /v1/move", &["Origin: null"]),
        ("OPTIONS /v1/move", &["Origin: http://localhost:8000"]),
        ("POST /v1/move", &["Origin: http://rebound.example", "Host: rebound.example"]),
        ("GET /v1/about", &["Host: localhost.rebound.example"]),
    ] {
        let response = call(&host, route, headers, MOVE);
        assert_eq!(response.error(), "403 forbidden", "{headers:?}");
        assert_eq!(response.header("access-control-allow-origin"), None);
    }
    for path in ["/".to_owned(), "/".repeat(140_000)] {
        let mut client = host.connect();
        client.write(request(&format!("POST {path}"), &[], "\nmove game=othello depth=1\n"));
        assert_starts(client.rest().last().unwrap(), "error syntax this port speaks SHP");
    }
    assert_eq!(host.metric("nodes_total"), 0);
    for name in ["Host: localhost:4780", "Host: 127.0.0.1", "Host: [::1]:4780"] {
        assert_eq!(call(&host, "POST /v1/move", &[name], MOVE).status, 200);
    }
}

#[test]
fn an_admitted_page_may_ask_first_and_read_answers_and_errors() {
    let host = Host::start(&["--cors", "https://club.example/,http://localhost:8000"]);
    let page = ["Origin: https://club.example"];
    for (route, body, status) in
        [("OPTIONS /v1/move", "", 204), ("POST /v1/move", MOVE, 200), ("POST /v1/move", "", 400)]
    {
        let response = call(&host, route, &page, body);
        assert_eq!(
            (response.status, response.header("access-control-allow-origin")),
            (status, Some("https://club.example"))
        );
    }
    assert_eq!(call(&host, "POST /v1/move", &["Origin: https://club.example.org"], MOVE).status, 403);
}

#[test]
fn with_a_certificate_nothing_is_answered_in_clear() {
    let host = Host::start(&["--tls-cert", &fixture("old-cert"), "--tls-key", &fixture("old-key")]);
    let mut client = Client::dial(host.http);
    client.write(request("GET /v1/about", &[], ""));
    let mut reply = Vec::new();
    let _ = std::io::Read::read_to_end(&mut client.socket(), &mut reply);
    assert!(!reply.starts_with(b"HTTP"));
}

#[test]
#[ignore = "needs curl"]
fn curl_is_answered_over_tls() {
    let host = Host::start(&["--tls-cert", &fixture("old-cert"), "--tls-key", &fixture("old-key")]);
    let url = format!("https://localhost:{}/v1/move", host.http.port());
    let arguments = ["--silent", "--noproxy", "*", "--cacert", &fixture("old-ca"), &url, "-d", MOVE];
    assert!(
        Process::start(Command::new("curl").args(arguments)).finish().exited(0).json()["move"].is_string()
    );
}

#[test]
fn a_page_may_send_any_header_and_can_read_that_its_connection_is_refused() {
    let host = Host::start(&["--cors", "*", "--max-per-address", "1"]);
    let _only = host.connect();
    let page = ["Origin: https://club.example", "Access-Control-Request-Headers: x-requested-with"];
    let preflight = call(&host, "OPTIONS /v1/move", &page, "");
    assert_eq!(
        (preflight.status, preflight.header("access-control-allow-headers")),
        (204, Some("x-requested-with"))
    );
    let refusal = call(&host, "POST /v1/move", &page[..1], MOVE);
    assert_eq!((&*refusal.error(), refusal.header("retry-after")), ("503 busy", Some("1")));
    assert_eq!(refusal.header("access-control-allow-origin"), Some("https://club.example"));
}

#[test]
fn behind_a_proxy_that_keeps_the_host_the_refusal_names_a_remedy_that_works() {
    let ask = |host: &Host| call(host, "POST /v1/move", &["Host: moves.example"], MOVE);
    let host = Host::start(&[]);
    assert_contains(&ask(&host).body, "--cors https://HOST");
    assert_eq!(ask(&Host::start(&["--cors", "https://moves.example"])).status, 200);

    let mut scraper = Client::dial(host.monitor);
    scraper.write(request("GET /metrics", &["Host: rebound.example", "Connection: close"], ""));
    assert_contains(&scraper.read_to_end(), "have it send Host: localhost");
}
