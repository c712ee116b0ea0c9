//! The session itself: what it holds, and how the parts are kept in step.

mod dispatch;
pub(crate) mod files;
mod games;
pub(crate) mod play;
mod studying;

use std::sync::Arc;

use hexabang_engine::{Game, Move, OpeningRule, Participant, Side};
use hexabang_records::{NodeId, Record, Tree};
use hexabang_table::analysis::Judgement;
use hexabang_table::{self as table, Conclusion, Player, PlayerFault, Referee};

use crate::analyser::Analyser;
use crate::editor::Editor;
use crate::start::{Placing, is_swapped, opening_of};
use crate::study::Study;
use crate::{Advice, Resources, Start};

/// One game or study at a time, with all that a board shows of it.
///
/// Like a [`Referee`], it is a plain value: read it at any time, give it commands, and await
/// [`Session::next_event`] to let it go on. Dropping it stops every search.
#[derive(Debug)]
pub struct Session {
    pub(crate) referee: Referee,
    /// How the present game was set up. Later games are run in the same way.
    setup: table::Setup,
    /// Whom the user chose, by seat. A record's names never enter here.
    pub(crate) players: [Player; 2],
    origin: Option<Record>,
    is_touched: bool,
    guests: Option<[String; 2]>,
    /// Set if there never was a game. The referee then holds an abandoned one.
    is_study: bool,
    pub(crate) study: Study,
    /// The referee's game as the tree last heard of it.
    recorded: Vec<Move>,
    pub(crate) placing: Placing,
    /// The referee's game, and then the stones of `placing`.
    game: Game,
    hint: Option<Move>,
    pub(crate) editor: Option<Editor>,
    pub(crate) analyser: Analyser,
    pub(crate) resources: Resources,
    /// The seat that is called "You", in a shared game.
    pub(crate) viewer: Option<Participant>,
    keeps_previous: bool,
    previous: Option<Arc<serde_json::Value>>,
}

/// Something that happened without a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// In the game.
    Table(table::Event),
    /// The [`Advice`] has changed.
    Advice,
    /// A move that was tried in place of a mistake has been judged.
    Attempt,
}

impl Session {
    /// No player is started and no clock runs until the session is polled.
    pub fn new(start: Start) -> Self {
        Self::with_resources(start, Resources::default())
    }

    pub(crate) fn with_resources(start: Start, resources: Resources) -> Self {
        let bounds = resources.bounds();
        let Start { mut setup, players, origin, is_touched, guests, is_study, study, placing } = start;
        if is_study {
            setup.conclusion = Some(Conclusion::Abandoned);
        }
        (setup.move_limit, setup.pace) =
            (setup.move_limit.min(bounds.moves), setup.pace.max(bounds.least_pace));
        let seats = [0, 1].map(|seat| {
            let mut player = players[seat].clone();
            player.name = guests.as_ref().map(|guests| guests[seat].clone()).or(player.name);
            resources.seat(player)
        });
        let game = setup.game.clone();
        let study = study.filter(|study| study.has_start_of(&game));
        let mut session = Self {
            referee: Referee::new(setup.clone(), seats),
            study: study.unwrap_or_else(|| Study::at_end(Tree::new(&game), &game)),
            recorded: game.moves().to_vec(),
            placing: Placing { stones: Vec::new(), ..placing },
            hint: None,
            editor: None,
            analyser: Analyser::new(resources.clone()),
            resources,
            viewer: None,
            keeps_previous: false,
            previous: None,
            setup,
            players,
            origin,
            is_touched,
            guests,
            is_study,
            game,
        };
        session.study.most_bytes = bounds.tree_bytes;
        if session.is_running() && !session.study.starts_with(&session.recorded) {
            session.show_game();
        }
        placing.stones.into_iter().for_each(|mv| _ = session.place(mv));
        session.catch_up();
        session
    }

    /// Starts both players now, off the clock. Without this, each is started at its first turn.
    pub async fn prepare(&self) -> Result<(), PlayerFault> {
        self.referee.prepare().await
    }

    /// Lets the game and the analysis go on until something happens. Cancel-safe.
    pub async fn next_event(&mut self) -> Event {
        let event = tokio::select! {
            biased;
            event = self.referee.next_event() => event,
            event = self.analyser.progress() => {
                self.show_right_attempt();
                return event;
            }
        };
        match &event {
            table::Event::Hint(answer) => self.hint = Some(answer.mv),
            table::Event::Turn(_) | table::Event::Progress(..) => {}
            _ => self.catch_up(),
        }
        Event::Table(event)
    }

