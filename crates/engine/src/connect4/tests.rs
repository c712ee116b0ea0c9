//! The bitboards and the searches against the plain rules of [`Game`] and plain minimax.

use std::{collections::HashMap, sync::atomic::AtomicBool};

use fastrand::Rng;

use super::{Board, Shape, Stones, Wide, bits::Bits};
use crate::{
    Cell, Game, Move, Outcome, Proof, Score, SearchOptions, Searcher, Side, Strategy,
    score::{Value, value},
    search::Position,
};

/// Each width of bits at its edges, with even and odd heights.
const SIZES: &[&str] = &["4x4", "5x5", "7x6", "8x7", "4x16", "9x6", "16x7", "8x15", "13x9", "12x12", "16x16"];

pub(super) fn start(size: &str) -> Game {
    Game::new(format!("connect4:{size}").parse().unwrap())
}

fn after(size: &str, moves: &str) -> Game {
    let mut game = start(size);
    game.play_list(moves).unwrap();
    game
}

/// Every position of a game of random moves that is not over.
pub(super) fn random_game(size: &str, rng: &mut Rng) -> Vec<Game> {
    let step = |game: &Game| {
        let mut next = game.clone();
        next.play(rng.choice(game.legal_moves())?).ok()?;
        next.outcome().is_none().then_some(next)
    };
    std::iter::successors(Some(start(size)), step).collect()
}

/// A nearly full board on which nobody wins at once. Random play would never get so far on a large one, so
/// this starts from a pattern without a four and changes stones near the empty cells.
pub(super) fn ending(size: &str, empties: usize, rng: &mut Rng) -> Game {
    let rules = start(size).rules();
    let (width, height) = rules.dimensions().unwrap();
    loop {
        let (mut heights, left) = (vec![height; width as usize], rng.i32(0..=(width - 7).max(0)));
        while heights.iter().sum::<i32>() > width * height - empties as i32 {
            let column = &mut heights[rng.i32(left..width.min(left + 7)) as usize];
            *column = (*column - 1).max(0);
        }
        let cells = rules.cells().filter(|cell| cell.y < heights[cell.x as usize]);
        let mut stones: Vec<_> =
            cells.map(|cell| (cell, Side::BOTH[(cell.x + cell.y / 2) as usize % 2])).collect();
        let turn = Side::BOTH[rng.usize(0..2)];
        let quiet = |stones: &[(Cell, Side)]| {
            let game = Game::from_stones(rules, stones.iter().copied(), turn).ok()?;
            let wins = |mv| game.check(mv).ok().flatten().is_some_and(|cell| would_win(&game, cell));
            (game.outcome().is_none() && !game.legal_moves().into_iter().any(wins)).then_some(game)
        };
        let is_near = |cell: Cell| cell.y >= height - 5 && (left..left + 7).contains(&cell.x);
        for index in 0..stones.len() {
            if is_near(stones[index].0) && rng.bool() {
                stones[index].1 = !stones[index].1;
                if quiet(&stones).is_none() {
                    stones[index].1 = !stones[index].1;
                }
            }
        }
        if let Some(game) = quiet(&stones) {
            return game;
        }
    }
}

fn would_win(game: &Game, cell: Cell) -> bool {
    let wins_for = |side| game.rules().axes().iter().any(|&axis| game.wins_along(cell, axis, side));
    Side::BOTH.into_iter().any(wins_for)
}

fn one_ply_later(value: Value) -> Value {
    if value.abs() > value::MAX_ESTIMATE { value - value.signum() } else { value }
}

/// Plain minimax over the plain rules. A position is known by the cells played since the root.
#[derive(Default)]
struct Minimax(HashMap<Vec<(Cell, Side)>, Value>);

impl Minimax {
    /// Each move with its exact value for the mover, best first.
    fn moves(game: &Game) -> Vec<(Move, Value)> {
        let (mut memory, mut game) = (Minimax::default(), game.clone());
        let moves = game.legal_moves().into_iter();
        let mut valued: Vec<_> = moves.map(|mv| (mv, memory.value_of(&mut game, mv, &[]))).collect();
        valued.sort_by_key(|&(_, value)| -value);
        valued
    }

    fn value_of(&mut self, game: &mut Game, mv: Move, played: &[(Cell, Side)]) -> Value {
        let mut played = [played, &[(game.check(mv).unwrap().unwrap(), game.turn())]].concat();
        played.sort();
        game.play(mv).unwrap();
        let value = match (game.outcome(), self.0.get(&played)) {
            (Some(Outcome::Draw), _) => 0,
            (Some(_), _) => value::win_in(1),
            (None, Some(&known)) => known,
            (None, None) => {
                let replies = game.legal_moves().into_iter().map(|reply| self.value_of(game, reply, &played));
                let value = one_ply_later(-replies.max().unwrap());
                *self.0.entry(played).or_insert(value)
            }
        };
        game.undo();
        value
    }
}

