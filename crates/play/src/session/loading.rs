//! Opening a file or a position's text. Only bytes pass through here, never a path.

use hexabang_engine::{Outcome, Rules, Side};
use hexabang_records::{Encoding, Format, Reader, Record};
use hexabang_view::printable;

use crate::command::LoadOption;
use crate::error::within;
use crate::names::name_in;
use crate::{Document, Error, Reply, Session, position_text};

/// The most games of one file that are offered to choose from.
const MOST_OFFERED: usize = 500;

impl Session {
    pub(super) fn load(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        index: Option<usize>,
        game: Option<String>,
        encoding: Option<String>,
    ) -> Result<Reply, Error> {
        let bounds = self.resources.bounds;
        within("a file's size in bytes", bytes.len(), 0..=bounds.file_bytes)?;
        let encoding = encoding.map(|name| name.parse()).transpose()?;
        if let Ok(text) = hexabang_records::decode(&bytes, encoding)
            && position_text::is_position(&text)
        {
            return self.open_position(&text);
        }
        // The present rules only suggest a size. They never decide which game a file holds.
        let reader = Reader::from_bytes(bytes, Format::from_path(name).ok(), Some(self.document.rules()))?;
        let reader = reader.with_encoding(encoding)?;
        // Pasted moves that fit no game were most likely meant for the present one.
        let explain = |unfit| {
            let mut as_present = reader.again(Some(self.document.rules())).take(1);
            as_present.find_map(Result::err).filter(|_| name.is_empty()).unwrap_or(unfit)
        };
        let rules = match &game {
            Some(chosen) => Some(chosen.parse()?),
            None => match reader.rules_that_fit().map_err(explain)?[..] {
                [] => None,
                [only] => Some(only),
                ref several => return Ok(ask_for_rules(several, self.document.rules())),
            },
        };
        if index.is_none() && reader.again(rules).nth(1).is_some() {
            return ask_for_game(reader.again(rules), game);
        }
        let mut reader = reader.again(rules);
        let record = reader.nth(index.unwrap_or(0)).ok_or(Error::NoSuch("game in the file"))??;
        bounds.check_values(record.extra.values())?;
        let document = Document::of_file(record, self.document.players.clone(), self.document.terms);
        document.study.store().check_size(bounds.tree_bytes)?;
        self.replace(document)?;
        let omissions = reader.omissions();
        let note =
            (!omissions.is_empty()).then(|| printable(&format!("Left out: {}.", omissions.join("; "))));
        Ok(Reply::Accepted { note })
    }

    pub(super) fn open_position(&mut self, text: &str) -> Result<Reply, Error> {
        within("the length of a position's text", text.len(), 0..=self.resources.bounds.file_bytes)?;
        self.study_position(position_text::read(text)?)
    }
}

/// Turns text that does not fit its encoding into a question. Any other error stays one.
pub(super) fn ask_for_encoding(error: Error) -> Result<Reply, Error> {
    let misfit = if let Error::Record(cause) = &error { cause.undecodable() } else { None };
    let question = format!("At {}. Which encoding is it in?", misfit.ok_or(error)?);
    let option = |(name, users): (&str, &str)| LoadOption {
        label: format!("{users} ({name})"),
        index: None,
        game: None,
        encoding: Some(name.to_owned()),
    };
    Ok(Reply::Choose { question, options: Encoding::USUAL.map(option).into() })
}

fn ask_for_rules(fitting: &[Rules], present: Rules) -> Reply {
    let mut fitting = fitting.to_vec();
    fitting.sort_by_key(|&rules| rules != present);
    let option = |rules: Rules| LoadOption {
        label: format!("{}, {}", rules.variant().title(), rules.size()),
        index: None,
        game: Some(rules.to_string()),
        encoding: None,
    };
    Reply::Choose {
        question: "The moves fit more than one game. Which is it?".to_owned(),
        options: fitting.into_iter().map(option).collect(),
    }
}

fn ask_for_game(mut reader: Reader, game: Option<String>) -> Result<Reply, Error> {
    let mut options = Vec::new();
    for (index, record) in reader.by_ref().take(MOST_OFFERED).enumerate() {
        options.push(LoadOption {
            label: title(index + 1, &record?),
            index: Some(index),
            game: game.clone(),
            encoding: None,
        });
    }
    let question = match reader.next() {
        Some(_) => format!("These are the first {MOST_OFFERED} games of the file. Which one?"),
        None => format!("The file holds {} games. Which one?", options.len()),
    };
    Ok(Reply::Choose { question, options })
}

/// A line by which to pick `record` from among others.
fn title(number: usize, record: &Record) -> String {
    let result = match record.result {
        Some(Outcome::Win(Side::First)) => "1–0",
        Some(Outcome::Win(Side::Second)) => "0–1",
        Some(Outcome::Draw) => "½–½",
        None => "unfinished",
    };
    let [first, second] = Side::BOTH.map(|side| name_in(record, side));
    format!("{number}. {first} – {second}, {result}, {} moves", record.game.moves().len())
}
