//! The panel while analysing: the best moves in the position on show, and the mistakes of the game.

use hexabang_play::analysis::{Judgement, Verdict};
use hexabang_play::{Advice, Candidate};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::app::App;
use crate::terminal::rows;

/// The rows that the best moves leave to the review, if it needs them.
const ROWS_FOR_REVIEW: usize = 5;

pub(super) fn lines(app: &App<'_>, room: usize) -> Vec<Line<'static>> {
    let advice = app.controller.advice();
    let mut lines = best_moves(&advice, room.saturating_sub(review(app, &advice, ROWS_FOR_REVIEW).len()));
    lines.extend(review(app, &advice, room.saturating_sub(lines.len())));
    lines
}

/// Each move has its continuation on a second row if there is room for that.
fn best_moves(advice: &Advice, room: usize) -> Vec<Line<'static>> {
    if advice.best.is_empty() && !advice.running {
        return Vec::new();
    }
    let mut lines = vec![Line::from_iter(["Best ".bold(), advice.effort.clone().dim()])];
    let has_room_for_more = 2 * advice.best.len() < room;
    for Candidate { suggestion, evaluation, pv, .. } in &advice.best {
        lines.push(format!("{:<4} {}", suggestion.mv.to_string(), evaluation.text).into());
        let continuation: String = pv.iter().skip(1).map(|step| format!(" {}", step.suggestion.mv)).collect();
        lines.extend(has_room_for_more.then(|| format!("    {continuation}").dim().into()));
    }
    lines.truncate(room);
    lines
}

/// The mistakes that are nearest to the position on show, as many as fit.
fn review(app: &App<'_>, Advice { judgements, is_reviewed, .. }: &Advice, room: usize) -> Vec<Line<'static>> {
    let (length, shown) = (app.controller.facts().board.moves().len(), app.game().moves().len());
    let mut mistakes: Vec<_> =
        judgements.iter().filter(|judgement| judgement.verdict >= Verdict::Mistake).collect();
    let progress = match mistakes.len() {
        _ if !is_reviewed => format!("move {} of {length}...", judgements.len() + 1),
        0 => "no mistakes".to_owned(),
        1 => "1 mistake".to_owned(),
        count => format!("{count} mistakes"),
    };
    mistakes.sort_by_key(|judgement| judgement.ply.abs_diff(shown));
    mistakes.truncate(room.saturating_sub(1));
    mistakes.sort_by_key(|judgement| judgement.ply);
    let row = |judgement: &Judgement| {
        let played = Span::styled(format!("{:<6}", rows::marked(judgement)), app.theme.alarm());
        let better = format!(" {} was better", judgement.best);
        Line::from_iter([format!("{:>3}. ", judgement.ply + 1).dim(), played, better.into()])
    };
    let heading = Line::from_iter(["Review ".bold(), progress.dim()]);
    [heading].into_iter().chain(mistakes.into_iter().map(row)).collect()
}