    /// The referee, to be read.
    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    /// The game, with the stones that a human has placed so far in an opening.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The move that was suggested for the present position.
    pub fn hint(&self) -> Option<Move> {
        self.hint
    }

    /// The hint, the best moves and the review.
    pub fn advice(&self) -> Advice {
        let hint = self.hint.filter(|_| self.shows_present() && self.editor.is_none());
        let main_line = self.study.path_to(self.last_node());
        let reviewed = if self.is_running() { &[] } else { &main_line[1..] };
        self.analyser.advice(hint.map(|mv| (mv, &self.game)), reviewed)
    }

    /// The verdicts on the first so many moves, as far as the analyser has got.
    pub fn judgements(&self) -> Vec<Judgement> {
        self.analyser.judgements()
    }

    /// Whether the analyser has judged every move.
    pub fn is_reviewed(&self) -> bool {
        self.analyser.is_reviewed()
    }

    /// Whether the game is any other than the one that it was taken up as.
    pub fn is_touched(&self) -> bool {
        self.is_touched
    }

    /// Whether there is a game that has not ended.
    pub(crate) fn is_running(&self) -> bool {
        self.referee.conclusion().is_none()
    }

    /// Whether there is no game, or its moves have been edited out of the main line.
    pub(crate) fn is_study(&self) -> bool {
        self.is_study || !self.study.starts_with(&self.recorded)
    }

    pub(crate) fn never_had_game(&self) -> bool {
        self.is_study
    }

    /// The node at which the game stands or, in a study, the end of the main line.
    pub(crate) fn last_node(&self) -> NodeId {
        let of_game = self.study.tree().find(&self.recorded).filter(|_| !self.is_study());
        of_game.unwrap_or_else(|| self.study.tree().end_of_line(NodeId::ROOT))
    }

    /// Whether the position on show is the one that the game has reached.
    pub fn shows_present(&self) -> bool {
        !self.is_study() && self.study.shown().moves() == self.recorded
    }

    /// The position on show, unless the editor is open.
    pub fn shown(&self) -> &Game {
        if self.shows_present() { &self.game } else { self.study.shown() }
    }

    /// The game or, in a study, the main line.
    pub(crate) fn main_line(&self) -> Game {
        if self.is_study() { self.study.tree().main_line() } else { self.game.clone() }
    }

    /// The record that the game came from, while it is the record's players who are on show.
    pub(crate) fn finished_origin(&self) -> Option<&Record> {
        self.origin.as_ref().filter(|_| !self.is_touched && !self.is_running())
    }

    pub(crate) fn opening_rule(&self) -> Option<OpeningRule> {
        self.setup.opening.map(|opening| opening.rule)
    }

    pub(crate) fn seat_of(&self, side: Side) -> usize {
        self.referee.participant(side).index()
    }

    /// Brings everything else up to date with the referee.
    pub(crate) fn catch_up(&mut self) {
        let has_moved = self.referee.game().moves() != self.recorded;
        if has_moved {
            let was_on_show = self.shows_present();
            let end = self.study.record_game(self.referee.game());
            if was_on_show {
                self.study.show(end);
            }
            self.recorded = self.referee.game().moves().to_vec();
        }
        if has_moved || !self.is_running() {
            self.forget_turn();
        }
        self.is_touched |= !self.is_study && self.differs_from_origin();
        if self.analyser.is_on() {
            let shown = self.editor.is_none().then(|| self.shown().clone());
            let game = self.main_line();
            let prescribed = self.origin.as_ref().map_or(0, |origin| origin.prescribed_moves_in(&game));
            self.analyser.follow(game, shown, self.opening_rule(), prescribed);
        }
    }

    fn differs_from_origin(&self) -> bool {
        let (game, conclusion) = (self.referee.game(), self.referee.conclusion());
        match &self.origin {
            Some(origin) => {
                origin.game.moves() != game.moves()
                    || Conclusion::of(origin) != conclusion
                    || is_swapped(opening_of(origin)) != is_swapped(self.referee.opening())
            }
            None => !game.moves().is_empty() || conclusion.is_some(),
        }
    }

    /// Drops what belonged to a turn that is over.
    fn forget_turn(&mut self) {
        (self.hint, self.placing) = (None, Placing::default());
        self.game.clone_from(self.referee.game());
    }

    /// Puts the game's present position on show, in the main line.
    pub(crate) fn show_game(&mut self) {
        let moves = self.referee.game().moves();
        let known = self.study.tree().find(moves).filter(|_| self.study.starts_with(moves));
        let end = known.unwrap_or_else(|| self.study.record_game(self.referee.game()));
        self.show(end);
    }
}
