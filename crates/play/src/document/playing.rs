//! Commands for the game that is being played, and for its seats.

use std::time::Duration;

use hexabang_engine::{Move, Side};
use hexabang_view::Point;

use super::Document;
use crate::form::{self, DEFAULT_LEVEL, Strength, TimeControl};
use crate::names::{give_default_names, is_default_name};
use crate::{Error, Player, PlayerKind, Referee, Resources, Stage};

impl Document {
    /// Gives the referee an order, and shows the game's position after it.
    pub(crate) fn change_game(
        &mut self,
        order: impl FnOnce(&mut Referee) -> Result<(), Error>,
    ) -> Result<(), Error> {
        order(self.referee_mut().ok_or(Error::GameOver)?)?;
        self.follow_referee();
        self.show_game();
        Ok(())
    }

    /// Gives the referee, if there is one, an order that changes no move.
    pub(crate) fn direct(&mut self, order: impl FnOnce(&mut Referee)) {
        self.referee_mut().map(order);
        self.follow_referee();
    }

    /// The referee, unless time stands still for it: a human cannot move while the editor hides the board.
    pub(crate) fn timed_referee(&self) -> Option<&Referee> {
        self.referee().filter(|referee| self.editor().is_none() || referee.placing().is_none())
    }

    /// Lets the game go on by itself. If it ends while an earlier move is on show, its last position is shown,
    /// so that the result stands over the board that it belongs to. Whoever is trying a variation stays there.
    pub(crate) fn let_happen(&mut self, happen: impl FnOnce(&mut Referee)) {
        let was_running = self.is_running();
        self.referee_mut().map(happen);
        if was_running && !self.is_running() && self.moves().starts_with(self.study.shown().moves()) {
            self.show_game();
        }
    }

    pub(crate) fn play(&mut self, ply: usize, mv: Move) -> Result<(), Error> {
        self.change_game(|referee| referee.play(ply, mv))
    }

    pub(crate) fn click(&mut self, ply: usize, point: Point) -> Result<(), Error> {
        match self.play(ply, self.rules().move_at(point.cell(self.rules()))) {
            // The second half of a double click is not worth a complaint.
            Err(Error::Stale) => Ok(()),
            played => played,
        }
    }

    /// Takes back the last thing that was done on the board on show.
    pub(crate) fn undo(&mut self) -> Result<(), Error> {
        match self.undoes_edit() {
            true => self.undo_edit(),
            false if self.can_undo() => self.change_game(Referee::undo),
            false => Err(Error::NothingToUndo),
        }
    }

    pub(crate) fn can_undo(&self) -> bool {
        let is_in_game = !self.is_study() && !self.is_closed();
        self.undoes_edit() || is_in_game && self.referee().is_some_and(Referee::can_undo)
    }

    /// Brings back what undo took: the moves and, after the last of a file's, its result.
    pub(crate) fn redo(&mut self) -> Result<(), Error> {
        match self.undone_ending() {
            Some(ending) => self.change_game(|referee| referee.end_by_choice(ending)),
            None if self.referee().is_none() => Err(Error::NothingToRedo),
            None => self.change_game(Referee::redo),
        }
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.is_study() && (self.undone_ending().is_some() || self.referee().is_some_and(Referee::can_redo))
    }

    fn undoes_edit(&self) -> bool {
        let is_off_the_game = self.is_study() || !self.moves().starts_with(self.study.shown().moves());
        is_off_the_game && self.study.can_undo()
    }

    pub(crate) fn step(&mut self) {
        self.direct(Referee::step);
        if self.is_running() {
            self.show_game();
        }
    }

    pub(crate) fn set_pace(&mut self, pace: Duration) {
        self.terms.pace = pace;
        self.direct(|referee| referee.set_pace(pace));
    }

    /// Resigns for the only human, or else for the one who is to move.
    pub(crate) fn resign(&mut self) -> Result<(), Error> {
        self.change_game(|referee| {
            let sides = [referee.actor(), !referee.actor()];
            let human = sides.into_iter().find(|&side| referee.player(side).is_human());
            referee.resign(human.ok_or(Error::NoHuman)?)
        })
    }

    /// The colour of the generator whose failure the game is waiting on.
    pub(crate) fn failed_side(&self) -> Result<Side, Error> {
        match self.referee().map(Referee::stage) {
            Some(Stage::Failed(failure)) => Ok(failure.side),
            _ => Err(Error::NoFailure),
        }
    }

    pub(crate) fn use_local_ai(&mut self) -> Result<(), Error> {
        let side = self.failed_side()?;
        let player = local_stand_in(self.player(side));
        match self.player(side).name {
            Some(_) => self.seat_with_default_names(side, player),
            None => self.seat(side, player),
        }
        Ok(())
    }

    pub(crate) fn adjust(&mut self, side: Side, by: i8) -> Result<(), Error> {
        let mut player = self.player(side).clone();
        // A press too many at either end of the range is not worth a complaint.
        if let Some(strength) = Strength::of(&player.options).and_then(|strength| strength.adjusted(by)) {
            strength.apply(&mut player.options)?;
            self.seat(side, player);
        }
        Ok(())
    }

    pub(crate) fn reseat(
        &mut self,
        side: Side,
        seat: &form::Seat,
        resources: &Resources,
    ) -> Result<(), Error> {
        let player = seat.player(TimeControl::of(self.player(side)))?;
        resources.admit_to(&player, self.rules())?;
        self.seat_with_default_names(side, player);
        self.resume_for_humans();
        Ok(())
    }

    /// A page offers no pause in a game that has a human, once that is under way.
    pub(crate) fn resume_for_humans(&mut self) {
        if self.referee().is_some_and(Referee::has_human) && !self.is_waiting_to_go_on() {
            self.resume();
        }
    }

    /// A lone "You" becomes "Player 1" when a second human joins, and the other way round.
    fn seat_with_default_names(&mut self, side: Side, player: Player) {
        let (seat, mut players) = (self.seat_of(side), self.players.clone());
        let is_same_kind =
            std::mem::discriminant(&players[seat].kind) == std::mem::discriminant(&player.kind);
        let old = std::mem::replace(&mut players[seat], player);
        if !is_same_kind {
            players[1 - seat].name.take_if(|name| is_default_name(name));
        } else if players[seat].name.is_none() {
            players[seat].name = old.name.filter(|name| is_default_name(name));
        }
        give_default_names(&mut players);
        if players[1 - seat].name != self.players[1 - seat].name {
            self.seat(!side, players[1 - seat].clone());
        }
        self.seat(side, players[seat].clone());
    }

    pub(crate) fn seat(&mut self, side: Side, player: Player) {
        self.players[self.seat_of(side)] = player.clone();
        self.direct(|referee| referee.set_player(side, player));
    }
}

/// The local AI, without a name, at the strength and with the clock of `other`.
pub(crate) fn local_stand_in(other: &Player) -> Player {
    let mut player = Player::new(PlayerKind::Ai);
    player.options = other.options.clone();
    if matches!(other.kind, PlayerKind::Hosted(_)) {
        player.options.level = Some(DEFAULT_LEVEL);
    }
    player
}
