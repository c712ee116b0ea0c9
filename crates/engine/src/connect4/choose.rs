//! How strategy 1 and `solve` divide a request among the book, the solver and the search by estimates.

use super::{
    bits::Bits,
    board::Board,
    pattern::Pattern,
    ranking::Ranking,
    shape::Shape,
    solver::{Bounds, Solver},
};
use crate::{
    Line, Move, SearchOptions,
    search::{self, Finding, Job, Progress, Tree},
};

/// The search goes this deep before the solver starts, to have a move if that is cut short.
const FIRST_LOOK_DEPTH: u32 = 6;
/// The solver's part of the limits in play. If it fails, the search still has the rest.
const SOLVER_PERCENT: u32 = 88;
/// With one sensible move, only the score is at stake.
const ONLY_MOVE_PERCENT: u32 = 10;
/// In analysis the two take turns, and the solver's first turn has this many nodes. The search's turns are shorter.
const FIRST_TURN: u64 = 1 << 18;
const SEARCH_TURN_DIVISOR: u64 = 8;
/// The search's table gets the memory divided by this, and the solver's gets the rest.
const TABLE_PARTS: usize = 4;
const SOLVER_NODES_PER_SECOND: f64 = 5e6;
/// The solver is tried where it has this factor in nodes for each empty cell: enough for an easy position.
const NODES_PER_EMPTY_CELL: f64 = 1.4;

pub(super) struct Chooser<'a, B> {
    job: &'a Job<'a>,
    shape: &'a Shape<B>,
    board: Board<B>,
}

impl<'a, B: Bits> Chooser<'a, B> {
    pub(super) fn new(job: &'a Job<'a>, shape: &'a Shape<B>) -> Self {
        Chooser { job, shape, board: Board::new(shape, job.game) }
    }

    pub(super) fn solve(&self, progress: Progress<'_>) -> Finding {
        let (job, shape) = (self.job, self.shape);
        let mut ranking = Ranking::new(job, shape, self.board);
        ranking.advance(&Solver { job: *job, shape, memory: job.table.words(), percent: None });
        let finding = ranking.finding(&self.static_lines(), |bounds| vec![shape.written(bounds.best)]);
        finding.lines.iter().for_each(progress);
        finding
    }

    pub(super) fn find_move(&self, progress: Progress<'_>) -> Finding {
        let job = self.job;
        if job.options.depth.is_some_and(|depth| depth < self.board.empties as u32) {
            return self.search(job, None, progress);
        }
        let mut ranking = Ranking::new(job, self.shape, self.board);
        let solves_first = ranking.uses_book() || self.is_within_reach(self.nodes_allowed());
        let is_brief = solves_first || self.is_forced();
        let mut searched = self.search(job, is_brief.then_some(FIRST_LOOK_DEPTH), progress);
        if !solves_first && searched.proof.is_none() {
            return searched;
        }
        ranking.learn(&searched.lines[0]);
        let percent = if self.is_forced() { ONLY_MOVE_PERCENT } else { SOLVER_PERCENT };
        let solver = self.solver(*job, (!job.options.analysis).then_some(percent));
        if job.options.analysis {
            searched = self.take_turns(&mut ranking, searched, progress);
        } else {
            ranking.advance(&solver);
            if solves_first && !self.is_forced() && !ranking.has_every_move() {
                searched = self.search_on(job, searched, progress);
            }
        }
        // Perfect play after a book move would take the very search that the book saves.
        let finding = ranking.finding(&searched, |bounds| match ranking.uses_book() {
            true => self.searched_play(&searched, bounds),
            false => solver.line(&self.board, bounds),
        });
        finding.lines.iter().for_each(progress);
        finding
    }

    /// Solves and searches by ever longer turns, so that the lines improve while a proof is far off.
    fn take_turns(
        &self,
        ranking: &mut Ranking<'_, B>,
        mut searched: Finding,
        progress: Progress<'_>,
    ) -> Finding {
        for nodes in std::iter::successors(Some(FIRST_TURN), |nodes| nodes.checked_mul(2)) {
            let in_a_few_turns = nodes as f64 * SEARCH_TURN_DIVISOR as f64;
            if self.is_within_reach(in_a_few_turns) || searched.proof.is_some() {
                ranking.advance(&self.solver(self.job.for_nodes(nodes), None));
            }
            let mut report = |searched: &Finding| {
                let finding = ranking.finding(searched, |bounds| self.searched_play(searched, bounds));
                finding.lines.iter().for_each(&mut *progress);
            };
            report(&searched);
            if ranking.is_complete() || self.job.is_over() {
                break;
            }
            searched =
                self.search_on(&self.job.for_nodes(nodes / SEARCH_TURN_DIVISOR), searched, &mut |_| {});
            report(&searched);
        }
        searched
    }

    fn solver(&self, job: Job<'a>, percent: Option<u32>) -> Solver<'a, B> {
        Solver { job, shape: self.shape, memory: job.table.split(TABLE_PARTS).1, percent }
    }

    fn is_forced(&self) -> bool {
        let options = self.job.options;
        options.lines == 1 && !options.analysis && self.board.safe_moves(self.shape).count() == 1
    }

    /// A repeatable search must not go by its time.
    fn nodes_allowed(&self) -> f64 {
        let limits = self.job.limits;
        let time = limits.time.filter(|_| !self.job.options.is_repeatable());
        let by_time = time.map(|time| time.as_secs_f64() * SOLVER_NODES_PER_SECOND);
        limits.nodes.map(|nodes| nodes as f64).or(by_time).unwrap_or(f64::INFINITY)
    }

    fn is_within_reach(&self, nodes: f64) -> bool {
        nodes >= (0..self.board.empties).map(|_| NODES_PER_EMPTY_CELL).product()
    }

    /// A search that is `brief`, to that depth, is not worth a second thread.
    fn search(&self, job: &Job<'_>, brief: Option<u32>, progress: Progress<'_>) -> Finding {
        let threads = if brief.is_some() { 1 } else { job.options.threads };
        let (options, table) =
            (&SearchOptions { threads, ..job.options.clone() }, job.table.split(TABLE_PARTS).0);
        let job = &Job { options, table, depth: brief.or(job.depth), ..*job };
        search::deepen(job, progress, &|thread, budget| {
            Box::new(Pattern::new(job, self.shape, options.seed ^ thread as u64, budget))
        })
    }

    /// Searches with what is left of the job's limits, and returns the deeper of that and the `earlier` search.
    fn search_on(&self, job: &Job<'_>, earlier: Finding, progress: Progress<'_>) -> Finding {
        let depth = earlier.lines[0].depth;
        let later = self.search(job, None, &mut |line| {
            if line.depth > depth {
                progress(line);
            }
        });
        if later.lines[0].depth > depth { later } else { earlier }
    }

    /// The play that the search expected after a solved move.
    fn searched_play(&self, searched: &Finding, solved: Bounds<B>) -> Vec<Move> {
        let mv = self.shape.written(solved.best);
        let line = searched.lines.iter().find(|line| line.first_move() == mv);
        line.map_or_else(|| vec![mv], |line| line.pv.clone())
    }

    /// Every move with its value at first sight, which costs no node.
    fn static_lines(&self) -> Finding {
        let pattern = Pattern::new(self.job, self.shape, self.job.options.seed, self.job.budget());
        let line = |&cell| {
            let line = self.job.line(0, pattern.static_value(cell), vec![self.shape.written(cell)], 0);
            Line { proof: pattern.proof(line.score), ..line }
        };
        Finding { lines: pattern.moves.iter().map(line).collect(), proof: None }
    }
}
