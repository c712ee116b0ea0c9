//! A node of the main search.
//!
//! A value beyond `MAX_ESTIMATE` is a proven win or loss. Two rules keep that true: a move is pruned only after
//! another has avoided a loss, and a loss over an incomplete list of moves is returned as merely likely.

use super::{
    Search,
    constants::{Depth, LARGEST_CORRECTED, PLY},
    likely,
    ordering::{MovePicker, Rank},
};
use crate::{
    five::{
        board::{Id, PASS, Situation, Threat},
        network::Evaluation,
    },
    score::{Value, value, value::DECISIVE},
    search::{Interrupted, Searched, Window, table::Entry},
};

/// The type that a node is expected to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    /// On the principal variation.
    Pv,
    /// One move will fail high.
    Cut,
    /// Every move will fail low.
    All,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) depth: Depth,
    pub(super) window: Window,
    pub(super) node_type: NodeType,
}

impl Node {
    /// The child for the first move, which gets the full window.
    fn first_child(self, depth: Depth) -> Node {
        let node_type = match self.node_type {
            NodeType::Pv => NodeType::Pv,
            NodeType::Cut => NodeType::All,
            NodeType::All => NodeType::Cut,
        };
        Node { depth, window: -self.window, node_type }
    }

    /// The child for a later move. Its null window only tests whether the move beats alpha.
    fn null_window_child(self, depth: Depth) -> Node {
        Node { depth, window: -Window::above(self.window.alpha), node_type: NodeType::Cut }
    }
}

