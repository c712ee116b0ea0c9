//! The solver: null-window searches to the end of the game, in discs.
//!
//! The more squares are empty, the more a good move order is worth. So there are three tiers:
//! the last moves in [`super::last`], then ordering by mobility with a small private cache, then
//! ordering by [`super::ease`] with the shared table.

use super::board::{Board, PASS, Square, Squares, X_SQUARES, bit, count, spread};
use super::children::{Child, Children};
use super::discs::Discs;
use super::eval::DISC;
use super::kernel::{Kernel, accelerated};
use super::last::NO_LEAD;
use super::midgame::Node;
use super::patterns::States;
use super::probcut::{self, CONFIDENCES};
use super::worker::Worker;
use crate::search::table::{Bound, Entry};
use crate::search::{Interrupted, Searched, Window};

/// The level of a search that guesses nothing. Lower levels are places in [`CONFIDENCES`].
pub(super) const EXACT: i32 = CONFIDENCES.len() as i32;

/// The most empty squares of the first tier, and of the second.
const LAST_EMPTIES: i32 = 5;
const MOBILITY_EMPTIES: i32 = 10;

// The second tier's ranks.
const HINT: i32 = 1000;
const PER_REPLY: i32 = 100;
const PER_FRONTIER_SQUARE: i32 = 25;
const ODD_QUADRANT: i32 = 40;
const X_SQUARE: i32 = -30;

// The third tier looks a ply further ahead to order its moves for every two empty squares above so many, up to a limit.
const GLANCE_EMPTIES: i32 = 13;
const DEEPEST_LOOK: i32 = 6;

/// Threads share out the moves of nodes with at least this many empty squares.
const SHARED_EMPTIES: i32 = 13;

