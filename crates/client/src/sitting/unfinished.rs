//! Unfinished games, kept for `--resume`: a JSON record each, with its players and clocks as extra keys.
//! Each has its own file, so that neither a new game nor a second terminal overwrites one.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io, process};

use anyhow::Context;
use hexabang_engine::{Game, Side};
use hexabang_records::Record;
use hexabang_table::{Player, Referee};
use serde_json::json;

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

    pub(crate) fn game(&self) -> &Game {
        &self.record.game
    }

    pub(crate) fn player(&self, side: Side) -> anyhow::Result<Player> {
        let description = self.record.extra.get("players").and_then(|players| players[side.index()].as_str());
        Ok(description.with_context(|| format!("{} does not describe it", self.path.display()))?.parse()?)
    }

    pub(crate) fn clock(&self, side: Side) -> Option<Duration> {
        self.record.extra.get("clocks")?[side.index()].as_u64().map(Duration::from_millis)
    }

    pub(super) fn into_slot(self) -> Slot {
        Slot(Some(self.path))
    }
}

/// The file of the present game, once it has one.
#[derive(Default)]
pub(super) struct Slot(Option<PathBuf>);

impl Slot {
    pub(super) fn write(&mut self, referee: &Referee) -> anyhow::Result<()> {
        let players = Side::BOTH.map(|side| referee.player(side).to_string());
        let clocks = Side::BOTH.map(|side| referee.clock(side).map(|left| left.as_millis() as u64));
        let mut record = referee.record();
        record.extra.extend([("players".into(), json!(players)), ("clocks".into(), json!(clocks))]);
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
