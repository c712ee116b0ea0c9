//! Renju's forbidden moves, for any board that can say what is on a cell.
//!
//! The rule is recursive: a three counts only if black may play the stone that makes it a straight four. In a
//! game that question goes a few stones deep, but a contrived diagram can make it exponential. So the work is
//! counted in [`Steps`], which are the same on every machine, and past a limit there is no answer.

use arrayvec::ArrayVec;

use crate::{Cell, Game, keywords, rules::Axis};

keywords! {
    /// Why Renju forbids a move to black.
    #[non_exhaustive]
    Foul {
        /// Two threes that can each become a straight four.
        DoubleThree = "a double three",
        /// Two fours, even on one line.
        DoubleFour = "a double four",
        /// Six or more in a row.
        Overline = "an overline",
    }
}

/// A cell as black sees it: a white stone and the edge block alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Empty,
    Black,
    Blocked,
}

/// How many black stones have been tried, to see what they make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Steps(pub(crate) u32);

impl Steps {
    pub(crate) fn are_used_up(self) -> bool {
        self.0 > Game::MAX_FOUL_STEPS
    }
}

/// The steps ran out before the rule had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Undecided;

pub(super) const AXES: [Axis; 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
/// Five cells each way are enough to tell a five through a stone from an overline.
const REACH: i32 = 5;
/// A question that supposes more stones than this at once uses up the steps.
const MAX_SUPPOSED: usize = 64;

/// The foul, if any, of a black stone on the empty `cell`. A case that needs no recursion is always decided.
pub(crate) fn foul(
    look: impl Fn(Cell) -> Content,
    cell: Cell,
    steps: &mut Steps,
) -> Result<Option<Foul>, Undecided> {
    let effect = Trial { look, supposed: ArrayVec::new(), steps }.effect(cell)?;
    Ok(if let Effect::Foul(foul) = effect { Some(foul) } else { None })
}

/// What a black stone comes to.
#[derive(PartialEq, Eq)]
enum Effect {
    Five,
    Foul(Foul),
    Ordinary,
}

/// A board, and the black stones that the recursion supposes on it.
struct Trial<'a, L> {
    look: L,
    supposed: ArrayVec<Cell, MAX_SUPPOSED>,
    steps: &'a mut Steps,
}

impl<L: Fn(Cell) -> Content> Trial<'_, L> {
    fn effect(&mut self, cell: Cell) -> Result<Effect, Undecided> {
        self.steps.0 = self.steps.0.saturating_add(1);
        let lines = AXES.map(|axis| self.read(cell, axis));
        Ok(if lines.iter().any(|line| line.run().len() == 5) {
            Effect::Five
        } else if lines.iter().any(|line| line.run().len() > 5) {
            Effect::Foul(Foul::Overline)
        } else if lines.iter().map(|line| line.fours()).sum::<usize>() >= 2 {
            Effect::Foul(Foul::DoubleFour)
        } else if self.is_double_three(cell, lines)? {
            Effect::Foul(Foul::DoubleThree)
        } else {
            Effect::Ordinary
        })
    }

    /// It stops as soon as two threes are real or too few are left, which saves most of the recursion.
    fn is_double_three(&mut self, cell: Cell, lines: [Line; 4]) -> Result<bool, Undecided> {
        let threes =
            lines.into_iter().zip(AXES).filter(|(line, _)| line.straight_four_places().next().is_some());
        let mut untried: ArrayVec<(Line, Axis), 4> = threes.rev().collect();
        let mut real = 0;
        while real < 2
            && real + untried.len() >= 2
            && let Some((line, axis)) = untried.pop()
        {
            real += usize::from(self.is_real_three(cell, line, axis)?);
        }
        Ok(real == 2)
    }

    /// Whether, after a stone on `cell`, black may make a straight four on `line` without making five.
    fn is_real_three(&mut self, cell: Cell, line: Line, axis: Axis) -> Result<bool, Undecided> {
        if self.steps.are_used_up() || self.supposed.try_push(cell).is_err() {
            self.steps.0 = self.steps.0.max(Game::MAX_FOUL_STEPS + 1);
            return Err(Undecided);
        }
        let mut is_real = false;
        for place in line.straight_four_places() {
            is_real = is_real || self.effect(along(cell, axis, place - REACH))? == Effect::Ordinary;
        }
        self.supposed.pop();
        Ok(is_real)
    }

    fn read(&self, centre: Cell, axis: Axis) -> Line {
        let mut line = Line::default();
        for place in 0..=2 * REACH {
            let content = (self.look)(along(centre, axis, place - REACH));
            line.black |= u32::from(content == Content::Black) << place;
            line.empty |= u32::from(content == Content::Empty) << place;
        }
        for &stone in &self.supposed {
            let distance = if axis.1 == 0 { stone.x - centre.x } else { stone.y - centre.y };
            if distance.abs() <= REACH && along(centre, axis, distance) == stone {
                line = line.with(distance + REACH);
            }
        }
        line.with(REACH)
    }
}

pub(super) fn along(from: Cell, (dx, dy): Axis, distance: i32) -> Cell {
    Cell::new(from.x + dx * distance, from.y + dy * distance)
}

/// The cells in line with a black stone, as a bit for each place. The stone is at place [`REACH`].
#[derive(Clone, Copy, Default)]
struct Line {
    black: u32,
    empty: u32,
}

impl Line {
    fn with(self, place: i32) -> Line {
        Line { black: self.black | 1 << place, empty: self.empty & !(1 << place) }
    }

    /// The places of the unbroken run through the stone.
    fn run(self) -> std::ops::Range<i32> {
        let before = (self.black << (32 - REACH)).leading_ones() as i32;
        REACH - before..REACH + (self.black >> REACH).trailing_ones() as i32
    }

    /// The empty places at the ends of the run: only they can lengthen it.
    fn open_ends(self) -> impl Iterator<Item = i32> {
        let run = self.run();
        [run.start - 1, run.end].into_iter().filter(move |&end| end >= 0 && self.empty >> end & 1 == 1)
    }

    fn five_places(self) -> usize {
        self.open_ends().filter(|&end| self.with(end).run().len() == 5).count()
    }

    fn is_straight_four(self) -> bool {
        self.run().len() == 4 && self.five_places() == 2
    }

    fn fours(self) -> usize {
        if self.is_straight_four() { 1 } else { self.five_places() }
    }

    fn straight_four_places(self) -> impl Iterator<Item = i32> {
        self.open_ends().filter(move |&end| self.with(end).is_straight_four())
    }
}
