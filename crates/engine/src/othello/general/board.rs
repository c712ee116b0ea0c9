//! The board of any size, with an evaluation from mobility, corners and frontier.

use super::set::{DIRECTIONS, Set};
use crate::othello::discs::{Discs, Turn};
use crate::othello::eval::DISC;
use crate::score::{Value, value};
use crate::search::table::mix;
use crate::{Cell, Game};

// In hundredths of a disc.
const PER_MOVE: Value = 100;
const PER_CORNER: Value = 800;
/// For each disc in an unbroken run along an edge from a corner of its colour. These never flip.
const PER_ANCHORED_DISC: Value = 120;
/// For a disc that touches an empty corner: on the edge, and on the diagonal.
const BESIDE_EMPTY_CORNER: Value = -150;
const FACING_EMPTY_CORNER: Value = -450;
/// For each empty square that touches one's discs, where the opponent may soon move.
const PER_FRONTIER_SQUARE: Value = -35;
/// Discs count for nothing until so few squares are empty, and then ever more.
const DISCS_MATTER_FROM: i32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::othello) struct Wide {
    own: Set,
    other: Set,
    empty: Set,
    /// The highest column and row.
    last: (u8, u8),
}

impl Wide {
    pub(super) fn moves(&self) -> Set {
        let [a, b, c, d, e, f, g, h] = DIRECTIONS;
        // Written out, so that each call is compiled for its own direction.
        let ends = self.run_ends(a) | self.run_ends(b) | self.run_ends(c) | self.run_ends(d);
        (ends | self.run_ends(e) | self.run_ends(f) | self.run_ends(g) | self.run_ends(h)) & self.empty
    }

    /// The squares one step past an opposing disc in a run that starts beside an own disc.
    #[inline(always)]
    fn run_ends(&self, direction: (i32, i32)) -> Set {
        let (mut front, mut ends) = (self.own.shifted(direction) & self.other, Set::EMPTY);
        while !front.is_empty() {
            front = front.shifted(direction);
            ends = ends | front;
            front = front & self.other;
        }
        ends
    }

    /// The squares from `square` outward, as far as the frame.
    fn ray(square: u8, (dx, dy): (i32, i32)) -> impl Iterator<Item = u8> + Clone {
        let (x, y) = (i32::from(square % 16), i32::from(square / 16));
        let cells = (1..).map(move |step| (x + step * dx, y + step * dy));
        cells.take_while(|&(x, y)| (x | y) & !15 == 0).map(|(x, y)| (y * 16 + x) as u8)
    }

    fn flips(&self, square: u8) -> Set {
        let mut flips = Set::EMPTY;
        for direction in DIRECTIONS {
            let ray = Self::ray(square, direction);
            let end = ray.clone().enumerate().find(|&(_, next)| !self.other.contains(next));
            if let Some((run @ 1.., _)) = end.filter(|&(_, end)| self.own.contains(end)) {
                flips = flips | ray.take(run).collect();
            }
        }
        flips
    }

    /// Each corner, with the steps that lead away from it.
    fn corners(&self) -> [(u8, i32, i32); 4] {
        let (x, y) = self.last;
        [(0, 1, 1), (x, -1, 1), (y * 16, 1, -1), (y * 16 + x, -1, -1)]
    }

    /// 1 for the mover's disc, -1 for the opponent's.
    fn owner(&self, square: u8) -> i32 {
        i32::from(self.own.contains(square)) - i32::from(self.other.contains(square))
    }

    /// The mover's expected lead, given its `moves`.
    pub(super) fn estimate(&self, moves: Set) -> Value {
        let frontier = |discs: Set| (discs.spread() & self.empty).len();
        let lateness = (DISCS_MATTER_FROM - self.empty.len()).max(0);
        let value = PER_MOVE * (moves.len() - self.played(None).moves().len())
            + PER_FRONTIER_SQUARE * (frontier(self.own) - frontier(self.other))
            + DISC * (self.own.len() - self.other.len()) * lateness / DISCS_MATTER_FROM
            + self.corners().into_iter().map(|corner| self.corner_value(corner)).sum::<Value>();
        value.clamp(-value::MAX_ESTIMATE, value::MAX_ESTIMATE)
    }

    fn corner_value(&self, (corner, dx, dy): (u8, i32, i32)) -> Value {
        let owners = |direction| Self::ray(corner, direction).map(|square| self.owner(square));
        let neighbour = |direction| owners(direction).next().unwrap_or(0);
        match self.owner(corner) {
            0 => {
                FACING_EMPTY_CORNER * neighbour((dx, dy))
                    + BESIDE_EMPTY_CORNER * (neighbour((dx, 0)) + neighbour((0, dy)))
            }
            holder => {
                let run = |direction| owners(direction).take_while(|&owner| owner == holder).sum::<i32>();
                PER_CORNER * holder + PER_ANCHORED_DISC * (run((dx, 0)) + run((0, dy)))
            }
        }
    }
}

impl Discs for Wide {
    const STRIDE: u8 = 16;

    fn of(game: &Game) -> Self {
        let (width, height) = game.rules().dimensions().unwrap_or((16, 16));
        let holding = |side| {
            let cell = |square: u8| Cell::new((square % 16).into(), (square / 16).into());
            (0..=u8::MAX)
                .filter(|&at| game.rules().contains(cell(at)) && game.stone(cell(at)) == side)
                .collect()
        };
        let last = (width as u8 - 1, height as u8 - 1);
        Self {
            own: holding(Some(game.turn())),
            other: holding(Some(!game.turn())),
            empty: holding(None),
            last,
        }
    }

    fn squares(&self) -> impl Iterator<Item = u8> + use<> {
        self.moves().squares()
    }

    fn played(&self, turn: Turn) -> Self {
        let (placed, flips) =
            turn.map_or((Set::EMPTY, Set::EMPTY), |square| (Set::single(square.into()), self.flips(square)));
        Self {
            own: self.other ^ flips,
            other: self.own | flips | placed,
            empty: self.empty ^ placed,
            ..*self
        }
    }

    fn empties(&self) -> i32 {
        self.empty.len()
    }

    fn leads(&self) -> (i32, i32) {
        (self.own.len() - self.other.len(), self.corners().iter().map(|corner| self.owner(corner.0)).sum())
    }

    fn key(&self) -> u64 {
        self.own.0.into_iter().chain(self.other.0).fold(1, |hash, word| mix(hash ^ word))
    }
}
