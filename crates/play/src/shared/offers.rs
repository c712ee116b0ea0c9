//! What takes both players: undo, a draw and a rematch.

use hexabang_records::Tree;
use serde::{Deserialize, Serialize};

use super::{Role, SharedGame};
use crate::document::Study;
use crate::{Command, Error, Referee};

/// Something that one player offers and the other may accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum OfferKind {
    /// Going back to the last turn of whoever asks.
    Undo,
    Draw,
    /// Another game, with the seats exchanged.
    Rematch,
}

impl OfferKind {
    /// The command that makes it, and accepts it.
    pub(super) fn command(self) -> Command {
        match self {
            Self::Undo => Command::OfferUndo,
            Self::Draw => Command::OfferDraw,
            Self::Rematch => Command::OfferRematch,
        }
    }
}

impl SharedGame {
    pub(super) fn can_offer(&self, role: Role, kind: OfferKind) -> bool {
        let (Ok(seat), true) = (self.seat(role), self.pact.is_accepted) else { return false };
        match kind {
            OfferKind::Undo => self.document.running().is_some_and(|referee| referee.has_had_turn(seat)),
            OfferKind::Draw => self.document.is_running(),
            OfferKind::Rematch => !self.document.is_running(),
        }
    }

    pub(super) fn offer(&mut self, role: Role, kind: OfferKind) -> Result<(), Error> {
        self.seat(role)?;
        match self.pact.offer {
            Some((other, offered)) if other != role && offered == kind => self.carry_out(other, kind),
            _ if self.can_offer(role, kind) => {
                self.pact.offer = Some((role, kind));
                Ok(())
            }
            _ => Err(Error::NotOnOffer),
        }
    }

    fn carry_out(&mut self, offerer: Role, kind: OfferKind) -> Result<(), Error> {
        let seat = self.seat(offerer)?;
        self.pact.offer = None;
        match kind {
            OfferKind::Undo => {
                self.document.change_game(|referee| referee.undo_turn_of(seat))?;
                // Moves that were taken back are not kept, or two people could fill the memory with them.
                let game = self.document.board();
                self.document.study = Study::at_end(Tree::new(&game), &game);
            }
            OfferKind::Draw => self.document.change_game(Referee::agree_draw)?,
            OfferKind::Rematch => {
                self.document = self.document.rematch();
                self.pact.host_opens = !self.pact.host_opens;
                self.pact.rematches = self.pact.rematches.saturating_add(1);
                self.document.direct(|referee| referee.set_paused(true));
                self.consider_going_on();
            }
        }
        Ok(())
    }
}
