//! Which game is played on which board, and the geometry that follows from it.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use crate::{Cell, Move, Side};

/// A game, apart from the size of its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Five or more in a row on hexagons; each stone must touch another.
    Hexabang,
    /// Hexabang whose opening stone may not be on the border.
    HexabangInner,
    /// Five or more in a row.
    Gomoku,
    /// Exactly five in a row.
    GomokuExact,
    /// Five in a row with moves that are forbidden to the first player.
    Renju,
    /// Four in a row with falling stones.
    ConnectFour,
    /// Flanked discs flip, and more discs win.
    Othello,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Variant] = &[
        Variant::Hexabang,
        Variant::HexabangInner,
        Variant::Gomoku,
        Variant::GomokuExact,
        Variant::Renju,
        Variant::ConnectFour,
        Variant::Othello,
    ];

    /// Its name in requests, records and commands.
    pub const fn name(self) -> &'static str {
        match self {
            Variant::Hexabang => "hexabang",
            Variant::HexabangInner => "hexabang-inner",
            Variant::Gomoku => "gomoku",
            Variant::GomokuExact => "gomoku-exact",
            Variant::Renju => "renju",
            Variant::ConnectFour => "connect4",
            Variant::Othello => "othello",
        }
    }

    /// Its name for people.
    pub const fn title(self) -> &'static str {
        match self {
            Variant::Hexabang => "Hexabang",
            Variant::HexabangInner => "Hexabang, inner opening",
            Variant::Gomoku => "Gomoku",
            Variant::GomokuExact => "Gomoku, exactly five",
            Variant::Renju => "Renju",
            Variant::ConnectFour => "Connect Four",
            Variant::Othello => "Othello",
        }
    }

    /// Its rules in a sentence.
    pub const fn summary(self) -> &'static str {
        match self {
            Variant::Hexabang => "Five in a row wins; every stone after the first must touch another.",
            Variant::HexabangInner => "Hexabang, but the opening stone may not be on the border.",
            Variant::Gomoku => "Five or more in a row wins, across, down or diagonally.",
            Variant::GomokuExact => "Exactly five in a row wins; a longer run wins nothing.",
            Variant::Renju => "Five in a row wins; black may not make two threes, two fours or an overline.",
            Variant::ConnectFour => "Stones fall down their column; four in a row wins.",
            Variant::Othello => "Flank the other side's discs to flip them; more discs win.",
        }
    }

    /// The width and height that its bare name stands for.
    pub const fn default_size(self) -> (u8, u8) {
        match self {
            Variant::ConnectFour => (7, 6),
            Variant::Othello => (8, 8),
            _ => (15, 15),
        }
    }

    /// The lengths that a side of the board may have. Othello's must also be even.
    pub const fn side_lengths(self) -> RangeInclusive<u8> {
        match self {
            Variant::ConnectFour | Variant::Othello => 4..=16,
            Variant::Renju => 5..=64,
            _ => 3..=64,
        }
    }

    /// Whether the cells are hexagons, with rows 2, 4, 6, ... half a cell to the right.
    pub const fn is_hexagonal(self) -> bool {
        matches!(self, Variant::Hexabang | Variant::HexabangInner)
    }

    /// The colour that `side` plays.
    pub const fn colour(self, side: Side) -> &'static str {
        let colours = match self {
            Variant::Hexabang | Variant::HexabangInner => ["white", "black"],
            Variant::ConnectFour => ["red", "yellow"],
            _ => ["black", "white"],
        };
        colours[side.index()]
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Variant {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Variant, RulesError> {
        let name = if name.eq_ignore_ascii_case("reversi") { "othello" } else { name };
        let known = Variant::ALL.iter().find(|variant| name.eq_ignore_ascii_case(variant.name()));
        known.copied().ok_or(RulesError::UnknownGame)
    }
}

/// The extent of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Size {
    /// So many columns and rows.
    Bounded {
        /// The number of columns.
        width: u8,
        /// The number of rows.
        height: u8,
    },
    /// Signed 32-bit coordinates that wrap round at their ends.
    Unbounded,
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
    let even = if variant == Variant::Othello { "an even number of " } else { "" };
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
    /// Checks that `variant` is played at `size`.
    pub fn new(variant: Variant, size: Size) -> Result<Rules, RulesError> {
        let fits = |length: u8| {
            variant.side_lengths().contains(&length)
                && (variant != Variant::Othello || length.is_multiple_of(2))
        };
        let supported = match size {
            Size::Bounded { width, height } => fits(width) && fits(height),
            Size::Unbounded => variant == Variant::Gomoku,
        };
        if supported { Ok(Rules { variant, size }) } else { Err(RulesError::UnsupportedSize(variant)) }
    }

    /// The game.
    pub const fn variant(self) -> Variant {
        self.variant
    }

    /// The board.
    pub const fn size(self) -> Size {
        self.size
    }

    /// The width and height, unless the board is unbounded.
    pub const fn dimensions(self) -> Option<(i32, i32)> {
        match self.size {
            Size::Bounded { width, height } => Some((width as i32, height as i32)),
            Size::Unbounded => None,
        }
    }

    /// Whether the lowest row number is drawn on top, as opposed to at the bottom.
    pub const fn first_row_on_top(self) -> bool {
        self.variant.is_hexagonal() || matches!(self.variant, Variant::Othello) || self.dimensions().is_none()
    }

    /// Whether `cell` is on the board.
    pub fn contains(self, cell: Cell) -> bool {
        self.dimensions()
            .is_none_or(|(width, height)| (0..width).contains(&cell.x) && (0..height).contains(&cell.y))
    }

    /// The move that a player means by pointing at `cell`. In Connect Four that is its column.
    pub fn move_at(self, cell: Cell) -> Move {
        match (self.variant, self.size) {
            (Variant::ConnectFour, _) => Move::Drop(cell.x.try_into().unwrap_or(u8::MAX)),
            (_, Size::Unbounded) => Move::Point(cell),
            _ => Move::Place(cell),
        }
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

    /// The shortest run that wins a line game.
    pub(crate) fn winning_length(self) -> usize {
        if self.variant == Variant::ConnectFour { 4 } else { 5 }
    }

    /// Whether a run that is longer than five wins for `side`.
    pub(crate) fn overline_wins(self, side: Side) -> bool {
        !matches!((self.variant, side), (Variant::GomokuExact, _) | (Variant::Renju, Side::First))
    }
}

impl From<Variant> for Rules {
    fn from(variant: Variant) -> Rules {
        let (width, height) = variant.default_size();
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
        f.pad(&match self.size {
            Size::Bounded { width, height } => format!("{}:{width}x{height}", self.variant),
            Size::Unbounded => format!("{}:unbounded", self.variant),
        })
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
