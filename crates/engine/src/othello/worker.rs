//! One thread's search of the 8x8 board, and how it plugs into the roots that drive it.

use super::board::{Board, PASS, Square, bit};
use super::children::Child;
use super::discs::{Discs, Turn};
use super::endgame::{EXACT, hint};
use super::eval::Weights;
use super::kernel::{Kernel, Portable, accelerated};
use super::last::Finisher;
use super::midgame::{Node, midgame_key};
use super::recent::Recent;
use super::root_solver::Solver;
use super::team::Team;
use crate::Move;
use crate::score::Value;
use crate::search::table::Table;
use crate::search::{Budget, Job, Searched, Tree, Window};

/// What a thread keeps for the length of a request. Its searches are in [`super::midgame`] and [`super::endgame`].
pub(super) struct Worker<'a, K> {
    pub kernel: K,
    root: Node,
    /// The root's turns, the best guess first.
    turns: Vec<Turn>,
    seed: u64,
    pub last: Finisher<K>,
    pub weights: Weights<'a>,
    pub table: Table<'a>,
    pub team: Option<&'a Team>,
    pub recent: Recent,
    pub budget: Budget<'a>,
    /// How sure the solver must be before it prunes on a guess.
    pub level: i32,
    /// Goes up with each guess, so that a result that rests on none can be stored as exact.
    pub guesses: u64,
    /// The key and the bound of each position above this one whose moves the threads share.
    pub path: Vec<(u64, i32)>,
    /// The key, lead and move of the one that another thread has settled, while the search unwinds to it.
    pub overtaken: Option<(u64, (i32, Square))>,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub(super) fn new(
        kernel: K,
        job: &Job<'a>,
        weights: Weights<'a>,
        team: Option<&'a Team>,
        budget: Budget<'a>,
    ) -> Self {
        Self {
            kernel,
            root: Node::root(Board::of(job.game)),
            turns: Vec::new(),
            seed: job.options.seed,
            last: Finisher::new(kernel),
            weights,
            table: job.table,
            team,
            recent: Recent::default(),
            budget,
            level: EXACT,
            guesses: 0,
            path: Vec::new(),
            overtaken: None,
        }
    }

    fn node_after(&self, turn: Turn) -> Node {
        accelerated!(
            self.kernel,
            match turn {
                None => self.root.passed(self.kernel),
                Some(square) => self.root.after(&Child::new(self.kernel, self.root.board, square)),
            }
        )
    }

    fn evaluate(&self, node: &Node) -> Value {
        accelerated!(self.kernel, node.evaluate(self.kernel, self.weights))
    }
}

impl<K: Kernel> Tree for Worker<'_, K> {
    fn root_moves(&mut self) -> Vec<Move> {
        self.turns = self.root.board.ordered_turns(self.seed, &|turn| self.evaluate(&self.node_after(turn)));
        self.turns.iter().copied().map(Board::written).collect()
    }

    fn root_estimate(&mut self) -> Value {
        self.evaluate(&self.root)
    }

    fn aspiration(&self) -> Option<Value> {
        Some(100)
    }

    fn search_move(&mut self, number: usize, index: usize, depth: u32, window: Window) -> Searched {
        accelerated!(self.kernel, {
            let next = self.node_after(self.turns[number]);
            self.search_child(&next, depth as i32 - 1, window, index.min(1) as i32)
        })
    }

    fn line(&mut self, number: usize) -> Vec<Move> {
        self.root.board.line_from(self.turns[number], |board| {
            let square = hint(self.table.probe(midgame_key(*board)));
            (square != PASS && Portable.moves(*board) & bit(square) != 0).then_some(square)
        })
    }

    fn nodes(&self) -> u64 {
        self.budget.nodes()
    }
}

impl<K: Kernel> Solver<Board> for Worker<'_, K> {
    fn exact_level(&self) -> i32 {
        EXACT
    }

    fn solve(&mut self, board: &Board, alpha: i32, level: i32) -> Searched {
        self.budget.spend()?;
        self.recent.prepare();
        self.level = level;
        self.prove(*board, Portable.moves(*board), alpha)
    }

    fn hint(&self, board: &Board) -> Option<u8> {
        Some(hint(self.table.probe(board.key()))).filter(|&square| square != PASS)
    }
}
