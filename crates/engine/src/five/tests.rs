//! The tuned board and the searches, against the plain rules and brute force.

use std::collections::HashMap;

use super::{
    board::{Board, Id, PASS, Situation},
    counted::Counted,
};
use crate::{
    Cell, Game, Move, Outcome, SearchOptions, Side, Strategy,
    score::{Value, value},
    search::Position,
};

pub(super) const RULES: [&str; 8] = [
    "hexabang:9x8",
    "hexabang-inner:6x7",
    "gomoku:7x9",
    "gomoku-exact:8x8",
    "renju:9x9",
    "renju:6x6",
    "gomoku:64x5",
    "gomoku:unbounded",
];

/// Every position of a game in which each stone tends to go beside an own one, so that threats abound.
pub(super) fn random_game(rules: &str, seed: u64) -> Vec<Game> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut game = Game::new(rules.parse().unwrap());
    let mut positions = vec![game.clone()];
    while game.outcome().is_none() && game.moves().len() < 70 {
        let own_neighbours = |mv: &Move| {
            let Some(cell) = game.check(*mv).unwrap() else { return 0 };
            game.rules().neighbours(cell).filter(|&near| game.stone(near) == Some(game.turn())).count().min(1)
        };
        let legal = game.legal_moves();
        let mv = (0..3).map(|_| legal[rng.usize(..legal.len())]).max_by_key(own_neighbours).unwrap();
        game.play(mv).unwrap();
        positions.push(game.clone());
    }
    positions
}

fn live_positions(rules: &'static [&str], seeds: u64) -> impl Iterator<Item = Game> {
    let games = rules.iter().flat_map(move |rules| (0..seeds).flat_map(move |seed| random_game(rules, seed)));
    games.filter(|game| game.outcome().is_none())
}

const BOUNDED: &[&str] = RULES.split_at(RULES.len() - 1).0;

/// The move that fills `cell`, or passes.
pub(super) fn id(board: &Board, cell: Option<Cell>) -> Id {
    cell.map_or(PASS, |cell| board.id(cell).unwrap())
}

