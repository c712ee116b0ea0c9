//! The description of each game.

use super::{Description, Family, Goal, Look, Placement, Variant};
use crate::Size;

impl Variant {
    /// All that sets it apart. The type is internal to this project.
    #[inline]
    pub const fn description(self) -> &'static Description {
        match self {
            Variant::Hexabang => &HEXABANG,
            Variant::HexabangInner => &HEXABANG_INNER,
            Variant::Gomoku => &GOMOKU,
            Variant::GomokuExact => &GOMOKU_EXACT,
            Variant::Renju => &RENJU,
            Variant::ConnectFour => &CONNECT_FOUR,
            Variant::Othello => &OTHELLO,
        }
    }
}

const HEXABANG: Description = Description {
    title: "Hexabang",
    summary: "Five in a row wins; every stone after the first must touch another.",
    colours: ["white", "black"],
    default_size: (15, 15),
    shortest_side: 3,
    longest_side: 64,
    side_step: 1,
    may_be_unbounded: false,
    presets: &[size(8, 8), size(10, 10), size(15, 15), size(20, 20)],
    look: Look::Hex,
    placement: Placement::Touching { opens_on_border: true },
    goal: Goal::Line { length: 5, overline_wins: [true, true] },
    has_fouls: false,
    family: Family::Five,
};

const HEXABANG_INNER: Description = Description {
    title: "Hexabang, inner opening",
    summary: "Hexabang, but the opening stone may not be on the border.",
    placement: Placement::Touching { opens_on_border: false },
    ..HEXABANG
};

const GOMOKU: Description = Description {
    title: "Gomoku",
    summary: "Five or more in a row wins, across, down or diagonally.",
    colours: ["black", "white"],
    may_be_unbounded: true,
    presets: &[size(8, 8), size(10, 10), size(15, 15), size(20, 20), Size::Unbounded],
    look: Look::Grid,
    placement: Placement::Anywhere,
    ..HEXABANG
};

const GOMOKU_EXACT: Description = Description {
    title: "Gomoku, exactly five",
    summary: "Exactly five in a row wins; a longer run wins nothing.",
    may_be_unbounded: false,
    presets: HEXABANG.presets,
    goal: Goal::Line { length: 5, overline_wins: [false, false] },
    ..GOMOKU
};

const RENJU: Description = Description {
    title: "Renju",
    summary: "Five in a row wins; black may not make two threes, two fours or an overline.",
    shortest_side: 5,
    goal: Goal::Line { length: 5, overline_wins: [false, true] },
    has_fouls: true,
    ..GOMOKU_EXACT
};

const CONNECT_FOUR: Description = Description {
    title: "Connect Four",
    summary: "Stones fall down their column; four in a row wins.",
    colours: ["red", "yellow"],
    default_size: (7, 6),
    shortest_side: 4,
    longest_side: 16,
    side_step: 1,
    may_be_unbounded: false,
    presets: &[size(6, 5), size(7, 6), size(8, 7), size(9, 7), size(10, 8)],
    look: Look::Frame,
    placement: Placement::Falling,
    goal: Goal::Line { length: 4, overline_wins: [true, true] },
    has_fouls: false,
    family: Family::ConnectFour,
};

const OTHELLO: Description = Description {
    title: "Othello",
    summary: "Flank the other side's discs to flip them; more discs win.",
    colours: ["black", "white"],
    default_size: (8, 8),
    shortest_side: 4,
    longest_side: 16,
    side_step: 2,
    may_be_unbounded: false,
    presets: &[size(6, 6), size(8, 8), size(10, 10)],
    look: Look::Felt,
    placement: Placement::Flanking,
    goal: Goal::MoreDiscs,
    has_fouls: false,
    family: Family::Othello,
};

const fn size(width: u8, height: u8) -> Size {
    Size::Bounded { width, height }
}

#[cfg(test)]
mod tests {
    use crate::{Rules, Variant};

    #[test]
    fn every_preset_can_be_played_and_the_default_is_among_them() {
        for &variant in Variant::ALL {
            let presets = variant.description().presets;
            assert!(presets.contains(&Rules::from(variant).size()), "{variant}");
            assert!(presets.iter().all(|&size| Rules::new(variant, size).is_ok()), "{variant}");
        }
    }
}
