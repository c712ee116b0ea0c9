//! Random openings, and the choice of a level one among them.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use fastrand::Rng;
use hexabang_engine::variant::Placement;
use hexabang_engine::{Cell, Game, Move, Rules, SearchOptions};

use super::Shape;

/// How many random games may be tried for each candidate that is wanted.
const ATTEMPTS_PER_CANDIDATE: usize = 10;
/// Openings grow by a ply after this many failed attempts, well before only lopsided ones are left.
const FAILURES_PER_PLY: usize = 6;
/// Five in a row starts within this many cells of the centre.
const REACH: i32 = 3;

/// How much searching goes into one opening.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The opening is the most level of this many positions. Ranking them needs no threshold for each game.
    candidates: usize,
    /// For each stage, the nodes of a search and how many candidates survive it. The later, longer searches
    /// catch won positions that looked level.
    stages: &'static [(u64, usize)],
}

impl Effort {
    /// For an opening that a whole round plays.
    pub(super) const THOROUGH: Self = Self { candidates: 32, stages: &[(500, 8), (4000, 3), (20_000, 1)] };
    /// About a sixth of that work, for a league, which needs hundreds or thousands of openings a round.
    pub(super) const QUICK: Self = Self { candidates: 16, stages: &[(300, 4), (3000, 1)] };
}

/// One or more positions that are not over, to choose an opening from.
pub(super) struct Candidates {
    games: Vec<Game>,
    stages: &'static [(u64, usize)],
}

impl Candidates {
    pub(super) fn only(game: Game) -> Self {
        Self { games: vec![game], stages: &[] }
    }

    /// Random positions whose shapes are new, if any can be found.
    pub(super) fn draw(
        rules: Rules,
        plies: Option<usize>,
        effort: Effort,
        used: &HashSet<Shape>,
        rng: &mut Rng,
    ) -> Option<Self> {
        let mut found = Vec::new();
        let mut drawn = HashSet::new();
        for attempt in 0..ATTEMPTS_PER_CANDIDATE * effort.candidates {
            let extra = (attempt - found.len()) / FAILURES_PER_PLY;
            let plies = plies.unwrap_or_else(|| rng.usize(usual_plies(rules)) + extra);
            let Some(game) = random_game(rules, plies, rng) else { continue };
            let shape = Shape::of(&game);
            if !used.contains(&shape) && drawn.insert(shape) {
                found.push(game);
            }
            if found.len() == effort.candidates {
                break;
            }
        }
        (!found.is_empty()).then_some(Self { games: found, stages: effort.stages })
    }

    /// The position whose score is nearest to zero, found by knocking candidates out in stages.
    pub(super) fn choose(mut self) -> Game {
        let mut options = SearchOptions::default();
        options.book = false;
        for &(nodes, kept) in self.stages {
            options.nodes = Some(nodes);
            let lead = |game: &Game| game.search(&options).map_or(i32::MAX, |report| report.score.0.abs());
            self.games.sort_by_cached_key(lead);
            self.games.truncate(kept);
        }
        self.games.swap_remove(0)
    }
}

/// The default lengths: enough for thousands of distinct openings, and at most about a quarter of the board.
pub(super) fn usual_plies(rules: Rules) -> RangeInclusive<usize> {
    let longest = match rules.description().placement {
        Placement::Flanking => 8,
        Placement::Touching { .. } => 7,
        Placement::Falling => 6,
        Placement::Anywhere => 5,
    };
    let quarter = rules.dimensions().map_or(longest, |(width, height)| (width * height) as usize / 4);
    longest.min(quarter) - 1..=longest.min(quarter)
}

pub(super) fn random_game(rules: Rules, plies: usize, rng: &mut Rng) -> Option<Game> {
    let mut game = Game::new(rules);
    for _ in 0..plies {
        game.play(rng.choice(choices(&game))?).ok()?;
    }
    game.outcome().is_none().then_some(game)
}

pub(super) fn choices(game: &Game) -> Vec<Move> {
    let rules = game.rules();
    let reach = match rules.description().placement {
        Placement::Falling | Placement::Flanking => return game.legal_moves(),
        Placement::Touching { .. } if game.moves().is_empty() => 1,
        Placement::Touching { .. } | Placement::Anywhere => REACH + game.moves().len() as i32 / 8,
    };
    let (width, height) = rules.dimensions().unwrap_or_default();
    let row = |dy| (-reach..=reach).map(move |dx| rules.move_at(Cell::new(width / 2 + dx, height / 2 + dy)));
    (-reach..=reach).flat_map(row).filter(|&mv| game.check(mv).is_ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_won_position_is_passed_over() {
        let games = ["3,3,4,4", "1,7,7,1", "1,4,1,5,7"].map(|list| {
            let mut game = Game::new("connect4".parse().unwrap());
            game.play_list(list).unwrap();
            game
        });
        for Effort { stages, .. } in [Effort::THOROUGH, Effort::QUICK] {
            assert_eq!(Candidates { games: games.to_vec(), stages }.choose(), games[1]);
        }
    }
}
