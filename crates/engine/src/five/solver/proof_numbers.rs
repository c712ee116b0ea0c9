//! Depth-first proof-number search: can one side, the attacker, force five?
//!
//! Every position has two numbers that guess the work left: to show that its mover gets its way, and to
//! show that it does not. The search always works on the cheapest part, and all that it remembers is in
//! the table, so its memory is bounded.

use crate::{
    Move, Side,
    blocking::{Layout, Pairer},
    five::{
        board::{Board, Id, PASS, Situation, Threat},
        network::{Evaluator, Network},
        stacks_are_full,
    },
    search::{
        Budget, Interrupted, Job, Searched,
        table::{Bound, Entry, Table, mix},
    },
};

/// The work to show what is false.
const NEVER: u32 = u16::MAX as u32;
/// A line of forcing moves is given up at this length, which keeps the stack small.
const LONGEST_LINE: usize = 250;
/// A move's initial proof number grows by one for each step of this size that its policy is below the best.
const POLICY_PER_WORK: i32 = 48;

/// The moves that the attacker may use. Only with every move does its failure prove anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Fours,
    /// Fours and open threes.
    Threats,
    Everything,
}

/// How an attempt at a win ended.
pub(super) struct Attempt {
    /// If the attacker wins, within how many plies.
    pub(super) plies: Option<u32>,
    /// The move by which the mover gets its way, or else resists longest.
    pub(super) best: Move,
}

/// The work left at a position, from its mover's side. The attacker's way is a win, the defender's no loss.
#[derive(Clone, Copy)]
struct Work {
    to_prove: u32,
    to_refute: u32,
    /// Once the attacker is shown to win, within how many plies.
    plies: u32,
}

impl Work {
    const fn settled(mover_gets_its_way: bool, plies: u32) -> Work {
        let (to_prove, to_refute) = if mover_gets_its_way { (0, NEVER) } else { (NEVER, 0) };
        Work { to_prove, to_refute, plies }
    }
}

#[derive(Clone, Copy)]
struct Child {
    id: Id,
    work: Work,
}

pub(super) struct Prover<'a> {
    board: Board,
    evaluator: Evaluator<'a>,
    table: Table<'a>,
    attacker: Side,
    scope: Scope,
    /// The root's layout, with the id of each of its cells, if a pairing may cut the search short.
    layout: Option<(&'a Layout, Vec<Id>)>,
    /// Keeps this question's entries apart from all others in the table.
    salt: u64,
    /// The children of every position on the path.
    stack: Vec<Child>,
    rated: Vec<(i32, Id)>,
    nodes_left: u64,
}

impl<'a> Prover<'a> {
    pub(super) fn new(job: &Job<'a>, board: Board, attacker: Side, scope: Scope) -> Self {
        Prover {
            evaluator: Evaluator::new(Network::of(job), &board),
            layout: None,
            // The keys of stones come from small numbers, and a salt must not pass for one.
            salt: mix(!(scope as u64 * 2 + attacker as u64)),
            stack: Vec::new(),
            rated: Vec::new(),
            nodes_left: 0,
            board,
            table: job.table,
            attacker,
            scope,
        }
    }

    /// Ends the attack wherever the defender has a pairing. `layout` is that of the root, for this attacker.
    pub(super) fn with_pairings(self, layout: Option<&'a Layout>) -> Self {
        let ids = |layout: &Layout| layout.cells.iter().filter_map(|&cell| self.board.id(cell)).collect();
        Prover { layout: layout.map(|layout| (layout, ids(layout))), ..self }
    }

    /// `None` if the budget or the nodes run out first, or if the root has no move to show.
    pub(super) fn prove(mut self, mut budget: Budget<'_>, nodes: u64) -> Option<Attempt> {
        self.nodes_left = nodes;
        let situation = self.board.situation();
        let (work, best) = self.expand(situation, [NEVER; 2], &mut budget).ok()?;
        let best = best.filter(|_| !self.board.is_too_intricate())?;
        let attacker_wins = (work.to_prove == 0) == self.attacks();
        Some(Attempt { plies: attacker_wins.then_some(work.plies), best: self.board.written(best) })
    }

