//! The depth-limited search: principal variation search over the learned evaluation, with ProbCut.
//!
//! A pass costs no depth. Pruning only ever returns an edge of a window that lies among the
//! estimates, so a score beyond `MAX_ESTIMATE` is always a proof.

use super::board::{Board, C_SQUARES, CORNERS, PASS, Square, Squares, X_SQUARES, bit, count, first, prefer};
use super::children::{Child, Children};
use super::discs::Discs;
use super::eval::{DISC, Weights};
use super::kernel::{Kernel, Portable, accelerated};
use super::patterns::States;
use super::probcut;
use super::worker::Worker;
use crate::score::value::{INFINITE, WIN, delayed};
use crate::search::table::{Bound, Entry};
use crate::search::{Searched, Window};

/// Threads share out the moves of nodes at least this deep.
const SHARED_DEPTH: i32 = 6;

/// Late-move reduction: in a deep node, a late move is first searched two plies less deep, and is dropped if that
/// leaves it far below the best. These say how late, how deep and how far.
const LATE_MOVE: i32 = 3;
const REDUCED_DEPTH: i32 = 4;
const REDUCED_MARGIN: i32 = DISC;

/// In move ordering, what each reply that a move leaves counts against it.
const PER_REPLY: i32 = 30;
/// Move ordering tells values apart from so far below the bound to so far above it.
const GLANCE_BELOW: i32 = 8 * DISC;
const GLANCE_ABOVE: i32 = 16 * DISC;

/// A position with what the evaluation needs to know of it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub states: States,
    pub moves: u64,
    /// The evaluation, if it is already known.
    pub estimate: Option<i16>,
    /// Plies from the root.
    pub ply: i32,
}

impl Node {
    pub(super) fn root(board: Board) -> Self {
        Self { board, states: States::of(board), moves: Portable.moves(board), estimate: None, ply: 0 }
    }

    #[inline(always)]
    pub(super) fn evaluate(&self, kernel: impl Kernel, weights: Weights<'_>) -> i32 {
        weights.estimate(kernel, self.board, &self.states, [self.moves, kernel.moves(self.board.passed())])
    }

    #[inline(always)]
    pub(super) fn after(&self, child: &Child) -> Self {
        let states = self.states.after(child.square, child.flips);
        Self {
            board: child.board(self.board),
            states,
            moves: child.replies,
            estimate: child.estimate,
            ply: self.ply + 1,
        }
    }

    #[inline(always)]
    pub(super) fn passed(&self, kernel: impl Kernel) -> Self {
        let board = self.board.passed();
        Self {
            board,
            states: self.states.passed(),
            moves: kernel.moves(board),
            estimate: None,
            ply: self.ply + 1,
        }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// The value of `node` for its mover, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn search(&mut self, node: &Node, depth: i32, window: Window) -> Searched {
        if node.moves == 0 {
            self.search_pass(node, depth, window)
        } else if depth <= 0 {
            self.estimate(node)
        } else if depth == 1 {
            self.search_frontier(node, window.beta)
        } else {
            self.search_interior(node, depth, window)
        }
    }

    #[inline(always)]
    pub(super) fn estimate(&mut self, node: &Node) -> Searched {
        if let Some(known) = node.estimate {
            return Ok(known.into());
        }
        self.budget.spend()?;
        Ok(node.evaluate(self.kernel, self.weights))
    }

    #[cold]
    fn search_pass(&mut self, node: &Node, depth: i32, window: Window) -> Searched {
        accelerated!(self.kernel, {
            self.budget.spend()?;
            let passed = node.passed(self.kernel);
            if passed.moves == 0 {
                return Ok(node.board.final_lead().signum() * (WIN - node.ply));
            }
            Ok(-self.search(&passed, depth, -window)?)
        })
    }

    /// One ply from the leaves, where ordering by the square alone is all that pays.
    fn search_frontier(&mut self, node: &Node, beta: i32) -> Searched {
        accelerated!(self.kernel, {
            self.budget.spend()?;
            let (mut best, mut left) = (-INFINITE, node.moves);
            while left != 0 && best < beta {
                let square = first(prefer(prefer(prefer(left, CORNERS), !X_SQUARES), !C_SQUARES));
                left ^= bit(square);
                let next = node.after(&Child::new(self.kernel, node.board, square));
                let value = if next.moves == 0 {
                    self.search_pass(&next, 0, Window::FULL)?
                } else {
                    self.estimate(&next)?
                };
                best = best.max(-value);
            }
            Ok(best)
        })
    }

    fn search_interior(&mut self, node: &Node, depth: i32, window: Window) -> Searched {
        accelerated!(self.kernel, {
            self.budget.spend()?;
            let key = midgame_key(node.board);
            let known =
                self.table.probe(key).map(|entry| Entry { value: delayed(entry.value, node.ply), ..entry });
            if window.is_null() {
                if let Some(entry) = known
                    && i32::from(entry.depth) >= depth
                    && entry.settles(window)
                {
                    return Ok(entry.value);
                }
                if let Some(value) = self.probable_cut(node, depth, window.alpha)? {
                    return Ok(value);
                }
            }
            let hint = known.map_or(PASS, |entry| entry.mv as Square);
            let (best, square) = self.search_moves(node, depth, window, hint)?;
            if known.is_none_or(|entry| i32::from(entry.depth) <= depth) {
                let mv = if best > window.alpha || hint == PASS { square } else { hint }.into();
                let bound = Bound::of(best, window);
                self.table
                    .store(key, Entry { mv, value: delayed(best, -node.ply), depth: depth as u8, bound });
            }
            Ok(best)
        })
    }

