//! Unfinished games, kept for `--resume`: a stored session each, with its place in the `--save` file.
//! Each has its own file, so that neither a new game nor a second terminal overwrites one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs, io, process};

use anyhow::Context;
use hexabang_play::Saved;
use hexabang_records::{Collection, Encoding};
use serde_json::{Value, json};

const EXTENSION: &str = "jsonl";

/// A game that was left before its end.
pub(crate) struct Unfinished {
    pub(crate) saved: Saved,
    pub(super) slot: Slot,
}

impl Unfinished {
    /// The one that was played last.
    pub(crate) fn latest() -> anyhow::Result<Self> {
        let path = latest_in(&folder()?).context("there is no unfinished game to resume")?;
        let read = || anyhow::Ok(Saved::read(serde_json::from_slice(&fs::read(&path)?)?)?);
        let saved = read().with_context(|| path.display().to_string())?;
        Ok(Self { saved, slot: Slot(Some(path)) })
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

/// The file of the present game, once it has one.
#[derive(Default)]
pub(super) struct Slot(Option<PathBuf>);

impl Slot {
    pub(super) fn write(&mut self, mut saved: Saved, save: Option<&Collection>) -> anyhow::Result<()> {
        let save = save.map(|file| {
            let encoding = file.encoding().map(|encoding| encoding.to_string());
            json!({ "path": path_to_json(file.path()), "index": file.index(), "encoding": encoding })
        });
        saved.front_end = json!({ "save": save });
        let path = match &self.0 {
            Some(path) => path,
            None => self.0.insert(fresh_path()?),
        };
        let line = serde_json::to_string(&saved)? + "\n";
        hexabang_records::write_atomically(path, line.as_bytes()).with_context(|| path.display().to_string())
    }

    pub(super) fn clear(&mut self) -> anyhow::Result<()> {
        match self.0.take().map(fs::remove_file) {
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }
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

fn folder() -> anyhow::Result<PathBuf> {
    Ok(state_folder()?.join("unfinished"))
}

/// Where the program keeps what must outlast it.
pub(crate) fn state_folder() -> anyhow::Result<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_all_programs = || {
        let in_home = || env::home_dir().map(|home| home.join(".local/state"));
        variable("XDG_STATE_HOME").or_else(|| variable("LOCALAPPDATA")).or_else(in_home)
    };
    let state = variable("HEXABANG_STATE_DIR").or_else(|| Some(of_all_programs()?.join("hexabang")));
    state.context("there is no home folder; set HEXABANG_STATE_DIR")
}

fn fresh_path() -> anyhow::Result<PathBuf> {
    let folder = folder()?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(folder.join(format!("{}-{}.{EXTENSION}", now.as_micros(), process::id())))
}

fn latest_in(folder: &Path) -> Option<PathBuf> {
    let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    let games = paths.filter(|path| path.extension().is_some_and(|end| end == EXTENSION));
    games.max_by_key(|path| (fs::metadata(path).and_then(|file| file.modified()).ok(), path.clone()))
}
