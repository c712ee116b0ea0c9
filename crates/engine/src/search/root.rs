//! The root of every alpha-beta search: iterative deepening, aspiration, several lines and threads.

use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

use super::{Budget, Finding, Job, Line, Progress, Proof, ScoreBound, SearchOptions, Searched, Tree, Window};
use crate::{
    Move, Outcome,
    score::{Value, value},
};

/// Scores jump about too much before this depth for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: u32 = 5;
/// In play, the only move is searched this deep, to have a score to report.
const ONLY_MOVE_DEPTH: u32 = 4;

type Plant<'a, 'p> = dyn Fn(usize, Budget<'a>) -> Box<dyn Tree + 'a> + Sync + 'p;

/// Searches ever deeper until a limit is reached. `plant` makes the tree of a thread, 0 being the one that
/// reports progress and ends the search. The threads meet in the table, and the one that saw furthest answers.
pub(crate) fn deepen<'a>(job: &Job<'a>, progress: Progress<'_>, plant: &Plant<'a, '_>) -> Finding {
    let by_helpers = Mutex::new(Vec::new());
    let help = |thread, budget| {
        let found = Root::new(job, plant(thread, budget)).run(thread, &mut |_| {});
        by_helpers.lock().unwrap_or_else(PoisonError::into_inner).push(found);
    };
    let by_lead = job.with_helpers(&help, &mut || Root::new(job, plant(0, job.budget())).run(0, progress));
    let by_helpers = by_helpers.into_inner().unwrap_or_else(PoisonError::into_inner);
    let reach = |found: &Finding| (found.lines.len(), found.proof.is_some(), found.lines[0].depth);
    by_helpers
        .into_iter()
        .fold(by_lead, |best, other| if reach(&other) > reach(&best) { other } else { best })
}

struct RootMove {
    mv: Move,
    /// What the tree knows it by.
    number: usize,
    /// From the last search of it that ended inside or above its window.
    value: Value,
    /// Whether that search ended above its window, so that the move may be better still.
    is_lower_bound: bool,
    depth: u32,
    pv: Vec<Move>,
}

struct Root<'a> {
    job: &'a Job<'a>,
    tree: Box<dyn Tree + 'a>,
    /// Best first.
    moves: Vec<RootMove>,
    wanted_lines: usize,
}

impl<'a> Root<'a> {
    fn new(job: &'a Job<'a>, mut tree: Box<dyn Tree + 'a>) -> Self {
        let value = tree.root_estimate();
        let unsearched =
            |(number, mv)| RootMove { mv, number, value, is_lower_bound: false, depth: 0, pv: Vec::new() };
        let moves: Vec<_> = tree.root_moves().into_iter().enumerate().map(unsearched).collect();
        Root { job, tree, wanted_lines: job.options.lines.min(moves.len()), moves }
    }

    fn run(mut self, thread: usize, progress: Progress<'_>) -> Finding {
        if self.moves.is_empty() {
            return self.job.quick_move();
        }
        let deepest = self.job.depth.map_or(SearchOptions::MAX_DEPTH, |d| d.min(SearchOptions::MAX_DEPTH));
        let mut finished = None;
        // Odd threads take every second depth, so that they run ahead of the others and not beside them.
        for depth in (1..=deepest).step_by(1 + thread % 2) {
            if self.iterate(depth).is_err() {
                return self.cut_short(finished);
            }
            let is_exact = self.tree.saw_every_ending();
            let finding = finished.insert(self.finding(is_exact));
            finding.lines.iter().for_each(&mut *progress);
            if is_exact || self.is_enough(depth) {
                break;
            }
        }
        finished.unwrap_or_else(|| self.finding(false))
    }

    /// Where every move is wanted each is searched alone. Otherwise each rank is the best of the moves left.
    fn iterate(&mut self, depth: u32) -> Searched<()> {
        self.tree.begin_iteration(depth);
        let count = self.moves.len();
        for rank in 0..self.wanted_lines {
            let end = if self.wanted_lines == count { rank + 1 } else { count };
            self.aspire(rank..end, depth)?;
        }
        self.moves[..self.wanted_lines].sort_by_cached_key(|one| -one.value);
        Ok(())
    }

