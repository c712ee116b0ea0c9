//! Recognising openings that are equal under symmetry.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use hexabang_engine::variant::Placement;
use hexabang_engine::{Cell, Game, Rules};

/// A hash of a position that ignores rotation, reflection and, in five in a row, translation.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape(u64);

type Point = (i64, i64);

impl Shape {
    pub(super) fn of(game: &Game) -> Self {
        let rules = game.rules();
        let stones: Vec<_> = game.stones().map(|(cell, side)| (images(rules, cell), side)).collect();
        let slides = match rules.description().placement {
            Placement::Anywhere | Placement::Touching { .. } => true,
            Placement::Falling | Placement::Flanking => false,
        };
        let view = |symmetry: usize| {
            let mut stones: Vec<_> = stones.iter().map(|(images, side)| (images[symmetry], *side)).collect();
            stones.sort_unstable();
            let (left, top) = stones.first().filter(|_| slides).map_or((0, 0), |&(corner, _)| corner);
            stones.into_iter().map(|((x, y), side)| ((x - left, y - top), side)).collect::<Vec<_>>()
        };
        let symmetries = images(rules, Cell::new(0, 0)).len();
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one((0..symmetries).map(view).min()))
    }
}

/// Where each symmetry takes a cell.
fn images(rules: Rules, cell: Cell) -> Vec<Point> {
    let (x, y) = (i64::from(cell.x), i64::from(cell.y));
    if rules.variant().is_hexagonal() {
        // In cube coordinates the symmetries of a hexagon are the permutations and their negatives.
        let (q, r) = (x - (y >> 1), y);
        let s = -q - r;
        return [(q, r), (r, s), (s, q)]
            .into_iter()
            .flat_map(|(a, b)| [(a, b), (b, a), (-a, -b), (-b, -a)])
            .collect();
    }
    // Half cells from the middle of the board.
    let (width, height) = rules.dimensions().unwrap_or((1, 1));
    let (x, y) = (2 * x - i64::from(width - 1), 2 * y - i64::from(height - 1));
    let symmetries = match rules.description().placement {
        Placement::Falling => 2,
        Placement::Flanking if width != height => 4,
        Placement::Flanking | Placement::Anywhere | Placement::Touching { .. } => 8,
    };
    [(x, y), (-x, y), (x, -y), (-x, -y), (y, x), (-y, x), (y, -x), (-y, -x)][..symmetries].to_vec()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn shapes_after(rules: &str, start: &str, plies: usize) -> usize {
        let mut games = vec![Game::new(rules.parse().unwrap())];
        games[0].play_list(start).unwrap();
        let children = |game: &Game| {
            let child = |mv| {
                let mut child = game.clone();
                child.play(mv).unwrap();
                child
            };
            game.legal_moves().into_iter().map(child).collect::<Vec<_>>()
        };
        for _ in 0..plies {
            games = games.iter().flat_map(children).collect();
        }
        games.iter().map(Shape::of).collect::<HashSet<_>>().len()
    }

    #[test]
    fn counts_the_known_numbers_of_positions() {
        assert_eq!([1, 2, 3, 4].map(|plies| shapes_after("othello", "", plies)), [1, 3, 14, 60]);
        assert_eq!([1, 2, 3, 4].map(|plies| shapes_after("connect4", "", plies)), [4, 25, 121, 568]);
    }

    #[test]
    fn a_shape_is_the_same_anywhere_on_the_board() {
        assert_eq!(shapes_after("hexabang:6x5", "", 2), 1);
        // Three hexagons make a triangle, a line or a bend; the last two have an end or the middle black.
        assert_eq!(shapes_after("hexabang:6x5", "", 3), 5);
        assert_eq!(shapes_after("gomoku:unbounded", "5:-9", 1), 2);
    }
}
