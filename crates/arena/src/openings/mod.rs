//! The positions that games start from.

mod file;
mod generate;
mod shape;
mod sharp;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use hexabang_engine::{Game, Rules};
use hexabang_records::Encoding;
use serde_json::{Value, json};

use crate::error::Result;
use crate::schedule::derive_seed;
use crate::{Error, Settings};
use file::List;
use generate::Candidates;
use shape::Shape;
pub use sharp::find_sharp_openings;

/// Where the games of a match start. Every pairing plays the same openings in the same order.
#[derive(Clone, Debug)]
pub struct Openings(Source);

#[derive(Clone, Debug)]
enum Source {
    Generated { plies: Option<usize> },
    Sharp,
    Listed(Arc<List>),
}

impl Openings {
    /// Openings drawn from the match's seed: distinct, also under symmetry, and roughly level.
    ///
    /// `plies` fixes their length; with 0 every game starts from the starting position.
    pub fn generated(plies: Option<usize>) -> Self {
        Self(Source::Generated { plies })
    }

    /// Openings of five in a row whose win, or whose defence, takes a deep search to find. Hexabang's usual
    /// board has a list of them, which the seed shuffles and a long match goes round again. On other boards they are
    /// searched for, and are level if none is found.
    pub fn sharp() -> Self {
        Self(Source::Sharp)
    }

    /// What suits `settings` best: sharp ones where there is a list of them and room for them, and else level
    /// ones. A `folder` that was begun with others keeps those.
    pub fn usual(settings: &Settings, folder: Option<&Path>) -> Self {
        let suits_sharp =
            !sharp::listed(settings.rules).is_empty() && settings.move_limit > sharp::MOVE_LIMIT;
        let is_sharp = match folder.and_then(|folder| crate::folder::stored_openings(folder, settings)) {
            Some(stored) => stored == Self::sharp().describe(),
            None => suits_sharp,
        };
        if is_sharp { Self::sharp() } else { Self::generated(None) }
    }

    /// Reads a file with an opening on each line: a move list, an XOT line or Gomocup's offsets from the
    /// centre. A match that needs more goes round the list again.
    pub fn load(path: impl AsRef<Path>, encoding: Option<Encoding>, rules: Rules) -> Result<Self> {
        let path = path.as_ref();
        let list = List::parse(&hexabang_records::read_text(path, encoding)?, rules);
        Ok(Self(Source::Listed(list.map_err(|cause| Error::invalid(path, cause))?.into())))
    }

    pub(crate) fn suit(&self, rules: Rules) -> bool {
        match &self.0 {
            Source::Generated { .. } => true,
            Source::Sharp => sharp::suit(rules),
            Source::Listed(list) => list.rules == rules,
        }
    }

    /// The moves of the longest. Generated ones outgrow this only when the shorter ones run out.
    pub(crate) fn longest(&self, rules: Rules) -> usize {
        match &self.0 {
            Source::Generated { plies } => plies.unwrap_or(*generate::usual_plies(rules).end()),
            Source::Sharp => sharp::MOVE_LIMIT - 1,
            Source::Listed(list) => list.longest,
        }
    }

    /// What a results folder keeps, to know the same openings again.
    pub(crate) fn describe(&self) -> Value {
        match &self.0 {
            Source::Generated { plies } => json!({ "source": "seed", "plies": plies }),
            Source::Sharp => json!({ "source": "sharp" }),
            Source::Listed(list) => {
                let text = list.openings.iter().flat_map(|moves| moves.bytes().chain(*b"\n"));
                let digest = text.map(usize::from).fold(0, derive_seed);
                json!({ "source": "file", "count": list.openings.len(), "digest": format!("{digest:016x}") })
            }
        }
    }
}

impl fmt::Display for Openings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Source::Generated { plies: None } => write!(f, "drawn from the seed"),
            Source::Generated { plies: Some(0) } => write!(f, "the starting position"),
            Source::Generated { plies: Some(plies) } => write!(f, "{plies} plies, drawn from the seed"),
            Source::Sharp => write!(f, "sharp, drawn from the seed"),
            Source::Listed(list) => write!(f, "{} from a file", list.openings.len()),
        }
    }
}

