use std::collections::HashSet;

use fastrand::Rng;

use super::{for_each_kernel, random_game, start};
use crate::Game;
use crate::othello::board::{Board, Square, Squares, bit};
use crate::othello::discs::Discs;
use crate::othello::eval::{HEADER, Weights};
use crate::othello::general::Wide;
use crate::othello::kernel::{Kernel, Portable};
use crate::othello::midgame::Node;
use crate::othello::patterns::{States, reflect};
use crate::othello::perft::perft;
use crate::othello::stability::EDGES;

const SIZES: [&str; 6] =
    ["othello:4x4", "othello:6x6", "othello:6x10", "othello:16x4", "othello:4x16", "othello:16x16"];

fn follows_the_plain_rules<B: Discs + PartialEq + std::fmt::Debug>(games: &[Game]) {
    for (game, next) in games.iter().zip(&games[1..]) {
        let board = B::of(game);
        let moves: HashSet<_> = board.turns().into_iter().map(B::written).collect();
        assert_eq!(moves, game.legal_moves().into_iter().collect());
        let turn = board.turns().into_iter().find(|&turn| Some(&B::written(turn)) == next.moves().last());
        assert_eq!(board.played(turn.unwrap()), B::of(next));
    }
    let end = &games[games.len() - 1];
    assert!(B::of(end).is_over());
    assert_eq!(Some(crate::Score::of_mover(end.turn(), B::of(end).final_lead()).0), end.final_discs());
}

#[test]
fn both_boards_follow_the_plain_rules() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..30 {
        follows_the_plain_rules::<Board>(&random_game("othello", &mut rng));
    }
    for rules in SIZES {
        follows_the_plain_rules::<Wide>(&random_game(rules, &mut rng));
    }
}

/// Any discs at all, from sparse to crowded and from even to lopsided.
fn scattered(rng: &mut Rng) -> Board {
    let mut mostly = |rounds: u32| (0..rounds).fold(0, |set, _| set | rng.u64(..));
    let shape = mostly(1);
    let (taken, other) = (mostly(1 + shape as u32 % 4), mostly(1 + (shape >> 32) as u32 % 3));
    Board { own: taken & !other, other: taken & other }
}

#[test]
fn the_vector_kernels_equal_the_portable_one() {
    let mut rng = Rng::with_seed(2);
    for board in (0..3000).map(|_| scattered(&mut rng)) {
        let moves = Portable.moves(board);
        for_each_kernel!(|kernel| {
            assert_eq!(kernel.moves(board), moves, "{board:x?}");
            assert_eq!(Node::root(board).evaluate(kernel, Weights::embedded()), estimate(board));
            for square in Squares(board.empty()) {
                let flips = kernel.flips(board, square);
                assert_eq!(flips, Portable.flips(board, square), "{board:x?} {square}");
                assert_eq!(flips != 0, moves & bit(square) != 0, "{board:x?} {square}");
            }
        });
    }
}

fn plain_perft(game: &Game, depth: u32) -> u64 {
    let below = |mv| plain_perft(&super::after(game, mv), depth - 1);
    if depth == 0 { 1 } else { game.legal_moves().into_iter().map(below).sum() }
}

#[test]
fn perft_has_the_known_values() {
    for_each_kernel!(|kernel| {
        let counts =
            [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|depth| perft(kernel, Board::of(&start("othello")), depth));
        assert_eq!(counts, [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216]);
    });
}

#[test]
fn perft_counts_passes_and_not_finished_games() {
    let mut rng = Rng::with_seed(3);
    for rules in ["othello", "othello:4x6"].repeat(10) {
        let game = super::ending(rules, 4, &mut rng);
        for depth in 1..=6 {
            assert_eq!(game.perft(depth), plain_perft(&game, depth), "{:?}", game.moves());
        }
    }
}

#[test]
fn incremental_patterns_equal_those_computed_afresh() {
    let mut rng = Rng::with_seed(4);
    for board in (0..300).map(|_| scattered(&mut rng)) {
        let states = States::of(board);
        assert_eq!(states.passed(), States::of(board.passed()));
        for square in Squares(Portable.moves(board)) {
            let flips = Portable.flips(board, square);
            assert_eq!(states.after(square, flips), States::of(board.after(square, flips)));
        }
    }
}

fn estimate(board: Board) -> i32 {
    Node::root(board).evaluate(Portable, Weights::embedded())
}

#[test]
fn the_evaluation_is_the_same_under_every_symmetry() {
    let mut rng = Rng::with_seed(5);
    for board in random_game("othello", &mut rng).iter().map(Board::of) {
        for symmetry in 1..8 {
            let image = |set| Squares(set).map(|square: Square| bit(reflect(square, symmetry))).sum();
            assert_eq!(estimate(Board { own: image(board.own), other: image(board.other) }), estimate(board));
        }
    }
}

#[test]
fn weights_of_another_version_or_length_are_refused() {
    let file = include_bytes!("../weights.bin");
    assert!(file.len() <= 4_000_000 && Weights::read(file).is_some());
    assert!(Weights::read(&file[..file.len() - 1]).is_none());
    assert!(Weights::read(&[&file[..], &[0]].concat()).is_none());
    let mut later = file.to_vec();
    later[HEADER.iter().position(u8::is_ascii_digit).unwrap()] += 1;
    assert!(Weights::read(&later).is_none());
}

#[test]
fn a_stable_disc_is_never_flipped() {
    let (mut rng, mut found) = (Rng::with_seed(6), 0);
    for _ in 0..2000 {
        let (mut board, mut stable) = (scattered(&mut rng), Board::default());
        while let Some(turn) = rng.choice(board.turns()) {
            stable.own |= EDGES.stable(board);
            (board, stable) = (board.played(turn), stable.passed());
            assert_eq!((stable.own & !board.own, stable.other & !board.other), (0, 0), "{board:x?}");
        }
        found += (stable.own | stable.other).count_ones();
    }
    assert!(found > 2000 * 30, "{found}");
}
