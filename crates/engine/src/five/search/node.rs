//! A node of the main search.
//!
//! A value beyond the estimates is a proof. That holds because a move is skipped only once another has
//! escaped loss, and because a loss over an incomplete list of moves is returned as merely likely.

use super::{
    Search,
    constants::{self, Depth, PLY},
    ordering::{Picker, Rank},
    outlook::{self, DECISIVE},
};
use crate::{
    five::{
        board::{Id, PASS, Situation, Threat},
        network::Judgement,
    },
    score::{Value, value},
    search::{
        Budget, Interrupted, Window,
        table::{Bound, Entry},
    },
};

const NO_MOVE: Id = Id::MAX;

/// What a node is expected to turn out as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    /// On the principal variation.
    Principal,
    /// One move will fail high.
    Cut,
    /// Every move will fail low.
    All,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) depth: Depth,
    pub(super) window: Window,
    pub(super) expect: Expect,
}

impl Node {
    /// The node after this one's first move.
    fn first_child(self, depth: Depth) -> Node {
        let expect = match self.expect {
            Expect::Principal => Expect::Principal,
            Expect::Cut => Expect::All,
            Expect::All => Expect::Cut,
        };
        Node { depth, window: -self.window, expect }
    }

    /// The node after a later move, which only has to show that the move is no better.
    fn scout(self, depth: Depth) -> Node {
        Node { depth, window: -Window::above(self.window.alpha), expect: Expect::Cut }
    }
}