/// The legal cells, or else the forced pass.
fn moves(board: &Board) -> Vec<Id> {
    let forced = board.is_stuck() && !board.is_drawn();
    board.legal_moves().chain(forced.then_some(PASS)).collect()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn describe(game: &Game) -> String {
    format!("{} {}", game.rules(), game.moves().iter().map(Move::to_string).collect::<Vec<_>>().join(","))
}

/// All that a search can see of a board.
fn state(board: &Board) -> impl PartialEq + std::fmt::Debug + use<> {
    let sharp = Side::BOTH.map(|side| (board.strongest(side), sorted(board.sharp_cells(side).to_vec())));
    let stones: Vec<_> = (0..board.spots().len() as Id).map(|id| board.stone(id)).collect();
    let cells = (board.spots().to_vec(), board.empty_cells(), board.restricted(), sorted(board.candidates()));
    (board.hash(), board.turn(), cells, stones, sharp)
}

#[test]
fn incremental_state_equals_fresh_state_and_unmake_restores_it() {
    for (seed, rules) in (0..).zip(BOUNDED) {
        let games = random_game(rules, seed);
        let mut board = Board::new(&games[0]);
        for game in &games[1..] {
            board.make(id(&board, game.last_cell()));
            assert_eq!(state(&board), state(&Board::new(game)), "{}", describe(game));
        }
        for game in games.iter().rev().skip(1) {
            board.unmake();
            assert_eq!(state(&board), state(&Board::new(game)), "{}", describe(game));
        }
    }
}

#[test]
fn the_board_agrees_with_the_plain_rules() {
    for mut game in live_positions(BOUNDED, 3) {
        let (mut board, mut ids) = (Counted::new(&game, Board::new(&game)), Vec::new());
        board.push_moves(&mut ids);
        assert_eq!(
            sorted(ids.iter().map(|&id| board.written(id))),
            game.legal_moves(),
            "{}",
            describe(&game)
        );
        for id in ids {
            board.make(id);
            game.play(board.written(id)).unwrap();
            assert_eq!(board.result(), plain_result(&game), "{}", describe(&game));
            game.undo();
            board.unmake(id);
        }
    }
}

/// Whether the player to move can force five within `plies`, trying every legal move.
fn can_win(board: &mut Board, plies: usize) -> bool {
    let moves: Vec<Id> = board.legal_moves().collect();
    moves.into_iter().any(|id| wins_by(board, id, plies))
}

fn wins_by(board: &mut Board, id: Id, plies: usize) -> bool {
    if plies < 3 {
        return board.threat(id, board.turn()) == super::board::Threat::Five;
    }
    board.make(id);
    let wins = board.is_won() || must_lose(board, plies - 1);
    board.unmake();
    wins
}

fn must_lose(board: &mut Board, plies: usize) -> bool {
    let mut moves = moves(board);
    moves.sort_by_key(|&id| std::cmp::Reverse((id != PASS).then(|| board.threat(id, !board.turn()))));
    !moves.is_empty() && moves.into_iter().all(|id| loses_by(board, id, plies))
}

fn loses_by(board: &mut Board, id: Id, plies: usize) -> bool {
    board.make(id);
    let loses = !board.is_won() && can_win(board, plies - 1);
    board.unmake();
    loses
}

#[test]
fn tactics_agree_with_brute_force() {
    let mut threatened = 0;
    for game in live_positions(&RULES[..6], 12) {
        let (mut board, context) = (Board::new(&game), describe(&game));
        let legal: Vec<Id> = board.legal_moves().collect();
        let (mut defences, situation) = (Vec::new(), board.situation());
        match situation {
            Situation::Wins { by, plies } => assert!(wins_by(&mut board, by, plies), "{context}"),
            Situation::Lost => assert!(must_lose(&mut board, 2), "{context}"),
            Situation::MustBlock(block) => {
                assert!(legal.iter().all(|&id| loses_by(&mut board, id, 2) != (id == block)), "{context}");
            }
            Situation::Threatened => {
                threatened += 1;
                board.push_defences(|id| defences.push(id));
                assert!(defences.iter().all(|id| legal.contains(id)), "{context}");
                let mut others = legal.iter().filter(|id| !defences.contains(id));
                assert!(others.all(|&id| loses_by(&mut board, id, 4)), "{context}");
            }
            Situation::Quiet => assert!(!can_win(&mut board, 1), "{context}"),
            Situation::MustPass => assert!(game.must_pass(), "{context}"),
            Situation::Drawn => panic!("{context}"),
        }
    }
    assert!(threatened > 50, "only {threatened} positions had a threat");
}

#[test]
fn a_hexabang_threat_needs_a_cell_that_can_be_played() {
    // e5 would make two fours, with the row and with the diagonal, but touches no stone.
    let diagram = "..x....../..x....../...x...../........./xxx....../........./.........";
    let situation = |diagram: &str| {
        Board::new(&Game::from_diagram("hexabang:9x7".parse().unwrap(), diagram, Side::First).unwrap())
            .situation()
    };
    assert_eq!(situation(diagram), Situation::Quiet);
    assert!(matches!(
        situation(&diagram.replace("xxx......", "xxx..o...")),
        Situation::Wins { plies: 3, .. }
    ));
}

#[test]
fn what_strategy_1_proves_is_true() {
    let mut proofs = 0;
    for game in live_positions(&["hexabang:8x8", "gomoku:6x6", "gomoku-exact:7x6", "renju:6x7"], 8) {
        let report = game.search(&SearchOptions { nodes: Some(1500), ..SearchOptions::default() }).unwrap();
        let Some((winner, plies @ ..=7)) = report.score.win_in() else { continue };
        let mut board = Board::new(&game);
        let best = id(&board, game.check(report.best).unwrap());
        let plies = plies as usize;
        if plies <= 5 || proofs % 8 == 0 {
            let holds = if winner == game.turn() {
                wins_by(&mut board, best, plies)
            } else {
                must_lose(&mut board, plies)
            };
            assert!(holds, "{}", describe(&game));
        }
        assert_eq!(report.proof.unwrap().outcome, Outcome::Win(winner));
        proofs += 1;
    }
    assert!(proofs > 50, "only {proofs} proofs");
}

/// Counts the open windows cell by cell.
fn plain_count(game: &Game) -> Value {
    let rules = game.rules();
    let worth = |start: Cell, axis| {
        let cells: Vec<Cell> = (0..5).map(|distance| rules.step(start, axis, distance)).collect();
        let stones = |side| cells.iter().filter(|&&cell| game.stone(cell) == Some(side)).count() as u32;
        match (stones(game.turn()), stones(!game.turn())) {
            _ if !cells.iter().all(|&cell| rules.contains(cell)) => 0,
            (own @ 1.., 0) => 4_i32.pow(own - 1),
            (0, opposing @ 1..) => -(4_i32.pow(opposing - 1)),
            _ => 0,
        }
    };
    rules.cells().flat_map(|cell| rules.axes().iter().map(move |&axis| worth(cell, axis))).sum()
}

fn plain_result(game: &Game) -> Option<i32> {
    Some(game.outcome()?.winner().map_or(0, |winner| if winner == game.turn() { 1 } else { -1 }))
}

fn minimax(game: &mut Game, depth: u32, ply: usize) -> Value {
    match plain_result(game) {
        Some(result) => result * value::win_in(ply),
        None if depth == 0 => plain_count(game),
        None => {
            let mut moves = game.legal_moves();
            moves.extend(game.moves().last().filter(|&&last| last == Move::Pass));
            let value_of = |mv| {
                game.play(mv).unwrap();
                let value = -minimax(game, depth - 1, ply + 1);
                game.undo();
                value
            };
            moves.into_iter().map(value_of).max().unwrap()
        }
    }
}

#[test]
fn strategy_0_equals_plain_minimax() {
    let positions = live_positions(&["hexabang:6x6", "gomoku:5x6", "gomoku-exact:6x5", "renju:5x5"], 2);
    for (mut game, depth) in positions.step_by(4).zip([1, 2, 3].into_iter().cycle()) {
        let options =
            SearchOptions { strategy: Strategy::Count, depth: Some(depth), ..SearchOptions::default() };
        let score = game.search(&options).unwrap().score.for_side(game.turn());
        assert_eq!(score, minimax(&mut game, depth, 0), "depth {depth} {}", describe(&game));
    }
}

#[test]
fn a_fight_is_the_same_across_the_seam_of_the_unbounded_board() {
    let score_at = |origin: i32| {
        let mut game = Game::new("gomoku:unbounded".parse().unwrap());
        for (x, y) in [(0, 0), (900, 900), (1, 0), (-70_000, 5), (2, 1), (33, -8000), (2, 2), (500, 0)] {
            game.play(Move::Point(Cell::new(origin.wrapping_add(x), origin.wrapping_add(y)))).unwrap();
        }
        game.search(&SearchOptions { depth: Some(5), ..SearchOptions::default() }).unwrap().score.win_in()
    };
    assert_eq!([0, i32::MAX, i32::MIN].map(score_at), [Some((Side::First, 5)); 3]);
}

/// The result for the player to move, by trying everything.
fn exact_result(board: &mut Board, known: &mut HashMap<u64, i32>) -> i32 {
    if board.is_won() {
        return -1;
    }
    if let Some(&result) = known.get(&board.hash()) {
        return result;
    }
    let mut best = None;
    for id in moves(board) {
        board.make(id);
        best = best.max(Some(-exact_result(board, known)));
        board.unmake();
        if best == Some(1) {
            break;
        }
    }
    *known.entry(board.hash()).or_insert(best.unwrap_or(0))
}

#[test]
fn the_solver_agrees_with_brute_force() {
    let mut seen = HashMap::new();
    let endings =
        live_positions(&["hexabang:6x5", "hexabang:7x5", "gomoku:5x6", "gomoku-exact:7x4", "renju:6x5"], 25);
    for game in endings.filter(|game| game.empty_count() == Some(9)) {
        let (mut board, mut known) = (Board::new(&game), HashMap::new());
        let expected = exact_result(&mut board, &mut known);
        for line in super::solver::tests::by_each_method(&game) {
            let outcome = line.proof.unwrap().outcome;
            assert_eq!(outcome, Outcome::of_lead(game.turn(), expected), "{}", describe(&game));
            board.make(id(&board, game.check(line.pv[0]).unwrap()));
            assert_eq!(-exact_result(&mut board, &mut known), expected, "{}", describe(&game));
            board.unmake();
        }
        *seen.entry(expected).or_insert(0) += 1;
    }
    assert!(seen.len() == 3 && seen[&0] > 10, "{seen:?}");
}

#[test]
fn small_hexabang_boards_are_drawn() {
    for rules in ["hexabang:3x3", "hexabang:5x5", "hexabang-inner:5x5"] {
        let solution = Game::new(rules.parse().unwrap()).solve(&SearchOptions::default()).unwrap();
        assert_eq!(solution.proof.unwrap().outcome, Outcome::Draw, "{rules}");
    }
}