    /// Brings the best of the moves at `places` to the first, in a window that widens until its value is inside.
    fn aspire(&mut self, places: Range<usize>, depth: u32) -> Searched<()> {
        let guess = self.moves[places.start].value;
        let mut margin =
            self.tree.aspiration().filter(|_| depth >= FIRST_ASPIRATION_DEPTH).unwrap_or(2 * value::INFINITE);
        let mut window = Window { alpha: guess - margin, beta: guess + margin };
        loop {
            window = Window {
                alpha: window.alpha.max(Window::FULL.alpha),
                beta: window.beta.min(Window::FULL.beta),
            };
            self.job.budget().listed(places.len())?;
            let best = self.search_moves(places.clone(), depth, window)?;
            margin *= 2;
            if best <= window.alpha {
                window.alpha = best - margin;
            } else if best >= window.beta {
                window.beta = best + margin;
            } else {
                return Ok(());
            }
        }
    }

    /// A move comes to the front only when its search has ended, so an interruption loses nothing.
    fn search_moves(&mut self, places: Range<usize>, depth: u32, mut window: Window) -> Searched {
        let (first, mut best) = (places.start, -value::INFINITE);
        for index in places.clone() {
            let RootMove { mv, number, .. } = self.moves[index];
            let value = self.tree.search_move(number, index - first, depth, window)?;
            best = best.max(value);
            if value > window.alpha {
                // A loss is the value only when every move has been tried, and is not just a lower bound.
                let is_lower_bound = value >= window.beta;
                let is_final = index + 1 == places.end && !is_lower_bound;
                let value = if is_final { value } else { value.max(-value::MAX_ESTIMATE) };
                self.moves[index] =
                    RootMove { mv, number, value, is_lower_bound, depth, pv: self.tree.line(number) };
                self.moves[first..=index].rotate_right(1);
                window.alpha = best;
            }
            if best >= window.beta {
                return Ok(best);
            }
        }
        if best == window.alpha && self.moves[first].depth == depth {
            self.moves[first].value = best;
        }
        Ok(best)
    }

    fn is_enough(&self, depth: u32) -> bool {
        let is_decided = |one: &RootMove| value::plies_to_end(one.value).is_some_and(|plies| plies <= depth);
        let no_choice = self.moves.len() == 1 && depth >= ONLY_MOVE_DEPTH && self.job.hurries_only_move();
        no_choice || self.moves[..self.wanted_lines].iter().all(is_decided)
    }

    /// The answer in the middle of an iteration. Scores of different depths cannot be compared, so several
    /// lines are those of the last `finished` one, behind any win that has been found since.
    fn cut_short(mut self, finished: Option<Finding>) -> Finding {
        if self.wanted_lines == 1 {
            return self.finding(false);
        }
        let Some(finished) = finished else {
            let searched = self.moves[..self.wanted_lines].iter().take_while(|one| one.depth > 0).count();
            self.moves[..searched].sort_by_cached_key(|one| -one.value);
            if searched < self.moves.len() && self.moves[0].value < -value::MAX_ESTIMATE {
                self.moves[..=searched].rotate_right(1);
            }
            return self.finding(false);
        };
        let mover = self.job.game.turn();
        let to_beat = finished.lines[0].score.for_side(mover).max(value::MAX_ESTIMATE);
        let Some(win) = self.moves.iter().find(|one| one.depth > 0 && one.value > to_beat) else {
            return finished;
        };
        let mut finding = Finding::of_line(self.line(win, win.value, false));
        finding.fill_up(&finished.lines, value::INFINITE, mover);
        finding.ranked(self.wanted_lines)
    }

    /// `is_exact` says that no value rests on an estimate.
    fn finding(&self, is_exact: bool) -> Finding {
        let (best, others) = (&self.moves[0], &self.moves[1..self.wanted_lines]);
        let mut finding = Finding::of_line(self.line(best, self.tree.claim(best.value), is_exact));
        let searched = others.iter().take_while(|one| one.depth > 0);
        finding.lines.extend(searched.map(|one| self.line(one, one.value, is_exact)));
        finding.ranked(self.wanted_lines)
    }

    fn line(&self, one: &RootMove, value: Value, is_exact: bool) -> Line {
        let pv = if one.pv.is_empty() { vec![one.mv] } else { one.pv.clone() };
        let line = self.job.line(one.depth, value, pv, self.tree.nodes());
        let proof =
            self.tree.proof(line.score).or((is_exact && value == 0).then_some(Proof::new(Outcome::Draw)));
        // A win of unknown length may be quicker than its score says.
        let may_do_better =
            proof.filter(|proof| proof.plies.is_none()).and_then(|proof| proof.outcome.winner());
        let bound = may_do_better.or(one.is_lower_bound.then_some(self.job.game.turn()));
        Line { proof, bound: bound.map(ScoreBound::at_least_for), ..line }
    }
}