    /// ProbCut: an evaluation or a shallow search that is far outside the null window predicts the deep search.
    #[inline(always)]
    fn probable_cut(&mut self, node: &Node, depth: i32, alpha: i32) -> Searched<Option<i32>> {
        if alpha.abs() >= 64 * DISC {
            return Ok(None);
        }
        let (surplus, empties) = (self.estimate(node)? - alpha, node.board.empties());
        let is_plain = surplus.abs() > probcut::static_margin(empties, depth)
            || match probcut::midgame_test(empties, depth) {
                Some(test) => self.confirms(node, test, alpha, surplus)?,
                None => false,
            };
        Ok(is_plain.then_some(alpha + i32::from(surplus > 0)))
    }

    /// Whether `test` shows `node` to be well to the side of `alpha` that its evaluation's `surplus` suggests.
    #[inline(always)]
    pub(super) fn confirms(
        &mut self,
        node: &Node,
        test: probcut::Test,
        alpha: i32,
        surplus: i32,
    ) -> Searched<bool> {
        if !test.is_worth_trying(surplus) {
            return Ok(false);
        }
        let bar = alpha + surplus.signum() * test.margin;
        Ok((self.search(node, test.depth, Window::above(bar))? > bar) == (surplus > 0))
    }

    /// The best value among the moves of `node`, and its move. `hint` is tried before any ordering.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node,
        depth: i32,
        mut window: Window,
        hint: Square,
    ) -> Searched<(i32, Square)> {
        let mut children = Children::new();
        let mut unranked = node.moves;
        if hint != PASS && unranked & bit(hint) != 0 {
            unranked ^= bit(hint);
            children.0.push(Child::new(self.kernel, node.board, hint));
        }
        let team = self.team.filter(|_| depth >= SHARED_DEPTH);
        let (mut best, mut best_square, mut searched) = (-INFINITE, PASS, 0);
        while best < window.beta {
            if children.0.is_empty() {
                self.rank_moves(node, std::mem::take(&mut unranked), depth, window.alpha, &mut children)?;
            }
            let Some(child) = children.take_best() else { break };
            if searched > 0 && is_futile(node, &child, depth, window.alpha) {
                best = best.max(window.alpha);
                continue;
            }
            let next = node.after(&child);
            let key = midgame_key(next.board);
            if searched > 0 && team.is_some_and(|team| team.is_busy(key)) && children.put_off(child) {
                continue;
            }
            let _claim = team.and_then(|team| team.claim(key));
            let value = self.search_child(&next, depth - 1, window, searched)?;
            searched += 1;
            if value > best {
                (best, best_square, window.alpha) = (value, child.square, window.alpha.max(value));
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
        window: Window,
        searched: i32,
    ) -> Searched {
        if searched >= LATE_MOVE && depth >= REDUCED_DEPTH {
            let bar = window.alpha - REDUCED_MARGIN;
            if bar.abs() < 64 * DISC && -self.search(next, depth - 2, -Window::above(bar))? <= bar {
                return Ok(window.alpha);
            }
        }
        if searched > 0 && !window.is_null() && depth > 0 {
            let value = -self.search(next, depth, -Window::above(window.alpha))?;
            if value <= window.alpha || value >= window.beta {
                return Ok(value);
            }
        }
        Ok(-self.search(next, depth, -window)?)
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
    ) -> Searched<()> {
        // Up to depth 8 the evaluation alone ranks the moves.
        let look = (depth - 5) / 4;
        for square in Squares(moves) {
            let mut child = Child::new(self.kernel, node.board, square);
            if depth > 2 {
                self.table.prefetch(midgame_key(child.board(node.board)));
            }
            let value = self.shallow_value(&node.after(&child), look, alpha)?;
            child.estimate = (look <= 0 && child.replies != 0).then_some(-value as i16);
            child.rank = value - PER_REPLY * count(child.replies);
            children.0.push(child);
        }
        Ok(())
    }

    /// Roughly what the child `next` is worth to its parent, good enough to order moves by.
    #[inline(always)]
    fn shallow_value(&mut self, next: &Node, depth: i32, alpha: i32) -> Searched {
        let alpha = alpha.clamp(-64 * DISC, 64 * DISC);
        let window = Window { alpha: alpha - GLANCE_BELOW, beta: alpha + GLANCE_ABOVE };
        Ok((-self.search(next, depth, -window)?).clamp(-64 * DISC, 64 * DISC))
    }
}

/// Whether the evaluation of `child` is so far below `alpha` that a search would hardly mend it.
#[inline(always)]
fn is_futile(node: &Node, child: &Child, depth: i32, alpha: i32) -> bool {
    let margin = probcut::static_margin(node.board.empties(), depth - 1);
    alpha.abs() < 64 * DISC && child.estimate.is_some_and(|reply| margin - i32::from(reply) < alpha)
}

/// Keeps these entries apart from the solver's for the same position.
#[inline(always)]
pub(super) fn midgame_key(board: Board) -> u64 {
    !board.key()
}
