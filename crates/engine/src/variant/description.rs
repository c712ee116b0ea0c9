//! The terms in which a game is described.
//!
//! The enums are exhaustive on purpose. A game that needs a new value does not compile until the rules, the
//! search and every front end say what that value means to them.

use crate::Size;

/// All that sets one game apart from the others.
#[derive(Debug)]
pub struct Description {
    /// Its name for people.
    pub title: &'static str,
    /// Its rules in a sentence.
    pub summary: &'static str,
    /// The first player's colour, and the second's.
    pub colours: [&'static str; 2],
    /// The width and height that its bare name stands for.
    pub default_size: (u8, u8),
    pub shortest_side: u8,
    pub longest_side: u8,
    /// The length of a side is a multiple of this.
    pub side_step: u8,
    pub may_be_unbounded: bool,
    /// The sizes that a menu offers.
    pub presets: &'static [Size],
    pub look: Look,
    pub placement: Placement,
    pub goal: Goal,
    /// Whether Renju's fouls are forbidden to the first player. Such a game also lets a player pass.
    pub has_fouls: bool,
    pub family: Family,
}

/// What a board is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Hexagons, with rows 2, 4, 6, ... half a cell to the right.
    Hex,
    /// The crossings of a grid.
    Grid,
    /// An upright frame with holes.
    Frame,
    /// Squares of felt.
    Felt,
}

/// Where a stone may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// On any empty cell.
    Anywhere,
    /// Next to another stone, once there is one.
    Touching { opens_on_border: bool },
    /// On the lowest empty cell of a column.
    Falling,
    /// Where it flanks discs of the other side, which flip. The game starts with four discs, and a player
    /// who has no such cell passes.
    Flanking,
}

/// How a game is won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// By an unbroken run of stones.
    Line {
        length: usize,
        /// Whether a longer run wins too, for the first player and for the second.
        overline_wins: [bool; 2],
    },
    /// By having more discs when neither side can move.
    MoreDiscs,
}

/// Games that share a tuned board and a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Five in a row, on squares or hexagons.
    Five,
    ConnectFour,
    Othello,
}