    fn attacks(&self) -> bool {
        self.board.turn() == self.attacker
    }

    /// Works on the position after `id` until its work to prove, or to refute, reaches the `limits`.
    fn visit(&mut self, id: Id, limits: [u32; 2], budget: &mut Budget<'_>) -> Searched<Work> {
        budget.spend()?;
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Interrupted)?;
        let nodes_before = self.nodes_left;
        self.board.make(id);
        let situation = self.board.situation();
        let work = match self.judge(id, situation) {
            Some(work) => work,
            None => self.expand(situation, limits, budget)?.0,
        };
        if self.board.is_too_intricate() {
            return Err(Interrupted);
        }
        self.store(work, nodes_before - self.nodes_left);
        self.board.unmake();
        Ok(work)
    }

    /// Settles the position after `last` without a move, if that can be done.
    fn judge(&self, last: Id, situation: Situation) -> Option<Work> {
        let attack_fails = Work::settled(!self.attacks(), 0);
        match situation {
            _ if self.board.is_on_fringe(last) || self.board.ply() > LONGEST_LINE => Some(attack_fails),
            _ if stacks_are_full(&self.board, self.stack.len()) => Some(attack_fails),
            _ if self.board.is_won() => Some(Work::settled(false, 0)),
            _ if self.can_draw_by_passing() => Some(attack_fails),
            Situation::Wins { plies, .. } => Some(Work::settled(true, plies as u32)),
            Situation::Lost => Some(Work::settled(false, 2)),
            Situation::Drawn => Some(attack_fails),
            Situation::Quiet if self.scope == Scope::Everything => self.is_blocked().then_some(attack_fails),
            Situation::Quiet => (!self.attacks()).then_some(attack_fails),
            Situation::MustBlock(_) | Situation::MustPass | Situation::Threatened => None,
        }
    }

    fn can_draw_by_passing(&self) -> bool {
        self.board.follows_pass() && !self.attacks()
    }

    fn is_blocked(&self) -> bool {
        let board = &self.board;
        let Some((layout, ids)) = &self.layout else {
            return board.stretches().all(|stretch| board.stones_if_open(stretch, self.attacker).is_none());
        };
        let stones = ids.iter().map(|&id| board.stone(id).map(|side| side == self.attacker));
        Pairer::find(layout, layout.state(stones), 0).is_some()
    }

    fn expand(
        &mut self,
        situation: Situation,
        limits: [u32; 2],
        budget: &mut Budget<'_>,
    ) -> Searched<(Work, Option<Id>)> {
        let ([prove_limit, refute_limit], start) = (limits, self.stack.len());
        let has_to_pass = situation == Situation::MustPass || self.can_draw_by_passing();
        if has_to_pass {
            self.push_child(PASS, 1);
        } else {
            self.push_children(situation);
        }
        budget.listed(self.stack.len() - start)?;
        // The defender tries Renju's free pass only when every stone has lost.
        let mut may_pass =
            self.board.allows_pass() && situation == Situation::Quiet && !self.attacks() && !has_to_pass;
        loop {
            let survey = Survey::of(&self.stack[start..], situation);
            let Survey { work, best, runner_up, open } = survey;
            if open == 0 && std::mem::take(&mut may_pass) {
                self.push_child(PASS, 1);
                continue;
            }
            if work.to_prove >= prove_limit || work.to_refute >= refute_limit {
                let best = self.stack.get(start + best).map(|child| child.id);
                self.stack.truncate(start);
                return Ok((work, best));
            }
            // Staying a little past the runner-up saves switching to and fro between two children.
            let child_refute_limit = prove_limit.min(runner_up + runner_up / 4 + 1);
            let child_prove_limit = if refute_limit == NEVER { NEVER } else { refute_limit - (open - 1) };
            let id = self.stack[start + best].id;
            self.stack[start + best].work =
                self.visit(id, [child_prove_limit, child_refute_limit], budget)?;
        }
    }

    fn push_children(&mut self, situation: Situation) {
        let (board, mover) = (&self.board, self.board.turn());
        let least = match self.scope {
            Scope::Fours if mover == self.attacker => Threat::SuspectFour,
            Scope::Threats if mover == self.attacker => Threat::OpenThree,
            _ => Threat::None,
        };
        let rated = &mut self.rated;
        rated.clear();
        let mut push = |id| rated.extend((board.threat(id, mover) >= least).then_some((0, id)));
        match situation {
            Situation::MustBlock(id) | Situation::Wins { by: id, .. } => rated.push((0, id)),
            Situation::Threatened => board.push_defences(push),
            _ if least.is_four() => board.fours().for_each(push),
            _ if least != Threat::None => board.candidates().for_each(push),
            _ => board.legal_moves().for_each(&mut push),
        }
        self.evaluator.rate(board, &mut self.rated);
        let highest = self.rated.iter().map(|&(policy, _)| policy).max().unwrap_or(0);
        for index in 0..self.rated.len() {
            let (policy, id) = self.rated[index];
            self.push_child(id, 1 + ((highest - policy) / POLICY_PER_WORK).min(100) as u32);
        }
    }

    /// `to_refute` is the guess for a position that the table does not know.
    fn push_child(&mut self, id: Id, to_refute: u32) {
        let work =
            self.recall(self.board.hash_after(id)).unwrap_or(Work { to_prove: 1, to_refute, plies: 0 });
        self.stack.push(Child { id, work });
    }

    fn recall(&self, hash: u64) -> Option<Work> {
        let entry = self.table.probe(hash ^ self.salt)?;
        Some(Work { to_prove: entry.mv >> 16, to_refute: entry.mv & NEVER, plies: entry.value as u32 })
    }

    /// The more nodes a position took, the longer the table keeps it.
    fn store(&self, work: Work, nodes: u64) {
        let (mv, depth) = (work.to_prove << 16 | work.to_refute, (nodes + 1).ilog2() as u8 * 4);
        self.table.store(
            self.board.hash() ^ self.salt,
            Entry { mv, value: work.plies as i32, depth, bound: Bound::Exact },
        );
    }
}

