//! Ranked lines: each move's own value, in true order, with every bound marked as one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;
use hexabang_engine::{Game, Line, Move, Outcome, Proof, ScoreBound, SearchOptions, Searcher, Side};

use crate::{after, game, options, random_position};

const ALL: usize = SearchOptions::ALL_LINES;
const OTHELLO_ENDING: &str =
    "e6d6c5f6d3e3f4c4e7f5f3f7g5g6d7c3f8d2b4g4c1g3e2c2f2c6b6f1c7a7a6a5e1d1b5b1a3b7g7d8b3h8a8a4b8c8";

fn solving(lines: usize) -> SearchOptions {
    options(|o| (o.lines, o.book, o.table_bytes) = (lines, false, Some(1 << 22)))
}

fn line_of<'a>(lines: &'a [Line], mv: &str) -> &'a Line {
    lines.iter().find(|line| line.pv[0].to_string() == mv).unwrap()
}

/// What solving the position after `mv` alone proves of the present one, and the nodes that it takes.
fn solved_alone(game: &Game, mv: Move) -> (Proof, u64) {
    let child = after(game, mv);
    let (mut proof, nodes) = match child.outcome() {
        Some(outcome) => {
            let mut proof = Proof::new(outcome);
            proof.discs = child.final_discs();
            proof.plies = outcome.winner().filter(|_| proof.discs.is_none()).map(|_| 0);
            (proof, 0)
        }
        None => child.solve(&solving(1)).map(|solution| (solution.proof.unwrap(), solution.nodes)).unwrap(),
    };
    proof.plies = proof.plies.map(|plies| plies + 1);
    (proof, nodes)
}

fn is_in_order(game: &Game, lines: &[Line]) -> bool {
    let sign = if game.turn() == Side::First { 1 } else { -1 };
    let pair = |better: &Line, worse: &Line| match [better, worse].map(|line| line.proof?.discs) {
        [Some(better), Some(worse)] => sign * better >= sign * worse,
        _ => sign * better.score.0 >= sign * worse.score.0,
    };
    lines.is_sorted_by(pair) && lines.iter().zip(1..).all(|(line, rank)| line.rank == rank)
}

#[test]
fn each_move_has_the_value_of_its_position_solved_alone() {
    let mut rng = Rng::with_seed(1);
    for (rules, plies, count) in
        [("connect4", 22, 12), ("connect4:5x5", 8, 4), ("othello", 50, 6), ("othello:6x4", 10, 4)]
    {
        for game in (0..count).map(|_| random_position(rules, plies, &mut rng)) {
            let by_move = options(|o| (o.lines, o.nodes) = (ALL, Some(4_000_000)));
            for lines in [game.solve(&solving(ALL)).unwrap().lines, game.search(&by_move).unwrap().lines] {
                assert!(lines.len() == game.legal_moves().len() && is_in_order(&game, &lines), "{lines:?}");
                for line in lines {
                    let expected = (Some(solved_alone(&game, line.pv[0]).0), None);
                    assert_eq!((line.proof, line.bound), expected, "{rules} {:?}", game.moves());
                }
            }
        }
    }
}

#[test]
fn each_five_in_a_row_move_has_the_result_of_its_position_solved_alone() {
    let (mut rng, mut results) = (Rng::with_seed(2), std::collections::HashSet::new());
    for rules in ["hexabang:6x6", "gomoku:6x6", "gomoku-exact:6x6", "renju:6x6"].repeat(2) {
        let game = random_position(rules, 25, &mut rng);
        let solution = game.solve(&solving(ALL)).unwrap();
        assert_eq!(solution.lines.len(), game.legal_moves().len());
        assert!(is_in_order(&game, &solution.lines));
        assert_eq!(solution.proof.unwrap().outcome, solution.lines[0].proof.unwrap().outcome);
        for line in solution.lines {
            let outcome = line.proof.unwrap().outcome;
            assert_eq!(outcome, solved_alone(&game, line.pv[0]).0.outcome, "{rules} {:?}", game.moves());
            results.insert(outcome);
        }
    }
    assert_eq!(results.len(), 3);
}

