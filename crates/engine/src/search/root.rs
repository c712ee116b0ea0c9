//! The root of every alpha-beta search: iterative deepening, aspiration, several lines and threads.

use std::{ops::Neg, sync::mpsc};

use super::{Budget, Finding, Interrupted, Job, Line, Progress, Proof, SearchOptions};
use crate::{
    Move, Outcome,
    score::{Value, value},
};

/// Scores jump about too much before this depth for a narrow window to pay.
const FIRST_ASPIRATION_DEPTH: u32 = 5;
/// The only move is searched this deep, to have a score to report.
const ONLY_MOVE_DEPTH: u32 = 4;
/// On a clock, no iteration starts after this part of the move's share: more if the best move just changed.
const SETTLED_SHARE: f64 = 0.6;
const UNSETTLED_SHARE: f64 = 1.3;

/// The values that matter to a node: above `alpha` and below `beta`. `-window` is the opponent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub(crate) alpha: Value,
    pub(crate) beta: Value,
}

impl Window {
    pub(crate) const FULL: Window = Window { alpha: -value::INFINITE, beta: value::INFINITE };

    /// The null window that only asks whether a value is above `alpha`.
    pub(crate) const fn above(alpha: Value) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    pub(crate) const fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }
}

impl Neg for Window {
    type Output = Window;

    fn neg(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }
}

/// One thread's search below the root. After an [`Interrupted`] it is not used again.
pub(crate) trait Tree {
    type Move: Copy;

    /// Half the width of the first window round the last score, if narrow windows pay.
    const ASPIRATION: Option<Value> = None;

    /// At least one move, the best guess first.
    fn root_moves(&mut self) -> Vec<Self::Move>;

    /// The root's value without a search.
    fn estimate(&mut self) -> Value;

    fn begin_iteration(&mut self, _depth: u32) {}

    /// The fail-soft value of the root move that is `index`th in order, `depth` counting that move.
    fn search_move(
        &mut self,
        mv: Self::Move,
        index: usize,
        depth: u32,
        window: Window,
        budget: &mut Budget<'_>,
    ) -> Result<Value, Interrupted>;

    /// `mv`, which has just been searched, and the best play after it.
    fn line(&mut self, mv: Self::Move) -> Vec<Move>;

    fn written(&self, mv: Self::Move) -> Move;

    /// What may be said of the root, given the best value of its moves: not a loss, if some were left out.
    fn claim(&self, best: Value) -> Value {
        best
    }

    /// Whether the last iteration's value rests on no estimate, so that a deeper one is of no use.
    fn saw_every_ending(&self) -> bool {
        false
    }
}

/// Searches ever deeper until a limit is reached. `plant` makes the tree of a thread, 0 being the one that
/// reports progress and ends the search. The threads meet in the table, and the one that saw furthest answers.
pub(crate) fn deepen<T: Tree>(
    job: &Job<'_>,
    progress: Progress<'_>,
    plant: impl Fn(usize) -> T + Sync,
) -> Finding {
    let (sender, by_helpers) = mpsc::channel();
    let by_lead = job.with_helpers(
        |number, budget| _ = sender.send(Root::new(job, plant(number), budget).run(number, &mut |_| {})),
        || Root::new(job, plant(0), job.budget()).run(0, progress),
    );
    let reach = |found: &Finding| (found.lines.len(), found.proof.is_some(), found.lines[0].depth);
    by_helpers.try_iter().fold(by_lead, |best, other| if reach(&other) > reach(&best) { other } else { best })
}

struct RootMove<M> {
    mv: M,
    /// From the last search of it that ended inside or above its window.
    value: Value,
    depth: u32,
    pv: Vec<Move>,
}

struct Root<'a, T: Tree> {
    job: &'a Job<'a>,
    tree: T,
    budget: Budget<'a>,
    /// Best first.
    moves: Vec<RootMove<T::Move>>,
    wanted_lines: usize,
}

impl<'a, T: Tree> Root<'a, T> {
    fn new(job: &'a Job<'a>, mut tree: T, budget: Budget<'a>) -> Self {
        let value = tree.estimate();
        let unsearched = |mv| RootMove { mv, value, depth: 0, pv: Vec::new() };
        let moves: Vec<_> = tree.root_moves().into_iter().map(unsearched).collect();
        Root { job, tree, budget, wanted_lines: job.options.lines.min(moves.len()), moves }
    }

