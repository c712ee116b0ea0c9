//! What every strategy promises in every game.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use hexabang_engine::{Game, SearchOptions, Searcher, Side, Strategy};

use crate::{EVERY_KIND, game, random_game};

fn options(change: impl FnOnce(&mut SearchOptions)) -> SearchOptions {
    let mut options = SearchOptions::default();
    change(&mut options);
    options
}

#[test]
fn every_line_is_legal_under_any_limit() {
    let mut requests = vec![
        options(|o| o.time = Some(Duration::ZERO)),
        options(|o| o.clock = Some(Duration::ZERO)),
        options(|o| o.depth = Some(0)),
        options(|o| (o.nodes, o.lines) = (Some(2000), 3)),
        options(|o| (o.nodes, o.threads) = (Some(2000), 2)),
    ];
    requests.extend(
        Strategy::ALL.iter().map(|&strategy| options(|o| (o.strategy, o.depth) = (strategy, Some(2)))),
    );
    for (seed, rules) in (0..).zip(EVERY_KIND) {
        for position in random_game(rules, seed).iter().rev().skip(1).step_by(11).chain([&game(rules, "")]) {
            for request in &requests {
                let report = position.search(request).unwrap();
                assert_eq!(report.pv[0], report.best);
                for line in &report.lines {
                    let mut ahead = position.clone();
                    assert!(
                        line.pv.iter().all(|&mv| ahead.play(mv).is_ok()),
                        "{request:?} {line:?} {position:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_search_by_nodes_does_not_depend_on_earlier_ones() {
    let request = options(|o| (o.nodes, o.seed) = (Some(3000), 5));
    let (mut used, stop) = (Searcher::new(), AtomicBool::new(false));
    for rules in EVERY_KIND {
        let position = &random_game(rules, 1)[4];
        used.search(position, &options(|o| o.time = Some(Duration::from_millis(2))), &stop, |_| {}).unwrap();
        let (again, fresh) =
            (used.search(position, &request, &stop, |_| {}).unwrap(), position.search(&request).unwrap());
        assert_eq!((again.pv, again.score, again.nodes), (fresh.pv, fresh.score, fresh.nodes), "{rules}");
    }
}

#[test]
fn the_stop_flag_ends_a_search_within_a_few_nodes() {
    for (rules, moves) in
        [("hexabang", "h8,i8"), ("gomoku:unbounded", "0:0,1:1"), ("connect4:9x8", "5"), ("othello", "f5")]
    {
        let (stop, mut nodes_at_stop) = (AtomicBool::new(false), 0);
        let report =
            Searcher::new().search(&game(rules, moves), &options(|o| o.depth = Some(90)), &stop, |line| {
                if line.depth == 3 {
                    nodes_at_stop = line.nodes;
                    stop.store(true, Ordering::Relaxed);
                }
            });
        let report = report.unwrap();
        assert!(report.stopped && report.nodes <= nodes_at_stop + 1024, "{rules}: {report:?}");
    }
}

#[test]
fn the_shortest_win_and_the_longest_loss_are_taken() {
    let position = |diagram, turn| Game::from_diagram("gomoku:9x5".parse().unwrap(), diagram, turn).unwrap();
    for strategy in [Strategy::Count, Strategy::Pattern] {
        let request = options(|o| (o.strategy, o.depth) = (strategy, Some(5)));
        let both = "..xxx..../........./oxxxx..../........./.........";
        let win = position(both, Side::First).search(&request).unwrap();
        assert_eq!((win.best.to_string().as_str(), win.score.0), ("f3", 29_999));
        let loss = position(both, Side::Second).search(&request).unwrap();
        assert_eq!((loss.best.to_string().as_str(), loss.score.0), ("f3", 29_996));
        assert_eq!(loss.proof.unwrap().plies, Some(4));
    }
}

#[test]
fn reflex_follows_its_priorities() {
    let choice = |rows: [&str; 2]| {
        let diagram = format!("{:.<9}/........./{:.<9}", rows[0], rows[1]);
        let game = Game::from_diagram("gomoku:9x3".parse().unwrap(), &diagram, Side::First).unwrap();
        game.search(&options(|o| o.strategy = Strategy::Reflex)).unwrap().best.to_string()
    };
    assert_eq!(choice(["xxxx", "oo.oo"]), "e1");
    assert_eq!(choice(["xx.x", "oo.oo"]), "c3");
    assert_eq!(choice(["xx.x", "oo.o"]), "c1");
    assert_eq!(choice(["ooo", "oo.o"]), "c3");
    assert_eq!(choice(["xxx", "ooo"]), "d3");
    assert_eq!(choice(["xxx", "xx"]), "d1");
    assert_eq!(choice(["xx", "oo"]), "c1");
    assert_eq!(choice(["x", "oo"]), "c3");
    assert_eq!(choice(["o", ""]), "e2", "a lone stone on the border is answered in the centre");
}
