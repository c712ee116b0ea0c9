//! The depth-limited search: principal variation search over the learned evaluation, with ProbCut.
//!
//! A pass costs no depth. Pruning only ever returns an edge of a window that lies among the
//! estimates, so a score beyond [`MAX_ESTIMATE`] is always a proof.

use super::board::{Board, C_SQUARES, CORNERS, PASS, Square, Squares, X_SQUARES, bit, count, first, prefer};
use super::children::{Child, Children};
use super::eval::DISC;
use super::kernel::{Kernel, Portable, accelerated};
use super::patterns::States;
use super::probcut;
use super::tune;
use super::worker::Worker;
use crate::score::value::{INFINITE, MAX_ESTIMATE, WIN};
use crate::search::table::{Bound, Entry};
use crate::search::{Interrupted, Window};

/// Threads share out the moves of nodes at least this deep.
const SHARED_DEPTH: i32 = 6;

/// A position with what the evaluation needs to know of it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub states: States,
    pub moves: u64,
    /// Plies from the root.
    pub ply: i32,
}

impl Node {
    pub(super) fn root(board: Board) -> Self {
        Self { board, states: States::of(board), moves: Portable.moves(board), ply: 0 }
    }

    #[inline(always)]
    pub(super) fn both_moves(&self, kernel: impl Kernel) -> [u64; 2] {
        [self.moves, kernel.moves(self.board.passed())]
    }

    #[inline(always)]
    pub(super) fn after(&self, child: &Child) -> Self {
        let states = self.states.after(child.square, child.flips);
        Self { board: child.board(self.board), states, moves: child.replies, ply: self.ply + 1 }
    }

    #[inline(always)]
    pub(super) fn passed(&self, kernel: impl Kernel) -> Self {
        let board = self.board.passed();
        Self { board, states: self.states.passed(), moves: kernel.moves(board), ply: self.ply + 1 }
    }
}

