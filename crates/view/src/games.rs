//! The games as a form offers them.

use hexabang_engine::variant::{self, Goal};
use hexabang_engine::{OpeningRule, Rules, Variant};
use serde::Serialize;

/// How a board is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Look {
    /// Hexagons.
    Hex,
    /// Stones on the crossings of lines.
    Grid,
    /// An upright frame with holes.
    Frame,
    /// Discs on green squares.
    Felt,
}

impl Look {
    /// The look of `variant`.
    pub fn of(variant: Variant) -> Self {
        match variant.description().look {
            variant::Look::Hex => Self::Hex,
            variant::Look::Grid => Self::Grid,
            variant::Look::Frame => Self::Frame,
            variant::Look::Felt => Self::Felt,
        }
    }
}

/// Whether `variant` is won by having more discs, so that people follow their number.
pub fn counts_discs(variant: Variant) -> bool {
    match variant.description().goal {
        Goal::MoreDiscs => true,
        Goal::Line { .. } => false,
    }
}

/// A game, and the sizes at which it is played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GameInfo {
    /// Its name in commands.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// Its rules in a sentence.
    pub summary: &'static str,
    /// How it is drawn.
    pub look: Look,
    /// The colour of each side.
    pub colours: [&'static str; 2],
    /// The usual sizes, as in `15x15` and `unbounded`.
    pub presets: Vec<String>,
    /// The one of them that its bare name stands for.
    pub default_size: String,
    /// The shortest side of a board.
    pub min_side: u8,
    /// The longest.
    pub max_side: u8,
    /// From one length of a side to the next.
    pub side_step: u8,
    /// The opening rules that it can be played under, as in `swap2`.
    pub opening_rules: Vec<String>,
}

impl GameInfo {
    /// Every game.
    pub fn all() -> Vec<Self> {
        Variant::ALL.iter().copied().map(Self::new).collect()
    }

    /// Describes `variant`.
    pub fn new(variant: Variant) -> Self {
        let (description, rules) = (variant.description(), Rules::from(variant));
        let opening_rules = OpeningRule::ALL.iter().filter(|rule| rule.suits(rules));
        Self {
            name: variant.name(),
            title: description.title,
            summary: description.summary,
            look: Look::of(variant),
            colours: description.colours,
            presets: description.presets.iter().map(ToString::to_string).collect(),
            default_size: rules.size().to_string(),
            min_side: description.shortest_side,
            max_side: description.longest_side,
            side_step: description.side_step,
            opening_rules: opening_rules.map(ToString::to_string).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_can_be_played_and_the_default_is_among_them() {
        for game in GameInfo::all() {
            assert!(game.presets.contains(&game.default_size), "{}", game.name);
            for preset in game.presets {
                assert!(format!("{}:{preset}", game.name).parse::<Rules>().is_ok(), "{} {preset}", game.name);
            }
        }
    }
}
