//! Renju's passes, forced and free: the searches, the solver and proofs against the plain rules.

use std::{collections::HashMap, sync::atomic::AtomicBool};

use fastrand::Rng;
use hexabang_engine::{Cell, Checkpoint, Game, Move, Outcome, SearchOptions, Side, Strategy, prove, verify};

use crate::{after, game, options};

/// Black may not play d1, the one empty cell, and white wins there.
fn stuck() -> Game {
    let diagram = "xxx.xx/xxoooo/ooxoox/ooxoox/xoxoxx/oxoxxo";
    Game::from_diagram("renju:6x6".parse().unwrap(), diagram, Side::First).unwrap()
}

fn small_table() -> SearchOptions {
    options(|o| o.table_bytes = Some(1 << 16))
}

fn proven_outcome(game: &Game) -> Outcome {
    let mut text = Vec::new();
    prove(game, &small_table(), &AtomicBool::new(false), Checkpoint::default(), &mut text, &|_| {}).unwrap();
    verify(&text[..]).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&text))).outcome
}

#[test]
fn black_without_a_legal_cell_passes_at_every_strength() {
    let strategies = [Strategy::Count, Strategy::Pattern, Strategy::Reflex, Strategy::Random];
    for (strategy, seed) in strategies.into_iter().flat_map(|one| (0..20).map(move |seed| (one, seed))) {
        let weak = options(|o| (o.strategy, o.level, o.seed) = (strategy, Some(1 + seed as u8 / 2), seed));
        assert_eq!(stuck().search(&weak).unwrap().best, Move::Pass);
    }
    for strategy in [Strategy::Count, Strategy::Pattern] {
        let report = stuck().search(&options(|o| (o.strategy, o.depth) = (strategy, Some(4)))).unwrap();
        assert_eq!(report.pv, [Move::Pass, "d1".parse().unwrap()]);
        assert_eq!(report.score.win_in(), Some((Side::Second, 2)));
    }
    assert_eq!(proven_outcome(&stuck()), Outcome::Win(Side::Second));
}

#[test]
fn a_player_who_is_lost_answers_a_pass_with_a_pass() {
    let game = game("renju", "h8,a1,i8,a3,j8,a5,k8,a7,o15,a9,pass");
    for strategy in [Strategy::Count, Strategy::Pattern] {
        let report = game.search(&options(|o| (o.strategy, o.depth) = (strategy, Some(2)))).unwrap();
        assert_eq!((report.best, report.score.0), (Move::Pass, 0));
    }
}

/// Those of the 7x7 board.
fn cells() -> impl Iterator<Item = Cell> {
    (0..49).map(|index| Cell::new(index % 7, index / 7))
}

/// The result for the player to move, by trying every stone and the pass.
#[derive(Default)]
struct BruteForce {
    known: HashMap<(Vec<Option<Side>>, Side, bool), i32>,
    met_forced_pass: bool,
}

impl BruteForce {
    fn result(&mut self, game: &mut Game) -> i32 {
        if let Some(outcome) = game.outcome() {
            return -i32::from(outcome.winner().is_some());
        }
        let stones = cells().map(|cell| game.stone(cell)).collect();
        let key = (stones, game.turn(), game.moves().last() == Some(&Move::Pass));
        if let Some(&result) = self.known.get(&key) {
            return result;
        }
        self.met_forced_pass |= game.must_pass();
        let mut best = -1;
        for mv in game.legal_moves().into_iter().chain([Move::Pass]) {
            game.play(mv).unwrap();
            best = best.max(-self.result(game));
            game.undo();
        }
        *self.known.entry(key).or_insert(best)
    }
}

/// A nearly full board whose empty cells black would often make a foul on, and white a five.
fn cramped_ending(rng: &mut Rng) -> Option<Game> {
    let rules = game("renju:7x7", "").rules();
    let mut stones: HashMap<_, _> = cells().map(|cell| (cell, Side::BOTH[rng.usize(..2)])).collect();
    let cells: Vec<_> = cells().collect();
    let mut empty = Vec::new();
    for side in [Side::First, Side::First, Side::First, Side::Second] {
        let (dx, dy) = [(1, 0), (0, 1), (1, 1), (1, -1)][rng.usize(..4)];
        let from = rng.choice(&empty).or(rng.choice(&cells)).copied()?;
        let line = (-6..=6).map(|by| Cell::new(from.x + dx * by, from.y + dy * by));
        let line: Vec<_> = line.filter(|&cell| rules.contains(cell)).collect();
        stones.extend(line.iter().map(|&cell| (cell, side)));
        empty.extend((0..rng.usize(1..=2)).filter_map(|_| rng.choice(&line).copied()));
    }
    let stones = cells.iter().filter(|cell| !empty.contains(cell)).map(|cell| (*cell, stones[cell]));
    Game::from_stones(rules, stones, Side::BOTH[rng.usize(..2)]).ok().filter(|game| game.outcome().is_none())
}

fn assert_solved_exactly(game: &Game, exact: &mut BruteForce) {
    let context = format!("{} {} {:?}", game.start_diagram(), game.start().turn(), game.moves());
    let result = exact.result(&mut game.clone());
    let expected = match result {
        0 => Outcome::Draw,
        _ => Outcome::Win(if result > 0 { game.turn() } else { !game.turn() }),
    };
    for lines in [1, SearchOptions::ALL_LINES] {
        let mut options = small_table();
        options.lines = lines;
        let solution = game.solve(&options).unwrap();
        assert_eq!(solution.proof.map(|proof| proof.outcome), Some(expected), "{lines} {context}");
        assert_eq!(-exact.result(&mut after(game, solution.best)), result, "{lines} {context}");
    }
    for strategy in [Strategy::Count, Strategy::Pattern] {
        let report = game.search(&options(|o| (o.strategy, o.depth) = (strategy, Some(8)))).unwrap();
        assert!(report.proof.is_none_or(|proof| proof.outcome == expected), "{strategy} {context}");
    }
    assert_eq!(proven_outcome(game), expected, "{context}");
}

#[test]
fn cramped_endings_are_solved_as_the_plain_rules_have_them() {
    let (mut rng, mut results) = (Rng::with_seed(1), Vec::new());
    while results.len() < 150 {
        let (Some(game), mut exact) = (cramped_ending(&mut rng), BruteForce::default()) else { continue };
        let result = exact.result(&mut game.clone());
        if exact.met_forced_pass {
            assert_solved_exactly(&game, &mut exact);
            assert_solved_exactly(&after(&game, Move::Pass), &mut exact);
            results.push(result);
        }
    }
    assert!([-1, 0, 1].iter().all(|result| results.contains(result)), "{results:?}");
}

/// It was written when a game ended as soon as black had no legal cell, and has no steps for what follows.
#[test]
fn a_true_draw_that_stops_at_a_forced_pass_is_still_verified() {
    let proof = include_str!("version-1/renju.proof");
    // In the second, it is white's defence that stops there.
    for proof in [proof, &proof.replace("second b3>d1", "second b3>c2")] {
        assert_eq!(verify(proof.as_bytes()).unwrap().outcome, Outcome::Draw);
    }
    // With these two stones exchanged, white goes on to win at d1.
    let false_draw = proof.replace("c1,g4", "c1,d4").replace("b5,d4", "b5,g4");
    assert!(verify(false_draw.as_bytes()).unwrap_err().to_string().starts_with("after "));
}
