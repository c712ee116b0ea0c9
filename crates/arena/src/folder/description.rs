//! `run.json` and `league.json`: the settings that a folder belongs to.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};

use super::{REPORT, STANDINGS, TOKENS};
use crate::error::Result;
use crate::{Error, Settings};

/// The version of the whole folder's format.
const VERSION: u64 = 1;

const MATCH_FILE: &str = "run.json";
const LEAGUE_FILE: &str = "league.json";

/// Kept for the reader's sake: a folder may be resumed after an upgrade.
const WRITTEN_BY: &str = "program";

pub(crate) struct Description {
    /// `match` or `league`.
    pub(super) noun: &'static str,
    pub(super) file_name: &'static str,
    /// The files that are written beside the games and openings.
    pub(super) outputs: &'static [&'static str],
    pub(super) settings: Value,
    /// Whether the number of games may have grown.
    may_extend: bool,
}

impl Description {
    pub(crate) fn of_match(settings: &Settings) -> Self {
        let mut described = common(settings);
        described["players"] = settings.entrants().iter().map(ToString::to_string).collect();
        described["schedule"] = json!(settings.schedule);
        described["sprt"] = json!(settings.sprt);
        described["margin"] = json!(milliseconds(settings.margin));
        Self {
            noun: "match",
            file_name: MATCH_FILE,
            outputs: &[REPORT],
            settings: described,
            may_extend: settings.extend,
        }
    }

    /// The players are the roster's business, and the margin may have to follow the network.
    pub(crate) fn of_league(settings: &Settings) -> Self {
        let (mut described, limits) = (common(settings), &settings.limits);
        described["time"] = json!(limits.time.map(milliseconds));
        described["clock"] = json!(limits.clock.map(milliseconds));
        described["inc"] = json!(limits.increment.map(milliseconds));
        described["depth"] = json!(limits.depth);
        described["nodes"] = json!(limits.nodes);
        Self {
            noun: "league",
            file_name: LEAGUE_FILE,
            outputs: &[TOKENS, STANDINGS],
            settings: described,
            may_extend: true,
        }
    }

    /// Each way in which the description `text`, read from `path`, differs from this one.
    pub(super) fn differences(&self, path: &Path, text: &str) -> Result<Vec<String>> {
        let mut stored: Value = serde_json::from_str(text).map_err(|error| Error::invalid(path, error))?;
        match stored["version"].as_u64() {
            Some(VERSION) => {}
            Some(VERSION..) => {
                return Err(Error::invalid(path, "it was written by a newer version of hexabang"));
            }
            _ => return Err(Error::invalid(path, format!("it does not describe a {}", self.noun))),
        }
        let is_longer = match (stored["games"].as_u64(), self.settings["games"].as_u64()) {
            (Some(stored), Some(asked)) => asked > stored,
            (stored, _) => stored.is_some(),
        };
        if self.may_extend && is_longer {
            stored["games"] = self.settings["games"].clone();
        }
        let asked = self.settings.as_object().into_iter().flatten().filter(|(key, _)| *key != WRITTEN_BY);
        let changed = asked.filter(|&(key, value)| stored[key] != *value);
        Ok(changed.map(|(key, value)| format!("{key} was {}, not {value}", stored[key])).collect())
    }
}

/// How a folder describes its openings, if it was begun for the same game. What is wrong with the folder shows
/// when it is opened.
pub(crate) fn stored_openings(folder: &Path, settings: &Settings) -> Option<Value> {
    let read = |name| hexabang_records::read_text(folder.join(name), None).ok();
    let text = read(MATCH_FILE).or_else(|| read(LEAGUE_FILE))?;
    let stored = serde_json::from_str::<Value>(&text).ok()?;
    stored.get("openings").filter(|_| stored["game"] == settings.rules.to_string()).cloned()
}

/// A key that an older folder lacks counts as null there.
fn common(settings: &Settings) -> Value {
    json!({
        "version": VERSION,
        WRITTEN_BY: concat!("hexabang/", env!("CARGO_PKG_VERSION")),
        "game": settings.rules.to_string(),
        "games": settings.games,
        "openings": settings.openings.describe(),
        "opening-rule": settings.opening_rule.map(|rule| rule.to_string()),
        "seed": settings.seed,
        "move-limit": settings.move_limit,
    })
}

fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}