/// What a position's children say of it.
struct Survey {
    work: Work,
    /// The child that is cheapest to refute, and what the next cheapest costs.
    best: usize,
    runner_up: u32,
    /// How many children have yet to be proven.
    open: u32,
}

impl Survey {
    /// Moves transpose so freely that a sum over the children would count the same work many times.
    /// The largest child plus one for each other child is a better guess.
    fn of(children: &[Child], situation: Situation) -> Survey {
        let (mut best, mut cheapest, mut runner_up) = (0, NEVER, NEVER);
        let (mut dearest, mut open) = (0, 0);
        for (index, Child { work, .. }) in children.iter().enumerate() {
            runner_up = runner_up.min(cheapest.max(work.to_refute));
            if work.to_refute < cheapest {
                (best, cheapest) = (index, work.to_refute);
            }
            dearest = dearest.max(work.to_prove);
            open += u32::from(work.to_prove > 0);
        }
        if open == 0 {
            best = (0..children.len()).max_by_key(|&index| children[index].work.plies).unwrap_or(0);
        }
        // The moves that do not answer a threat are not among the children, and lose in four plies.
        let unlisted = if open == 0 && situation == Situation::Threatened { 4 } else { 0 };
        let plies = children.get(best).map_or(0, |child| child.work.plies + 1).max(unlisted);
        let to_refute =
            if dearest == NEVER { NEVER } else { (dearest + open.saturating_sub(1)).min(NEVER - 1) };
        Survey { work: Work { to_prove: cheapest, to_refute, plies }, best, runner_up, open }
    }
}
