//! The table that a connection keeps between its timed moves.

use crate::harness::{Client, Host, assert_starts, eventually, field};

/// It ends at a proof, long before its time, so its count of nodes repeats.
const TIMED: &str = "move game=connect4:5x5 time=60000 seed=1";
const DEEP: &str = "move game=connect4:5x5 depth=30 seed=1";

fn nodes(client: &mut Client, request: &str) -> u64 {
    field(&client.ask(request), "nodes").unwrap().parse().unwrap()
}

#[test]
fn a_table_serves_only_the_timed_moves_of_its_own_connection() {
    let host = Host::start(&[]);
    let (mut player, mut other) = (host.connect(), host.connect());
    let (by_depth, first) = (nodes(&mut player, DEEP), nodes(&mut player, TIMED));
    assert_eq!(nodes(&mut player, DEEP), by_depth);
    assert!(nodes(&mut player, TIMED) < first / 2);
    assert_eq!(nodes(&mut other, TIMED), first);

    assert!(host.memory_used("tables") > 0);
    drop((player, other));
    eventually(|| host.memory_used("tables") == 0);
}

#[test]
fn kept_tables_make_way_for_a_search_that_needs_the_memory() {
    let host = Host::start(&["--memory", "136"]);
    let mut players = [(); 3].map(|()| host.connect());
    players.iter_mut().for_each(|player| _ = nodes(player, TIMED));
    assert!(host.memory_used("tables") > 8 << 20);
    assert_starts(&host.connect().ask(DEEP), "ok ");
    players.iter_mut().for_each(|player| assert_starts(&player.ask(TIMED), "ok "));
}
