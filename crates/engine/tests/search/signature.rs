//! The node counts of `hexabang bench`. A change that should not alter the search must not alter them.

fn node_counts(depth: Option<u32>) -> Vec<(&'static str, u64)> {
    hexabang_engine::bench(depth).map(|benchmark| (benchmark.name, benchmark.nodes)).collect()
}

#[test]
#[ignore = "needs a minute in a debug build"]
fn the_bench_visits_the_same_nodes_as_ever() {
    let pinned = [
        ("hexabang", 907_357),
        ("gomoku", 515_245),
        ("renju", 246_163),
        ("gomoku:64x64", 202_030),
        ("gomoku:unbounded", 1_623_067),
        ("connect4", 3_924_092),
        ("othello", 6_387_931),
    ];
    assert_eq!(node_counts(None), pinned);
}

#[test]
fn the_bench_at_depth_6_visits_the_same_nodes_as_ever() {
    let pinned = [
        ("hexabang", 6388),
        ("gomoku", 3691),
        ("renju", 6106),
        ("gomoku:64x64", 2961),
        ("gomoku:unbounded", 1968),
        ("connect4", 20_804),
        ("othello", 14_283),
    ];
    assert_eq!(node_counts(Some(6)), pinned);
}
