//! The game as a record, and records as games. Only bytes pass through here, never a path.

use hexabang_engine::{Outcome, Rules, Side};
use hexabang_records::{Encoding, Format, Reader, Record, Tree};
use hexabang_table::Player;
use hexabang_view::{colour, printable};

use crate::form::{is_default_for_generator, tidy_name, within};
use crate::study::shared_moves;
use crate::{Error, LoadOption, Reply, Session, Start, position_text};

/// The most games of one file that are offered to choose from.
const MOST_OFFERED: usize = 500;

impl Session {
    /// The game with its variations. One that nobody has played on comes back as it was found.
    pub fn record(&self) -> Record {
        let mut record = self.game_record();
        let tree = self.study.tree().clone();
        match self.is_study() {
            true => record.set_tree(tree),
            false => record.set_variations(tree),
        }
        record
    }

    /// What `format` would not keep of the game, as a sentence.
    pub fn drops(&self, format: Format) -> Option<String> {
        format.loss_note(format.losses(&self.record()))
    }

    /// The game without its variations.
    pub(super) fn game_record(&self) -> Record {
        let mut record = match &self.origin {
            Some(origin) if !self.is_touched && (self.is_study || !origin.game.moves().is_empty()) => {
                origin.clone()
            }
            _ if self.is_study => Record::new(self.game.clone(), "", ""),
            Some(origin) => played_on(origin, self.referee.record()),
            None => self.referee.record(),
        };
        record.set_variations(Tree::new(&record.game));
        record
    }

    pub(super) fn save(&self, extension: &str) -> Result<Reply, Error> {
        let format = Format::ALL.iter().find(|format| format.extension() == extension);
        let format = *format.ok_or(Error::NoSuch("format"))?;
        Ok(Reply::File {
            name: format!("{}.{extension}", self.game.rules().variant()),
            text: hexabang_records::write(&[self.record()], format)?,
            drops: self.drops(format),
        })
    }

    pub(super) fn load(
        &mut self,
        name: &str,
        bytes: Vec<u8>,
        index: Option<usize>,
        game: Option<String>,
        encoding: Option<String>,
    ) -> Result<Reply, Error> {
        let bounds = self.resources.bounds();
        within("a file's size in bytes", bytes.len(), 0..=bounds.file_bytes)?;
        let encoding = encoding.map(|name| name.parse()).transpose()?;
        if let Ok(text) = hexabang_records::decode(&bytes, encoding)
            && position_text::is_position(&text)
        {
            return self.open_position(&text);
        }
        // The present rules only suggest a size. They never decide which game a file holds.
        let reader = Reader::from_bytes(bytes, Format::from_path(name).ok(), Some(self.game.rules()))?;
        let reader = reader.with_encoding(encoding)?;
        let rules = match &game {
            Some(chosen) => Some(chosen.parse()?),
            None => match reader.rules_that_fit()?[..] {
                [] => None,
                [only] => Some(only),
                ref several => return Ok(ask_for_rules(several, self.game.rules())),
            },
        };
        if index.is_none() && reader.again(rules).nth(1).is_some() {
            return ask_for_game(reader.again(rules), game);
        }
        let mut reader = reader.again(rules);
        let record = reader.nth(index.unwrap_or(0)).ok_or(Error::NoSuch("game in the file"))??;
        bounds.check_values(record.extra.values())?;
        let start = self.start_of(record);
        start.study.iter().try_for_each(|study| study.store().check_size(bounds.tree_bytes))?;
        self.replace(start)?;
        let omissions = reader.omissions();
        let note =
            (!omissions.is_empty()).then(|| printable(&format!("Left out: {}.", omissions.join("; "))));
        Ok(Reply::Accepted { note })
    }

    pub(super) fn open_position(&mut self, text: &str) -> Result<Reply, Error> {
        within("the length of a position's text", text.len(), 0..=self.resources.bounds().file_bytes)?;
        self.study_position(&position_text::read(text)?).map(|()| Reply::Accepted { note: None })
    }

    /// Seats the present players for `record`.
    fn start_of(&self, record: Record) -> Start {
        let players = seated_as_in(&record, self.players.clone());
        let is_annotated = record.tree() != Tree::new(&record.game) || record.game.moves().is_empty();
        let is_study = is_annotated && record.result.is_none() && !is_own_game(&record, &players);
        let opener = record.opener().unwrap_or(Side::First);
        let [a, b] = [opener, !opener].map(|side| tidy_name(record.name(side)));
        let are_human = players.iter().all(Player::is_human);
        let guests = a.zip(b).filter(|_| are_human).map(<[String; 2]>::from);
        let mut start = self.next_game(record.game.rules(), players).with_record(record);
        start.setup.paused = !start.players.iter().any(Player::is_human);
        Start { is_study, guests, ..start }
    }
}

/// `record` with the further keys of the `origin` that it has been played on from.
fn played_on(origin: &Record, mut record: Record) -> Record {
    let mut kept = origin.clone();
    // This drops the keys that were true of the old moves only.
    kept.set_tree(Tree::new(&record.game));
    kept.set_opening_rule(None);
    kept.set_opener(None);
    let mut scores = origin.scores();
    scores.truncate(shared_moves(origin.game.moves(), record.game.moves()));
    scores.resize(record.game.moves().len(), None);
    kept.extra.append(&mut record.extra);
    record.extra = kept.extra;
    record.set_scores(scores);
    record
}

/// `players` by colour, for going on with `record`. They keep their colours unless its names say otherwise.
pub fn seated_as_in(record: &Record, mut players: [Player; 2]) -> [Player; 2] {
    if likeness(record, [&players[1], &players[0]]) > likeness(record, players.each_ref()) {
        players.reverse();
    }
    players
}

/// Whether `record` looks like a game of these players, with either colours.
pub(super) fn is_own_game(record: &Record, [one, other]: &[Player; 2]) -> bool {
    likeness(record, [one, other]).max(likeness(record, [other, one])) > 0
}

/// How well the names of `record` suit `players`, who are by colour.
fn likeness(record: &Record, players: [&Player; 2]) -> usize {
    let points = |side: Side| {
        let (name, player) = (record.name(side), players[side.index()]);
        let kind = name.split(',').next().unwrap_or_default();
        let suits_kind = match player.is_human() {
            true => kind == "human",
            false => kind == "ai" || is_default_for_generator(name),
        };
        2 * usize::from(name == player.label()) + usize::from(suits_kind)
    };
    Side::BOTH.into_iter().map(points).sum()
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

/// What to call a player of `record`.
pub(crate) fn name_in(record: &Record, side: Side) -> String {
    tidy_name(record.name(side)).unwrap_or_else(|| colour(record.game.rules().variant(), side))
}