impl Search<'_> {
    pub(super) fn search(&mut self, node: Node) -> Searched {
        let ply = self.board.ply();
        match self.board.situation() {
            _ if self.board.is_won() => Ok(value::loss_in(ply)),
            Situation::Drawn => Ok(0),
            Situation::Wins { plies, .. } => Ok(value::win_in(ply + plies)),
            Situation::Lost => Ok(value::loss_in(ply + 2)),
            _ if self.is_out_of_room() => Ok(self.evaluator.score(&self.board)),
            // A forced move costs no depth.
            Situation::MustBlock(id) => self.after(id, |search| search.search(node.first_child(node.depth))),
            Situation::MustPass => self.pass(node),
            situation => {
                let predicted_error = self.evaluation().predicted_error;
                let depth = node.depth + self.constants.extension(predicted_error);
                let horizon =
                    if situation == Situation::Threatened { -self.constants.threat_extension } else { 0 };
                if depth > horizon {
                    self.search_choices(Node { depth, ..node }, situation)
                } else {
                    self.quiescence(node.window, situation)
                }
            }
        }
    }

    /// Makes the move `id`, runs `search`, and unmakes the move. The value is for the player who moved. A result
    /// near the edge of the unbounded board's region counts as unproven.
    #[inline]
    pub(super) fn after(&mut self, id: Id, search: impl FnOnce(&mut Self) -> Searched) -> Searched {
        self.budget.spend()?;
        self.board.make(id);
        let reply = search(self);
        self.board.unmake();
        let value = -reply?;
        if self.board.is_too_intricate() {
            return Err(Interrupted);
        }
        Ok(if value.abs() > value::MAX_ESTIMATE && self.board.is_on_fringe(id) {
            likely::unproven(value)
        } else {
            value
        })
    }

    /// The value of passing. It is at most a draw, since the opponent may pass too.
    pub(super) fn pass(&mut self, node: Node) -> Searched {
        let reply = node.first_child(node.depth);
        Ok(self.after(PASS, |search| search.search(reply))?.min(0))
    }

    /// Searches a position in which the player to move has a choice.
    fn search_choices(&mut self, node: Node, situation: Situation) -> Searched {
        if let Some(value) = mate_distance_cutoff(node.window, self.board.ply()) {
            return Ok(value);
        }
        let entry = self.probe();
        if node.node_type != NodeType::Pv
            && let Some(value) =
                self.table_cutoff(node, entry).or_else(|| self.reverse_futility(node, situation, entry))
        {
            return Ok(value);
        }
        // A VCF is far cheaper to find by itself than among all the moves.
        if entry.is_none()
            && node.depth > 0
            && let Some(win) = self.find_vcf(situation)?.filter(|&win| win >= node.window.beta)
        {
            return Ok(win);
        }
        let table_move = entry.and_then(|entry| self.table_move(entry));
        let lacks_table_move =
            table_move.is_none() && node.node_type != NodeType::All && node.depth > 3 * PLY;
        let depth = node.depth - self.constants.iterative_reduction * Depth::from(lacks_table_move);
        let mut picker = self.picker(table_move, situation == Situation::Threatened);
        let (value, best) = self.search_moves(Node { depth, ..node }, situation, &mut picker)?;
        self.discard(picker);
        self.correct(node, value);
        Ok(self.store(node, entry, value, best))
    }

    /// Reverse futility pruning: returns the static value if it is so far above beta that no search is needed. A
    /// table entry replaces the static value where it is a better guess.
    fn reverse_futility(&mut self, node: Node, situation: Situation, entry: Option<Entry>) -> Option<Value> {
        if node.window.beta.abs() > DECISIVE {
            return None;
        }
        let Evaluation { score: static_value, predicted_error } = self.evaluation();
        let guess = entry
            .filter(|entry| entry.value.abs() < DECISIVE && entry.settles(Window::above(static_value)))
            .map_or(static_value, |entry| entry.value);
        let margin =
            self.constants.futility_margin(node.depth, situation == Situation::Threatened, predicted_error);
        (guess - margin >= node.window.beta).then_some(guess)
    }

    /// The move loop. Returns the node's value, and the best move if any raised alpha.
    fn search_moves(
        &mut self,
        mut node: Node,
        situation: Situation,
        picker: &mut MovePicker,
    ) -> Searched<(Value, Option<Id>)> {
        let threatened = situation == Situation::Threatened;
        let (mut best_value, mut best_move) = (value::loss_in(self.board.ply() + 4), None);
        let mut index = 0;
        while let Some((id, policy_gap)) = self.pick(picker) {
            let rank = Rank { index, policy_gap };
            if index > 0 && best_value > -DECISIVE && self.constants.prunes_late_move(node.depth, rank) {
                return Ok((best_value, best_move));
            }
            if !threatened && index == self.constants.move_count_limit(node.depth) && !self.lists_every_move()
            {
                // The moves that are left out might avoid a loss, but cannot spoil a win.
                return Ok((best_value.max(likely::unproven(best_value)), best_move));
            }
            let value = self.search_child(node, id, rank)?;
            index += 1;
            best_value = best_value.max(value);
            if value >= node.window.beta {
                self.update_history(picker, id, node.depth);
                return Ok((value, Some(id)));
            }
            if value > node.window.alpha {
                (node.window.alpha, best_move) = (value, Some(id));
            }
            // If even a move without a policy gap would be pruned next, the others need not be listed.
            if best_value > -DECISIVE
                && self.constants.prunes_late_move(node.depth, Rank { index, policy_gap: 0 })
            {
                break;
            }
        }
        if best_value < -value::MAX_ESTIMATE && !threatened {
            if !self.lists_every_move() {
                best_value = if index == 0 { 0 } else { likely::unproven(best_value) };
            } else if self.board.allows_pass() {
                best_value = best_value.max(self.pass(node)?);
            }
        }
        Ok((best_value, best_move))
    }

    /// Searches one move by PVS. The first move gets the full window. A later one gets a null window at reduced
    /// depth. If it beats alpha, it is searched again at full depth, and at a PV node then with the full window.
    pub(super) fn search_child(&mut self, node: Node, id: Id, rank: Rank) -> Searched {
        let threatened = self.board.strongest(!self.board.turn()) == Threat::WinningFour;
        let depth = node.depth - self.cost(id, threatened);
        let key = self.board.hash_after(id);
        self.cache.prefetch(key);
        if depth > 0 {
            self.table.prefetch(key);
            self.cache.prefetch_moves(key);
        }
        self.after(id, |search| {
            if rank.index == 0 {
                return search.search(node.first_child(depth));
            }
            let reduction = search.reduction(node, rank, threatened);
            let mut reply = search.search(node.null_window_child(depth - reduction))?;
            let raises_alpha = |reply: Value| -reply > node.window.alpha;
            if raises_alpha(reply) && reduction > 0 && depth > 0 {
                reply = search.search(node.null_window_child(depth))?;
            }
            if raises_alpha(reply) && node.node_type == NodeType::Pv {
                reply = search.search(node.first_child(depth))?;
            }
            Ok(reply)
        })
    }

    /// The late-move reduction for a move of `node` that has just been made.
    fn reduction(&mut self, node: Node, rank: Rank, threatened: bool) -> Depth {
        let by_node = match node.node_type {
            NodeType::Pv => -self.constants.pv_node_relief,
            NodeType::Cut => self.constants.cut_node_reduction,
            NodeType::All => 0,
        };
        let has_score = node.window.alpha.abs() < DECISIVE
            && matches!(self.board.situation(), Situation::Quiet | Situation::Threatened);
        let lead = if has_score { -self.evaluation().score - node.window.alpha } else { 0 };
        let by_threat = self.constants.reduction_under_threat * Depth::from(threatened);
        (self.constants.late_move_reduction(rank, lead) + by_node + by_threat).max(0)
    }

    /// The depth that a move uses up. Forcing moves use less, which extends their lines.
    fn cost(&self, id: Id, threatened: bool) -> Depth {
        let threat = self.board.threat(id, self.board.turn());
        match (threatened, threat.is_four()) {
            (true, false) => self.constants.defence_cost,
            (true, true) => self.constants.delay_cost,
            (false, true) => self.constants.four_cost,
            (false, false) if threat >= Threat::OpenThree => self.constants.three_cost,
            (false, false) => self.constants.quiet_cost,
        }
    }

    /// The network's evaluation, with the score corrected.
    #[inline]
    pub(super) fn evaluation(&mut self) -> Evaluation {
        let raw = self.cache.evaluation(self.board.hash(), || self.evaluator.evaluate(&self.board));
        Evaluation { score: raw.score + self.corrections.of(&self.board), ..raw }
    }

    /// Teaches the correction history, if the node's `value` shows that its static value was wrong.
    fn correct(&mut self, node: Node, value: Value) {
        let static_value = self.evaluation().score;
        let is_known =
            if value > static_value { value > node.window.alpha } else { value < node.window.beta };
        if is_known && static_value.abs() < LARGEST_CORRECTED {
            self.corrections.learn(
                &self.board,
                value - static_value,
                node.depth,
                self.constants.correction_rate,
            );
        }
    }
}

/// Mate-distance pruning. Wins in one ply and losses in two are settled before this, so the mover needs three plies
/// to win and four to lose.
fn mate_distance_cutoff(window: Window, ply: usize) -> Option<Value> {
    let (most, least) = (value::win_in(ply + 3), value::loss_in(ply + 4));
    (window.alpha >= most).then_some(most).or((window.beta <= least).then_some(least))
}
