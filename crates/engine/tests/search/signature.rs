//! The node counts of `hexabang bench`. A change that should not alter the search must not alter them.

fn node_counts(depth: Option<u32>) -> Vec<(&'static str, u64)> {
    hexabang_engine::bench(depth).map(|benchmark| (benchmark.name, benchmark.nodes)).collect()
}

#[test]
#[ignore = "needs a minute in a debug build"]
fn the_bench_visits_the_same_nodes_as_ever() {
    let pinned = [
        ("hexabang", 96_496),
        ("gomoku", 334_478),
        ("renju", 369_773),
        ("gomoku:64x64", 2_417_992),
        ("gomoku:unbounded", 6_564_092),
        ("connect4", 3_924_092),
        ("othello", 6_387_931),
    ];
    assert_eq!(node_counts(None), pinned);
}

#[test]
fn the_bench_at_depth_6_visits_the_same_nodes_as_ever() {
    let pinned = [
        ("hexabang", 1623),
        ("gomoku", 4729),
        ("renju", 3834),
        ("gomoku:64x64", 1592),
        ("gomoku:unbounded", 3209),
        ("connect4", 20_804),
        ("othello", 14_283),
    ];
    assert_eq!(node_counts(Some(6)), pinned);
}
