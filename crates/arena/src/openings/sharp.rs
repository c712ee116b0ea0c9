//! Sharp openings: positions whose win, or whose defence, takes a deep search to find.
//!
//! Good players of Hexabang nearly always draw from a level position, and easily win from a lopsided one. To find
//! positions in between, we play *careless* games (tiny searches with some random moves) until one side has a
//! forced win, and then step back. A position is sharp if a quick search blunders there and a deep one does not.

use std::collections::HashSet;
use std::ops::Range;

use fastrand::Rng;
use hexabang_engine::{Game, Report, Rules, Score, SearchOptions, Variant, variant::Family};

use super::{Shape, generate};

/// The list for Hexabang's usual board, since each opening takes several seconds to find.
const LISTED: &str = include_str!("sharp.txt");

/// The careless games end here, so no opening is as long.
pub(super) const MOVE_LIMIT: usize = 40;
const RANDOM_PLIES: usize = 4;
/// While neither side leads by `CLEAR_LEAD`, one move in `RANDOM_EVERY` of a careless game is random.
const CLEAR_LEAD: i32 = 250;
const RANDOM_EVERY: u32 = 3;

const CARELESS_NODES: u64 = 40;
const QUICK_NODES: u64 = 4000;
const DEEP_NODES: u64 = 20_000;
/// If a quick search scores the position below this, it is seldom wrong, so no deep search checks it.
const UNSETTLED_LEAD: i32 = 100;
/// How many positions before the win are looked at deeply.
const STEPS_BACK: usize = 4;
/// How many careless games are tried. On a small board none may give an opening.
const GAMES: usize = 2000;

pub(super) fn suit(rules: Rules) -> bool {
    rules.description().family == Family::Five
}

/// The move lists that are known to be sharp under `rules`.
pub(super) fn listed(rules: Rules) -> Vec<&'static str> {
    let lines = LISTED.lines().filter(|line| !line.starts_with('#'));
    if rules == Variant::Hexabang.into() { lines.collect() } else { Vec::new() }
}

/// Searches for a sharp opening of a five-in-a-row game from each seed, and leaves out those that are an
/// earlier one turned, mirrored or slid. The same seeds give the same openings on every machine.
pub fn find_sharp_openings(rules: Rules, seeds: Range<u64>) -> impl Iterator<Item = Game> {
    let mut seen = HashSet::new();
    seeds
        .filter_map(move |seed| find_sharp_opening(rules, seed))
        .filter(move |game| seen.insert(Shape::of(game)))
}

pub(super) fn find_sharp_opening(rules: Rules, seed: u64) -> Option<Game> {
    let mut rng = Rng::with_seed(crate::schedule::derive_seed(seed, 0));
    let attempts = if suit(rules) { GAMES } else { 0 };
    (0..attempts).find_map(|_| sharp_position_in(careless_game(rules, &mut rng)?))
}

/// Plays a careless game until a search sees a forced win. `None` if that never happens.
fn careless_game(rules: Rules, rng: &mut Rng) -> Option<Game> {
    let mut game = generate::random_game(rules, RANDOM_PLIES, rng)?;
    while game.moves().len() < MOVE_LIMIT {
        let report = search(&game, CARELESS_NODES)?;
        if report.score.expected_winner().is_some() {
            return Some(game);
        }
        let is_random = report.score.0.abs() < CLEAR_LEAD && rng.u32(..RANDOM_EVERY) == 0;
        game.play(if is_random { rng.choice(generate::choices(&game))? } else { report.best }).ok()?;
    }
    None
}

/// Steps back through a won game to a sharp position, skipping those that a quick search solves.
fn sharp_position_in(mut game: Game) -> Option<Game> {
    let mut steps = 0;
    while steps < STEPS_BACK && game.moves().len() > RANDOM_PLIES {
        game.undo();
        let quick = search(&game, QUICK_NODES)?;
        if quick.score.expected_winner().is_some() {
            continue;
        }
        if quick.score.0.abs() < UNSETTLED_LEAD {
            return None;
        }
        let deep = search(&game, DEEP_NODES)?;
        if is_mistake(&game, &quick, &deep) {
            return Some(game);
        }
        // If the deep search sees no win here, earlier positions will have none either.
        deep.score.expected_winner()?;
        steps += 1;
    }
    None
}

/// Whether the quick search's move misses a win, or loses a game that can be held. Where one move leads to a
/// win, the other must leave that side no clear lead: a search that merely finds no win may have been too short.
fn is_mistake(game: &Game, quick: &Report, deep: &Report) -> bool {
    let mover = game.turn();
    let leads_to_loss = |report| score_after(game, report).and_then(Score::expected_winner) == Some(!mover);
    let leaves_no_lead =
        |report, side| score_after(game, report).is_some_and(|score| score.for_side(side) < CLEAR_LEAD);
    match deep.score.expected_winner() {
        _ if quick.best == deep.best => false,
        Some(winner) => winner == mover && leaves_no_lead(quick, mover),
        None => leads_to_loss(quick) && leaves_no_lead(deep, !mover),
    }
}

/// What a deep search makes of the position after the report's move.
fn score_after(game: &Game, report: &Report) -> Option<Score> {
    let mut next = game.clone();
    next.play(report.best).ok()?;
    Some(search(&next, DEEP_NODES)?.score)
}

fn search(game: &Game, nodes: u64) -> Option<Report> {
    let mut options = SearchOptions::default();
    options.nodes = Some(nodes);
    game.search(&options).ok()
}

#[cfg(test)]
mod tests {
    use super::super::known;
    use super::*;

    #[test]
    fn the_listed_openings_are_legal_live_and_distinct() {
        let rules = Variant::Hexabang.into();
        let games: Vec<Game> = listed(rules).into_iter().map(|moves| known(rules, moves)).collect();
        assert!(games.len() >= 200);
        assert!(games.iter().all(|game| game.outcome().is_none() && game.moves().len() < MOVE_LIMIT));
        assert_eq!(games.iter().map(Shape::of).collect::<HashSet<_>>().len(), games.len());
    }

    #[test]
    #[ignore = "slow in a debug build"]
    fn a_deep_search_plays_a_found_opening_better_than_a_quick_one() {
        let game = find_sharp_opening("gomoku:12x12".parse().unwrap(), 1).unwrap();
        let [quick, deep] = [QUICK_NODES, DEEP_NODES].map(|nodes| search(&game, nodes).unwrap());
        assert!(quick.score.expected_winner().is_none() && is_mistake(&game, &quick, &deep));
    }

    #[test]
    fn a_board_without_wins_has_none() {
        assert_eq!(find_sharp_opening("gomoku:4x4".parse().unwrap(), 1), None);
    }
}