impl<K: Kernel> Worker<'_, '_, K> {
    /// The value of `node` for its mover, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &Node,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Interrupted> {
        if node.moves == 0 {
            self.search_pass(node, depth, alpha, beta)
        } else if depth <= 0 {
            self.estimate(node)
        } else if depth == 1 {
            self.search_frontier(node, beta)
        } else {
            self.search_interior(node, depth, alpha, beta)
        }
    }

    #[inline(always)]
    pub(super) fn estimate(&mut self, node: &Node) -> Result<i32, Interrupted> {
        self.budget.spend()?;
        Ok(self.weights.estimate(node.board, &node.states, node.both_moves(self.kernel())))
    }

    #[cold]
    fn search_pass(&mut self, node: &Node, depth: i32, alpha: i32, beta: i32) -> Result<i32, Interrupted> {
        accelerated!(self.kernel(), {
            self.budget.spend()?;
            let passed = node.passed(self.kernel());
            if passed.moves == 0 {
                return Ok(node.board.final_lead().signum() * (WIN - node.ply));
            }
            Ok(-self.search(&passed, depth, -beta, -alpha)?)
        })
    }

    /// One ply from the leaves, where ordering by the square alone is all that pays.
    fn search_frontier(&mut self, node: &Node, beta: i32) -> Result<i32, Interrupted> {
        accelerated!(self.kernel(), {
            self.budget.spend()?;
            let (mut best, mut left) = (-INFINITE, node.moves);
            while left != 0 && best < beta {
                let square = first(prefer(prefer(prefer(left, CORNERS), !X_SQUARES), !C_SQUARES));
                left ^= bit(square);
                let next = node.after(&Child::new(self.kernel(), node.board, square));
                let value = if next.moves == 0 {
                    self.search_pass(&next, 0, -INFINITE, INFINITE)?
                } else {
                    self.estimate(&next)?
                };
                best = best.max(-value);
            }
            Ok(best)
        })
    }

    fn search_interior(
        &mut self,
        node: &Node,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Interrupted> {
        accelerated!(self.kernel(), {
            self.budget.spend()?;
            let key = midgame_key(node.board);
            let known = self
                .table
                .probe(key)
                .map(|entry| Entry { value: shift_win(entry.value, -node.ply), ..entry });
            if beta == alpha + 1 {
                if let Some(entry) = known
                    && i32::from(entry.depth) >= depth
                    && entry.settles(Window::above(alpha))
                {
                    return Ok(entry.value);
                }
                if let Some(value) = self.probable_cut(node, depth, alpha)? {
                    return Ok(value);
                }
            }
            let hint = known.map_or(PASS, |entry| entry.mv as Square);
            let (best, square) = self.search_moves(node, depth, alpha, beta, hint)?;
            if known.is_none_or(|entry| i32::from(entry.depth) <= depth) {
                let mv = if best > alpha || hint == PASS { square } else { hint }.into();
                let bound = Bound::of(best, Window { alpha, beta });
                self.table
                    .store(key, Entry { mv, value: shift_win(best, node.ply), depth: depth as u8, bound });
            }
            Ok(best)
        })
    }

    /// ProbCut: a shallow search that lands far outside the null window predicts the deep one.
    #[inline(always)]
    fn probable_cut(&mut self, node: &Node, depth: i32, alpha: i32) -> Result<Option<i32>, Interrupted> {
        if alpha.abs() >= 64 * DISC {
            return Ok(None);
        }
        let test = probcut::midgame_test(node.board.empties(), depth);
        Ok(self.predict(node, test, alpha)?.map(|above| alpha + i32::from(above)))
    }

    /// Whether a deep search of `node` would come out above `alpha`, if a shallow one makes it plain.
    #[inline(always)]
    pub(super) fn predict(
        &mut self,
        node: &Node,
        test: probcut::Test,
        alpha: i32,
    ) -> Result<Option<bool>, Interrupted> {
        let surplus = self.estimate(node)? - alpha;
        let above = surplus > 0;
        if surplus.abs() > test.static_margin {
            return Ok(Some(above));
        }
        if surplus.abs() <= test.worth_trying {
            return Ok(None);
        }
        let bar = if above { alpha + test.margin } else { alpha - test.margin };
        let cleared = self.search(node, test.depth, bar, bar + 1)? > bar;
        Ok((cleared == above).then_some(above))
    }

    /// The best value among the moves of `node`, and its move. `hint` is tried before any ordering.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node,
        depth: i32,
        mut alpha: i32,
        beta: i32,
        hint: Square,
    ) -> Result<(i32, Square), Interrupted> {
        let mut children = Children::new();
        let mut unranked = node.moves;
        if hint != PASS && unranked & bit(hint) != 0 {
            unranked ^= bit(hint);
            children.0.push(Child::new(self.kernel(), node.board, hint));
        }
        let team = self.team.filter(|_| depth >= SHARED_DEPTH);
        let (mut best, mut best_square, mut searched) = (-INFINITE, PASS, 0);
        while best < beta {
            if children.0.is_empty() {
                self.rank_moves(node, std::mem::take(&mut unranked), depth, alpha, &mut children)?;
            }
            let Some(child) = children.take_best() else { break };
            let next = node.after(&child);
            let key = midgame_key(next.board);
            if searched > 0 && team.is_some_and(|team| team.is_busy(key)) && children.put_off(child) {
                continue;
            }
            let _claim = team.and_then(|team| team.claim(key));
            let value = self.search_child(&next, depth - 1, alpha, beta, searched)?;
            searched += 1;
            if value > best {
                (best, best_square, alpha) = (value, child.square, alpha.max(value));
            }
        }
        Ok((best, best_square))
    }

    /// The value to the parent of its child `next`. All but the first child are expected to fail
    /// low, so they get a null window first, and the late ones less depth too.
    #[inline(always)]
    pub(super) fn search_child(
        &mut self,
        next: &Node,
        depth: i32,
        alpha: i32,
        beta: i32,
        searched: i32,
    ) -> Result<i32, Interrupted> {
        if searched >= tune(1, 3) && depth >= tune(2, 4) {
            let bar = alpha - tune(3, 100);
            if bar.abs() < 64 * DISC && -self.search(next, depth - 2, -bar - 1, -bar)? <= bar {
                return Ok(alpha);
            }
        }
        if searched > 0 && beta > alpha + 1 && depth > 0 {
            let value = -self.search(next, depth, -alpha - 1, -alpha)?;
            if value <= alpha || value >= beta {
                return Ok(value);
            }
        }
        Ok(-self.search(next, depth, -beta, -alpha)?)
    }

    /// Ranks `moves` by a much shallower search, and by how few replies they leave.
    #[inline(always)]
    fn rank_moves(
        &mut self,
        node: &Node,
        moves: u64,
        depth: i32,
        alpha: i32,
        children: &mut Children,
    ) -> Result<(), Interrupted> {
        let look = (depth - tune(4, 5)) / tune(5, 4);
        for square in Squares(moves) {
            let mut child = Child::new(self.kernel(), node.board, square);
            if depth > 2 {
                self.prefetch(midgame_key(child.board(node.board)));
            }
            let value = self.glance(&node.after(&child), look, alpha)?;
            child.rank = value - tune(6, 30) * count(child.replies);
            children.0.push(child);
        }
        Ok(())
    }

    /// Roughly what the child `next` is worth to its parent, good enough to order moves by.
    #[inline(always)]
    pub(super) fn glance(&mut self, next: &Node, depth: i32, alpha: i32) -> Result<i32, Interrupted> {
        let alpha = alpha.clamp(-64 * DISC, 64 * DISC);
        let (floor, ceiling) = (alpha - tune(7, 8) * DISC, alpha + tune(8, 16) * DISC);
        Ok((-self.search(next, depth, -ceiling, -floor)?).clamp(-64 * DISC, 64 * DISC))
    }
}

/// The table counts a win's plies from its own position, not from the root.
#[inline(always)]
pub(super) fn shift_win(value: i32, ply: i32) -> i32 {
    if value.abs() > MAX_ESTIMATE { value + value.signum() * ply } else { value }
}

/// Keeps these entries apart from the solver's for the same position.
#[inline(always)]
pub(super) fn midgame_key(board: Board) -> u64 {
    !board.key()
}
