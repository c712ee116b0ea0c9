//! What the screen knows beyond the game: the cursor, the typed text, the latest message.

use hexabang_engine::{Cell, Game, Move};
use hexabang_table::{Event, Status, printable};
use ratatui::layout::Rect;
use tokio::task::JoinSet;

use super::form::Form;
use super::input::Action;
use super::theme::Theme;
use super::viewport::Viewport;
use crate::access;
use crate::sitting::{Order, Sitting, words};

pub(super) struct App<'a> {
    pub(super) sitting: &'a mut Sitting,
    pub(super) access: &'a access::Args,
    pub(super) theme: Theme,
    pub(super) viewport: Viewport,
    pub(super) cursor: Cell,
    pub(super) typed: String,
    pub(super) message: Option<Message>,
    pub(super) hint: Option<Move>,
    pub(super) overlay: Option<Overlay>,
    /// Where the last frame put the things that can be clicked.
    pub(super) buttons: Vec<(Rect, Action)>,
    pub(super) connection_tests: JoinSet<Message>,
    /// Which half of a blink it is.
    pub(super) is_lit: bool,
    pub(super) has_quit: bool,
}

pub(super) enum Overlay {
    Help,
    NewGame(Box<Form>),
}

#[derive(Clone, Debug)]
pub(super) struct Message {
    pub(super) text: String,
    pub(super) is_error: bool,
}

impl Message {
    pub(super) fn news(text: impl AsRef<str>) -> Self {
        Self { text: printable(text.as_ref()), is_error: false }
    }

    pub(super) fn error(error: impl std::fmt::Display) -> Self {
        Self { text: printable(&format!("{error:#}")), is_error: true }
    }
}

impl<'a> App<'a> {
    pub(super) fn new(sitting: &'a mut Sitting, access: &'a access::Args) -> Self {
        let game = sitting.referee.game();
        let rules = game.rules();
        Self {
            theme: Theme::of(rules.variant()),
            viewport: Viewport::new(rules),
            cursor: first_cursor(game),
            typed: String::new(),
            message: None,
            hint: None,
            overlay: None,
            buttons: Vec::new(),
            connection_tests: JoinSet::new(),
            is_lit: false,
            has_quit: false,
            sitting,
            access,
        }
    }

    pub(super) fn on_event(&mut self, event: Event) {
        let game = self.sitting.referee.game();
        match event {
            Event::Moved { side, mv: Move::Pass, .. } => {
                self.message =
                    Some(Message::news(format!("{} has no move and passes.", words::colour(game, side))));
                self.keep();
            }
            // A human's own move has been shown already, and the view may have been scrolled since.
            Event::Moved { side, .. } if self.sitting.referee.player(side).is_human() => {}
            Event::Moved { .. } => {
                // A pass stays announced through the move that follows it.
                if !matches!(game.moves(), [.., Move::Pass, _]) {
                    self.message = None;
                }
                self.show_position();
            }
            Event::Retrying(side, cause) => {
                let player = self.sitting.referee.player(side).label();
                self.message = Some(Message::error(format!("{player}: {cause}; trying again")));
            }
            Event::Hint(answer) => {
                self.message = Some(Message::news(format!("Hint: {}", answer.mv)));
                self.hint = Some(answer.mv);
                self.bring_into_view(self.cell_of(answer.mv));
            }
            Event::Fault(_) => self.message = None,
            Event::Over(ending) => {
                self.message = ending.fault.map(Message::error);
                self.show_position();
            }
            _ => {}
        }
    }

    pub(super) fn on_verdict(&mut self, verdict: Message) {
        if let Some(Overlay::NewGame(form)) = &mut self.overlay {
            form.message = Some(verdict);
        }
    }

    pub(super) fn obey(&mut self, order: Order) {
        self.message = None;
        match order {
            Order::Quit => self.has_quit = true,
            Order::Help => self.overlay = Some(Overlay::Help),
            Order::New(None) => {
                let form = Form::new(self.sitting.referee.game().rules(), self.sitting.players());
                self.overlay = Some(Overlay::NewGame(Box::new(form)));
            }
            order => match self.sitting.obey(&order) {
                Ok(news) => self.follow_up(&order, news),
                Err(error) => self.message = Some(Message::error(error)),
            },
        }
    }

    fn follow_up(&mut self, order: &Order, news: Option<String>) {
        self.message = news.map(Message::news);
        match order {
            Order::Hint => self.message = Some(Message::news("Looking for a hint...")),
            Order::New(_) | Order::Rematch => self.begin_game(),
            Order::Play(_) | Order::Undo | Order::Redo => self.show_position(),
            _ => self.keep(),
        }
    }

    pub(super) fn begin_game(&mut self) {
        let game = self.sitting.referee.game();
        let rules = game.rules();
        (self.theme, self.viewport, self.cursor) =
            (Theme::of(rules.variant()), Viewport::new(rules), first_cursor(game));
        (self.hint, self.overlay, self.message) = (None, None, None);
    }

    fn show_position(&mut self) {
        self.hint = None;
        self.bring_into_view(self.sitting.referee.game().last_cell());
        self.keep();
    }

    fn keep(&mut self) {
        if let Some(warning) = self.sitting.keep() {
            self.message = Some(Message::error(warning));
        }
    }

    /// Takes the cursor along only if the board has to scroll.
    pub(super) fn bring_into_view(&mut self, cell: Option<Cell>) {
        if let Some(cell) = cell.filter(|&cell| self.viewport.place(cell).is_none()) {
            self.viewport.centre_on(cell);
            self.cursor = cell;
        }
    }

    /// The cell that `mv` would fill, or else the one that it names.
    pub(super) fn cell_of(&self, mv: Move) -> Option<Cell> {
        let game = self.sitting.referee.game();
        match mv {
            Move::Place(cell) | Move::Point(cell) => {
                Some(cell).filter(|&cell| game.rules().contains(cell) && game.rules().move_at(cell) == mv)
            }
            _ => game.check(mv).ok().flatten(),
        }
    }

    pub(super) fn pointed_move(&self) -> Move {
        self.sitting.referee.game().rules().move_at(self.cursor)
    }

    /// The cell to show the cursor on. In Connect Four that is where the stone would land.
    pub(super) fn pointed_cell(&self) -> Option<Cell> {
        let is_choosing = matches!(self.sitting.referee.status(), Status::HumanToMove(_));
        is_choosing.then(|| self.cell_of(self.pointed_move()).unwrap_or(self.cursor))
    }

    pub(super) fn lit_cells(&self) -> Vec<Cell> {
        match self.hint {
            _ if !self.is_lit => Vec::new(),
            Some(hint) => self.cell_of(hint).into_iter().collect(),
            None => self.sitting.referee.game().winning_line(),
        }
    }
}

/// The legal cell that is nearest to the last move, or else to the middle.
fn first_cursor(game: &Game) -> Cell {
    let (width, height) = game.rules().dimensions().unwrap_or_default();
    let focus = game.last_cell().unwrap_or(Cell::new(width / 2, height / 2));
    let legal = game.legal_moves().into_iter().filter_map(|mv| game.check(mv).ok().flatten());
    legal
        .min_by_key(|cell| cell.x.abs_diff(focus.x).saturating_add(cell.y.abs_diff(focus.y)))
        .unwrap_or(focus)
}
