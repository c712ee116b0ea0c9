//! `run.json`: the settings of the match that a folder belongs to.

use std::path::Path;

use serde_json::{Value, json};

use crate::error::Result;
use crate::{Error, Settings};

/// The version of the whole folder's format.
const VERSION: u64 = 1;

/// Kept for the reader's sake: a match may be resumed after an upgrade.
const WRITTEN_BY: &str = "program";

pub(super) fn describe(settings: &Settings) -> Value {
    json!({
        "version": VERSION,
        WRITTEN_BY: concat!("hexabang/", env!("CARGO_PKG_VERSION")),
        "game": settings.rules.to_string(),
        "players": settings.entrants().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "schedule": settings.schedule,
        "games": settings.games,
        "sprt": settings.sprt,
        "openings": settings.openings.describe(),
        "seed": settings.seed,
        "margin": settings.margin.as_millis() as u64,
        "move-limit": settings.move_limit,
    })
}

/// Each way in which the description `text`, read from `path`, differs from `settings`.
pub(super) fn differences(path: &Path, text: &str, settings: &Settings) -> Result<Vec<String>> {
    let mut stored: Value = serde_json::from_str(text).map_err(|error| Error::invalid(path, error))?;
    match stored["version"].as_u64() {
        Some(VERSION) => {}
        Some(VERSION..) => return Err(Error::invalid(path, "it was written by a newer version of hexabang")),
        _ => return Err(Error::invalid(path, "it does not describe a match")),
    }
    let asked = describe(settings);
    let is_longer = match (stored["games"].as_u64(), settings.games) {
        (Some(stored), Some(asked)) => asked as u64 > stored,
        (stored, _) => stored.is_some(),
    };
    if settings.extend && is_longer {
        stored["games"] = asked["games"].clone();
    }
    let settings = asked.as_object().into_iter().flatten().filter(|(key, _)| *key != WRITTEN_BY);
    let changed = settings.filter(|&(key, value)| stored[key] != *value);
    Ok(changed.map(|(key, value)| format!("{key} was {}, not {value}", stored[key])).collect())
}