#[test]
#[ignore = "slow in a debug build"]
fn all_seven_columns_cost_less_than_seven_solves() {
    let games = ["4453221166", "44445523", "435344556"].map(|moves| game("connect4", moves));
    let children = games.iter().flat_map(|game| game.legal_moves().into_iter().map(move |mv| (game, mv)));
    let separately: u64 = children.map(|(game, mv)| solved_alone(game, mv).1).sum();
    let together: u64 = games.iter().map(|game| game.solve(&solving(ALL)).unwrap().nodes).sum();
    assert!(together < separately, "{together} against {separately}");
}

#[test]
#[ignore = "slow in a debug build"]
fn a_connect_four_loss_has_its_length_or_says_that_it_is_a_bound() {
    let game = game("connect4", "4453");
    let lines = game.search(&options(|o| (o.lines, o.nodes) = (7, Some(5_000_000)))).unwrap().lines;
    assert!(is_in_order(&game, &lines) && lines.iter().any(|line| line.bound.is_some()));
    for (column, plies) in [("1", 30), ("2", 30), ("4", 34), ("5", 32)] {
        let line = line_of(&lines, column);
        assert!(line.proof.and_then(|proof| proof.plies).is_none_or(|claimed| claimed == plies));
        match (line.score.win_in(), line.bound) {
            (Some((Side::Second, within)), Some(ScoreBound::Upper)) => assert!(within >= plies),
            (Some(loss), _) => assert_eq!((loss, line.bound), ((Side::Second, plies), None)),
            (None, _) => assert_eq!(line.proof, None),
        }
    }
}

#[test]
#[ignore = "needs a minute in a debug build"]
fn the_losing_columns_after_4453_have_their_own_lengths() {
    let lines = game("connect4", "4453").solve(&options(|o| o.lines = ALL)).unwrap().lines;
    let plies = ["1", "2", "4", "5"].map(|column| line_of(&lines, column).proof.unwrap().plies);
    assert_eq!(plies, [30, 30, 34, 32].map(Some));
}

#[test]
fn the_book_gives_every_column_of_the_empty_board() {
    let solution = game("connect4", "").solve(&options(|o| o.lines = ALL)).unwrap();
    let plies = ["1", "2", "3", "4"].map(|column| line_of(&solution.lines, column).proof.unwrap().plies);
    assert_eq!((plies, solution.nodes), ([Some(40), Some(42), None, Some(41)], 0));
}

#[test]
fn othello_moves_that_lose_alike_differ_in_discs() {
    let game = game("othello", OTHELLO_ENDING);
    let lines = game.search(&options(|o| (o.lines, o.depth) = (ALL, Some(20)))).unwrap().lines;
    assert_eq!(["h5", "a2"].map(|mv| line_of(&lines, mv).proof.unwrap().discs), [Some(-4), Some(-22)]);
    assert!(is_in_order(&game, &lines));
}

#[test]
fn a_proven_win_stays_proven_as_the_search_goes_deeper() {
    let game = game("gomoku", "h8,i9,i7,j8,g9,j6,h10,i11,h9,h7");
    let mut proven = Vec::new();
    let asked = options(|o| (o.nodes, o.analysis) = (Some(200_000), true));
    Searcher::new()
        .search(&game, &asked, &AtomicBool::new(false), |line| proven.push(line.proof.is_some()))
        .unwrap();
    assert!(proven.is_sorted() && proven.last() == Some(&true), "{proven:?}");
}

#[test]
fn in_analysis_a_forced_move_is_scored_at_full_depth() {
    let analysis = options(|o| (o.analysis, o.nodes) = (true, Some(20_000)));
    let moves = "h8 i9 i7 j8 g9 j6 h10 i11 h9 h7 f10 e11 i10".split(' ').collect::<Vec<_>>();
    let win_in = |plies: usize| game("gomoku", &moves[..plies].join(",")).search(&analysis).unwrap().score;
    let scores = [10, 11, 12].map(win_in);
    assert!(scores.iter().all(|score| score.0 > 18_000) && scores.is_sorted(), "{scores:?}");

    let must_pass = game("othello", "d3c3b3b2f5a3a1c1");
    for forced in [must_pass, game("connect4:9x8", "1,9,1,9,1"), game("gomoku", "h8,g8,i8,a1,j8,a3,k8")] {
        let in_play = forced.search(&options(|o| o.nodes = Some(20_000))).unwrap();
        assert!(forced.search(&analysis).unwrap().depth > in_play.depth, "{:?}", forced.moves());
    }
}