fn proof_of(game: &Game, value: Value) -> Proof {
    Proof::of_score(Score::of_mover(game.turn(), value)).unwrap_or(Proof::new(Outcome::Draw))
}

fn small_table() -> SearchOptions {
    SearchOptions { table_bytes: Some(1 << 16), book: false, ..SearchOptions::default() }
}

#[test]
fn perft_matches_the_known_counts() {
    let counts: Vec<u64> = (1..=8).map(|depth| start("7x6").perft(depth)).collect();
    assert_eq!(counts, [7, 49, 343, 2401, 16_807, 117_649, 823_536, 5_673_234]);
}

fn check_against_rules<B: Bits>(shape: &Shape<B>, game: &Game) {
    let board = Board::new(shape, game);
    let mut stones = Stones::new(shape, &board);
    let mut moves = Vec::new();
    stones.push_moves(&mut moves);
    assert_eq!(moves.iter().map(|&mv| stones.written(mv)).collect::<Vec<_>>(), game.legal_moves());
    for mv in moves {
        let mut next = game.clone();
        next.play(stones.written(mv)).unwrap();
        stones.make(mv);
        assert_eq!(stones.result(), next.outcome().map(|outcome| -i32::from(outcome.winner().is_some())));
        stones.unmake(mv);
        assert_eq!(
            (board.winning_moves(shape) & B::bit(mv)).any(),
            next.outcome().is_some_and(|end| end != Outcome::Draw)
        );
        assert!(board.play(shape, B::bit(mv)) == Board::new(shape, &next), "{:?}", next.moves());
    }
    assert_eq!(stones.count(), plain_count(game));
}

/// Strategy 0's evaluation, window by window.
fn plain_count(game: &Game) -> Value {
    let rules = game.rules();
    let windows = rules.cells().flat_map(|cell| rules.axes().iter().map(move |&axis| (cell, axis)));
    let worth = |(cell, axis)| {
        let cells = [0, 1, 2, 3].map(|distance| rules.step(cell, axis, distance));
        let held = |side| cells.iter().filter(|&&cell| game.stone(cell) == Some(side)).count();
        match (held(game.turn()), held(!game.turn())) {
            _ if !rules.contains(cells[3]) => 0,
            (own, 0) => [0, 1, 4, 16][own],
            (0, their) => -[0, 1, 4, 16][their],
            _ => 0,
        }
    };
    windows.map(worth).sum()
}

#[test]
fn bitboards_follow_the_plain_rules() {
    let mut rng = Rng::with_seed(1);
    for size in SIZES {
        for game in [random_game(size, &mut rng), vec![ending(size, 9, &mut rng)]].concat() {
            with_shape!(game, |shape| check_against_rules(shape, &game));
        }
    }
}

fn plain_search(game: &mut Game, depth: u32) -> Value {
    match game.outcome() {
        Some(outcome) => outcome.winner().map_or(0, |_| value::loss_in(0)),
        None if depth == 0 => plain_count(game),
        None => {
            let moves = game.legal_moves();
            let value_of = |mv| {
                game.play(mv).unwrap();
                let value = one_ply_later(-plain_search(game, depth - 1));
                game.undo();
                value
            };
            moves.into_iter().map(value_of).max().unwrap()
        }
    }
}

#[test]
fn strategy_0_is_plain_minimax() {
    let mut rng = Rng::with_seed(2);
    for (size, depth) in [("4x4", 5), ("7x6", 3), ("9x7", 2), ("12x12", 1)] {
        for mut game in random_game(size, &mut rng).into_iter().step_by(3) {
            let options = SearchOptions { strategy: Strategy::Count, depth: Some(depth), ..small_table() };
            let score = game.search(&options).unwrap().score.for_side(game.turn());
            assert_eq!(score, plain_search(&mut game, depth), "{size} {:?}", game.moves());
        }
    }
}

/// Endings of every size, each with the values of its moves.
fn solved_endings(seed: u64, each: usize) -> impl Iterator<Item = (Game, Vec<(Move, Value)>)> {
    let mut rng = Rng::with_seed(seed);
    let games = (0..each * SIZES.len())
        .map(move |index| ending(SIZES[index % SIZES.len()], rng.usize(1..=11), &mut rng));
    games.map(|game| {
        let moves = Minimax::moves(&game);
        (game, moves)
    })
}

#[test]
fn the_solver_is_plain_minimax() {
    let mut outcomes = std::collections::HashSet::new();
    for (game, moves) in solved_endings(3, 12) {
        let solution = game.solve(&small_table()).unwrap();
        assert_eq!(solution.proof, Some(proof_of(&game, moves[0].1)), "{game:?}");
        assert!(moves.contains(&(solution.best, moves[0].1)), "{game:?}");
        outcomes.insert(moves[0].1.signum());
    }
    assert_eq!(outcomes.len(), 3);
}

