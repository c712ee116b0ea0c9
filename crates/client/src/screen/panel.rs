//! The column beside the board: the game, the players and the latest moves.

use hexabang_engine::{Side, Variant};
use hexabang_table::Status;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Wrap};

use super::app::App;
use crate::sitting::words;

pub(super) const WIDTH: u16 = 30;
pub(super) const LEAST_HEIGHT: u16 = 16;

pub(super) fn draw(app: &App<'_>, frame: &mut Frame<'_>, area: Rect) {
    let game = app.sitting.referee.game();
    let mut head = Text::from(title(app));
    for side in Side::BOTH {
        head.extend(player(app, side));
    }
    let heights = [Constraint::Length(head.height() as u16), Constraint::Fill(1)];
    let [top, rest] = Layout::vertical(heights).spacing(1).areas(area);
    frame.render_widget(head, top);
    if game.moves().is_empty() {
        frame.render_widget(Paragraph::new(game.rules().variant().summary()).wrap(Wrap { trim: true }), rest);
    } else {
        frame.render_widget(latest_moves(app, rest.height.into()), rest);
    }
}

fn title(app: &App<'_>) -> Vec<Line<'static>> {
    let (rules, viewport) = (app.sitting.referee.game().rules(), &app.viewport);
    let size =
        rules.dimensions().map_or("unbounded".to_owned(), |(width, height)| format!("{width}x{height}"));
    let mut lines = vec![Line::from_iter([rules.variant().title().bold(), format!(" {size}").dim()])];
    if rules.dimensions() != Some((viewport.columns, viewport.rows)) {
        let corners = [viewport.cell(0, 0), viewport.cell(viewport.columns - 1, viewport.rows - 1)];
        let [from, to] = corners.map(|corner| rules.cell_name(corner));
        lines.push(format!("showing {from} to {to}").dim().into());
    }
    lines
}

fn player(app: &App<'_>, side: Side) -> [Line<'static>; 4] {
    let (referee, theme) = (&app.sitting.referee, &app.theme);
    let game = referee.game();
    let is_to_move = side == game.turn() && !matches!(referee.status(), Status::Over(_));

    let stone = theme.stone(side);
    let mut heading = Line::from(Span::styled(format!(" {stone} "), theme.ground.patch(stone.style)));
    heading.push_span(format!(" {}", words::colour(game, side)).bold());
    if game.rules().variant() == Variant::Othello {
        heading.push_span(format!("  {} discs", game.stone_count(side)));
    }
    heading.extend(referee.clock(side).map(|left| format!("  {}", words::clock(left)).into()));
    heading.extend(is_to_move.then(|| Span::styled(" ◂", theme.accent())));

    let thought = referee.thought(side).and_then(|thought| words::thought(game, thought));
    [Line::default(), heading, referee.player(side).label().into(), thought.unwrap_or_default().dim().into()]
}

fn latest_moves(app: &App<'_>, room: usize) -> Text<'static> {
    let moves = app.sitting.referee.game().moves();
    let pairs = moves.chunks(2).enumerate().skip(moves.len().div_ceil(2).saturating_sub(room));
    let line = |(index, pair): (usize, &[_])| {
        let number = format!("{:>3}.", 2 * index + 1).dim();
        let moves =
            pair.iter().map(|mv: &hexabang_engine::Move| Span::raw(format!(" {:<7}", mv.to_string())));
        Line::from_iter([number].into_iter().chain(moves))
    };
    pairs.map(line).collect()
}
