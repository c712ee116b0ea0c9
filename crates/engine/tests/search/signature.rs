//! The node counts of `hexabang bench`. A change that should not alter the search must not alter them.

fn node_counts(depth: Option<u32>) -> Vec<(&'static str, u64)> {
    hexabang_engine::bench(depth).map(|benchmark| (benchmark.name, benchmark.nodes)).collect()
}

#[test]
#[ignore = "needs a minute in a debug build"]
fn the_bench_visits_the_same_nodes_as_ever() {
    let pinned = [
        ("hexabang", 41_104),
        ("gomoku", 172_349),
        ("renju", 155_571),
        ("gomoku:64x64", 224_563),
        ("gomoku:unbounded", 907_827),
        ("connect4", 3_924_092),
        ("othello", 6_341_491),
    ];
    assert_eq!(node_counts(None), pinned);
}

#[test]
fn the_bench_at_depth_6_visits_the_same_nodes_as_ever() {
    let pinned = [
        ("hexabang", 936),
        ("gomoku", 2317),
        ("renju", 2975),
        ("gomoku:64x64", 1696),
        ("gomoku:unbounded", 2652),
        ("connect4", 20_804),
        ("othello", 14_283),
    ];
    assert_eq!(node_counts(Some(6)), pinned);
}
