//! Keys and the mouse. Letters are left for typing cells and commands, so shortcuts take Ctrl or a sign.

use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use hexabang_table::{PlayerKind, Status, greet};
use ratatui::layout::Position;

use super::app::{App, Message, Overlay};
use super::form::{Choice, Field, Form};
use crate::sitting::Order;

const LONGEST_LINE: usize = 200;
const WHEEL_STEP: i32 = 3;
const PACES: [u64; 8] = [0, 50, 100, 250, 500, 1000, 2000, 5000];

/// What a shortcut or a click can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Order(Order),
    Slower,
    Faster,
    /// Presses a key in a field of the new-game form.
    Edit(Field, Option<KeyCode>),
}

/// A shortcut as it is listed on the screen: its key, its name and its action.
pub(super) type Shortcut = (&'static str, &'static str, Action);

impl App<'_> {
    /// The shortcuts that are of use now. Exactly these are listed.
    pub(super) fn shortcuts(&self) -> Vec<Shortcut> {
        let referee = &self.sitting.referee;
        let order = |key, name, order| (key, name, Action::Order(order));
        let pause = order("^P", if referee.is_paused() { "go on" } else { "pause" }, Order::Pause);
        let mut shortcuts = match referee.status() {
            Status::Failed(_) => vec![
                order("^T", "try again", Order::Retry),
                order("^L", "local AI", Order::Local),
                order("^W", "claim the win", Order::Claim),
            ],
            Status::Over(_) => vec![order("^A", "rematch", Order::Rematch)],
            _ if !referee.has_human() => {
                vec![
                    pause,
                    order(".", "step", Order::Step),
                    ("<", "slower", Action::Slower),
                    (">", "faster", Action::Faster),
                ]
            }
            Status::Thinking(_) => {
                vec![order("!", "move now", Order::MoveNow), pause, order("^X", "resign", Order::Resign)]
            }
            _ => vec![order("?", "hint", Order::Hint), pause, order("^X", "resign", Order::Resign)],
        };
        shortcuts.push(order("^U", "undo", Order::Undo));
        shortcuts.extend(referee.can_redo().then(|| order("^R", "redo", Order::Redo)));
        shortcuts.extend([
            order("^N", "new", Order::New(None)),
            order("F1", "help", Order::Help),
            order("^C", "quit", Order::Quit),
        ]);
        shortcuts
    }

    pub(super) fn on_input(&mut self, input: Event) {
        match input {
            Event::Key(key) if !key.is_release() => self.on_key(key),
            Event::Mouse(mouse) => self.on_mouse(mouse),
            _ => {}
        }
    }

    fn on_key(&mut self, key: KeyEvent) {
        let name = key_name(key);
        let is_control = name.starts_with('^') && name.len() == 2;
        // A sign is a shortcut only at the start of a line, so that `save game.sgf` can be typed.
        let is_shortcut = |(key, ..): &Shortcut| *key == name && (name.len() > 1 || self.typed.is_empty());
        match (&self.overlay, self.shortcuts().into_iter().find(is_shortcut)) {
            _ if ["^C", "^Q"].contains(&name.as_str()) => self.has_quit = true,
            (Some(Overlay::Help), _) => self.overlay = None,
            (None, Some((.., action))) => self.act(action),
            _ if is_control => {}
            (Some(Overlay::NewGame(_)), _) => self.on_form_key(key.code),
            (None, None) => self.on_board_key(key.code),
        }
    }

    fn on_board_key(&mut self, code: KeyCode) {
        match code {
            KeyCode::Left => self.move_cursor(-1, 0),
            KeyCode::Right => self.move_cursor(1, 0),
            KeyCode::Up => self.move_cursor(0, -1),
            KeyCode::Down => self.move_cursor(0, 1),
            KeyCode::Home => self.scroll(-self.viewport.columns / 2, 0),
            KeyCode::End => self.scroll(self.viewport.columns / 2, 0),
            KeyCode::PageUp => self.scroll(0, -self.viewport.rows / 2),
            KeyCode::PageDown => self.scroll(0, self.viewport.rows / 2),
            KeyCode::Enter | KeyCode::Char(' ') if self.typed.is_empty() => {
                self.obey(Order::Play(self.pointed_move()))
            }
            KeyCode::Enter => match std::mem::take(&mut self.typed).parse() {
                Ok(order) => self.obey(order),
                Err(error) => self.message = Some(Message::error(error)),
            },
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Backspace => {
                self.typed.pop();
                self.point_at_typed_cell();
            }
            // A shortcut that is of no use just now must not become the start of the next move.
            KeyCode::Char('?' | '!' | '.' | '<' | '>') if self.typed.is_empty() => {}
            KeyCode::Char(symbol) if !symbol.is_control() && self.typed.len() < LONGEST_LINE => {
                self.typed.push(symbol);
                self.point_at_typed_cell();
            }
            _ => {}
        }
    }

    fn point_at_typed_cell(&mut self) {
        if let Some(cell) = self.typed.parse().ok().and_then(|mv| self.cell_of(mv)) {
            self.bring_into_view(Some(cell));
            self.cursor = cell;
        }
    }

    fn move_cursor(&mut self, right: i32, down: i32) {
        self.typed.clear();
        self.cursor = self.viewport.clamp(self.viewport.beside(self.cursor, right, down));
    }

    fn scroll(&mut self, right: i32, down: i32) {
        self.viewport.scroll(right, down);
        self.move_cursor(right, down);
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let is_click = mouse.kind == MouseEventKind::Down(MouseButton::Left);
        let button = self.buttons.iter().find(|(area, _)| is_click && area.contains(at));
        match (&self.overlay, button) {
            (Some(Overlay::Help), _) if is_click => self.overlay = None,
            (_, Some((_, action))) => self.act(action.clone()),
            (Some(_), None) => {}
            (None, None) => self.on_board_mouse(mouse, at),
        }
    }

    fn on_board_mouse(&mut self, mouse: MouseEvent, at: Position) {
        let is_sideways = mouse.modifiers.contains(KeyModifiers::SHIFT);
        match (mouse.kind, self.viewport.cell_at(at)) {
            (MouseEventKind::Moved, Some(cell)) => self.cursor = cell,
            (MouseEventKind::Down(MouseButton::Left), Some(cell)) => {
                self.typed.clear();
                self.cursor = cell;
                self.obey(Order::Play(self.pointed_move()));
            }
            (MouseEventKind::ScrollUp, _) if !is_sideways => self.scroll(0, -WHEEL_STEP),
            (MouseEventKind::ScrollDown, _) if !is_sideways => self.scroll(0, WHEEL_STEP),
            (MouseEventKind::ScrollUp | MouseEventKind::ScrollLeft, _) => self.scroll(-WHEEL_STEP, 0),
            (MouseEventKind::ScrollDown | MouseEventKind::ScrollRight, _) => self.scroll(WHEEL_STEP, 0),
            _ => {}
        }
    }

    fn act(&mut self, action: Action) {
        let (paces, pace) = (PACES.map(Duration::from_millis), self.sitting.referee.pace());
        match action {
            Action::Order(order) => self.obey(order),
            Action::Slower => self.set_pace(paces.into_iter().find(|&slower| slower > pace).unwrap_or(pace)),
            Action::Faster => self.set_pace(paces.into_iter().rfind(|&faster| faster < pace).unwrap_or(pace)),
            Action::Edit(field, key) => {
                if let Some(Overlay::NewGame(form)) = &mut self.overlay {
                    form.focus = field;
                }
                key.into_iter().for_each(|key| self.on_form_key(key));
            }
        }
    }

    fn set_pace(&mut self, pace: Duration) {
        self.sitting.referee.set_pace(pace);
        self.message = Some(Message::news(format!("{} ms between moves.", pace.as_millis())));
    }

    fn on_form_key(&mut self, key: KeyCode) {
        let Some(Overlay::NewGame(mut form)) = self.overlay.take() else { return };
        let outcome = match form.press(key) {
            Some(Choice::Cancel) => return,
            Some(Choice::Start) => match self.start(&form) {
                Ok(()) => return self.begin_game(),
                Err(error) => Err(error),
            },
            Some(Choice::Test(seat)) => self.test_connection(&form, seat).map(Some),
            None => Ok(None),
        };
        form.message = outcome.unwrap_or_else(|error| Some(Message::error(error)));
        self.overlay = Some(Overlay::NewGame(form));
    }

    fn start(&mut self, form: &Form) -> anyhow::Result<()> {
        let mut players = form.players()?;
        players.iter_mut().try_for_each(|player| self.access.grant(player))?;
        self.sitting.new_game(form.rules()?, players)
    }

    fn test_connection(&mut self, form: &Form, seat: usize) -> anyhow::Result<Message> {
        let mut player = form.player(seat)?;
        self.access.grant(&mut player)?;
        if let PlayerKind::Remote(address) = player.kind {
            let connected = |greeting| Message::news(format!("Connected: {greeting}"));
            self.connection_tests.abort_all();
            self.connection_tests.spawn(async move {
                greet(&address, &player.access).await.map_or_else(Message::error, connected)
            });
        }
        Ok(Message::news("Connecting..."))
    }
}

/// The key as shortcuts name it.
fn key_name(key: KeyEvent) -> String {
    match key.code {
        KeyCode::Char(letter) if key.modifiers == KeyModifiers::CONTROL => {
            format!("^{}", letter.to_ascii_uppercase())
        }
        code => code.to_string(),
    }
}
