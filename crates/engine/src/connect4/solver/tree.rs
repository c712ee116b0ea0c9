//! The solver's search: does a position reach a target score?
//!
//! Each answer is a bound on the score: one at or above the target is a lower bound, any other an upper.

use std::sync::{Mutex, PoisonError};

use arrayvec::ArrayVec;

use super::{
    super::{
        bits::Bits,
        board::Board,
        shape::{MAX_WIDTH, Shape},
    },
    children::{Children, Effects},
    order::Weights,
    score::{Bounds, win_in},
    table::{BoundsTable, Slot, UNBOUNDED},
    team::{LEAST_SHARED_EMPTIES, Member, answer},
    vector::Instructions,
};
use crate::search::{Budget, Interrupted};

/// Why a search was left unfinished.
enum Abandoned {
    Interrupted,
    /// Another thread has answered a position further up.
    Overtaken,
}

/// A position whose mover cannot win at once.
struct Node<'a, B> {
    board: Board<B>,
    /// Safe, and at least one.
    moves: B,
    slot: Slot<'a>,
}

struct Candidate<'a> {
    rank: i32,
    cell: u32,
    slot: Slot<'a>,
}

/// One thread's search.
pub(super) struct Tree<'a, B> {
    pub(super) shape: &'a Shape<B>,
    pub(super) table: BoundsTable<'a>,
    pub(super) instructions: Instructions,
    pub(super) budget: Budget<'a>,
    pub(super) team: Option<Member<'a>>,
    pub(super) nodes: u64,
    /// The cell of the latest move that reached its target. The root's is set last.
    pub(super) good_cell: u32,
}

impl<'a, B: Bits> Tree<'a, B> {
    /// Brings `bounds` together, as far as the budget allows. The other threads work on the same ones.
    pub(super) fn narrow(&mut self, board: &Board<B>, moves: B, bounds: &Mutex<Bounds<B>>) {
        let lock = || bounds.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            self.team.iter_mut().for_each(Member::begin_test);
            let Some(target) = lock().next_target() else { return };
            match self.search_moves(board, moves, target) {
                Ok(score) if score >= target => lock().raise(score, B::bit(self.good_cell)),
                Ok(score) => lock().cap(score),
                Err(Abandoned::Overtaken) => continue,
                Err(Abandoned::Interrupted) => return,
            }
            self.team.iter().for_each(Member::end_test);
        }
    }

    fn search(&mut self, node: &Node<'a, B>, target: i32) -> Result<i32, Abandoned> {
        let empties = node.board.empties;
        let (least, most) = (-win_in(empties, 4), win_in(empties, 3));
        if least >= target {
            return Ok(least);
        }
        if most < target {
            return Ok(most);
        }
        let nodes_before = self.nodes;
        let score = self.search_moves(&node.board, node.moves, target)?;
        let scores = if score >= target { score..=UNBOUNDED } else { -UNBOUNDED..=score };
        node.slot.write(scores, self.nodes - nodes_before);
        Ok(score)
    }

    #[inline(always)]
    fn search_moves(&mut self, board: &Board<B>, moves: B, target: i32) -> Result<i32, Abandoned> {
        self.budget.spend().map_err(|Interrupted| Abandoned::Interrupted)?;
        self.nodes += 1;
        let mut children = Children::EMPTY;
        self.instructions.fill(&mut children, self.shape, board, moves, Effects);

        let mut candidates = ArrayVec::new();
        let mut best = self.sort_out(board, moves, &mut children, target, &mut candidates);
        if best >= target {
            return Ok(best);
        }
        let is_shared = self.team.is_some() && board.empties > LEAST_SHARED_EMPTIES;
        for index in 0..candidates.len() {
            if is_shared && index > 0 {
                self.bring_forward_untaken(&mut candidates[index..]);
            }
            let Candidate { cell, slot, .. } = candidates[index];
            let column = self.shape.column_of(cell);
            let board = board.play_with_threats(B::bit(cell), children.threats[column]);
            let child = Node { board, moves: children.replies[column], slot };
            let reply = if is_shared {
                self.search_in_team(&child, 1 - target)
            } else {
                self.search(&child, 1 - target)
            };
            best = best.max(-reply?);
            if best >= target {
                self.good_cell = cell;
                break;
            }
        }
        Ok(best)
    }

    /// The best score among the moves that need no search. The others become `candidates`, best first.
    #[inline(always)]
    fn sort_out(
        &mut self,
        board: &Board<B>,
        moves: B,
        children: &mut Children<B>,
        target: i32,
        candidates: &mut ArrayVec<Candidate<'a>, MAX_WIDTH>,
    ) -> i32 {
        let mut slots = ArrayVec::<_, MAX_WIDTH>::new();
        for cell in moves.indices() {
            let column = self.shape.column_of(cell);
            if children.floors[column] >= target {
                self.good_cell = cell;
                return children.floors[column];
            }
            slots.push((cell, self.table.slot(children.keys[column], board.empties - 1)));
        }
        let weights = Weights::of(board.empties, target);
        if slots.len() > 1 {
            self.instructions.fill(children, self.shape, board, moves, weights);
        }
        let mut best = -UNBOUNDED;
        for &(cell, slot) in &slots {
            let (reply_least, reply_most) = slot.read().into_inner();
            let (least, most) = (-reply_most, -reply_least);
            if least >= target {
                self.good_cell = cell;
                return least;
            }
            if most < target {
                best = best.max(most);
                continue;
            }
            let column = self.shape.column_of(cell);
            let rank = children.ranks[column]
                + weights.centrality * self.shape.centrality(column)
                + weights.known_lower * i32::from(least > -UNBOUNDED)
                + weights.known_upper * i32::from(most < UNBOUNDED);
            insert_by_rank(candidates, Candidate { rank, cell, slot });
        }
        best
    }

    fn bring_forward_untaken(&self, candidates: &mut [Candidate<'a>]) {
        let is_free = |one: &Candidate<'_>| self.team.as_ref().is_some_and(|team| !team.is_taken(&one.slot));
        if let Some(index) = candidates.iter().position(is_free) {
            candidates[..=index].rotate_right(1);
        }
    }

    #[inline(never)]
    fn search_in_team(&mut self, node: &Node<'a, B>, target: i32) -> Result<i32, Abandoned> {
        if self.team.as_ref().is_some_and(Member::is_overtaken) {
            return Err(Abandoned::Overtaken);
        }
        if let Some(score) = answer(&node.slot, target) {
            return Ok(score);
        }
        self.team.iter_mut().for_each(|team| team.enter(node.slot, target));
        let result = self.search(node, target);
        self.team.iter_mut().for_each(Member::leave);
        match result {
            Err(Abandoned::Overtaken) => answer(&node.slot, target).ok_or(Abandoned::Overtaken),
            result => result,
        }
    }
}

#[inline(always)]
fn insert_by_rank<'a>(candidates: &mut ArrayVec<Candidate<'a>, MAX_WIDTH>, new: Candidate<'a>) {
    let mut index = candidates.len();
    candidates.push(new);
    while index > 0 && candidates[index - 1].rank <= candidates[index].rank {
        candidates.swap(index - 1, index);
        index -= 1;
    }
}
