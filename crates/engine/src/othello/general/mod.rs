//! Every size but 8x8: one principal variation search that serves as the solver too.

mod board;
mod set;

pub(super) use board::Wide;

use super::discs::{Discs, Turn};
use super::root_solver::Solver;
use super::team::Team;
use crate::Move;
use crate::score::{Value, value};
use crate::search::table::{Bound, Entry, Table};
use crate::search::{Budget, Job, Searched, Tree, Window};

/// The depth of a search to the end of the game, whose values are final leads in discs.
const TO_THE_END: u8 = u8::MAX;
/// With fewer empty squares, the solver does better without the table and without ordering.
const ORDERED_EMPTIES: i32 = 5;
/// Threads share out the moves of nodes that have at least this many plies below them.
const SHARED_PLIES: i32 = 7;
/// The solver wants small trees as much as good moves: the cost of each reply that a move leaves.
const PER_REPLY: Value = 200;

pub(super) struct General<'a> {
    root: Wide,
    table: Table<'a>,
    team: Option<&'a Team>,
    budget: Budget<'a>,
    seed: u64,
    /// The root's turns, the best guess first.
    turns: Vec<Turn>,
    /// The ranked moves of every node on the path.
    stack: Vec<(Value, u8)>,
}

impl<'a> General<'a> {
    pub(super) fn new(job: &Job<'a>, team: Option<&'a Team>, budget: Budget<'a>) -> Self {
        let (root, seed) = (Wide::of(job.game), job.options.seed);
        Self { root, table: job.table, team, budget, seed, turns: Vec::new(), stack: Vec::new() }
    }

    fn search(&mut self, board: &Wide, depth: u8, ply: i32, window: Window) -> Searched {
        self.budget.spend()?;
        let moves = board.moves();
        if moves.is_empty() {
            return Ok(match board.played(None) {
                passed if !passed.is_stuck() => -self.search(&passed, depth, ply + 1, -window)?,
                _ if depth == TO_THE_END => board.final_lead(),
                _ => board.final_lead().signum() * value::win_in(ply as usize),
            });
        }
        if depth == 0 {
            return Ok(board.estimate(moves));
        }
        let is_small = depth == 1 || (depth == TO_THE_END && board.empties() < ORDERED_EMPTIES);
        let key = (!is_small).then(|| table_key(board, depth));
        let known = key.and_then(|key| self.table.probe(key));
        if let Some(entry) = known.map(|entry| Entry { value: value::delayed(entry.value, ply), ..entry })
            && window.is_null()
            && (depth == TO_THE_END || entry.depth >= depth)
            && entry.settles(window)
        {
            return Ok(entry.value);
        }
        let start = self.stack.len();
        let hint = known.map(|entry| entry.mv as u8);
        for square in moves.squares() {
            // Ranking a move costs as much as a leaf, and counts as one so that a stop is heeded in time.
            let rank =
                if is_small { 0 } else { self.budget.spend().map(|()| rank(board, square, hint, depth))? };
            self.stack.push((rank, square));
        }
        self.stack[start..].sort_unstable();
        let found = self.search_moves(board, start, depth, ply, window);
        self.stack.truncate(start);
        let (best, square) = found?;
        if let Some(key) = key {
            let (depth, bound) = (plies_below(board, depth) as u8, Bound::of(best, window));
            self.table
                .store(key, Entry { mv: square.into(), value: value::delayed(best, -ply), depth, bound });
        }
        Ok(best)
    }

    /// The best value among the moves on the stack from `start` on, and its square.
    fn search_moves(
        &mut self,
        board: &Wide,
        start: usize,
        depth: u8,
        ply: i32,
        mut window: Window,
    ) -> Searched<(Value, u8)> {
        let team = self.team.filter(|_| plies_below(board, depth) >= SHARED_PLIES);
        let below = if depth == TO_THE_END { depth } else { depth - 1 };
        let (mut best, listed) = ((-value::INFINITE, 0), self.stack.len());
        for place in start.. {
            let Some(&(_, square)) = self.stack.get(place).filter(|_| best.0 < window.beta) else { break };
            let next = board.played(Some(square));
            if place > start && place < listed && team.is_some_and(|team| team.is_busy(next.key())) {
                self.stack.push((0, square));
                continue;
            }
            let _claim = team.and_then(|team| team.claim(next.key()));
            let value = self.search_child(&next, place == start, below, ply + 1, window)?;
            if value > best.0 {
                (best, window.alpha) = ((value, square), window.alpha.max(value));
            }
        }
        Ok(best)
    }

    /// The value of `next` to its parent. All but the first child get a null window first.
    fn search_child(&mut self, next: &Wide, is_first: bool, depth: u8, ply: i32, window: Window) -> Searched {
        if !is_first && !window.is_null() && depth > 0 {
            let value = -self.search(next, depth, ply, -Window::above(window.alpha))?;
            if Bound::of(value, window) != Bound::Exact {
                return Ok(value);
            }
        }
        Ok(-self.search(next, depth, ply, -window)?)
    }

    fn stored_square(&self, board: &Wide, depth: u8) -> Option<u8> {
        let square = self.table.probe(table_key(board, depth))?.mv as u8;
        board.moves().contains(square).then_some(square)
    }
}

fn plies_below(board: &Wide, depth: u8) -> i32 {
    board.empties().min(depth.into())
}

/// Leads in discs and estimates are kept apart.
fn table_key(board: &Wide, depth: u8) -> u64 {
    if depth == TO_THE_END { board.key() } else { !board.key() }
}

/// Lower is searched sooner.
fn rank(board: &Wide, square: u8, hint: Option<u8>, depth: u8) -> Value {
    if hint == Some(square) {
        return Value::MIN;
    }
    let next = board.played(Some(square));
    let replies = next.moves();
    next.estimate(replies) + if depth == TO_THE_END { PER_REPLY * replies.len() } else { 0 }
}

impl Tree for General<'_> {
    fn root_moves(&mut self) -> Vec<Move> {
        let cost = |turn: Turn| turn.map_or(0, |square| rank(&self.root, square, None, 1));
        self.turns = self.root.ordered_turns(self.seed, &cost);
        self.turns.iter().copied().map(Wide::written).collect()
    }

    fn aspiration(&self) -> Option<Value> {
        Some(200)
    }

    fn root_estimate(&mut self) -> Value {
        self.root.estimate(self.root.moves())
    }

    fn search_move(&mut self, number: usize, index: usize, depth: u32, window: Window) -> Searched {
        self.search_child(&self.root.played(self.turns[number]), index == 0, depth as u8 - 1, 1, window)
    }

    fn line(&mut self, number: usize) -> Vec<Move> {
        self.root.line_from(self.turns[number], |board| self.stored_square(board, 1))
    }

    fn nodes(&self) -> u64 {
        self.budget.nodes()
    }
}

impl Solver<Wide> for General<'_> {
    fn solve(&mut self, board: &Wide, alpha: i32, _: i32) -> Searched {
        self.search(board, TO_THE_END, 0, Window::above(alpha))
    }

    fn hint(&self, board: &Wide) -> Option<u8> {
        self.stored_square(board, TO_THE_END)
    }
}