    fn run(mut self, thread: usize, progress: Progress<'_>) -> Finding {
        let deepest =
            self.job.options.depth.map_or(SearchOptions::MAX_DEPTH, |d| d.min(SearchOptions::MAX_DEPTH));
        let mut exact = false;
        // Odd threads take every second depth, so that they run ahead of the others and not beside them.
        for depth in (1..=deepest).step_by(1 + thread % 2) {
            let former_best = self.tree.written(self.moves[0].mv);
            if self.iterate(depth).is_err() {
                break;
            }
            self.lines().for_each(|line| progress(&line));
            exact = self.tree.saw_every_ending();
            if exact || self.is_enough(depth, self.tree.written(self.moves[0].mv) != former_best) {
                break;
            }
        }
        let lines: Vec<Line> = self.lines().collect();
        let draw = (exact && self.moves[0].value == 0).then_some(Proof::new(Outcome::Draw));
        Finding { proof: Proof::of_score(lines[0].score).or(draw), lines }
    }

    fn iterate(&mut self, depth: u32) -> Result<(), Interrupted> {
        self.tree.begin_iteration(depth);
        (0..self.wanted_lines).try_for_each(|rank| self.aspire(rank, depth))?;
        self.moves[..self.wanted_lines].sort_by_key(|one| -one.value);
        Ok(())
    }

    /// Finds the best of the moves from `rank` on, in a window that widens until the value is inside it.
    fn aspire(&mut self, rank: usize, depth: u32) -> Result<(), Interrupted> {
        let guess = self.moves[rank].value;
        let mut margin =
            T::ASPIRATION.filter(|_| depth >= FIRST_ASPIRATION_DEPTH).unwrap_or(2 * value::INFINITE);
        let mut window = Window { alpha: guess - margin, beta: guess + margin };
        loop {
            window = Window {
                alpha: window.alpha.max(Window::FULL.alpha),
                beta: window.beta.min(Window::FULL.beta),
            };
            let best = self.search_moves(rank, depth, window)?;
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
    fn search_moves(&mut self, rank: usize, depth: u32, mut window: Window) -> Result<Value, Interrupted> {
        let mut best = -value::INFINITE;
        for index in rank..self.moves.len() {
            let mv = self.moves[index].mv;
            let value = self.tree.search_move(mv, index - rank, depth, window, &mut self.budget)?;
            best = best.max(value);
            if value > window.alpha {
                // A loss is the root's value only when every move has been tried.
                let value =
                    if index + 1 < self.moves.len() { value.max(-value::MAX_ESTIMATE) } else { value };
                self.moves[index] = RootMove { mv, value, depth, pv: self.tree.line(mv) };
                self.moves[rank..=index].rotate_right(1);
                window.alpha = best;
            }
            if best >= window.beta {
                return Ok(best);
            }
        }
        if best == window.alpha && self.moves[rank].depth == depth {
            self.moves[rank].value = best;
        }
        Ok(best)
    }

    fn is_enough(&self, depth: u32, best_changed: bool) -> bool {
        let is_decided =
            |one: &RootMove<_>| value::plies_to_end(one.value).is_some_and(|plies| plies <= depth);
        let no_choice = self.moves.len() == 1 && depth >= ONLY_MOVE_DEPTH && self.job.options.depth.is_none();
        let part = if best_changed { UNSETTLED_SHARE } else { SETTLED_SHARE };
        let limits = self.job.limits;
        let share_used =
            limits.share.is_some_and(|share| limits.elapsed().as_secs_f64() > share.as_secs_f64() * part);
        no_choice || share_used || self.moves[..self.wanted_lines].iter().all(is_decided)
    }

    fn lines(&self) -> impl Iterator<Item = Line> {
        let wanted = self.moves[..self.wanted_lines].iter().enumerate();
        wanted.take_while(|(index, one)| *index == 0 || one.depth > 0).map(|(index, one)| {
            let pv = if one.pv.is_empty() { vec![self.tree.written(one.mv)] } else { one.pv.clone() };
            let value = if index == 0 { self.tree.claim(one.value) } else { one.value };
            Line { rank: index + 1, ..self.job.line(one.depth, value, pv, self.budget.nodes()) }
        })
    }
}
