//! Renju's forbidden moves, for any board that can say what is on a cell.

use std::fmt;

use crate::{Cell, rules::Axis};

/// Why Renju forbids a move to black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Foul {
    /// Two threes that can each become a straight four.
    DoubleThree,
    /// Two fours, even on one line.
    DoubleFour,
    /// Six or more in a row.
    Overline,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Foul::DoubleThree => "a double three",
            Foul::DoubleFour => "a double four",
            Foul::Overline => "an overline",
        })
    }
}

/// A cell as black sees it: a white stone and the edge block alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spot {
    Empty,
    Black,
    Blocked,
}

type Look<'a> = &'a dyn Fn(Cell) -> Spot;

const AXES: [Axis; 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
const CENTRE: usize = 5;

/// What a black stone comes to.
#[derive(PartialEq, Eq)]
enum Effect {
    Five,
    Foul(Foul),
    Ordinary,
}

/// The foul, if any, of a black stone on the empty `cell`.
pub(crate) fn foul(look: Look<'_>, cell: Cell) -> Option<Foul> {
    if let Effect::Foul(foul) = effect(look, cell) { Some(foul) } else { None }
}

fn effect(look: Look<'_>, cell: Cell) -> Effect {
    let with_stone = |at| if at == cell { Spot::Black } else { look(at) };
    let lines = AXES.map(|axis| Line::read(&with_stone, cell, axis));
    if lines.iter().any(|line| line.run().len() == 5) {
        Effect::Five
    } else if lines.iter().any(|line| line.run().len() > 5) {
        Effect::Foul(Foul::Overline)
    } else if lines.iter().map(Line::fours).sum::<usize>() >= 2 {
        Effect::Foul(Foul::DoubleFour)
    } else if is_double_three(&with_stone, &lines) {
        Effect::Foul(Foul::DoubleThree)
    } else {
        Effect::Ordinary
    }
}

/// A three counts only if black may play the stone that makes it a straight four, hence the recursion,
/// and only if that stone does not make five on another line.
fn is_double_three(look: Look<'_>, lines: &[Line]) -> bool {
    let apparent = || lines.iter().filter(|line| line.straight_four_points().next().is_some());
    let is_real =
        |line: &&Line| line.straight_four_points().any(|point| effect(look, point) == Effect::Ordinary);
    apparent().count() >= 2 && apparent().filter(is_real).take(2).count() == 2
}

/// Five cells each way from a black stone: enough to tell a five through it from an overline.
#[derive(Clone, Copy)]
struct Line {
    spots: [Spot; 2 * CENTRE + 1],
    centre: Cell,
    axis: Axis,
}

impl Line {
    fn read(look: Look<'_>, centre: Cell, axis: Axis) -> Line {
        let blank = Line { spots: [Spot::Empty; 2 * CENTRE + 1], centre, axis };
        Line { spots: std::array::from_fn(|index| look(blank.cell(index))), ..blank }
    }

    fn cell(&self, index: usize) -> Cell {
        let distance = index as i32 - CENTRE as i32;
        Cell::new(self.centre.x + self.axis.0 * distance, self.centre.y + self.axis.1 * distance)
    }

    fn with(mut self, index: usize) -> Line {
        self.spots[index] = Spot::Black;
        self
    }

    /// The unbroken run through the centre.
    fn run(&self) -> std::ops::Range<usize> {
        let is_black = |spot: &&Spot| **spot == Spot::Black;
        let before = self.spots[..CENTRE].iter().rev().take_while(is_black).count();
        CENTRE - before..CENTRE + self.spots[CENTRE..].iter().take_while(is_black).count()
    }

    /// The empty cells at the ends of the run: only they can lengthen it.
    fn open_ends(&self) -> impl Iterator<Item = usize> {
        let run = self.run();
        let ends = [run.start.wrapping_sub(1), run.end];
        ends.into_iter().filter(|&end| self.spots.get(end) == Some(&Spot::Empty))
    }

    fn five_points(&self) -> usize {
        self.open_ends().filter(|&end| self.with(end).run().len() == 5).count()
    }

    fn is_straight_four(&self) -> bool {
        self.run().len() == 4 && self.five_points() == 2
    }

    fn fours(&self) -> usize {
        if self.is_straight_four() { 1 } else { self.five_points() }
    }

    fn straight_four_points(&self) -> impl Iterator<Item = Cell> {
        self.open_ends().filter(|&end| self.with(end).is_straight_four()).map(|end| self.cell(end))
    }
}
