//! What clients can cost.

use std::io::{Read, Write};

use crate::harness::{Client, Host, LONG, assert_starts, eventually, field};
#[cfg(unix)]
use crate::support::{self, SERVER};

const FULL: &str = "error busy the server is full; try again later";

#[test]
fn long_lines_share_a_budget_and_short_ones_need_none() {
    let host = Host::start(&["--memory", "64", "--io-timeout", "10m"]);
    let limit = host.metric("memory_limit_bytes{budget=\"buffers\"}");
    let long = format!("7 ping x-pad={}", "a".repeat(120_000));
    let mut hoarders = Vec::new();
    // Each either keeps its unfinished line in the budget or is refused.
    while host.metric("errors_total{code=\"busy\"}") == 0 {
        let before = host.memory_used("buffers");
        hoarders.push(host.connect());
        hoarders.last_mut().unwrap().write(&long);
        eventually(|| {
            host.memory_used("buffers") > before + 230_000 || host.metric("errors_total{code=\"busy\"}") > 0
        });
    }
    assert!(host.memory_used("buffers") <= limit);

    let mut client = host.connect();
    assert_starts(&client.ask(&long), "7 error busy");
    let _searching = host.asked(LONG);
    host.wait_for("searches", 1);
    assert!(host.memory_used("games") > 0);
    assert_starts(&client.ask("move game=hexabang moves=h8 depth=1"), "ok move=");
    #[cfg(target_os = "linux")]
    assert_eq!(Client::connect_from_elsewhere(host.address).ask(&long), "7 ok");
    drop(hoarders);
    eventually(|| host.memory_used("buffers") == 0);
    assert_eq!(client.ask(&long), "7 ok");
}

#[test]
fn a_timed_search_fits_its_table_to_the_budget_and_a_repeatable_one_cannot() {
    let host = Host::start(&["--memory", "64", "--max-searches", "2"]);
    let mut clients = [host.asked(LONG), host.asked(LONG)];
    host.wait_for("searches", 2);
    assert!(host.memory_used("tables") <= 21 << 20);
    for client in &mut clients {
        assert_eq!(field(&client.ask("stop"), "cut").unwrap(), "stop");
    }
    assert_starts(&host.connect().ask("move game=gomoku moves=h8 depth=60"), "error busy this search needs");
}

#[test]
fn a_host_that_fills_the_budget_for_clients_is_told_so_and_gives_way_to_another() {
    let host = Host::start(&["--memory", "64"]);
    let room = host.metric("memory_limit_bytes{budget=\"clients\"}") / 8192;
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let mut clients: Vec<_> = (0..room).map(|_| host.connect()).collect();
    assert_eq!(host.connect().rest(), [FULL]);
    assert_eq!(clients[0].ask("ping"), "ok");
    #[cfg(target_os = "linux")]
    {
        assert_eq!(Client::connect_from_elsewhere(host.address).ask("ping"), "ok");
        assert_eq!(clients.remove(0).rest(), [""; 0]);
        assert_eq!(clients[0].ask("ping"), "ok");
    }
    drop(clients);
    host.wait_until_idle();
}

#[test]
fn a_client_that_never_reads_or_never_ends_its_line_is_dropped_but_an_idle_one_is_not() {
    let host = Host::start(&["--io-timeout", "300"]);
    let mut idle = host.connect();
    let mut dripping = host.connect();
    dripping.write("1 ping\n2 pi");
    assert_eq!(dripping.rest(), ["1 ok"]);

    for endless in ["help\n".repeat(1000), "a".repeat(5000)] {
        let client = host.connect();
        while client.socket().write_all(endless.as_bytes()).is_ok() {}
    }
    assert_eq!(idle.ask("ping"), "ok");
    drop(idle);
    host.wait_until_idle();
}

