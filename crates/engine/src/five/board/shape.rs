//! What a stone would make on one line, and what its lines together would threaten.

use super::half::SIDE_CELLS;

/// How a side's long runs count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scoring {
    FiveOrMore,
    ExactlyFive,
    /// Black in Renju: exactly five, and fouls.
    Restricted,
}

/// What a stone on an empty cell would make along one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    Nothing,
    /// One more stone makes an open three.
    OpenTwo,
    /// One more stone makes a four.
    Three,
    /// One more stone makes an open four.
    OpenThree,
    /// One cell then completes five.
    Four,
    /// Two cells then complete five.
    OpenFour,
    Five,
    /// An overline, or two fours on this one line, where that is forbidden.
    Foul,
}

impl Shape {
    pub(super) const BITS: usize = 3;
    pub(super) const MASK: u32 = 7;
    const ALL: [Shape; 8] = {
        use Shape::*;
        [Nothing, OpenTwo, Three, OpenThree, Four, OpenFour, Five, Foul]
    };
}

/// One side's shapes on the four axes through a cell, packed.
#[derive(Clone, Copy)]
pub(super) struct Crossing(pub(super) usize);

impl Crossing {
    pub(super) const BITS: usize = 4 * Shape::BITS;
    pub(super) const COUNT: usize = 1 << Crossing::BITS;

    pub(super) fn on(self, axis: usize) -> Shape {
        Shape::ALL[self.0 >> (axis * Shape::BITS) & Shape::MASK as usize]
    }
}

/// The shape of every line, by its two halves as [`Half::seen_by`](super::half::Half::seen_by) numbers them.
pub(crate) struct Shapes {
    scoring: Scoring,
    known: [[Option<Shape>; Shapes::VIEWS]; Shapes::VIEWS],
}

impl Shapes {
    const VIEWS: usize = 2 << SIDE_CELLS;

    pub(crate) fn new(scoring: Scoring) -> Shapes {
        Shapes { scoring, known: [[None; Shapes::VIEWS]; Shapes::VIEWS] }
    }

    pub(crate) fn of(&mut self, left: usize, right: usize) -> Shape {
        let shape = self.known[left][right].unwrap_or_else(|| self.work_out(left, right));
        *self.known[left][right].insert(shape)
    }

    /// Each shape is defined by the best that one more stone makes of it.
    fn work_out(&mut self, left: usize, right: usize) -> Shape {
        let run = 1 + leading_stones(left) + leading_stones(right);
        match (run, self.scoring) {
            (5, _) | (6.., Scoring::FiveOrMore) => return Shape::Five,
            (6.., Scoring::ExactlyFive) => return Shape::Nothing,
            (6.., Scoring::Restricted) => return Shape::Foul,
            _ => {}
        }
        let longer = with_a_stone(left)
            .map(|left| (left, right))
            .chain(with_a_stone(right).map(|right| (left, right)));
        let next: Vec<Shape> = longer.map(|(left, right)| self.of(left, right)).collect();
        match next.iter().filter(|&&shape| shape == Shape::Five).count() {
            2.. if self.scoring == Scoring::Restricted && run != 4 => Shape::Foul,
            2.. => Shape::OpenFour,
            1 => Shape::Four,
            0 if next.contains(&Shape::OpenFour) => Shape::OpenThree,
            0 if next.contains(&Shape::Four) => Shape::Three,
            0 if next.contains(&Shape::OpenThree) => Shape::OpenTwo,
            0 => Shape::Nothing,
        }
    }
}

fn leading_stones(view: usize) -> u32 {
    view.trailing_ones().min(view.ilog2())
}

fn with_a_stone(view: usize) -> impl Iterator<Item = usize> {
    (0..view.ilog2()).map(move |cell| view | 1 << cell).filter(move |&longer| longer != view)
}

/// What a stone on a cell would threaten on all its lines together, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub(crate) enum Threat {
    #[default]
    None,
    /// A foul for certain.
    Forbidden,
    /// Two threes, which are a foul if both are real.
    Suspect,
    OpenThree,
    DoubleThree = 16,
    /// A four with two threes, which are a foul if both are real.
    SuspectFour,
    Four,
    /// A four, and a three that can give the next four.
    FourAndMore,
    FourThree,
    /// Two ways to five, of which only one can be blocked.
    WinningFour,
    Five,
}

impl Threat {
    /// From here up, a cell is kept in its side's list of sharp cells. Its number is a bit that only those have.
    pub(crate) const SHARP: Threat = Threat::DoubleThree;

    pub(super) fn is_sharp(self) -> bool {
        self >= Threat::SHARP
    }

    pub(crate) fn is_four(self) -> bool {
        self >= Threat::SuspectFour
    }

    pub(super) fn may_be_foul(self) -> bool {
        matches!(self, Threat::Forbidden | Threat::Suspect | Threat::SuspectFour)
    }

    pub(super) fn of(shapes: Crossing, scoring: Scoring) -> Threat {
        let count = |shape| (0..4).filter(|&axis| shapes.on(axis) == shape).count();
        let (fours, open_threes) = (count(Shape::Four) + count(Shape::OpenFour), count(Shape::OpenThree));
        let restricted = scoring == Scoring::Restricted;
        match (fours, open_threes) {
            _ if count(Shape::Five) > 0 => Threat::Five,
            _ if restricted && (fours >= 2 || count(Shape::Foul) > 0) => Threat::Forbidden,
            (0, 2..) if restricted => Threat::Suspect,
            (1, 2..) if restricted => Threat::SuspectFour,
            _ if fours >= 2 || count(Shape::OpenFour) > 0 => Threat::WinningFour,
            (1, 1..) => Threat::FourThree,
            (1, 0) if count(Shape::Three) > 0 => Threat::FourAndMore,
            (1, 0) => Threat::Four,
            (_, 2..) => Threat::DoubleThree,
            (_, 1) => Threat::OpenThree,
            _ => Threat::None,
        }
    }
}
