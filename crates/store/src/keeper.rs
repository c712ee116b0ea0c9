//! Writing one session's documents as they change, while others may have the same games open.
//!
//! A file is replaced only if its fingerprint is still the one that this keeper last saw there. Otherwise what the
//! person has entered here becomes a new game. `page/games/keeper.js` does the same in a browser's storage.

use std::collections::HashMap;
use std::io;
use std::sync::{MutexGuard, PoisonError};
use std::time::SystemTime;

use hexabang_play::{Id, Revision};
use serde::Serialize;
use serde_json::Value;

use crate::{Entry, Header, Store};

#[derive(Debug)]
pub struct Keeper {
    store: Store,
    slots: HashMap<Id, Slot>,
}

/// Where a document is kept.
#[derive(Debug, Default)]
pub(crate) struct Slot {
    id: Option<String>,
    /// The file's fingerprint when it was last read or written here.
    stored: String,
    /// The document's fingerprint at that time. Opening a game on the other board can change how it is spelled.
    own: String,
    /// Its stored form at that time, so that merely opening a game writes nothing.
    session: String,
    /// [`Revision::commands`] at that time.
    commands: u64,
    /// What the terminal keeps with the game, which must outlast a visit to the page.
    front_end: Value,
    /// Waits here for as long as writing fails.
    unwritten: Option<Revision>,
    was_copied: bool,
}

/// How a document stands after [`Keeper::keep`].
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Kept {
    /// Its id, once it is in the store.
    pub id: Option<String>,
    /// The fingerprint that its file has unless somebody else has changed it.
    pub fingerprint: String,
    /// Whether it has just become a new game, because its file had been changed or deleted.
    pub was_copied: bool,
    /// Whether this document itself waits to be written.
    #[serde(skip)]
    pub is_waiting: bool,
    /// Why this document or an earlier one is not stored. The next call tries again.
    pub failure: Option<String>,
}

impl Keeper {
    pub fn new(store: Store) -> Self {
        Self { store, slots: HashMap::new() }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Notes that `opened` comes from the game `id`, which had this `header`.
    pub fn adopt(&mut self, id: String, header: &Header, opened: &Revision) {
        let slot = Slot {
            id: Some(id),
            stored: header.summary.fingerprint.clone(),
            own: opened.summary.fingerprint.clone(),
            session: serde_json::to_string(&opened.saved).unwrap_or_default(),
            commands: opened.commands,
            front_end: opened.saved.front_end.clone(),
            ..Slot::default()
        };
        self.slots.insert(opened.document, slot);
    }

    pub fn has(&self, document: Id) -> bool {
        self.slots.get(&document).is_some_and(|slot| slot.id.is_some())
    }

    /// Writes `revision`, and any earlier document that could not be written.
    pub fn keep(&mut self, revision: Revision) -> Kept {
        let document = revision.document;
        self.slots.entry(document).or_default().unwritten = Some(revision);
        let failure = self.slots.values_mut().filter_map(|slot| slot.flush(&self.store).err()).last();
        let failure = self.store.catch_up().err().or(failure);
        let slot = self.slots.entry(document).or_default();
        Kept {
            id: slot.id.clone(),
            fingerprint: slot.stored.clone(),
            was_copied: std::mem::take(&mut slot.was_copied),
            is_waiting: slot.unwritten.is_some(),
            failure: failure.map(|error| error.to_string()),
        }
    }
}

/// A replaced document that is still unwritten exists nowhere else, so the store takes it on. The open one is
/// left to the front end, which goes on with it.
impl Drop for Keeper {
    fn drop(&mut self) {
        let is_stranded = |slot: &Slot| slot.unwritten.as_ref().is_some_and(|revision| !revision.is_open);
        for slot in std::mem::take(&mut self.slots).into_values().filter(is_stranded) {
            self.store.stranded().push(slot);
        }
    }
}

impl Store {
    /// Writes the documents that keepers had to leave unwritten. Those that fail wait for the next call.
    pub fn catch_up(&self) -> io::Result<()> {
        let mut result = Ok(());
        self.stranded().retain_mut(|slot| slot.flush(self).map_err(|error| result = Err(error)).is_err());
        result
    }

    fn stranded(&self) -> MutexGuard<'_, Vec<Slot>> {
        self.stranded.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Slot {
    fn flush(&mut self, store: &Store) -> io::Result<()> {
        let Some(mut revision) = self.unwritten.take() else { return Ok(()) };
        if revision.saved.front_end.is_null() {
            revision.saved.front_end = self.front_end.clone();
        }
        let written = self.write(store, &revision);
        match written {
            Ok(()) => self.commands = revision.commands,
            Err(_) => self.unwritten = Some(revision),
        }
        written
    }

    fn write(&mut self, store: &Store, revision: &Revision) -> io::Result<()> {
        let session = serde_json::to_string(&revision.saved)?;
        if session == self.session || self.id.is_none() && !revision.is_worth_keeping {
            return Ok(());
        }
        let lock = store.lock()?;
        let has_changed = revision.summary.fingerprint != self.own;
        let header = Header::new(revision.summary.clone(), SystemTime::now());
        let mut entry = Entry { header, record: revision.record.clone(), session };
        // A file that can no longer be read is not ours to replace either.
        let found = self.id.as_ref().and_then(|id| store.header(id).ok()?);
        if let Some(found) = &found {
            entry.header.summary.title.clone_from(&found.summary.title);
        }
        let is_ours = |found: &Header| {
            [&self.stored, &revision.summary.fingerprint].contains(&&found.summary.fingerprint)
        };
        match (&self.id, found.filter(is_ours)) {
            (Some(id), Some(found)) if revision.is_empty() && found.summary.title.is_empty() => {
                lock.remove(id)?;
                self.id = None;
            }
            (Some(id), Some(found)) => {
                if !has_changed {
                    entry.header.changed = found.changed;
                    entry.header.summary.fingerprint = found.summary.fingerprint;
                }
                lock.write(id, &entry)?;
            }
            // A forgotten tab does not deserve a copy for losing on time, nor for being looked at.
            (Some(_), None) if !has_changed || revision.commands == self.commands || revision.is_empty() => {
                return Ok(());
            }
            (Some(_), None) => {
                entry.header.summary.mark_as_copy();
                (self.id, self.was_copied) = (Some(lock.add(&entry)?), true);
            }
            (None, _) => self.id = Some(lock.add(&entry)?),
        }
        (self.stored, self.session) = (entry.header.summary.fingerprint, entry.session);
        self.own.clone_from(&revision.summary.fingerprint);
        Ok(())
    }
}