#[test]
fn an_address_can_be_limited_over_both_ports_together() {
    let host = Host::start(&["--max-per-address", "2"]);
    let (mut first, second) = (host.connect(), Client::dial(host.http));
    host.wait_for("clients", 2);
    assert_starts(&host.connect().rest()[0], "error busy too many connections are open from your address");
    let mut third = Client::dial(host.http);
    third.send("GET /v1/about HTTP/1.1\r\n\r");
    assert_starts(&third.read_to_end(), "HTTP/1.1 503");
    assert_eq!(field(&first.ask("about"), "max-per-address").unwrap(), "2");
    drop(second);
    host.wait_for("clients", 1);
    assert_eq!(host.connect().ask("ping"), "ok");
}

#[test]
fn half_sent_requests_on_the_metrics_port_are_dropped_and_keep_nobody_out() {
    let host = Host::start(&[]);
    let half_sent = [(); 100].map(|()| {
        let mut client = Client::dial(host.monitor);
        client.write("GET /health HTTP/1.1\r\nHo");
        client
    });
    assert_starts(&host.get("/health"), "HTTP/1.0 200");
    for client in half_sent {
        // One that is closed with its bytes unread is reset.
        let end = client.socket().read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
    }
}

/// The server, started by a shell that first runs `ulimit` with these arguments.
#[cfg(unix)]
fn with_file_limit(arguments: &str) -> Host {
    Host::launch(support::command("sh").args(["-c", &format!("ulimit {arguments} && exec \"$0\""), SERVER]))
}

#[cfg(unix)]
#[test]
fn the_server_raises_its_own_file_limit() {
    let host = with_file_limit("-S -n 32");
    let clients: Vec<_> = (0..64).map(|_| host.connect()).collect();
    assert_eq!(host.metric("clients"), clients.len() as u64);
}

#[cfg(target_os = "linux")]
#[test]
fn a_host_that_takes_all_descriptors_gives_way_and_some_stay_free_for_files() {
    let host = with_file_limit("-n 128");
    let mut crowd: Vec<_> = (0..64).map(|_| host.connect()).collect();
    assert_eq!(host.connect().rest(), [FULL]);
    assert_starts(&crowd[0].ask("move game=gomoku time=5"), "ok move=");
    assert_eq!(Client::connect_from_elsewhere(host.address).ask("ping"), "ok");
    assert_eq!(crowd.remove(0).rest(), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_host_that_fills_the_queue_or_the_tables_gives_way() {
    let host = Host::start(&["--max-searches", "1", "--max-queue", "2"]);
    let _running = host.asked(LONG);
    host.wait_for("searches", 1);
    let mut oldest = host.asked(LONG);
    host.wait_for("queue", 1);
    let _newest = host.asked(LONG);
    host.wait_for("queue", 2);
    assert_starts(&Client::connect_from_elsewhere(host.address).ask(crate::harness::BRIEF), "ok move=");
    assert_starts(&oldest.answer(), "error busy");

    const DEEP: &str = "move game=hexabang:20x20 moves=j10,k10 depth=90";
    let host = Host::start(&["--max-searches", "4", "--memory", "256"]);
    let mut oldest = host.asked(DEEP);
    host.wait_for("searches", 1);
    let _newest = host.asked(DEEP);
    host.wait_for("searches", 2);
    let mut other = Client::connect_from_elsewhere(host.address);
    other.send(DEEP);
    assert_starts(&oldest.answer(), "error busy");
    assert_starts(&other.ask("stop"), "ok move=");
}

#[test]
fn strangers_make_room_for_a_client_with_a_token_even_at_their_own_address() {
    let tokens = crate::harness::TextFile::new("s3cret");
    let host = Host::start(&["--tokens", tokens.path(), "--max-per-address", "2"]);
    let mut first = host.connect();
    assert_eq!(first.ask("auth token=s3cret"), "ok");
    let (stranger, mut second) = (host.connect(), host.connect());
    assert_eq!(second.ask("auth token=s3cret"), "ok");
    assert_eq!(stranger.rest(), [""; 0]);
    assert_starts(&host.connect().rest()[0], "error busy");
    assert_eq!(first.ask("ping"), "ok");
}
