//! What the new-game dialog can offer.

use hexabang_engine::{Rules, SearchOptions, Side, Size, Strategy, Variant};
use serde::Serialize;

use crate::Config;
use crate::messages::MAX_FILE_BYTES;

const DEFAULT_LEVEL: u8 = 5;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Catalogue {
    games: Vec<GameInfo>,
    strategies: Vec<&'static str>,
    default_strategy: &'static str,
    default_level: u8,
    max_level: u8,
    max_depth: u32,
    max_file_bytes: usize,
    generator_port: u16,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct GameInfo {
    name: &'static str,
    title: &'static str,
    summary: &'static str,
    look: Look,
    colours: [&'static str; 2],
    presets: &'static [&'static str],
    default_size: String,
    min_side: u8,
    max_side: u8,
    side_step: u8,
}

/// How the page draws a board.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Look {
    Hex,
    Grid,
    Frame,
    Felt,
}

impl Catalogue {
    pub(crate) fn new(config: Config) -> Self {
        Self {
            games: Variant::ALL.iter().copied().map(GameInfo::new).collect(),
            strategies: Strategy::ALL.iter().map(|strategy| strategy.name()).collect(),
            default_strategy: Strategy::default().name(),
            default_level: DEFAULT_LEVEL,
            max_level: *SearchOptions::LEVELS.end(),
            max_depth: SearchOptions::MAX_DEPTH,
            max_file_bytes: MAX_FILE_BYTES,
            generator_port: config.generator_port,
        }
    }
}

impl GameInfo {
    fn new(variant: Variant) -> Self {
        let (look, presets): (_, &[_]) = match variant {
            Variant::ConnectFour => (Look::Frame, &["6x5", "7x6", "8x7", "10x8"]),
            Variant::Othello => (Look::Felt, &["6x6", "8x8", "10x10"]),
            Variant::Gomoku => (Look::Grid, &["8x8", "10x10", "15x15", "20x20", "unbounded"]),
            _ => (
                if variant.is_hexagonal() { Look::Hex } else { Look::Grid },
                &["8x8", "10x10", "15x15", "20x20"],
            ),
        };
        let (width, height) = variant.default_size();
        let (min_side, max_side) = variant.side_lengths().into_inner();
        let takes_next_width = Rules::new(variant, Size::Bounded { width: min_side + 1, height }).is_ok();
        Self {
            name: variant.name(),
            title: variant.title(),
            summary: variant.summary(),
            look,
            colours: Side::BOTH.map(|side| variant.colour(side)),
            presets,
            default_size: format!("{width}x{height}"),
            min_side,
            max_side,
            side_step: if takes_next_width { 1 } else { 2 },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_can_be_played_and_the_default_is_among_them() {
        for game in Catalogue::new(Config::default()).games {
            assert!(game.presets.contains(&game.default_size.as_str()), "{}", game.name);
            for preset in game.presets {
                assert!(format!("{}:{preset}", game.name).parse::<Rules>().is_ok(), "{} {preset}", game.name);
            }
        }
    }
}
