//! Adding a file's games to the person's own, as when an export is restored. The board stays as it is.

use std::collections::HashMap;

use hexabang_records::{Reader, Record};

use crate::listing::matches;
use crate::{Error, Load, Reply, Revision, Session, form};

#[derive(Default)]
struct Tally {
    added: usize,
    known: usize,
    left_out: usize,
    has_more: bool,
}

impl Session {
    /// Hands out each game that is not known yet as a closed document, which its keeper then stores.
    pub(super) fn add_all(&mut self, reader: Reader, file: &Load) -> Result<Reply, Error> {
        // They are counted, because two of a person's games may well have gone the same way.
        let mut known = HashMap::<&str, usize>::new();
        file.known.split(' ').for_each(|likeness| *known.entry(likeness).or_default() += 1);
        let (search, mut tally) =
            (file.search.as_deref().unwrap_or_default().to_lowercase(), Tally::default());
        for record in reader.surviving_bad_games() {
            if record.as_ref().is_ok_and(|record| !matches(record, &search)) {
                continue;
            }
            let Some(revision) = record.ok().and_then(|record| self.revision_of(record)) else {
                tally.left_out += 1;
                continue;
            };
            match known.get_mut(revision.summary.likeness.as_str()) {
                Some(count) if *count > 0 => (*count, tally.known) = (*count - 1, tally.known + 1),
                _ if revision.is_empty() => tally.left_out += 1,
                _ if tally.added == self.resources.bounds.added_games => {
                    tally.has_more = true;
                    break;
                }
                _ => {
                    self.closed.push(Revision { is_worth_keeping: true, ..revision });
                    tally.added += 1;
                }
            }
        }
        Ok(Reply::Accepted { note: Some(tally.in_words()) })
    }

    fn revision_of(&self, record: Record) -> Option<Revision> {
        let document = self.document_of(record, form::default_players()).ok()?;
        Some(document.revision(document.saved()))
    }
}

impl Tally {
    fn in_words(&self) -> String {
        let Self { added, known, left_out, has_more } = *self;
        let sentences = [
            Some(format!("Added to My games: {added}.")),
            (known > 0).then(|| format!("There already: {known}.")),
            (left_out > 0).then(|| format!("Empty, too large or unreadable: {left_out}.")),
            has_more.then(|| "Load the file again to add more.".to_owned()),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}
