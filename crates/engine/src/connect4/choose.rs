//! How strategy 1 and `solve` divide a request among the book, the solver and the search by estimates.

use super::{
    bits::Bits,
    board::Board,
    book,
    pattern::Pattern,
    shape::Shape,
    solver::{Bounds, Solver},
};
use crate::{
    Line, Move, Proof, Score, SearchOptions,
    search::{self, Finding, Job, Progress, Tree, Verdict},
};

/// The search goes this deep before the solver starts, to have a move if that is cut short.
const FIRST_LOOK_DEPTH: u32 = 6;
/// The solver's part of the limits. If it fails, the search still has the rest.
const SOLVER_PERCENT: u32 = 88;
/// With one sensible move, only the score is at stake.
const ONLY_MOVE_PERCENT: u32 = 10;
/// The search's table takes one part in so many of the memory, and the solver's the rest.
const TABLE_PARTS: usize = 4;
/// The search's reductions and extensions hide no quicker ending than one of this length.
const SURELY_QUICKEST: u32 = 4;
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

    pub(super) fn solve(&self) -> Verdict {
        let (job, shape, board) = (self.job, self.shape, &self.board);
        let solver = Solver { job, shape, memory: job.table.words(), percent: None };
        let bounds = self.book_move().unwrap_or_else(|| {
            let all = board.playable(shape);
            solver.narrow(board, all, Bounds::at_a_glance(shape, board, all))
        });
        let guess = || Pattern::new(shape, *board, job.table, job.options.seed).root_moves()[0];
        let best = if bounds.settles_move() { bounds.best } else { guess() };
        Verdict { best: shape.written(best), proof: bounds.proof(job.game.turn()) }
    }

    pub(super) fn find_move(&self, progress: Progress<'_>) -> Finding {
        let options = self.job.options;
        if options.depth.is_some_and(|depth| depth < self.board.empties as u32) {
            return self.search(None, progress);
        }
        let from_book = self.book_move().filter(|_| options.level.is_none());
        let solves_first = from_book.is_some() || self.is_within_reach();
        let is_brief = solves_first || self.is_forced();
        let mut searched = self.search(is_brief.then_some(FIRST_LOOK_DEPTH), progress);
        if !solves_first && searched.proof.is_none() {
            return searched;
        }
        let (solved, proof) = self.solve_lines(&searched.lines[0], from_book);
        if solves_first && !self.is_forced() && solved.len() < self.wanted_lines() {
            searched = self.search_on(searched, progress);
        }
        let finding = self.merge(solved, proof, searched);
        finding.lines.iter().for_each(progress);
        finding
    }

    fn book_move(&self) -> Option<Bounds<B>> {
        let (column, score) = self.job.options.book.then(|| book::look_up(self.job.game))??;
        Some(Bounds::exactly(&self.board, score, self.cell(column)))
    }

    fn cell(&self, column: u8) -> B {
        self.board.playable(self.shape) & self.shape.columns[usize::from(column)]
    }

    fn wanted_lines(&self) -> usize {
        self.job.options.lines.min(self.board.playable(self.shape).count() as usize)
    }

    fn is_forced(&self) -> bool {
        self.wanted_lines() == 1 && self.board.safe_moves(self.shape).count() == 1
    }

    /// A repeatable search must not go by its time.
    fn is_within_reach(&self) -> bool {
        let limits = self.job.limits;
        let time = limits.share.or(limits.time).filter(|_| !self.job.options.is_repeatable());
        let by_time = time.map(|time| time.as_secs_f64() * SOLVER_NODES_PER_SECOND);
        let nodes = limits.nodes.map(|nodes| nodes as f64).or(by_time);
        nodes.is_none_or(|nodes| nodes >= (0..self.board.empties).map(|_| NODES_PER_EMPTY_CELL).product())
    }

    /// A search that is `brief`, to that depth, is not worth a second thread.
    fn search(&self, brief: Option<u32>, progress: Progress<'_>) -> Finding {
        let asked = self.job.options;
        let options = &match brief {
            Some(depth) => SearchOptions { depth: Some(depth), threads: 1, ..asked.clone() },
            None => asked.clone(),
        };
        let job = Job { options, table: self.job.table.split(TABLE_PARTS).0, ..*self.job };
        let plant = |thread| Pattern::new(self.shape, self.board, job.table, options.seed ^ thread as u64);
        let mut finding = search::deepen(&job, progress, plant);
        if let Some(proof) = &mut finding.proof {
            proof.plies.take_if(|plies| *plies > SURELY_QUICKEST);
        }
        finding
    }

    /// Searches with what the solver has left of the limits.
    fn search_on(&self, first_look: Finding, progress: Progress<'_>) -> Finding {
        let depth = first_look.lines[0].depth;
        let second = self.search(None, &mut |line| {
            if line.depth > depth {
                progress(line);
            }
        });
        if second.lines[0].depth > depth { second } else { first_look }
    }

    /// The best moves in order, as many as the solver settles, and what is proven about the position.
    fn solve_lines(&self, searched: &Line, from_book: Option<Bounds<B>>) -> (Vec<Line>, Option<Proof>) {
        let (job, shape, board) = (self.job, self.shape, &self.board);
        let percent = Some(if self.is_forced() { ONLY_MOVE_PERCENT } else { SOLVER_PERCENT });
        let solver = Solver { job, shape, memory: job.table.split(TABLE_PARTS).1, percent };
        let mut allowed = board.playable(shape);
        let mut bounds =
            from_book.unwrap_or_else(|| solver.narrow(board, allowed, self.bounds_from(searched)));
        let proof = bounds.proof(job.game.turn());
        let mut lines = Vec::new();
        while let Some(value) = bounds.value().filter(|_| bounds.settles_move()) {
            // The line after a book move would take the very search that the book saves.
            let pv = if from_book.is_some() {
                vec![shape.written(bounds.best)]
            } else {
                solver.line(board, bounds)
            };
            let depth = Score(value).win_in().map_or(board.empties as u32, |(_, plies)| plies);
            lines.push(job.line(depth, value, pv, 0));
            if lines.len() == self.wanted_lines() || !bounds.is_exact() {
                break;
            }
            allowed = allowed ^ bounds.best;
            bounds = solver.narrow(board, allowed, Bounds::at_a_glance(shape, board, allowed));
        }
        (lines, proof)
    }

    fn bounds_from(&self, searched: &Line) -> Bounds<B> {
        let mut bounds = Bounds::at_a_glance(self.shape, &self.board, self.board.playable(self.shape));
        if let Move::Drop(column) = searched.pv[0] {
            bounds.learn(searched.score.for_side(self.job.game.turn()), self.cell(column));
        }
        bounds
    }

    /// The solved lines, then the searched ones, none of them scoring more than is known to be possible.
    fn merge(&self, mut lines: Vec<Line>, proof: Option<Proof>, searched: Finding) -> Finding {
        let (mover, proof) = (self.job.game.turn(), proof.or(searched.proof));
        let is_lost = proof.is_some_and(|proof| proof.outcome.winner() == Some(!mover));
        let mut ceiling = if is_lost { self.slowest_loss() } else { i32::MAX };
        for line in searched.lines {
            if lines.len() < self.wanted_lines() && lines.iter().all(|known| known.pv[0] != line.pv[0]) {
                lines.push(line);
            }
        }
        let (nodes, time) = (self.job.limits.spent(), self.job.limits.elapsed());
        for (index, line) in lines.iter_mut().enumerate() {
            ceiling = ceiling.min(line.score.for_side(mover));
            (line.rank, line.score) = (index + 1, Score::of_mover(mover, ceiling));
            (line.nodes, line.time) = (nodes, time);
        }
        Finding { lines, proof }
    }

    /// The value of losing to the opponent's last possible move.
    fn slowest_loss(&self) -> i32 {
        crate::score::value::loss_in(self.board.empties as usize & !1)
    }
}
