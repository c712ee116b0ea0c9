//! The games as a form offers them.

use hexabang_engine::variant::{Goal, Look};
use hexabang_engine::{OpeningRule, Rules, Variant};
use serde::Serialize;

/// What a page's scripts call the look of `variant`.
pub(crate) fn look(variant: Variant) -> &'static str {
    match variant.description().look {
        Look::Hex => "hex",
        Look::Grid => "grid",
        Look::Frame => "frame",
        Look::Felt => "felt",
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
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    pub look: &'static str,
    pub colours: [&'static str; 2],
    /// The usual sizes, as in `15x15` and `unbounded`.
    pub presets: Vec<String>,
    /// The one of them that its bare name stands for.
    pub default_size: String,
    pub min_side: u8,
    pub max_side: u8,
    /// From one length of a side to the next.
    pub side_step: u8,
    /// The opening rules that it can be played under, as in `swap2`.
    pub opening_rules: Vec<String>,
}

impl GameInfo {
    pub fn all() -> Vec<Self> {
        Variant::ALL.iter().copied().map(Self::new).collect()
    }

    pub fn new(variant: Variant) -> Self {
        let (description, rules) = (variant.description(), Rules::from(variant));
        let opening_rules = OpeningRule::ALL.iter().filter(|rule| rule.suits(rules));
        Self {
            name: variant.name(),
            title: description.title,
            summary: description.summary,
            look: look(variant),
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
