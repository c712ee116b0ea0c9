//! Which game is played on which board, and the geometry that follows from it.

use std::{fmt, str::FromStr};

use crate::{
    Cell, Move, Side, Variant,
    variant::{Description, Goal, Look, Placement},
};

/// The extent of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Size {
    Bounded {
        width: u8,
        height: u8,
    },
    /// Signed 32-bit coordinates that wrap round at their ends.
    Unbounded,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Size::Bounded { width, height } => f.pad(&format!("{width}x{height}")),
            Size::Unbounded => f.pad("unbounded"),
        }
    }
}

/// Why a game cannot be played as it was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No variant has that name.
    #[error("unknown game; the games are {}", variant_names())]
    UnknownGame,
    /// The text after the colon is not a size.
    #[error("a size is WIDTHxHEIGHT, such as 15x15")]
    MalformedSize,
    /// The variant is not played at that size.
    #[error("{}", size_rule(*.0))]
    UnsupportedSize(Variant),
}

fn variant_names() -> String {
    Variant::ALL.iter().map(|variant| variant.name()).collect::<Vec<_>>().join(", ")
}

fn size_rule(variant: Variant) -> String {
    let (least, most) = variant.side_lengths().into_inner();
    let even = if variant.description().side_step == 2 { "an even number of " } else { "" };
    format!("{variant} takes {even}{least} to {most} cells a side")
}

/// A variant on a board that it can be played on. It is written `NAME` or `NAME:WIDTHxHEIGHT`.
///
/// ```
/// use hexabang_engine::Rules;
///
/// assert_eq!("Reversi".parse::<Rules>()?.to_string(), "othello:8x8");
/// assert!("othello:7x7".parse::<Rules>().is_err());
/// # Ok::<(), hexabang_engine::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    variant: Variant,
    size: Size,
}

/// One step along a line. On hexagons it is in axial coordinates.
pub(crate) type Axis = (i32, i32);

impl Rules {
    /// The width and height, unless the board is unbounded.
    pub const fn dimensions(self) -> Option<(i32, i32)> {
        match self.size {
            Size::Bounded { width, height } => Some((width as i32, height as i32)),
            Size::Unbounded => None,
        }
    }
}

#[doc(hidden)]
impl Rules {
    /// Checks that `variant` is played at `size`.
    pub fn new(variant: Variant, size: Size) -> Result<Rules, RulesError> {
        let &Description { side_step, may_be_unbounded, .. } = variant.description();
        let fits = |length: u8| variant.side_lengths().contains(&length) && length.is_multiple_of(side_step);
        let supported = match size {
            Size::Bounded { width, height } => fits(width) && fits(height),
            Size::Unbounded => may_be_unbounded,
        };
        if supported { Ok(Rules { variant, size }) } else { Err(RulesError::UnsupportedSize(variant)) }
    }

    pub const fn variant(self) -> Variant {
        self.variant
    }

    #[inline]
    pub const fn description(self) -> &'static Description {
        self.variant.description()
    }

    pub const fn size(self) -> Size {
        self.size
    }

    /// Whether the lowest row number is drawn on top, as opposed to at the bottom.
    pub const fn first_row_on_top(self) -> bool {
        match self.description().look {
            Look::Hex | Look::Felt => true,
            Look::Grid | Look::Frame => self.dimensions().is_none(),
        }
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.dimensions()
            .is_none_or(|(width, height)| (0..width).contains(&cell.x) && (0..height).contains(&cell.y))
    }

    /// The move that a player means by pointing at `cell`. In Connect Four that is its column.
    pub fn move_at(self, cell: Cell) -> Move {
        match self.size {
            _ if self.has_falling_stones() => Move::Drop(cell.x.try_into().unwrap_or(u8::MAX)),
            Size::Unbounded => Move::Point(cell),
            Size::Bounded { .. } => Move::Place(cell),
        }
    }

    pub(crate) fn has_falling_stones(self) -> bool {
        self.description().placement == Placement::Falling
    }

    pub(crate) fn has_flipping_discs(self) -> bool {
        self.description().placement == Placement::Flanking
    }

    /// How `cell` is written: `h8`, or `3:-4` on the unbounded board.
    pub fn cell_name(self, cell: Cell) -> String {
        if self.size == Size::Unbounded { Move::Point(cell) } else { Move::Place(cell) }.to_string()
    }

    /// Every cell of a bounded board, row by row.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        let (width, height) = self.dimensions().unwrap_or_default();
        (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    pub(crate) fn centre(self) -> Cell {
        let (width, height) = self.dimensions().unwrap_or_default();
        Cell::new(width / 2, height / 2)
    }

    pub(crate) fn is_on_border(self, cell: Cell) -> bool {
        self.dimensions().is_some_and(|(width, height)| {
            [0, width - 1].contains(&cell.x) || [0, height - 1].contains(&cell.y)
        })
    }

    /// In axial coordinates a hex board is a square one with a diagonal missing.
    pub(crate) fn axes(self) -> &'static [Axis] {
        const AXES: [Axis; 4] = [(1, 0), (0, 1), (-1, 1), (1, 1)];
        if self.variant.is_hexagonal() { &AXES[..3] } else { &AXES }
    }

    /// The cell `distance` steps along `axis`, which may be off the board.
    pub(crate) fn step(self, from: Cell, (dx, dy): Axis, distance: i32) -> Cell {
        let (x, y) = (from.x.wrapping_add(dx * distance), from.y.wrapping_add(dy * distance));
        // Every second row of hexagons shifts the axial columns by one.
        let shift = if self.variant.is_hexagonal() { (y >> 1) - (from.y >> 1) } else { 0 };
        Cell::new(x.wrapping_add(shift), y)
    }

    /// The cells on the board that are one step from `cell`.
    pub(crate) fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let both_ways = move |&axis| [self.step(cell, axis, 1), self.step(cell, axis, -1)];
        self.axes().iter().flat_map(both_ways).filter(move |&near| self.contains(near))
    }

    /// The shortest run that wins. In a game of discs no run is long enough.
    pub(crate) fn winning_length(self) -> usize {
        match self.description().goal {
            Goal::Line { length, .. } => length,
            Goal::MoreDiscs => usize::MAX,
        }
    }

    /// Whether a longer run wins too for `side`.
    pub(crate) fn overline_wins(self, side: Side) -> bool {
        matches!(self.description().goal, Goal::Line { overline_wins, .. } if overline_wins[side.index()])
    }
}

impl From<Variant> for Rules {
    fn from(variant: Variant) -> Rules {
        let (width, height) = variant.description().default_size;
        Rules { variant, size: Size::Bounded { width, height } }
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Variant::Hexabang.into()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.variant, self.size))
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Rules, RulesError> {
        let Some((name, size)) = text.split_once(':') else {
            return text.parse::<Variant>().map(Rules::from);
        };
        Rules::new(name.parse()?, parse_size(size).ok_or(RulesError::MalformedSize)?)
    }
}

fn parse_size(text: &str) -> Option<Size> {
    if text.eq_ignore_ascii_case("unbounded") {
        return Some(Size::Unbounded);
    }
    // A number that overflows is well formed, only too large for any game.
    let length = |digits: &str| {
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
            .then(|| digits.parse().unwrap_or(u8::MAX))
    };
    let (width, height) = text.split_once(['x', 'X'])?;
    Some(Size::Bounded { width: length(width)?, height: length(height)? })
}
