//! The openings of one match or league, each drawn when a game first needs it.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use hexabang_engine::{Game, Rules};

use super::generate::{Candidates, Effort};
use super::{Openings, Shape, known, move_list, replay, sharp};
use crate::Settings;
use crate::played::Played;
use crate::schedule::{Fixture, derive_seed};

/// Which games start from the same opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// All games of a round, so that a match compares its players on the same positions.
    #[default]
    Round,
    /// Only the two games of a pair. A league has few rounds, and one opening must not decide it.
    Pair,
}

#[derive(Default)]
pub(crate) struct Book {
    sharing: Sharing,
    /// Move lists, which take far less memory than positions.
    openings: Vec<Box<str>>,
    shapes: HashSet<Shape>,
    /// Under [`Sharing::Pair`], the index into `openings` for each round and pairing.
    pairs: HashMap<(usize, [usize; 2]), usize>,
}

/// The search for an opening, which is too slow for an I/O thread.
type Job = Box<dyn FnOnce() -> Game + Send>;

/// The openings that a match generates from `seed`, as an endless sequence.
pub fn level_openings(rules: Rules, seed: u64) -> impl Iterator<Item = Game> {
    let mut book = Book::default();
    (0..).map(move |round| {
        let opening = book.draw(rules, derive_seed(seed, round), None).choose();
        book.push(&opening);
        opening
    })
}

impl Book {
    pub(crate) fn new(sharing: Sharing) -> Self {
        Self { sharing, ..Self::default() }
    }

    /// The opening of `fixture`, if it has been drawn.
    pub(crate) fn get(&self, rules: Rules, fixture: Fixture) -> Option<Game> {
        let index = match self.sharing {
            Sharing::Round => fixture.round,
            Sharing::Pair => *self.pairs.get(&(fixture.round, fixture.pairing()))?,
        };
        self.openings.get(index).map(|moves| known(rules, moves))
    }

    /// Adds the opening of the next round.
    pub(crate) fn push(&mut self, opening: &Game) {
        self.shapes.insert(Shape::of(opening));
        self.openings.push(move_list(opening.moves()).into());
    }

    /// Adds the opening that [`Self::next`] found for `fixture`.
    pub(crate) fn add(&mut self, fixture: Fixture, opening: &Game) {
        if self.sharing == Sharing::Pair {
            self.pairs.insert((fixture.round, fixture.pairing()), self.openings.len());
        }
        self.push(opening);
    }

    /// Takes a pair's opening from one of its stored games, so that the other game starts the same way.
    pub(crate) fn recall(&mut self, played: &Played) -> Result<(), String> {
        let (fixture, game) = (played.fixture(), &played.record.game);
        if self.sharing == Sharing::Pair && !self.pairs.contains_key(&(fixture.round, fixture.pairing())) {
            let moves =
                game.moves().get(..played.notes.opening).ok_or("its opening is longer than the game")?;
            self.add(fixture, &replay(game.rules(), &move_list(moves))?);
        }
        Ok(())
    }

    /// The job that finds the opening of `fixture` or, if rounds share openings, of the first round without one.
    pub(crate) fn next(&self, settings: &Settings, fixture: Fixture) -> Job {
        let rules = settings.rules;
        let (place, seed) = self.place_and_seed(settings.seed, fixture);
        let candidates = match &settings.openings {
            Openings::Generated { plies } => self.draw(rules, seed, *plies),
            Openings::Listed(list) => {
                Candidates::only(known(rules, &list.openings[place % list.openings.len()]))
            }
            Openings::Sharp => {
                let mut listed = sharp::listed(rules);
                if listed.is_empty() {
                    let level = self.draw(rules, seed, None);
                    return Box::new(move || {
                        sharp::find_sharp_opening(rules, seed).unwrap_or_else(|| level.choose())
                    });
                }
                Rng::with_seed(derive_seed(settings.seed, 0)).shuffle(&mut listed);
                Candidates::only(known(rules, listed[place % listed.len()]))
            }
        };
        Box::new(|| candidates.choose())
    }

    /// The next opening's place in a list of openings, and the seed to generate it from.
    fn place_and_seed(&self, seed: u64, fixture: Fixture) -> (usize, u64) {
        match self.sharing {
            Sharing::Round => (self.openings.len(), derive_seed(seed, self.openings.len())),
            Sharing::Pair => {
                // Pairings are numbered 0-1, 0-2, 1-2, 0-3, ..., so a new entrant changes no other's number.
                let [low, high] = fixture.pairing();
                let pairing = high * (high - 1) / 2 + low;
                (pairing + fixture.round, derive_seed(derive_seed(seed, fixture.round), pairing))
            }
        }
    }

    fn draw(&self, rules: Rules, seed: u64, plies: Option<usize>) -> Candidates {
        let effort = match self.sharing {
            Sharing::Round => Effort::THOROUGH,
            Sharing::Pair => Effort::QUICK,
        };
        let mut rng = Rng::with_seed(seed);
        Candidates::draw(rules, plies, effort, &self.shapes, &mut rng).unwrap_or_else(|| {
            // A tiny board runs out of new openings, so an earlier one is used again.
            Candidates::only(known(rules, rng.choice(&self.openings).map_or("", |moves| moves)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn book(rules: &str, seed: u64, plies: Option<usize>, rounds: usize) -> Book {
        let mut settings = Settings::new(rules.parse().unwrap(), Vec::new());
        (settings.seed, settings.openings) = (seed, Openings::Generated { plies });
        let mut book = Book::default();
        for fixture in (0..rounds).map(|round| Fixture { round, players: [0, 1] }) {
            book.add(fixture, &book.next(&settings, fixture)());
        }
        book
    }

    #[test]
    fn generated_openings_are_distinct_and_undecided() {
        assert_distinct_and_undecided(&["hexabang-inner:8x9", "connect4", "othello"], 2);
    }

    #[test]
    #[ignore = "slow in a debug build"]
    fn the_same_holds_for_more_games_and_rounds() {
        let games = ["hexabang", "hexabang-inner:8x9", "renju", "gomoku:unbounded", "connect4", "othello"];
        assert_distinct_and_undecided(&games, 6);
    }

    fn assert_distinct_and_undecided(games: &[&str], rounds: usize) {
        for rules in games {
            let book = book(rules, 1, None, rounds);
            assert_eq!(book.shapes.len(), rounds, "{rules}");
            let mut games = book.openings.iter().map(|moves| known(rules.parse().unwrap(), moves));
            assert!(games.all(|game| game.outcome().is_none() && game.moves().len() >= 3));
        }
    }

    #[test]
    fn the_seed_decides_the_openings() {
        let openings = |seed| book("othello", seed, None, 2).openings;
        let level = level_openings("othello".parse().unwrap(), 1).map(|game| move_list(game.moves()).into());
        assert_eq!(openings(1), level.take(2).collect::<Vec<Box<str>>>());
        assert_ne!(openings(1), openings(2));
    }

    #[test]
    fn too_few_openings_are_used_again() {
        let book = book("connect4", 1, Some(1), 6);
        assert_eq!(book.shapes.len(), 4);
        assert!(book.openings.iter().all(|moves| moves.len() == 1));
    }

    #[test]
    fn the_smallest_boards_have_openings() {
        for rules in ["hexabang-inner:3x3", "gomoku:3x64", "connect4:4x4", "othello:4x4"] {
            assert_eq!(book(rules, 1, None, 3).shapes.len(), 3, "{rules}");
        }
    }
}
