use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use super::{after, ending, for_each_kernel, random_game, start};
use crate::othello::board::Board;
use crate::othello::discs::Discs;
use crate::othello::general::Wide;
use crate::othello::last::Finisher;
use crate::{Cell, Game, Move, Outcome, Score, SearchOptions, Searcher, Side, Strategy};

/// The mover's final lead by alpha-beta with nothing else, on boards that are tested against the rules.
fn plain_lead(board: impl Discs, mut alpha: i32, beta: i32) -> i32 {
    if board.is_over() {
        return board.final_lead();
    }
    for turn in board.turns() {
        if alpha < beta {
            alpha = alpha.max(-plain_lead(board.played(turn), -beta, -alpha));
        }
    }
    alpha
}

/// The first player's final lead.
fn discs(game: &Game) -> i32 {
    let lead = match game.rules().dimensions() {
        Some((8, 8)) => plain_lead(Board::of(game), -999, 999),
        _ => plain_lead(Wide::of(game), -999, 999),
    };
    Score::of_mover(game.turn(), lead).0
}

fn played(moves: &str) -> Game {
    let mut game = start("othello");
    game.play_list(moves).unwrap();
    game
}

fn to_depth(depth: u32) -> SearchOptions {
    SearchOptions { depth: Some(depth), ..SearchOptions::default() }
}

fn small_table(threads: usize) -> SearchOptions {
    SearchOptions { threads, table_bytes: Some(1 << 16), ..SearchOptions::default() }
}

#[test]
fn the_last_moves_give_true_bounds_with_every_kernel() {
    let mut rng = Rng::with_seed(1);
    for game in (0..25).flat_map(|_| random_game("othello", &mut rng).into_iter().rev().take(7)) {
        let board = Board::of(&game);
        if board.empties() > 7 {
            continue;
        }
        let lead = plain_lead(board, -999, 999);
        for alpha in
            [-65, lead - 9, lead - 1, lead, lead + 1, lead + 12, 64].map(|alpha| alpha.clamp(-65, 64))
        {
            for_each_kernel!(|kernel| {
                let bound = Finisher::new(kernel).finish(board, alpha);
                let sound = if lead > alpha { alpha + 1..=lead } else { lead..=alpha };
                assert!(sound.contains(&bound), "{board:x?}: {bound} for {lead} against {alpha}");
            });
        }
    }
}

#[test]
fn the_solver_equals_plain_minimax() {
    let mut rng = Rng::with_seed(2);
    let standard = (1..=13).chain(8..=12).map(|empties| ("othello", empties));
    let others = [("othello:4x4", 12), ("othello:6x6", 10), ("othello:10x4", 9), ("othello:12x12", 6)];
    for (rules, empties) in standard.chain(others) {
        let game = ending(rules, empties, &mut rng);
        let lead = discs(&game);
        for threads in [1, 3] {
            let solution = game.solve(&small_table(threads)).unwrap();
            let proof = solution.proof.unwrap();
            assert_eq!((proof.discs, proof.outcome), (Some(lead), Outcome::of_lead(Side::First, lead)));
            assert_eq!(discs(&after(&game, solution.best)), lead, "{:?}", game.moves());
        }
    }
}

/// Too deep for plain minimax, but deep enough for the rungs that guess and for threads to share.
#[test]
fn a_solved_lead_is_the_best_of_its_moves() {
    let mut rng = Rng::with_seed(3);
    for threads in [1, 2] {
        let game = ending("othello", 17, &mut rng);
        let lead =
            |game: &Game, threads| game.solve(&small_table(threads)).unwrap().proof.unwrap().discs.unwrap();
        let for_mover = |lead| Score(lead).for_side(game.turn());
        let best = game.legal_moves().into_iter().map(|mv| for_mover(lead(&after(&game, mv), 1))).max();
        assert_eq!(Some(for_mover(lead(&game, threads))), best);
    }
}

#[test]
fn four_by_four_is_won_by_the_second_player_by_ten() {
    assert_eq!(start("othello:4x4").solve(&small_table(1)).unwrap().proof.unwrap().discs, Some(-10));
}

#[test]
fn a_search_that_reaches_the_end_gives_perfect_lines() {
    let mut rng = Rng::with_seed(4);
    for rules in ["othello", "othello:6x6"].repeat(4) {
        let game = ending(rules, 8, &mut rng);
        let report = game.search(&SearchOptions { lines: 3, ..to_depth(8) }).unwrap();
        assert_eq!(report.proof.unwrap().discs, Some(discs(&game)));
        assert_eq!(report.lines.len(), game.legal_moves().len().min(3));
        for line in report.lines {
            let lead = discs(&after(&game, line.pv[0]));
            assert_eq!(
                line.pv.iter().fold(game.clone(), |game, &mv| after(&game, mv)).final_discs(),
                Some(lead)
            );
            assert_eq!(line.score.0, lead.signum() * (30_000 - line.pv.len() as i32));
        }
    }
}

#[test]
fn a_search_that_is_cut_short_claims_nothing_false() {
    let (mut rng, mut proofs) = (Rng::with_seed(5), 0);
    for rules in ["othello", "othello", "othello:6x6"].repeat(3) {
        let game = ending(rules, 9, &mut rng);
        let lead = discs(&game);
        let by_nodes =
            (0..12).map(|step| SearchOptions { nodes: Some(3 << step), ..SearchOptions::default() });
        for options in by_nodes.chain((1..9).map(to_depth)) {
            let report = game.search(&options).unwrap();
            report.pv.iter().fold(game.clone(), |game, &mv| after(&game, mv));
            assert!(report.score.win_in().is_none() || report.score.0.signum() == lead.signum());
            assert!(report.proof.is_none_or(|proof| proof.discs == Some(lead)));
            proofs += usize::from(report.proof.is_some());
        }
    }
    assert!((9..9 * 18).contains(&proofs), "{proofs}");
}

