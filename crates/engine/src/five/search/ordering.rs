//! Move ordering: the table move first, then the others by the network's policy plus their history.

use super::{
    Breadth, Search,
    cache::{BEST_MOVES, BestMoves, LARGEST_GAP},
    constants::Depth,
};
use crate::five::board::Id;

/// A move's policy, and the move. The higher its policy, the likelier a move is to be best.
pub(super) type Rated = (i32, Id);

/// A move's place in its node's order.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    /// How many moves were tried before this one.
    pub(super) index: usize,
    /// How far its policy is below the highest of the node.
    pub(super) policy_gap: i32,
}

/// A staged move picker. Most nodes end before its last stage, and many after its first.
pub(super) struct MovePicker {
    table_move: Option<Id>,
    threatened: bool,
    next_stage: Stage,
    /// The node's moves are on the search's stack from `start`. Those before `next` have been picked.
    start: usize,
    next: usize,
    best_policy: i32,
}

enum Stage {
    TableMove,
    /// The few moves with the highest policy, which are often in the cache.
    BestMoves,
    OtherMoves,
    End,
}

impl Search<'_> {
    pub(super) fn picker(&self, table_move: Option<Id>, threatened: bool) -> MovePicker {
        let start = self.stack.len();
        let next_stage = if table_move.is_some() { Stage::TableMove } else { Stage::BestMoves };
        MovePicker { table_move, threatened, next_stage, start, next: start, best_policy: 0 }
    }

    /// The next move, and its policy gap.
    #[inline]
    pub(super) fn pick(&mut self, picker: &mut MovePicker) -> Option<(Id, i32)> {
        loop {
            while picker.next == self.stack.len() {
                match picker.next_stage {
                    Stage::TableMove => {
                        picker.next_stage = Stage::BestMoves;
                        return picker.table_move.map(|id| (id, 0));
                    }
                    Stage::BestMoves => self.push_best_moves(picker),
                    Stage::OtherMoves => self.push_other_moves(picker),
                    Stage::End => return None,
                }
            }
            let rest = &mut self.stack[picker.next..];
            let best = rest.iter().map(|&(policy, _)| policy).max()?;
            rest.swap(0, rest.iter().position(|&(policy, _)| policy == best)?);
            if picker.next == picker.start {
                picker.best_policy = best;
            }
            picker.next += 1;
            if Some(rest[0].1) != picker.table_move {
                return Some((rest[0].1, picker.best_policy - best));
            }
        }
    }

    fn push_best_moves(&mut self, picker: &mut MovePicker) {
        let key = self.board.hash();
        let cached =
            self.cache.best_moves(key).filter(|moves| moves.iter().all(|&(_, id)| self.is_playable(id)));
        let moves = cached.unwrap_or_else(|| {
            self.push_every_move(picker.threatened);
            let moves = best_of(&self.stack[picker.start..]);
            self.stack.truncate(picker.start);
            if !self.board.is_too_intricate() {
                self.cache.store_moves(key, &moves);
            }
            moves
        });
        for &(policy, id) in &moves {
            let gap = (moves[0].0 - policy).min(LARGEST_GAP);
            self.stack.push((self.history.policy_bonus(&self.board, id, &self.constants) - gap, id));
        }
        // A quiet position's list may have been made with fewer candidates, so it is never taken for complete.
        let is_complete = picker.threatened && moves.len() < BEST_MOVES;
        picker.next_stage = if is_complete { Stage::End } else { Stage::OtherMoves };
    }

    fn push_other_moves(&mut self, picker: &mut MovePicker) {
        let shortlist = self.push_every_move(picker.threatened);
        let (picked, listed) = self.stack[picker.start..].split_at_mut(picker.next - picker.start);
        let highest = listed.iter().map(|&(policy, _)| policy).max().unwrap_or(0);
        let mut kept = 0;
        for index in 0..listed.len() {
            let (policy, id) = listed[index];
            let bonus = if index < shortlist {
                self.history.policy_bonus(&self.board, id, &self.constants)
            } else {
                0
            };
            listed[kept] = (policy - highest + bonus, id);
            kept += usize::from(picked.iter().all(|&(_, other)| other != id));
        }
        self.stack.truncate(picker.next + kept);
        picker.next_stage = Stage::End;
    }

    /// Pushes the node's moves with their policies. Returns the length of the network's shortlist, which comes first.
    fn push_every_move(&mut self, threatened: bool) -> usize {
        let (board, stack) = (&self.board, &mut self.stack);
        let start = stack.len();
        let push = |id| stack.push((0, id));
        if threatened {
            board.push_defences(push);
        } else if self.breadth != Breadth::Candidates {
            board.legal_moves().for_each(push);
        } else {
            board.candidates().for_each(push);
        }
        // If a limit has run out, the next node is interrupted.
        _ = self.budget.listed(stack.len() - start);
        self.evaluator.rate(board, &mut stack[start..])
    }

    /// Credits `best` with a cut-off, and debits the moves that were tried before it.
    pub(super) fn update_history(&mut self, picker: &MovePicker, best: Id, depth: Depth) {
        let bonus = self.constants.history_bonus(depth);
        let was_first = picker.next - picker.start <= 1 && picker.table_move.is_none_or(|id| id == best);
        let share = if was_first { self.constants.history_for_first_move } else { 16 };
        self.history.credit(&self.board, best, bonus * share / 16);
        for &(_, id) in self.stack[picker.start..picker.next].iter().filter(|rated| rated.1 != best) {
            self.history.update(&self.board, id, -bonus);
        }
    }

    /// Pops the picker's moves off the stack.
    pub(super) fn discard(&mut self, picker: MovePicker) {
        self.stack.truncate(picker.start);
    }
}

/// The moves with the highest policies, in order.
fn best_of(moves: &[Rated]) -> BestMoves {
    // With the policy above the id in one number, an insertion is a few comparisons without a branch.
    let mut best = [i64::MIN; BEST_MOVES];
    for &(policy, id) in moves {
        let mut packed = i64::from(policy) << 32 | i64::from(id);
        if packed > best[BEST_MOVES - 1] {
            best.iter_mut().for_each(|kept| (*kept, packed) = (packed.max(*kept), packed.min(*kept)));
        }
    }
    best.into_iter().take(moves.len()).map(|packed| ((packed >> 32) as i32, packed as Id)).collect()
}