impl Search<'_> {
    fn search(&mut self, node: Node, budget: &mut Budget<'_>) -> Result<Value, Interrupted> {
        let ply = self.board.ply();
        match self.board.situation() {
            _ if self.board.is_won() => Ok(value::loss_in(ply)),
            Situation::Drawn => Ok(0),
            Situation::Wins { plies, .. } => Ok(value::win_in(ply + plies)),
            Situation::Lost => Ok(value::loss_in(ply + 2)),
            _ if self.is_out_of_room() => Ok(self.evaluator.score(&self.board)),
            // A forced move costs no depth.
            Situation::MustBlock(id) => {
                self.after(id, budget, |search, budget| search.search(node.first_child(node.depth), budget))
            }
            Situation::MustPass => self.pass(node, budget),
            situation => {
                let depth = node.depth + self.constants.extension(self.evaluator.judge(&self.board).doubt);
                let horizon =
                    if situation == Situation::Threatened { -self.constants.threat_extension } else { 0 };
                if depth > horizon {
                    self.search_open(Node { depth, ..node }, situation, budget)
                } else {
                    self.leaf(node.window, situation, budget)
                }
            }
        }
    }

    /// The value of the move `id` for the player who makes it, given a search of the position after it.
    #[inline]
    pub(super) fn after(
        &mut self,
        id: Id,
        budget: &mut Budget<'_>,
        search: impl FnOnce(&mut Self, &mut Budget<'_>) -> Result<Value, Interrupted>,
    ) -> Result<Value, Interrupted> {
        budget.spend()?;
        self.board.make(id);
        let reply = search(self, budget);
        self.board.unmake();
        let value = -reply?;
        if self.board.is_too_intricate() {
            return Err(Interrupted);
        }
        Ok(if value.abs() > value::MAX_ESTIMATE && self.board.is_on_fringe(id) {
            outlook::unproven(value)
        } else {
            value
        })
    }

    /// The value of passing. It is at most a draw, since the opponent may pass too.
    pub(super) fn pass(&mut self, node: Node, budget: &mut Budget<'_>) -> Result<Value, Interrupted> {
        let reply = node.first_child(node.depth);
        Ok(self.after(PASS, budget, |search, budget| search.search(reply, budget))?.min(0))
    }

    /// Searches a position in which the player to move has a choice.
    fn search_open(
        &mut self,
        node: Node,
        situation: Situation,
        budget: &mut Budget<'_>,
    ) -> Result<Value, Interrupted> {
        if let Some(value) = bound_by_length(node.window, self.board.ply()) {
            return Ok(value);
        }
        let entry = self.probe();
        if node.expect != Expect::Principal
            && let Some(value) = recall(node, entry, self.constants.table_slack)
                .or_else(|| self.futile(node, situation, entry))
        {
            return Ok(value);
        }
        // A win by fours is far cheaper to find this way than among all the moves.
        if entry.is_none()
            && node.depth > 0
            && let Some(win) = self.quick_win(situation, budget)?.filter(|&win| win >= node.window.beta)
        {
            return Ok(win);
        }
        let table_move = entry.and_then(|entry| self.table_move(entry));
        let is_unknown = table_move.is_none() && node.expect != Expect::All && node.depth > 3 * PLY;
        let depth = node.depth - self.constants.unknown_reduction * Depth::from(is_unknown);
        let mut picker = self.picker(table_move, situation == Situation::Threatened);
        let (value, best) = self.search_moves(Node { depth, ..node }, situation, &mut picker, budget)?;
        budget.listed(self.discard(picker))?;
        if !self.board.is_too_intricate() {
            self.store(node, value, best.or(table_move));
        }
        Ok(value)
    }

    /// The static value, or the table's correction of it, if it is so far above beta that a search is futile.
    fn futile(&mut self, node: Node, situation: Situation, entry: Option<Entry>) -> Option<Value> {
        if node.window.beta.abs() > DECISIVE {
            return None;
        }
        let Judgement { score: standing, doubt } = self.evaluator.judge(&self.board);
        let guess = entry
            .filter(|entry| entry.value.abs() < DECISIVE && entry.settles(Window::above(standing)))
            .map_or(standing, |entry| entry.value);
        let margin = self.constants.futility_margin(node.depth, situation == Situation::Threatened, doubt);
        (guess - margin >= node.window.beta).then_some(guess)
    }

    /// The node's value, and the move that raised alpha to it if one did.
    fn search_moves(
        &mut self,
        mut node: Node,
        situation: Situation,
        picker: &mut Picker,
        budget: &mut Budget<'_>,
    ) -> Result<(Value, Option<Id>), Interrupted> {
        let threatened = situation == Situation::Threatened;
        let (mut best_value, mut best_move) = (value::loss_in(self.board.ply() + 4), None);
        let mut index = 0;
        while let Some((id, shortfall)) = self.pick(picker) {
            let rank = Rank { index, shortfall };
            if index > 0 && best_value > -DECISIVE && self.constants.is_too_late(node.depth, rank) {
                return Ok((best_value, best_move));
            }
            if !threatened && index == self.constants.despair_limit(node.depth) && !self.lists_every_move() {
                return Ok((outlook::unproven(best_value), best_move));
            }
            let value = self.search_child(node, id, rank, budget)?;
            index += 1;
            best_value = best_value.max(value);
            if value >= node.window.beta {
                self.learn(picker, id, node.depth);
                return Ok((value, Some(id)));
            }
            if value > node.window.alpha {
                (node.window.alpha, best_move) = (value, Some(id));
            }
        }
        if best_value < -value::MAX_ESTIMATE && !threatened {
            if !self.lists_every_move() {
                best_value = if index == 0 { 0 } else { outlook::unproven(best_value) };
            } else if self.board.allows_pass() {
                best_value = best_value.max(self.pass(node, budget)?);
            }
        }
        Ok((best_value, best_move))
    }

    /// The value of a move: at full depth if it is the first, else at first with less.
    pub(super) fn search_child(
        &mut self,
        node: Node,
        id: Id,
        rank: Rank,
        budget: &mut Budget<'_>,
    ) -> Result<Value, Interrupted> {
        let depth = node.depth - self.cost(id);
        if depth > 0 {
            self.table.prefetch(self.board.hash_after(id));
        }
        self.after(id, budget, |search, budget| {
            if rank.index == 0 {
                return search.search(node.first_child(depth), budget);
            }
            let reduction = search.reduction(node, rank);
            let mut reply = search.search(node.scout(depth - reduction), budget)?;
            let raises_alpha = |reply: Value| -reply > node.window.alpha;
            if raises_alpha(reply) && reduction > 0 && depth > 0 {
                reply = search.search(node.scout(depth), budget)?;
            }
            if raises_alpha(reply) && node.expect == Expect::Principal {
                reply = search.search(node.first_child(depth), budget)?;
            }
            Ok(reply)
        })
    }

    /// How much less deep a later move of `node` is searched at first. The move has been made.
    fn reduction(&mut self, node: Node, rank: Rank) -> Depth {
        let by_node = match node.expect {
            Expect::Principal => -self.constants.principal_extension,
            Expect::Cut => self.constants.cut_node_reduction,
            Expect::All => 0,
        };
        let has_score = node.window.alpha.abs() < DECISIVE
            && matches!(self.board.situation(), Situation::Quiet | Situation::Threatened);
        let lead = if has_score { -self.evaluator.score(&self.board) - node.window.alpha } else { 0 };
        (self.constants.reduction(rank, lead) + by_node).max(0)
    }

    /// The depth that a move takes. Forcing lines take less, and so are searched further.
    fn cost(&self, id: Id) -> Depth {
        let mover = self.board.turn();
        let threat = self.board.threat(id, mover);
        match (self.board.strongest(!mover) == Threat::WinningFour, threat.is_four()) {
            (true, false) => self.constants.defence_cost,
            (true, true) => self.constants.delay_cost,
            (false, true) => self.constants.four_cost,
            (false, false) if threat >= Threat::OpenThree => self.constants.three_cost,
            (false, false) => self.constants.quiet_cost,
        }
    }

    fn probe(&self) -> Option<Entry> {
        let entry = self.table.probe(self.board.hash())?;
        Some(Entry { value: outlook::from_root(entry.value, self.board.ply()), ..entry })
    }

    fn store(&self, node: Node, value: Value, best: Option<Id>) {
        let entry = Entry {
            mv: best.unwrap_or(NO_MOVE),
            value: outlook::from_position(value, self.board.ply()),
            depth: table_depth(node.depth),
            bound: Bound::of(value, node.window),
        };
        self.table.store(self.board.hash(), entry);
    }

    pub(super) fn table_move(&self, entry: Entry) -> Option<Id> {
        ((entry.mv as usize) < self.board.spots().len() && self.board.is_legal(entry.mv)).then_some(entry.mv)
    }
}

/// Without a winning four, the mover needs at least five plies: a nearer win elsewhere cannot be beaten.
fn bound_by_length(window: Window, ply: usize) -> Option<Value> {
    let (most, least) = (value::win_in(ply + 3), value::loss_in(ply + 4));
    (window.alpha >= most).then_some(most).or((window.beta <= least).then_some(least))
}

/// The table's value, if it settles the node. A proof holds at any depth.
fn recall(node: Node, entry: Option<Entry>, slack: Depth) -> Option<Value> {
    let entry = entry.filter(|entry| entry.settles(node.window))?;
    let proven = match entry.bound {
        Bound::Lower => entry.value > value::MAX_ESTIMATE,
        Bound::Upper => entry.value < -value::MAX_ESTIMATE,
        Bound::Exact => false,
    };
    (proven || entry.depth >= table_depth(node.depth - slack)).then_some(entry.value)
}

fn table_depth(depth: Depth) -> u8 {
    (depth / constants::TABLE_STEP).clamp(0, u8::MAX.into()) as u8
}
