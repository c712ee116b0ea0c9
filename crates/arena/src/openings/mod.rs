//! The positions that games start from.

mod file;
mod generate;
mod shape;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use hexabang_engine::{Game, Rules};
use serde_json::{Value, json};

use crate::error::Result;
use crate::schedule::derive_seed;
use crate::{Error, Settings};
use generate::Candidates;
use shape::Shape;

/// Where the games of a match start. Every pairing plays the same openings in the same order.
#[derive(Clone, Debug)]
pub struct Openings(Source);

#[derive(Clone, Debug)]
enum Source {
    Generated {
        plies: Option<usize>,
    },
    /// Never empty.
    Listed(Vec<Game>),
}

impl Openings {
    /// Openings drawn from the match's seed: distinct, also under symmetry, and roughly level.
    ///
    /// `plies` fixes their length; with 0 every game starts from the starting position.
    pub fn generated(plies: Option<usize>) -> Self {
        Self(Source::Generated { plies })
    }

    /// Reads a file with an opening on each line: a move list, an XOT line or Gomocup's offsets from the
    /// centre. A match that needs more goes round the list again.
    pub fn load(path: impl AsRef<Path>, rules: Rules) -> Result<Self> {
        let path = path.as_ref();
        let games = file::parse(&hexabang_records::read_text(path)?, rules);
        Ok(Self(Source::Listed(games.map_err(|cause| Error::invalid(path, cause))?)))
    }

    pub(crate) fn suit(&self, rules: Rules) -> bool {
        !matches!(&self.0, Source::Listed(games) if games[0].rules() != rules)
    }

    /// The moves of the longest. Generated ones outgrow this only when the shorter ones run out.
    pub(crate) fn longest(&self, rules: Rules) -> usize {
        match &self.0 {
            Source::Generated { plies } => plies.unwrap_or(*generate::usual_plies(rules).end()),
            Source::Listed(games) => games.iter().map(|game| game.moves().len()).max().unwrap_or_default(),
        }
    }

    /// What a results folder keeps, to know the same openings again.
    pub(crate) fn describe(&self) -> Value {
        match &self.0 {
            Source::Generated { plies } => json!({ "source": "seed", "plies": plies }),
            Source::Listed(games) => {
                let text: String = games.iter().map(|game| move_list(game) + "\n").collect();
                let digest = text.bytes().map(usize::from).fold(0, derive_seed);
                json!({ "source": "file", "count": games.len(), "digest": format!("{digest:016x}") })
            }
        }
    }
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Generated { plies: None } => write!(f, "drawn from the seed"),
            Source::Generated { plies: Some(plies) } => write!(f, "{plies} plies, drawn from the seed"),
            Source::Listed(games) => write!(f, "{} from a file", games.len()),
        }
    }
}

/// The openings that a match generates from `seed`, without end.
pub fn level_openings(rules: Rules, seed: u64) -> impl Iterator<Item = Game> {
    let mut book = Book::default();
    std::iter::repeat_with(move || {
        let opening = book.draw(rules, seed, None).choose();
        book.push(opening.clone());
        opening
    })
}

/// The openings of the rounds so far.
#[derive(Default)]
pub(crate) struct Book {
    openings: Vec<Game>,
    shapes: HashSet<Shape>,
}

impl Book {
    pub(crate) fn get(&self, round: usize) -> Option<&Game> {
        self.openings.get(round)
    }

    pub(crate) fn push(&mut self, opening: Game) {
        self.shapes.insert(Shape::of(&opening));
        self.openings.push(opening);
    }

    /// What the next round may start from. It depends on the settings and the earlier rounds alone.
    pub(crate) fn candidates(&self, settings: &Settings) -> Candidates {
        match &settings.openings.0 {
            Source::Listed(games) => Candidates::only(games[self.openings.len() % games.len()].clone()),
            Source::Generated { plies } => self.draw(settings.rules, settings.seed, *plies),
        }
    }

    fn draw(&self, rules: Rules, seed: u64, plies: Option<usize>) -> Candidates {
        let mut rng = fastrand::Rng::with_seed(derive_seed(seed, self.openings.len()));
        Candidates::draw(rules, plies, &self.shapes, &mut rng).unwrap_or_else(|| {
            // A tiny board runs out of openings.
            Candidates::only(rng.choice(&self.openings).cloned().unwrap_or_else(|| Game::new(rules)))
        })
    }
}

pub(crate) fn move_list(game: &Game) -> String {
    game.moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn book(rules: &str, seed: u64, plies: Option<usize>, rounds: usize) -> Book {
        let mut settings = Settings::new(rules.parse().unwrap(), Vec::new());
        (settings.seed, settings.openings) = (seed, Openings::generated(plies));
        let mut book = Book::default();
        for _ in 0..rounds {
            book.push(book.candidates(&settings).choose());
        }
        book
    }

    #[test]
    fn generated_openings_are_distinct_and_undecided() {
        for rules in ["hexabang", "hexabang-inner:8x9", "renju", "gomoku:unbounded", "connect4", "othello"] {
            let book = book(rules, 1, None, 6);
            assert_eq!(book.shapes.len(), 6, "{rules}");
            assert!(book.openings.iter().all(|game| game.outcome().is_none() && game.moves().len() >= 3));
        }
    }

    #[test]
    fn the_seed_decides_the_openings() {
        let openings = |seed| book("othello", seed, None, 2).openings;
        assert_eq!(openings(1), Vec::from_iter(level_openings("othello".parse().unwrap(), 1).take(2)));
        assert_ne!(openings(1), openings(2));
    }

    #[test]
    fn too_few_openings_are_used_again() {
        let book = book("connect4", 1, Some(1), 6);
        assert_eq!(book.shapes.len(), 4);
        assert!(book.openings.iter().all(|game| game.moves().len() == 1));
    }

    #[test]
    fn the_smallest_boards_have_openings() {
        for rules in ["hexabang-inner:3x3", "gomoku:3x64", "connect4:4x4", "othello:4x4"] {
            assert_eq!(book(rules, 1, None, 3).shapes.len(), 3, "{rules}");
        }
    }
}