impl<K: Kernel> Worker<'_, K> {
    /// A bound on the mover's final lead that is above `alpha` exactly when the lead is, or
    /// probably so at a level below [`EXACT`]. `moves` are the mover's.
    #[inline(always)]
    pub(super) fn prove(&mut self, board: Board, moves: u64, alpha: i32) -> Searched {
        let empties = board.empties();
        if empties <= LAST_EMPTIES {
            let lead = self.last.finish(board, alpha);
            self.budget.charge(std::mem::take(&mut self.last.nodes));
            Ok(lead)
        } else if moves == 0 {
            self.prove_pass(board, alpha)
        } else if empties <= MOBILITY_EMPTIES {
            self.prove_by_mobility(board, moves, alpha)
        } else {
            self.prove_by_evaluation(board, moves, alpha)
        }
    }

    fn prove_pass(&mut self, board: Board, alpha: i32) -> Searched {
        accelerated!(self.kernel, {
            self.budget.spend()?;
            match self.kernel.moves(board.passed()) {
                0 => Ok(board.final_lead()),
                moves => Ok(-self.prove(board.passed(), moves, !alpha)?),
            }
        })
    }

    fn prove_by_mobility(&mut self, board: Board, moves: u64, alpha: i32) -> Searched {
        accelerated!(self.kernel, {
            self.budget.spend()?;
            let slot = self.recent.slot(board);
            if let Some(most) = self.last.stability_cut(board, alpha) {
                return Ok(most);
            }
            let hint = match self.recent.settles(slot, board, alpha) {
                Ok(lead) => return Ok(lead),
                Err(hint) => hint,
            };
            let mut children = Children::new();
            let odd = board.odd_quadrants();
            for square in Squares(moves) {
                let mut child = Child::new(self.kernel, board, square);
                if board.empties() - 1 > LAST_EMPTIES {
                    self.recent.prefetch(child.board(board));
                }
                child.rank = Self::swiftness(board, &child, odd) + i32::from(square == hint) * HINT;
                children.0.push(child);
            }
            let (mut best, mut best_square) = (NO_LEAD, PASS);
            while best <= alpha
                && let Some(child) = children.take_best()
            {
                let lead = -self.prove(child.board(board), child.replies, !alpha)?;
                if lead > best {
                    (best, best_square) = (lead, child.square);
                }
            }
            self.recent.store(slot, board, best, best > alpha, best_square);
            Ok(best)
        })
    }

    /// How likely a move is to end the search soon: it leaves few replies and no corner, and is
    /// the first into a quadrant with an `odd` number of empty squares.
    #[inline(always)]
    fn swiftness(board: Board, child: &Child, odd: u64) -> i32 {
        let next = child.board(board);
        let is = |squares: u64| i32::from(bit(child.square) & squares != 0);
        is(odd) * ODD_QUADRANT + is(X_SQUARES) * X_SQUARE
            - child.weighted_replies() * PER_REPLY
            - count(spread(next.other) & next.empty()) * PER_FRONTIER_SQUARE
    }

    fn prove_by_evaluation(&mut self, board: Board, moves: u64, alpha: i32) -> Searched {
        accelerated!(self.kernel, {
            self.budget.spend()?;
            if let Some(most) = self.last.stability_cut(board, alpha) {
                return Ok(most);
            }
            let known = self.table.probe(board.key());
            if let Some(lead) = self.recall(known, alpha) {
                return Ok(lead);
            }
            let node = Node { board, states: States::of(board), moves, estimate: None, ply: 0 };
            if let Some(lead) = self.probable_lead(&node, alpha)? {
                return Ok(lead);
            }
            let guesses = self.guesses;
            let (lead, square) = self.prove_on_path(&node, alpha, hint(known))?;
            let level = if self.guesses == guesses { EXACT } else { self.level };
            self.table.store(board.key(), merge(known, board, lead, alpha, level, square));
            Ok(lead)
        })
    }

    /// [`Self::prove_moves`], which ends early if another thread settles `node` first.
    #[inline(always)]
    fn prove_on_path(&mut self, node: &Node, alpha: i32, hint: Square) -> Searched<(i32, Square)> {
        let is_shared = self.team.is_some() && node.board.empties() >= SHARED_EMPTIES;
        if is_shared {
            self.check_path()?;
            self.path.push((node.board.key(), alpha));
        }
        let found = self.prove_moves(node, alpha, hint);
        if is_shared
            && let Some((key, _)) = self.path.pop()
            && let Some((_, settled)) = self.overtaken.take_if(|(at, _)| *at == key)
        {
            return Ok(settled);
        }
        found
    }

    /// Gives up the work below a position on the path that another thread has settled meanwhile.
    fn check_path(&mut self) -> Searched<()> {
        for place in 0..self.path.len() {
            let (key, alpha) = self.path[place];
            let known = self.table.probe(key);
            if let Some(lead) = self.recall(known, alpha) {
                self.overtaken = Some((key, (lead, hint(known))));
                return Err(Interrupted);
            }
        }
        Ok(())
    }

    /// What the table settles about a position at the current level.
    #[inline(always)]
    fn recall(&mut self, known: Option<Entry>, alpha: i32) -> Option<i32> {
        let entry =
            known.filter(|entry| level_of(entry) >= self.level && entry.settles(Window::above(alpha)))?;
        self.guesses += u64::from(level_of(&entry) < EXACT);
        Some(entry.value)
    }

    #[inline(always)]
    fn probable_lead(&mut self, node: &Node, alpha: i32) -> Searched<Option<i32>> {
        let Some(&confidence) = CONFIDENCES.get(self.level as usize) else { return Ok(None) };
        // Leads are even, so the odd number between two of them is the fair bound.
        let between = alpha | 1;
        let surplus = self.estimate(node)? - between * DISC;
        let test = probcut::endgame_test(node.board.empties(), confidence);
        if surplus.abs() <= probcut::final_margin(confidence)
            && !self.confirms(node, test, between * DISC, surplus)?
        {
            return Ok(None);
        }
        self.guesses += 1;
        Ok(Some(between + surplus.signum()))
    }

    /// The best lead among the moves of `node`, and its move. `hint` is tried before any ordering.
    #[inline(always)]
    fn prove_moves(&mut self, node: &Node, alpha: i32, hint: Square) -> Searched<(i32, Square)> {
        let (board, guesses) = (node.board, self.guesses);
        let mut children = Children::new();
        let children_are_in_table = board.empties() - 1 > MOBILITY_EMPTIES;
        for square in Squares(node.moves) {
            let child = Child::new(self.kernel, board, square);
            if children_are_in_table {
                self.table.prefetch(child.board(board).key());
            } else {
                self.recent.prefetch(child.board(board));
            }
            children.0.push(child);
        }
        if children_are_in_table && let Some(found) = self.known_refutation(board, &children, alpha) {
            return Ok(found);
        }
        let mut hinted = children.take(hint);
        let mut ranked = false;
        let team = self.team.filter(|_| board.empties() >= SHARED_EMPTIES);
        let (mut best, mut best_square) = (NO_LEAD, PASS);
        loop {
            if hinted.is_none() && !std::mem::replace(&mut ranked, true) {
                self.rank_by_ease(node, &mut children, self.look(board), alpha)?;
            }
            let Some(child) = hinted.take().or_else(|| children.take_best()) else { break };
            let next = child.board(board);
            if best > NO_LEAD && team.is_some_and(|team| team.is_busy(next.key())) && children.put_off(child)
            {
                continue;
            }
            let _claim = team.and_then(|team| team.claim(next.key()));
            let before = self.guesses;
            let lead = -self.prove(next, child.replies, !alpha)?;
            if lead > alpha {
                // One good move is the whole proof: guesses about its elders do not taint it.
                self.guesses = guesses + (self.guesses - before);
                return Ok((lead, child.square));
            }
            if lead > best {
                (best, best_square) = (lead, child.square);
            }
        }
        Ok((best, best_square))
    }

    /// A move that the table already shows to be good enough.
    #[inline(always)]
    fn known_refutation(&mut self, board: Board, children: &Children, alpha: i32) -> Option<(i32, Square)> {
        for child in &children.0 {
            let known = self.table.probe(child.board(board).key());
            if let Some(reply) = self.recall(known.filter(|entry| -entry.value > alpha), !alpha) {
                return Some((-reply, child.square));
            }
        }
        None
    }

    /// How deep to look for the order of moves. A level that guesses has a smaller tree to repay it.
    #[inline(always)]
    fn look(&self, board: Board) -> i32 {
        ((board.empties() - GLANCE_EMPTIES - (EXACT - self.level)) / 2).min(DEEPEST_LOOK)
    }
}

/// The solver keeps its level above the square in an entry's move.
#[inline(always)]
fn level_of(entry: &Entry) -> i32 {
    (entry.mv >> 8) as i32
}

#[inline(always)]
pub(super) fn hint(known: Option<Entry>) -> Square {
    known.map_or(PASS, |entry| entry.mv as Square)
}

/// The entry for a new bound, keeping what is still of use in the `known` one.
#[inline(always)]
fn merge(known: Option<Entry>, board: Board, lead: i32, alpha: i32, level: i32, square: Square) -> Entry {
    let bound = Bound::of(lead, Window::above(alpha));
    let meets = known.is_some_and(|old| old.value == lead && old.bound != bound && level_of(&old) >= level);
    let square = if lead > alpha || known.is_none() { square } else { hint(known) };
    let (mv, depth) = ((level as u32) << 8 | u32::from(square), board.empties() as u8);
    Entry { mv, value: lead, depth, bound: if meets { Bound::Exact } else { bound } }
}