/// The openings that a match generates from `seed`, without end.
pub fn level_openings(rules: Rules, seed: u64) -> impl Iterator<Item = Game> {
    let mut book = Book::default();
    std::iter::repeat_with(move || {
        let opening = book.draw(rules, seed, None).choose();
        book.push(&opening);
        opening
    })
}

/// The openings of the rounds so far.
#[derive(Default)]
pub(crate) struct Book {
    /// Move lists, which take a small part of the memory that positions would.
    openings: Vec<Box<str>>,
    shapes: HashSet<Shape>,
}

impl Book {
    pub(crate) fn get(&self, rules: Rules, round: usize) -> Option<Game> {
        self.openings.get(round).map(|moves| known(rules, moves))
    }

    pub(crate) fn push(&mut self, opening: &Game) {
        self.shapes.insert(Shape::of(opening));
        self.openings.push(move_list(opening).into());
    }

    /// The work of finding the next round's opening, which may be long. It depends on the settings and the
    /// earlier rounds alone.
    pub(crate) fn next(&self, settings: &Settings) -> Box<dyn FnOnce() -> Game + Send> {
        let (rules, seed, round) = (settings.rules, settings.seed, self.openings.len());
        let candidates = match &settings.openings.0 {
            Source::Listed(list) => {
                Candidates::only(known(list.rules, &list.openings[round % list.openings.len()]))
            }
            Source::Generated { plies } => self.draw(rules, seed, *plies),
            Source::Sharp => return self.next_sharp(rules, seed),
        };
        Box::new(|| candidates.choose())
    }

    fn next_sharp(&self, rules: Rules, seed: u64) -> Box<dyn FnOnce() -> Game + Send> {
        let (mut listed, round) = (sharp::listed(rules), self.openings.len());
        fastrand::Rng::with_seed(derive_seed(seed, 0)).shuffle(&mut listed);
        if !listed.is_empty() {
            let moves = listed[round % listed.len()];
            return Box::new(move || known(rules, moves));
        }
        let level = self.draw(rules, seed, None);
        Box::new(move || {
            sharp::find_sharp_opening(rules, derive_seed(seed, round)).unwrap_or_else(|| level.choose())
        })
    }

    fn draw(&self, rules: Rules, seed: u64, plies: Option<usize>) -> Candidates {
        let mut rng = fastrand::Rng::with_seed(derive_seed(seed, self.openings.len()));
        Candidates::draw(rules, plies, &self.shapes, &mut rng).unwrap_or_else(|| {
            // A tiny board runs out of openings.
            Candidates::only(known(rules, rng.choice(&self.openings).map_or("", |moves| moves)))
        })
    }
}

/// The position after a list of moves, or what is wrong with it.
pub(crate) fn replay(rules: Rules, moves: &str) -> Result<Game, String> {
    let mut game = Game::new(rules);
    game.play_list(moves).map_err(|error| error.to_string())?;
    Ok(game)
}

fn known(rules: Rules, moves: &str) -> Game {
    replay(rules, moves).expect("the list was made from a game of these rules")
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
            book.push(&book.next(&settings)());
        }
        book
    }

    #[test]
    fn generated_openings_are_distinct_and_undecided() {
        for rules in ["hexabang", "hexabang-inner:8x9", "renju", "gomoku:unbounded", "connect4", "othello"] {
            let book = book(rules, 1, None, 6);
            assert_eq!(book.shapes.len(), 6, "{rules}");
            let mut games = book.openings.iter().map(|moves| known(rules.parse().unwrap(), moves));
            assert!(games.all(|game| game.outcome().is_none() && game.moves().len() >= 3));
        }
    }

    #[test]
    fn the_seed_decides_the_openings() {
        let openings = |seed| book("othello", seed, None, 2).openings;
        let level = level_openings("othello".parse().unwrap(), 1).map(|game| move_list(&game).into());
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