#[test]
fn lines_are_in_order_and_true_wherever_a_limit_cuts_the_search() {
    let mut rng = Rng::with_seed(4);
    for (rules, plies) in
        [("hexabang", 8), ("gomoku", 6), ("connect4", 24), ("connect4", 6), ("othello", 48), ("othello", 20)]
    {
        let game = random_position(rules, plies, &mut rng);
        let truth = (plies > 20).then(|| game.solve(&solving(ALL)).unwrap().lines);
        for (nodes, wanted) in (0..12_u64).map(|step| (3 + step.pow(3) * 4, [3, ALL][step as usize % 2])) {
            let limited = options(|o| (o.lines, o.nodes) = (wanted, Some(nodes)));
            let (report, solution) = (game.search(&limited).unwrap(), game.solve(&limited).unwrap());
            for (lines, proof) in [(report.lines, report.proof), (solution.lines, solution.proof)] {
                assert!(is_in_order(&game, &lines), "{rules} at {nodes}: {lines:?}");
                let Some(truth) = &truth else { continue };
                assert!(proof.is_none_or(|proof| proof.outcome == truth[0].proof.unwrap().outcome));
                for (line, claim) in lines.iter().filter_map(|line| Some((line, line.proof?))) {
                    let exact = line_of(truth, &line.pv[0].to_string()).proof.unwrap();
                    assert_eq!(claim.outcome, exact.outcome, "{rules} at {nodes}");
                    assert!(claim.discs.is_none_or(|discs| Some(discs) == exact.discs));
                    assert!(claim.plies.zip(exact.plies).is_none_or(|(claimed, plies)| claimed == plies));
                }
            }
        }
    }
}

#[test]
fn all_lines_are_every_legal_move() {
    for (rules, moves) in [
        ("gomoku:9x9", ""),
        ("renju", "h8,h9"),
        ("hexabang-inner:7x7", ""),
        ("gomoku", "a1,h8,a2,h9,a3,h10,a4"),
    ] {
        let game = game(rules, moves);
        let report = game.search(&options(|o| (o.lines, o.depth) = (ALL, Some(2)))).unwrap();
        let mut moves: Vec<Move> = report.lines.iter().map(|line| line.pv[0]).collect();
        moves.sort();
        assert_eq!(moves, game.legal_moves(), "{rules}");
    }
}

#[test]
fn analysis_without_a_limit_reports_until_it_is_stopped() {
    for (rules, moves, depth) in
        [("gomoku", "h8,h9,j10", 9), ("connect4:12x9", "6", 9), ("connect4", "4423", 9), ("othello", "f5", 9)]
    {
        let (stop, analysis) = (AtomicBool::new(false), options(|o| (o.analysis, o.lines) = (true, 2)));
        assert_eq!(Searcher::time_to_search(&analysis), None);
        let progress = |line: &Line| stop.store(line.depth >= depth || stop.load(Relaxed), Relaxed);
        let report = Searcher::new().search(&game(rules, moves), &analysis, &stop, progress).unwrap();
        assert!(report.stopped && report.lines.len() == 2, "{rules}: {report:?}");
    }
}

#[test]
fn analysis_without_a_limit_ends_with_a_proof() {
    let report = game("othello", OTHELLO_ENDING).search(&options(|o| o.analysis = true)).unwrap();
    assert!(!report.stopped && report.proof.is_some());
    let report = game("connect4:5x4", "").search(&options(|o| o.analysis = true)).unwrap();
    assert_eq!(report.proof.map(|proof| proof.outcome), Some(Outcome::Draw));
}