#[test]
fn solved_lines_have_exact_scores_and_are_played_to_the_end() {
    for (game, moves) in solved_endings(4, 4) {
        let report =
            game.search(&SearchOptions { nodes: Some(1 << 20), lines: 16, ..small_table() }).unwrap();
        assert_eq!(report.proof, Some(proof_of(&game, moves[0].1)));
        assert_eq!(report.lines.len(), moves.len());
        for (line, &(_, value)) in report.lines.iter().zip(&moves) {
            assert_eq!(line.score.for_side(game.turn()), value);
            assert!(moves.contains(&(line.pv[0], value)));
            let mut end = game.clone();
            line.pv.iter().for_each(|&mv| end.play(mv).unwrap());
            assert_eq!(end.outcome(), Some(proof_of(&game, value).outcome));
            assert!(value == 0 || value::plies_to_end(value) == Some(line.pv.len() as u32));
        }
    }
}

#[test]
fn no_limit_makes_a_false_proof() {
    let (mut rng, mut proofs) = (Rng::with_seed(5), 0);
    for _ in 0..60 {
        let game = ending(SIZES[rng.usize(1..SIZES.len())], rng.usize(14..=21), &mut rng);
        let truth = game.solve(&small_table()).unwrap().proof.unwrap();
        let by_depth = [1, 4, 9].map(|depth| SearchOptions { depth: Some(depth), ..small_table() });
        let by_nodes = [0, 30, 500, 3000].map(|nodes| SearchOptions { nodes: Some(nodes), ..small_table() });
        for options in by_depth.iter().chain(&by_nodes) {
            let (report, solution) = (game.search(options).unwrap(), game.solve(options).unwrap());
            assert!(game.check(report.best).is_ok() && game.check(solution.best).is_ok());
            for proof in [report.proof, solution.proof, Proof::of_score(report.score)].into_iter().flatten() {
                assert_eq!(proof.outcome, truth.outcome, "{game:?}");
                assert!(proof.plies.is_none() || proof.plies >= truth.plies);
            }
            for plies in [report.proof, solution.proof].into_iter().flatten().filter_map(|proof| proof.plies)
            {
                assert_eq!(Some(plies), truth.plies, "{game:?}");
            }
            proofs += usize::from(report.proof.is_some());
        }
    }
    assert!(proofs > 100, "{proofs}");
}

/// The values are John Tromp's.
#[test]
fn small_boards_have_their_known_values_with_any_number_of_threads() {
    let second = Outcome::Win(Side::Second);
    for (size, outcome) in
        [("4x4", Outcome::Draw), ("5x4", Outcome::Draw), ("4x6", Outcome::Draw), ("6x4", second)]
    {
        for threads in [1, 3] {
            let options = SearchOptions { threads, table_bytes: Some(1 << 20), ..small_table() };
            let proof = start(size).solve(&options).unwrap().proof.unwrap();
            assert_eq!((proof.outcome, proof.plies), (outcome, outcome.winner().map(|_| 24)), "{size}");
        }
    }
}

#[test]
fn threads_agree_with_one() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..12 {
        let game = ending("7x6", 25, &mut rng);
        let [one, four] =
            [1, 4].map(|threads| game.solve(&SearchOptions { threads, ..small_table() }).unwrap());
        assert_eq!(one.proof, four.proof);
    }
}

#[test]
fn a_quick_win_is_found_on_the_largest_board() {
    let game = after("16x16", "15,15,14,14");
    let solution = game.solve(&small_table()).unwrap();
    assert_eq!(solution.proof, Some(proof_of(&game, value::win_in(3))));
    assert_eq!(solution.best, Move::Drop(12));
}

#[test]
fn a_search_by_nodes_does_not_depend_on_earlier_ones() {
    let (game, stop) = (after("7x6", "4453221166"), AtomicBool::new(false));
    let options = SearchOptions { nodes: Some(60_000), ..SearchOptions::default() };
    let mut searcher = Searcher::new();
    let [first, second] = [(); 2].map(|()| searcher.search(&game, &options, &stop, |_| {}).unwrap());
    assert_eq!((first.pv, first.score, first.nodes), (second.pv, second.score, second.nodes));
}

#[test]
fn a_raised_stop_flag_leaves_a_legal_move_and_no_proof() {
    let (game, stop) = (start("8x7"), AtomicBool::new(true));
    let solution = Searcher::new().solve(&game, &small_table(), &stop).unwrap();
    assert!(solution.stopped && solution.proof.is_none() && game.check(solution.best).is_ok());
}

#[test]
fn a_threat_is_worth_more_on_the_row_that_its_owner_gets() {
    let worth = |diagram: &str| {
        let game = Game::from_diagram(start("7x6").rules(), diagram, Side::First).unwrap();
        let shape = Shape::<u64>::new(7, 6);
        super::evaluate::evaluate(&shape, &Board::new(&shape, &game))
    };
    let on_row_3 = worth("oxo..../oxo..../xxx..../o....../......./.......");
    let on_row_2 = worth("oxo..../xxx..../oxo..../o....../......./.......");
    assert!(on_row_3 > on_row_2 + 100, "{on_row_3} {on_row_2}");
}
