//! Who may give which command, and what carries it out.

use std::time::Duration;

use hexabang_table::{Referee, Refusal};

use crate::{Command, Error, Reply, Sender, Session};

impl Session {
    /// Carries out a command.
    pub fn obey(&mut self, sender: Sender, command: Command) -> Result<Reply, Error> {
        self.authorise(sender, &command)?;
        let reply = self.dispatch(sender, command);
        self.catch_up();
        reply
    }

    fn authorise(&self, sender: Sender, command: &Command) -> Result<(), Error> {
        let Sender::Seat(seat) = sender else { return Ok(()) };
        match command {
            Command::Play { .. }
            | Command::Click { .. }
            | Command::Swap { .. }
            | Command::PlaceTwo { .. } => {
                let is_to_act = self.referee.participant(self.referee.actor()) == seat;
                if is_to_act { Ok(()) } else { Err(Refusal::NotYourTurn.into()) }
            }
            Command::Resign => Ok(()),
            _ => Err(Error::NotNow("that is not possible in a game with a friend")),
        }
    }

    fn dispatch(&mut self, sender: Sender, command: Command) -> Result<Reply, Error> {
        let accepted = |()| Reply::Accepted { note: None };
        match command {
            Command::New(start) => return self.replace(*start).map(accepted),
            Command::SetUp { setup } => return self.set_up(&setup).map(accepted),
            Command::Restore { saved } => return self.restore(saved),
            Command::Rematch => return self.rematch().map(accepted),
            Command::PlayFromHere => self.play_from_here()?,
            Command::BringBack => self.bring_back()?,

            Command::Play { ply, mv } => self.play(ply, mv)?,
            Command::Click { ply, cell } => self.click(ply, cell)?,
            Command::Swap { ply } => self.swap(ply)?,
            Command::PlaceTwo { ply } => self.place_most(ply)?,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::Hint => self.referee.hint_from(&self.resources.local_ai())?,
            Command::MoveNow => self.referee.move_now(),
            Command::Resign => self.resign(sender)?,
            Command::End => self.change_game(Referee::abandon)?,
            Command::Pause => self.referee.set_paused(true),
            Command::Resume => self.referee.set_paused(false),
            Command::Step => self.step(),
            Command::Pace { milliseconds } => {
                self.referee.set_pace(
                    Duration::from_millis(milliseconds.into()).max(self.resources.bounds().least_pace),
                );
            }
            Command::Retry => self.failed_side().map(|_| self.referee.retry())?,
            Command::UseLocal => self.use_local_ai()?,
            Command::Claim => self.failed_side().map(|_| self.referee.claim())?,
            Command::Seat { side, player } => self.seat(side, *player),
            Command::Reseat { side, seat } => return self.reseat(side.0, &seat).map(accepted),
            Command::Adjust { side, by } => self.adjust(side.0, by)?,

            Command::Save { extension } => return self.save(&extension),
            Command::Load { name, bytes, index, game, encoding } => {
                return self
                    .load(&name, bytes, index, game, encoding)
                    .or_else(super::files::ask_for_encoding);
            }
            Command::Position { text } => return self.open_position(&text),

            Command::Look { ply } => self.look(ply),
            Command::Goto { node } => self.show(self.existing(node)?),
            Command::Back => self.look(self.study.shown().moves().len().saturating_sub(1)),
            Command::Forward => self.look(self.study.shown().moves().len() + 1),
            Command::First => self.look(0),
            Command::Last => self.show_last(),
            Command::Branch { ply, cell } => self.branch(ply, cell)?,
            Command::Follow { node, moves } => self.follow(node, &moves)?,
            Command::Promote { node } => self.promote(node)?,
            Command::Delete { node } => self.delete(node)?,
            Command::Comment { node, text } => self.comment(node, &text)?,
            Command::UndoEdit => self.undo_edit()?,

            Command::Analyse { on } => self.analyser.set_on(on),
            Command::Analysis(settings) => return self.analyser.configure(settings).map(accepted),
            Command::Visible { on } => self.analyser.set_visible(on),
            Command::Preview { moves } => return Ok(self.preview(&moves)),
            Command::TryAgain { ply } => self.try_again(ply)?,

            Command::Edit { game } => self.edit(game.as_deref())?,
            Command::Put { cell, side } => {
                let editor = self.open_editor()?;
                editor.put(cell.cell(editor.rules), side.map(|side| side.0))?;
            }
            Command::EditTurn { side } => self.open_editor()?.turn = side.0,
            Command::EditClear => self.open_editor()?.stones.clear(),
            Command::EditDone => {
                let game = self.open_editor()?.game()?;
                return self.study_position(&game).map(accepted);
            }
            Command::EditCancel => self.editor = None,

            Command::OfferUndo
            | Command::OfferDraw
            | Command::OfferRematch
            | Command::Decline
            | Command::Rename { .. }
            | Command::Study => return Err(Error::NotNow("that is for a game with a friend")),
        }
        Ok(Reply::Done)
    }
}
