//! The games as `replay.js` wants them, as many as there is room for.

use hexabang_engine::Side;
use hexabang_view::{Board, Ending, Replay, printable};
use serde_json::{Value, json};

use crate::Settings;
use crate::played::Played;

/// The size budget for the replays of a match's first games.
const BYTES_FOR_GAMES: usize = 5_000_000;
/// Later forfeits have a budget of their own, since they are the games that people look for.
const BYTES_FOR_FORFEITS: usize = 1_500_000;

#[derive(Debug, Default)]
pub(super) struct Replays {
    /// A comma and an object for each game.
    json: String,
    /// The games up to this one are all there.
    complete: usize,
    later_forfeits: usize,
    later_forfeits_kept: usize,
}

impl Replays {
    /// `number` counts the games of the match from 1.
    pub(super) fn add(&mut self, played: &Played, number: usize) {
        if self.complete + 1 == number && self.keep(played, number, BYTES_FOR_GAMES) {
            self.complete = number;
        } else if played.forfeiter().is_some() {
            let has_room = self.later_forfeits_kept == self.later_forfeits;
            let is_kept = has_room && self.keep(played, number, BYTES_FOR_GAMES + BYTES_FOR_FORFEITS);
            self.later_forfeits += 1;
            self.later_forfeits_kept += usize::from(is_kept);
        }
    }

    fn keep(&mut self, played: &Played, number: usize, room: usize) -> bool {
        let json = for_script(&replay(played, number));
        let fits = self.json.len() + json.len() <= room;
        if fits {
            self.json.extend([",\n", &json]);
        }
        fits
    }

    /// A note on which of the match's `games` were left out of the replays, if any.
    pub(super) fn left_out(&self, games: usize) -> Option<String> {
        let exception = match (self.later_forfeits_kept, self.later_forfeits) {
            (0, _) => String::new(),
            (kept, all) if kept == all => format!(", except for the forfeits among them ({all})"),
            (kept, all) => format!(", except for the first {kept} of the {all} forfeits among them"),
        };
        let first = self.complete + 1;
        (self.complete + self.later_forfeits_kept < games).then(|| {
            format!(
                "To keep this page small, the replays of games {first} to {games} are left out{exception}. \
                 Every game is in games.jsonl: hexabang play --load games.jsonl --number {first} opens one."
            )
        })
    }

    pub(super) fn data(&self, settings: &Settings) -> String {
        let mut common = json!(Board::of(settings.rules));
        common["names"] = settings.names().iter().map(|name| printable(name)).collect();
        format!("[{}{}]", for_script(&common), self.json)
    }
}

fn replay(played: &Played, number: usize) -> Value {
    let ending = Ending::new(&played.record.game, Some(played.outcome), Some(played.reason));
    let fault = played.notes.fault.as_deref().map(|fault| format!(" ({})", printable(fault)));
    let mut replay = json!(Replay::of(&played.record.game));
    replay["number"] = json!(number);
    replay["players"] = json!(played.players());
    replay["score"] = json!(["0–1", "½–½", "1–0"][played.half_points(Side::First)]);
    replay["ending"] = json!(format!("{ending}{}", fault.unwrap_or_default()));
    replay["fault"] = json!(played.forfeiter().is_some());
    replay["opening"] = json!(played.notes.opening);
    replay
}

/// JSON that cannot end the `script` element that holds it.
fn for_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
