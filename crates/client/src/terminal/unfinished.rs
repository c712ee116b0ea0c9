//! What `--resume` takes from the store: an unfinished game, with its place in the `--save` file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Context;
use hexabang_play::Saved;
use hexabang_records::{Collection, Encoding};
use hexabang_store::{Header, Store, state_folder};
use serde_json::{Value, json};

/// A game that was left before its end, on either board.
pub(crate) struct Unfinished {
    pub(crate) saved: Saved,
    pub(super) id: String,
    pub(super) header: Header,
}

impl Unfinished {
    /// The one that was played last, among those that have `name` in their title or a player's name.
    pub(crate) fn latest(name: &str) -> anyhow::Result<Self> {
        let store = Store::in_state_folder(state_folder()?);
        let id = store.latest_unfinished(name)?.with_context(|| match name {
            "" => "there is no unfinished game to resume".to_owned(),
            name => format!("no unfinished game has {name:?} in its title or a player's name"),
        })?;
        let entry = store.read(&id)?;
        let saved = entry.saved().with_context(|| format!("game {id} in {}", store.folder().display()))?;
        Ok(Self { saved, id, header: entry.header })
    }

    pub(super) fn save_path(&self) -> Option<PathBuf> {
        path_from_json(&self.saved.front_end["save"]["path"])
    }

    pub(super) fn save_encoding(&self) -> Option<Encoding> {
        self.saved.front_end["save"]["encoding"].as_str()?.parse().ok()
    }

    pub(super) fn save_index(&self) -> Option<usize> {
        self.saved.front_end["save"]["index"].as_u64()?.try_into().ok()
    }
}

/// The [`Saved::front_end`] from which an [`Unfinished`] finds its place in `save` again.
pub(super) fn front_end(save: Option<&Collection>) -> Value {
    let save = save.map(|file| {
        let encoding = file.encoding().map(|encoding| encoding.to_string());
        json!({ "path": path_to_json(file.path()), "index": file.index(), "encoding": encoding })
    });
    json!({ "save": save })
}

/// The absolute path: as text or, if it is not Unicode, in the system's own units.
fn path_to_json(path: &Path) -> Option<Value> {
    let path = std::path::absolute(path).ok()?;
    Some(path.to_str().map_or_else(|| json!(path.as_os_str()), Value::from))
}

fn path_from_json(value: &Value) -> Option<PathBuf> {
    let in_units = || serde_json::from_value::<OsString>(value.clone()).ok();
    value.as_str().map(OsString::from).or_else(in_units).map(PathBuf::from)
}
