//! Working out the steps of one part of a proof: by a blockade where there is one, and else move by move, with
//! the solver choosing each reply.

use rustc_hash::FxHashMap;

use super::{
    format::{Case, Claim, Step},
    verify::{Snapshot, every_move, snapshot},
};
use crate::{
    Game, Move,
    blocking::{self, Cells, Defence, Entry, Layout, Log, members},
    search::{Interrupted, Job},
};

/// Below its first move, a part that is worked out move by move tries a blockade with this many nodes.
pub(super) const BRIEF_BLOCKADE: u64 = 200_000;
/// The log of a blockade may have one entry for this many bytes of the table.
const TABLE_BYTES_PER_ENTRY: usize = 16;

/// Why a part has no proof.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Failure {
    OutOfLimits,
    /// The claim is false.
    Refuted,
}

impl From<Interrupted> for Failure {
    fn from(_: Interrupted) -> Failure {
        Failure::OutOfLimits
    }
}

pub(super) struct Strategy<'a> {
    job: Job<'a>,
    claim: Claim,
    /// Gives each log its serial number, if the proof may use blockades.
    serials: Option<&'a (dyn Fn() -> u64 + Sync)>,
    /// Numbered from 1. No two are the same.
    pub(super) steps: Vec<Step>,
    numbers: FxHashMap<Step, usize>,
    by_position: FxHashMap<Snapshot, usize>,
    /// About how many more bytes it may take.
    room: usize,
}

impl<'a> Strategy<'a> {
    /// It may take as much memory again as the job's table.
    pub(super) fn new(job: Job<'a>, claim: Claim, serials: Option<&'a (dyn Fn() -> u64 + Sync)>) -> Self {
        let (numbers, by_position, room) =
            (FxHashMap::default(), FxHashMap::default(), size_of_val(job.table.words()));
        Strategy { job, claim, serials, steps: Vec::new(), numbers, by_position, room }
    }

    /// The reply of the claim's side, which is to move, and the step that follows it.
    pub(super) fn reply(&mut self, game: &mut Game, blockade_nodes: u64) -> Result<(Move, usize), Failure> {
        self.job.budget().spend()?;
        if let Some(outcome) = game.outcome() {
            return if self.claim.is_met_by(outcome) { Ok((Move::Pass, 0)) } else { Err(Failure::Refuted) };
        }
        if let Some(win) = game.completing_move(game.turn()) {
            return Ok((win, 0));
        }
        if let Some(found) = self.blockade(game, blockade_nodes)? {
            return Ok(found);
        }
        let solved = game.family().solve(&Job { game, ..self.job }, &mut |_| {});
        if !self.claim.is_met_by(solved.proof.ok_or(Failure::OutOfLimits)?.outcome) {
            return Err(Failure::Refuted);
        }
        Ok((solved.best(), self.after(game, solved.best(), Strategy::answer_all)?))
    }

    fn after<T>(
        &mut self,
        game: &mut Game,
        mv: Move,
        work: impl FnOnce(&mut Self, &mut Game) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        game.play(mv).map_err(|_| Failure::OutOfLimits)?;
        let result = work(self, game);
        game.undo();
        result
    }

    /// The step that answers every move of the opponent.
    fn answer_all(&mut self, game: &mut Game) -> Result<usize, Failure> {
        let position = snapshot(game);
        if let Some(number) = game.outcome().map(|_| 0).or_else(|| self.by_position.get(&position).copied()) {
            return Ok(number);
        }
        let mut cases: Vec<Case> = Vec::new();
        for mv in every_move(game) {
            let (reply, next) = self.after(game, mv, |this, game| this.reply(game, BRIEF_BLOCKADE))?;
            match cases.iter_mut().find(|case| (case.reply, case.next) == (reply, next)) {
                Some(case) => case.moves.push(mv),
                None => cases.push(Case { moves: vec![mv], reply, next }),
            }
        }
        // With the commonest case as the default, the same step serves many positions.
        cases.sort_by_cached_key(|case| case.moves.len() as i32);
        cases.last_mut().into_iter().for_each(|commonest| commonest.moves = Vec::new());
        let bytes = position.0.len() + size_of::<Snapshot>() + 2 * size_of_val(&cases[..]);
        self.room = self.room.checked_sub(bytes).ok_or(Failure::OutOfLimits)?;
        let number = self.add(Step::Replies(cases));
        self.by_position.insert(position, number);
        Ok(number)
    }

    fn blockade(&mut self, game: &Game, nodes: u64) -> Result<Option<(Move, usize)>, Failure> {
        let Some(serial) = self.serials.filter(|_| !self.claim.wins) else { return Ok(None) };
        let mut log = Log::new(serial(), size_of_val(self.job.table.words()) / TABLE_BYTES_PER_ENTRY);
        match blocking::defend(&Job { game, ..self.job.for_nodes(nodes) }, Some(&mut log)) {
            Ok(Some(Defence { reply, entry, layout })) => {
                Ok(Some((reply, self.copy(&log, &layout, entry, &mut FxHashMap::default()))))
            }
            Err(Interrupted) if nodes == u64::MAX => Err(Failure::OutOfLimits),
            Ok(None) | Err(Interrupted) => Ok(None),
        }
    }

    /// Adds an entry of the log as a step, after those that it needs.
    fn copy(&mut self, log: &Log, layout: &Layout, entry: u32, copied: &mut FxHashMap<u32, usize>) -> usize {
        if let Some(number) = (entry == 0).then_some(0).or_else(|| copied.get(&entry).copied()) {
            return number;
        }
        let name = |cell: usize| Move::Place(layout.cells[cell]);
        let mut cases = |logged: &[(Cells, u8, u32)]| {
            let case = |&(moves, reply, next): &(Cells, u8, u32)| Case {
                moves: members(moves).map(name).collect(),
                reply: name(reply.into()),
                next: self.copy(log, layout, next, copied),
            };
            logged.iter().map(case).collect()
        };
        let step = match &log.entries[entry as usize - 1] {
            Entry::Guard(logged) => Step::Guard(cases(logged)),
            Entry::Replies(logged) => Step::Replies(cases(logged)),
            Entry::Pairs(pairs, rest) => {
                let pairs = pairs.iter().map(|pair| pair.map(|cell| name(cell.into()))).collect();
                Step::Pairs(pairs, self.copy(log, layout, *rest, copied))
            }
        };
        let number = self.add(step);
        copied.insert(entry, number);
        number
    }

    fn add(&mut self, step: Step) -> usize {
        *self.numbers.entry(step).or_insert_with_key(|step| {
            self.steps.push(step.clone());
            self.steps.len()
        })
    }
}
