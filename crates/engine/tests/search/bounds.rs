//! No position makes a search take more memory than it says, or work that cannot be stopped.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell as Counter,
    sync::atomic::AtomicBool,
    time::Duration,
};

use hexabang_engine::{Cell, Game, SearchOptions, Searcher, Side, Strategy};

use crate::{game, options};

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Counter<(isize, isize)> = const { Counter::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn hold(bytes: isize) {
    let (now, peak) = HELD.get();
    HELD.set((now + bytes, peak.max(now + bytes)));
}

// SAFETY: every call goes to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        hold(layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        hold(layout.size() as isize);
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        hold(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn peak_bytes<T>(work: impl FnOnce() -> T) -> (usize, T) {
    HELD.set((0, 0));
    let result = work();
    (HELD.get().1 as usize, result)
}

fn far_flung(stones: i32) -> Game {
    let moves: Vec<String> = (0..stones).map(|i| format!("{}:{}", i % 64 * 50, i / 64 * 50)).collect();
    game("gomoku:unbounded", &moves.join(","))
}

/// Hundreds of blocked threes for each side, so that every position has as many fours to try.
fn full_of_threats(rules: &str) -> Game {
    let stones =
        (0..64).step_by(6).flat_map(|x| (0..60).map(move |y| (x + y / 2 % 2, y))).filter(|(_, y)| y % 2 == 0);
    let stones = stones.filter(|&(x, _)| x < 60).flat_map(|(x, y)| {
        let side = Side::BOTH[(y / 4 % 2) as usize];
        (0..4).map(move |along| (Cell::new(x + along, y), if along == 0 { !side } else { side }))
    });
    Game::from_stones(rules.parse().unwrap(), stones, Side::First).unwrap()
}

#[test]
fn no_search_takes_more_memory_than_it_says() {
    let positions = [
        game("gomoku", "h8,i9"),
        game("renju:64x64", "h8,i9"),
        full_of_threats("gomoku:64x64"),
        full_of_threats("hexabang:64x64"),
        full_of_threats("gomoku:unbounded"),
        far_flung(150),
        game("connect4:16x16", "8,8"),
        game("othello", "f5"),
        game("othello:16x16", ""),
    ];
    let never = AtomicBool::new(false);
    for game in &positions {
        // The tables that all searches share are built once.
        game.search(&options(|o| o.depth = Some(1))).unwrap();
        for (strategy, lines) in
            [(Strategy::Pattern, 1), (Strategy::Pattern, SearchOptions::ALL_LINES), (Strategy::Count, 1)]
        {
            let asked = options(|o| (o.strategy, o.lines, o.nodes) = (strategy, lines, Some(1000)));
            let (searching, _) = peak_bytes(|| Searcher::new().search(game, &asked, &never, |_| {}));
            assert!(searching <= Searcher::memory_to_search(game, &asked), "{} {asked:?}", game.rules());
            let (solving, _) = peak_bytes(|| Searcher::new().solve(game, &asked, &never));
            assert!(solving <= Searcher::memory_to_solve(game, &asked), "{} {asked:?}", game.rules());
        }
    }
}

#[test]
fn a_search_that_is_stopped_from_the_start_builds_nothing() {
    let (game, stop, asked) = (far_flung(4095), AtomicBool::new(true), SearchOptions::default());
    assert!(
        Searcher::setup_cost(&game) > 100_000 && Searcher::setup_cost(&crate::game("gomoku", "h8")) < 100
    );
    let (bytes, report) = peak_bytes(|| Searcher::new().search(&game, &asked, &stop, |_| {}).unwrap());
    assert!(bytes < 100_000 && report.stopped && report.nodes == 0 && game.check(report.best).is_ok());
    let (bytes, solution) = peak_bytes(|| Searcher::new().solve(&game, &asked, &stop).unwrap());
    assert!(bytes < 100_000 && solution.stopped && solution.proof.is_none());
}

#[test]
fn laying_out_a_huge_board_heeds_the_time() {
    let (game, no_time) = (far_flung(4095), options(|o| o.time = Some(Duration::ZERO)));
    let (bytes, report) = peak_bytes(|| game.search(&no_time).unwrap());
    assert_eq!(Some(report.best), game.quick_move());
    assert!(bytes < Searcher::memory_to_search(&game, &no_time) / 4, "{bytes}");
}

#[test]
fn the_quick_move_wins_or_blocks() {
    for (rules, moves, expected) in [
        ("gomoku", "h8,g8,i8,a1,j8,a2,k8,a3", "l8"),
        ("gomoku", "h8,g8,i8,a1,j8,a2,k8", "l8"),
        ("hexabang-inner", "", "h8"),
        ("othello", "d3c3b3b2f5a3a1c1", "pass"),
    ] {
        assert_eq!(game(rules, moves).quick_move().unwrap().to_string(), expected);
    }
    assert_eq!(game("connect4", "1212121").quick_move(), None);
}

#[test]
fn a_clock_gets_the_table_of_its_share_and_keeps_it_as_it_runs_down() {
    let game = game("gomoku", "h8,i9");
    let held = |searcher: &mut Searcher, asked: SearchOptions| {
        searcher.search(&game, &asked, &AtomicBool::new(false), |_| {}).unwrap();
        searcher.memory_held()
    };
    let clock = |millis| options(|o| o.clock = Some(Duration::from_millis(millis)));
    let by_time = held(&mut Searcher::new(), options(|o| o.time = Some(Duration::from_millis(10))));

    let mut searcher = Searcher::new();
    assert_eq!(held(&mut searcher, clock(200)), by_time);
    assert!(held(&mut Searcher::new(), clock(60)) < by_time);
    assert_eq!(held(&mut searcher, clock(60)), by_time);
    assert!(held(&mut searcher, clock(400)) > by_time);
}
