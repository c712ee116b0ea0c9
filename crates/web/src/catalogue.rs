//! What the page's forms can offer.

use std::time::Duration;

use hexabang_engine::{OpeningRule, Rules, SearchOptions, Strategy, Variant};
use hexabang_play::MAX_COMMENT;
use hexabang_play::form::DEFAULT_LEVEL;
use hexabang_view::{GameInfo, capitalised};
use serde_json::{Value, json};

use crate::caller::Caller;
use crate::site::Site;

/// The first message on every socket.
pub(crate) fn welcome(site: &Site, caller: &Caller) -> Value {
    let resources = site.resources(caller);
    json!({
        "type": "welcome",
        "games": GameInfo::all(),
        "openings": OpeningRule::ALL.iter().copied().map(opening).collect::<Value>(),
        "strategies": Strategy::ALL.iter().map(|strategy| strategy.name()).collect::<Value>(),
        "defaultStrategy": Strategy::default().name(),
        "defaultLevel": DEFAULT_LEVEL,
        "maxLevel": SearchOptions::LEVELS.end(),
        "maxDepth": SearchOptions::MAX_DEPTH,
        "maxThreads": resources.bounds().threads,
        "maxComment": MAX_COMMENT,
        "maxFileBytes": resources.bounds().file_bytes,
        "generatorPort": site.generator_port,
        "visitor": !caller.is_owner,
        "folder": caller.store.as_ref().map(|store| store.folder().display().to_string()),
        "canInvite": site.public.is_some(),
        "generators": resources.hosted().keys().cloned().collect::<Value>(),
        "expiry": site.public.as_ref().map(|public| in_words(public.games.expiry)),
    })
}

fn opening(rule: OpeningRule) -> Value {
    let suited = Variant::ALL.iter().filter(|&&variant| rule.suits(Rules::from(variant)));
    json!({
        "name": rule.to_string(),
        "title": capitalised(&rule.to_string()),
        "summary": "One player places three stones, and the other chooses a colour.",
        "games": suited.map(|variant| variant.name()).collect::<Value>(),
    })
}

/// In the largest unit that is exact, as in "7 days" and "90 minutes".
fn in_words(time: Duration) -> String {
    let seconds = time.as_secs();
    let units = [("day", 86_400), ("hour", 3_600), ("minute", 60)];
    let (unit, length) =
        units.into_iter().find(|&(_, length)| seconds.is_multiple_of(length)).unwrap_or(("second", 1));
    format!("{} {unit}{}", seconds / length, if seconds == length { "" } else { "s" })
}
