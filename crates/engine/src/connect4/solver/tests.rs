//! Each shortcut of the solver, in every position below a few roots.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{
    super::{
        bits::Bits,
        board::Board,
        shape::Shape,
        tests::{ending, random_game},
    },
    children::{Children, Effects},
    key,
    order::Weights,
    pairing::follower_gets,
    score::{plies, win_in},
    vector::Instructions,
};

type Scores = FxHashMap<u64, (Board<u64>, i32)>;

/// Plain minimax, which notes every position whose mover cannot win at once.
fn score_all(shape: &Shape<u64>, board: Board<u64>, scores: &mut Scores) -> i32 {
    if board.winning_moves(shape).any() {
        return win_in(board.empties, 1);
    }
    if let Some(&(_, score)) = scores.get(&board.key(shape)) {
        return score;
    }
    let children = board.playable(shape).indices().map(|cell| board.play(shape, 1 << cell));
    let score = children.map(|child| -score_all(shape, child, scores)).max().unwrap_or(0);
    scores.insert(board.key(shape), (board, score));
    score
}

fn samples() -> impl Iterator<Item = (Shape<u64>, Scores)> {
    let mut rng = Rng::with_seed(7);
    [(4, 4), (5, 5), (6, 4), (7, 6), (8, 7)].into_iter().map(move |(width, height)| {
        let (shape, mut scores) = (Shape::new(width, height), Scores::default());
        for _ in 0..12 {
            let game = ending(&format!("{width}x{height}"), 15, &mut rng);
            score_all(&shape, Board::new(&shape, &game), &mut scores);
        }
        (shape, scores)
    })
}

#[test]
fn a_pairing_never_promises_too_much() {
    let mut promised_wins = [0; 2];
    for (shape, scores) in samples() {
        for (board, score) in scores.values().filter(|(board, _)| board.empties > 0) {
            let promise = follower_gets(&shape, board);
            assert!(promise <= -score, "{:x} {:x}", board.own, board.occupied);
            promised_wins[board.empties as usize % 2] += usize::from(promise > 0);
        }
    }
    assert!(promised_wins.iter().all(|&count| count > 1000), "{promised_wins:?}");
}

#[test]
fn positions_with_one_key_have_one_score() {
    for (shape, scores) in samples() {
        let mut by_key = FxHashMap::default();
        for (board, score) in scores.values() {
            assert_eq!(*by_key.entry(key::canonical(&shape, board)).or_insert(score), score);
        }
        assert!(by_key.len() < scores.len());
    }
}

#[test]
fn vector_instructions_agree_with_portable_ones() {
    let mut rng = Rng::with_seed(8);
    for (width, height) in [(7, 6), (8, 7), (4, 5)] {
        let (shape, size) = (Shape::<u64>::new(width, height), format!("{width}x{height}"));
        for game in (0..20).flat_map(|_| random_game(&size, &mut rng)) {
            let board = Board::new(&shape, &game);
            let moves = board.playable(&shape);
            let look = |instructions: Instructions| {
                let mut all = Children::EMPTY;
                instructions.fill(&mut all, &shape, &board, moves, Effects);
                instructions.fill(&mut all, &shape, &board, moves, Weights::of(board.empties, 1));
                let of =
                    |x: usize| (all.threats[x], all.replies[x], all.keys[x], all.floors[x], all.ranks[x]);
                moves.indices().map(|cell| of(shape.column_of(cell))).collect::<Vec<_>>()
            };
            let looks: Vec<_> = Instructions::available().map(look).collect();
            assert!(looks.iter().all(|look| *look == looks[0]));
        }
    }
}

#[test]
fn a_score_stands_for_one_length_of_game() {
    for empties in 1..=256 {
        for length in 1..=empties {
            let sign = if length % 2 == 1 { 1 } else { -1 };
            assert_eq!(plies(empties, sign * win_in(empties, length)), length);
        }
    }
}
