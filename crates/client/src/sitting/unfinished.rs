//! Unfinished games, kept for `--resume`: a JSON record each, with its players and settings as extra keys.
//! Each has its own file, so that neither a new game nor a second terminal overwrites one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io, process};

use anyhow::Context;
use hexabang_engine::Side;
use hexabang_records::Record;
use hexabang_table::{Player, Referee};
use serde_json::{Value, json};

use super::Collection;

const MOST_KEPT: usize = 20;
const EXTENSION: &str = "jsonl";

/// A game that was left before its end.
pub(crate) struct Unfinished {
    path: PathBuf,
    record: Record,
}

impl Unfinished {
    /// The one that was played last.
    pub(crate) fn latest() -> anyhow::Result<Self> {
        let path = oldest_first(&folder()?).pop().context("there is no unfinished game to resume")?;
        let record = hexabang_records::load(&path, None)?.swap_remove(0);
        Ok(Self { path, record })
    }

    /// The game as it would be saved.
    pub(super) fn origin(&self) -> Record {
        let mut record = self.record.clone();
        record.extra = self.key("extra").as_object().cloned().unwrap_or_default();
        record
    }

    pub(crate) fn player(&self, side: Side) -> anyhow::Result<Player> {
        let description = self.key("players")[side.index()].as_str();
        let description =
            description.with_context(|| format!("{} does not describe it", self.path.display()))?;
        let folder = path_from_json(&self.key("folders")[side.index()]).filter(|folder| folder.is_dir());
        Ok(Player::parse_in(description, folder)?)
    }

    pub(crate) fn clock(&self, side: Side) -> Option<Duration> {
        self.key("clocks")[side.index()].as_u64().map(Duration::from_millis)
    }

    pub(crate) fn move_limit(&self) -> Option<usize> {
        self.key("move-limit").as_u64()?.try_into().ok()
    }

    pub(super) fn save_path(&self) -> Option<PathBuf> {
        path_from_json(&self.key("save")["path"])
    }

    pub(super) fn save_index(&self) -> Option<usize> {
        self.key("save")["index"].as_u64()?.try_into().ok()
    }

    fn key(&self, name: &str) -> &Value {
        self.record.extra.get(name).unwrap_or(&Value::Null)
    }

    pub(super) fn into_slot(self) -> Slot {
        Slot(Some(self.path))
    }
}

/// The file of the present game, once it has one.
#[derive(Default)]
pub(super) struct Slot(Option<PathBuf>);

impl Slot {
    pub(super) fn write(
        &mut self,
        referee: &Referee,
        origin: &Record,
        save: Option<&Collection>,
        move_limit: usize,
    ) -> anyhow::Result<()> {
        let players = Side::BOTH.map(|side| referee.player(side).to_string());
        let clocks = Side::BOTH.map(|side| referee.clock(side).map(|left| left.as_millis() as u64));
        let folders =
            Side::BOTH.map(|side| path_to_json(referee.player(side).folder().unwrap_or(Path::new("."))));
        let save = save.map(|file| json!({ "path": path_to_json(file.path()), "index": file.index() }));
        let keys = [
            ("players", json!(players)),
            ("clocks", json!(clocks)),
            ("folders", json!(folders)),
            ("move-limit", json!(move_limit)),
            ("save", json!(save)),
            ("extra", json!(origin.extra)),
        ];
        let mut record = referee.record();
        record.extra.extend(keys.map(|(name, value)| (name.to_owned(), value)));
        let path = match &self.0 {
            Some(path) => path,
            None => self.0.insert(fresh_path()?),
        };
        Ok(hexabang_records::save(path, &[record])?)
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
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let of_all_programs = || {
        let in_home = || env::home_dir().map(|home| home.join(".local/state"));
        variable("XDG_STATE_HOME").or_else(|| variable("LOCALAPPDATA")).or_else(in_home)
    };
    let state = variable("HEXABANG_STATE_DIR").or_else(|| Some(of_all_programs()?.join("hexabang")));
    Ok(state.context("there is no home folder; set HEXABANG_STATE_DIR")?.join("unfinished"))
}

fn fresh_path() -> anyhow::Result<PathBuf> {
    let folder = folder()?;
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for stale in oldest_first(&folder).iter().rev().skip(MOST_KEPT - 1) {
        let _ = fs::remove_file(stale);
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(folder.join(format!("{}-{}.{EXTENSION}", now.as_micros(), process::id())))
}

fn oldest_first(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut games: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == EXTENSION)).collect();
    games.sort_by_cached_key(|path| (fs::metadata(path).and_then(|file| file.modified()).ok(), path.clone()));
    games
}