#[test]
fn a_wipe_out_is_taken_and_proven() {
    let game = played("d3c3b3d2e1d6d7e3");
    for options in [to_depth(1), to_depth(6), SearchOptions::default()] {
        let report = game.search(&options).unwrap();
        assert_eq!((report.best.to_string().as_str(), report.score), ("f4", Score(29_999)));
        assert_eq!(report.proof.unwrap().discs, Some(64));
    }
    assert_eq!(game.solve(&small_table(1)).unwrap().proof.unwrap().discs, Some(64));
}

#[test]
fn a_win_in_one_is_never_missed() {
    let mut rng = Rng::with_seed(6);
    let wins = |game: &Game, mv| after(game, mv).outcome() == Some(Outcome::Win(game.turn()));
    let games = (0..300).flat_map(|_| random_game("othello:4x4", &mut rng));
    for game in games.filter(|game| game.legal_moves().into_iter().any(|mv| wins(game, mv))) {
        assert!(wins(&game, game.search(&to_depth(12)).unwrap().best), "{:?}", game.moves());
    }
}

#[test]
fn limits_of_depth_and_nodes_are_repeatable() {
    let (mut rng, mut searcher, stop) = (Rng::with_seed(7), Searcher::new(), AtomicBool::new(false));
    for (rules, empties) in [("othello", 45), ("othello", 18), ("othello:10x10", 70)] {
        let game = ending(rules, empties, &mut rng);
        for options in [to_depth(4), SearchOptions { nodes: Some(20_000), ..SearchOptions::default() }] {
            let [one, other] = [(); 2].map(|()| searcher.search(&game, &options, &stop, |_| {}).unwrap());
            assert_eq!((one.pv, one.score, one.nodes), (other.pv, other.score, other.nodes));
        }
    }
}

#[test]
fn the_stop_flag_ends_the_solver() {
    let (game, stop) = (ending("othello", 19, &mut Rng::with_seed(8)), AtomicBool::new(false));
    let options = SearchOptions { threads: 2, ..to_depth(19) };
    let report = Searcher::new().search(&game, &options, &stop, |line| stop.store(line.depth == 19, Relaxed));
    assert!(report.is_ok_and(|report| report.stopped && report.proof.is_none()));
}

fn minimax_of_count(game: &Game, depth: u32, ply: i32) -> i32 {
    if let Some(lead) = game.final_discs() {
        return lead.signum() * (30_000 - ply);
    }
    if depth == 0 {
        let worth = |cell| if is_corner(game, cell) { 1100 } else { 100 };
        return game.stones().map(|(cell, side)| Score::of_mover(side, worth(cell)).0).sum();
    }
    let scores =
        game.legal_moves().into_iter().map(|mv| minimax_of_count(&after(game, mv), depth - 1, ply + 1));
    scores.max_by_key(|&score| Score(score).for_side(game.turn())).unwrap()
}

fn is_corner(game: &Game, cell: Cell) -> bool {
    let (width, height) = game.rules().dimensions().unwrap();
    [0, width - 1].contains(&cell.x) && [0, height - 1].contains(&cell.y)
}

#[test]
fn strategy_0_equals_plain_minimax() {
    let mut rng = Rng::with_seed(9);
    for (rules, empties) in
        [("othello", 50), ("othello", 12), ("othello", 3), ("othello:6x4", 9), ("othello:4x4", 3)]
    {
        let game = ending(rules, empties, &mut rng);
        for depth in 1..=3 {
            let report =
                game.search(&SearchOptions { strategy: Strategy::Count, ..to_depth(depth) }).unwrap();
            assert_eq!(report.score.0, minimax_of_count(&game, depth, 0), "{:?}", game.moves());
        }
    }
}

#[test]
fn reflex_takes_a_corner_or_else_the_most_flips() {
    let options = SearchOptions { strategy: Strategy::Reflex, ..SearchOptions::default() };
    let mut corners = 0;
    for game in random_game("othello:8x6", &mut Rng::with_seed(10)).iter().rev().skip(1) {
        let (best, moves) = (game.search(&options).unwrap().best, game.legal_moves());
        let takes_corner = |mv| matches!(mv, Move::Place(cell) if is_corner(game, cell));
        let flips = |mv| game.flips(mv).concat().len();
        if moves.iter().copied().any(takes_corner) {
            assert!(takes_corner(best));
            corners += 1;
        } else {
            assert_eq!(Some(flips(best)), moves.into_iter().map(flips).max());
        }
    }
    assert!(corners > 0);
}

#[test]
fn strategy_1_beats_strategy_0_at_the_same_depth() {
    for rules in ["othello", "othello:10x6"] {
        let wins = (0..40).filter(|&seed| {
            let (mut game, side) =
                (random_game(rules, &mut Rng::with_seed(seed)).swap_remove(4), Side::BOTH[seed as usize % 2]);
            while game.outcome().is_none() {
                let strategy = if game.turn() == side { Strategy::Pattern } else { Strategy::Count };
                game.play(game.search(&SearchOptions { strategy, ..to_depth(2) }).unwrap().best).unwrap();
            }
            game.outcome() == Some(Outcome::Win(side))
        });
        let wins = wins.count();
        assert!(wins >= 30, "{rules}: {wins}");
    }
}
