//! The ways in which a document begins.

use hexabang_engine::{Game, OpeningRule, Participant, Rules, Side};
use hexabang_records::{Record, Tree};

use super::recording::played_on;
use super::{Activity, Document, Source, Study, shared_moves};
use crate::names::{is_own_game, seated_as_in, tidy_name};
use crate::referee::{Checkpoint, OPENERS_STONES, is_swapped};
use crate::{Error, Id, Player, Referee, Terms};

impl Document {
    /// A game that goes on from `game`. Under an opening rule, the first of `players` opens.
    pub fn new(game: Game, rule: Option<OpeningRule>, players: [Player; 2], terms: Terms) -> Self {
        let mut record = Record::new(game, "", "");
        record.set_opening_rule(rule);
        Self::studying(record, Source::Fresh, players, terms).with_game(None, Checkpoint::default())
    }

    /// The same from the start, if `rule` suits the game.
    pub(crate) fn of_rules(
        rules: Rules,
        rule: Option<OpeningRule>,
        players: [Player; 2],
        terms: Terms,
    ) -> Result<Self, Error> {
        if rule.is_some_and(|rule| !rule.suits(rules)) {
            return Err(Error::UnsuitedOpening);
        }
        Ok(Self::new(Game::new(rules), rule, players, terms))
    }

    /// The game of `record`, with its ending, its variations and its opening rule. `players` are by colour.
    pub fn from_record(record: Record, players: [Player; 2], terms: Terms) -> Self {
        Self::loaded(record, players, terms).with_game(None, Checkpoint::default())
    }

    /// A position to study, with nobody playing.
    pub(crate) fn of_position(game: Game, players: [Player; 2], terms: Terms) -> Self {
        Self::studying(Record::new(game, "", ""), Source::Fresh, players, terms)
    }

    /// What a file becomes when nobody has said who plays it. Somebody else's annotated game is a study, and
    /// two humans go by the file's names.
    pub(crate) fn of_file(record: Record, players: [Player; 2], terms: Terms) -> Self {
        let players = seated_as_in(&record, players);
        let is_annotated = record.tree() != Tree::new(&record.game) || record.game.moves().is_empty();
        if is_annotated && record.result.is_none() && !is_own_game(&record, &players) {
            return Self::loaded(record, players, terms);
        }
        let opener = record.opener().unwrap_or(Side::First);
        let [a, b] = [opener, !opener].map(|side| tidy_name(record.name(side)));
        let names = a.zip(b).filter(|_| players.iter().all(Player::is_human)).map(<[String; 2]>::from);
        let checkpoint =
            Checkpoint { is_paused: !players.iter().any(Player::is_human), ..Default::default() };
        Self::loaded(record, players, terms).with_game(names, checkpoint)
    }

    /// Another game between the same players, with the seats exchanged.
    pub(crate) fn rematch(&self) -> Self {
        let [first, second] = self.players.clone();
        Self::new(Game::new(self.rules()), self.opening_rule(), [second, first], self.terms)
    }

    /// The game going on from `line`, with the clocks and the colours that it had where `line` leaves it. The
    /// moves so far stay as a variation.
    #[must_use]
    pub fn continued_from(&self, line: Game) -> Self {
        let mut past_clocks =
            self.referee().map(|referee| referee.checkpoint().past_clocks).unwrap_or_default();
        past_clocks.truncate(shared_moves(line.moves(), self.moves()) + 1);
        let clocks = past_clocks.last().copied().unwrap_or_default();
        let (length, mut record) = (line.moves().len(), Record::new(line, "", ""));
        // An opening rule cannot go on from the middle of the opener's turn.
        record.set_opening_rule(self.opening_rule().filter(|_| !(1..OPENERS_STONES).contains(&length)));
        record.set_opener(self.record.opener().filter(|_| length >= OPENERS_STONES));
        let checkpoint = Checkpoint { clocks, past_clocks, ..Default::default() };
        self.with_main_line(record, self.players.clone()).with_game(self.guests(), checkpoint)
    }

    /// A game from the position on show.
    pub(crate) fn played_from_here(&self) -> Result<Self, Error> {
        if !self.can_play_from_here() {
            return Err(Error::NotPlayableFromHere);
        }
        let (line, mut players) = (self.study.shown().clone(), self.players.clone());
        if !self.is_study() && self.unseated_record().is_none_or(|record| is_own_game(record, &players)) {
            return Ok(self.continued_from(line));
        }
        // Nobody has a colour yet, so a lone human gets the move.
        if [line.turn(), !line.turn()].map(|side| players[side.index()].is_human()) == [false, true] {
            players.reverse();
        }
        Ok(self.with_main_line(Record::new(line, "", ""), players).with_game(None, Checkpoint::default()))
    }

    pub(crate) fn can_play_from_here(&self) -> bool {
        !self.shows_present() && self.study.shown().outcome().is_none()
    }

    /// The names that the seats have in this game only, if they are not those of `players`.
    pub(super) fn guests(&self) -> Option<[String; 2]> {
        let referee = self.referee()?;
        let seated = Participant::BOTH.map(|seat| referee.player(referee.side(seat)));
        (0..2).any(|seat| seated[seat].name != self.players[seat].name).then(|| seated.map(Player::label))
    }

    /// A study with the present variations and further keys, and with `record` as its main line.
    fn with_main_line(&self, record: Record, players: [Player; 2]) -> Self {
        let mut study = self.study.clone();
        let end = study.record_game(&record.game);
        study.show(end);
        Self { study, ..Self::studying(played_on(&self.record, record), Source::Play, players, self.terms) }
    }

    /// `players` are by colour.
    fn loaded(record: Record, mut players: [Player; 2], terms: Terms) -> Self {
        if is_swapped(&record) {
            players.reverse();
        }
        Self::studying(record, Source::File, players, terms)
    }

    pub(super) fn studying(mut record: Record, source: Source, players: [Player; 2], terms: Terms) -> Self {
        let study = Study::at_end(record.tree(), &record.game);
        record.set_variations(Tree::new(&record.game));
        Self { id: Id::unique(), record, source, study, players, terms, activity: Activity::Studying }
    }

    /// Seats the players at the record's game, under the names of `guests` if there are any.
    pub(super) fn with_game(mut self, guests: Option<[String; 2]>, checkpoint: Checkpoint) -> Self {
        let mut seated = self.players.clone();
        for (player, name) in seated.iter_mut().zip(guests.into_iter().flatten()) {
            player.name = Some(name);
        }
        self.activity =
            Activity::Playing(Box::new(Referee::resume(&self.record, seated, self.terms, checkpoint)));
        self.keep_game_in_main_line();
        self.follow_referee();
        self
    }
}
