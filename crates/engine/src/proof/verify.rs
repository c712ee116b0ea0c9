//! Checking a proof: each strategy is played against every legal move, until the game ends or a block applies.

use std::{
    collections::{HashMap, HashSet},
    io::BufRead,
};

use super::{
    blocks::{Block, Geometry},
    format::{Case, Claim, ProofError, Reader, Statement, Step, list},
};
use crate::{Game, Move, Outcome, Side};

/// A longer proof is refused, and so is one that takes more moves to play through.
pub(super) const MOST_STEPS: usize = 1 << 24;
const MOST_LISTED_MOVES: usize = 1 << 25;
const MOST_MOVES_PLAYED: u64 = 1 << 31;
/// Positions that have been checked are remembered up to about so many bytes.
const MEMORY: usize = 256 << 20;

/// What a proof has been found to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The position.
    pub game: Game,
    /// Its result under perfect play.
    pub outcome: Outcome,
    /// The number of steps in the proof.
    pub steps: usize,
}

/// A step that has been read.
enum Known {
    Block(Block),
    Replies(Vec<Case>),
}

/// Checks a proof that [`prove`](crate::prove) wrote, with the plain rules and none of the search's code.
///
/// ```
/// use hexabang_engine::{Outcome, Side, verify};
///
/// let proof = "hexabang proof 1
///     position gomoku:6x3 .xxx../....../oo.o.. first -
///     1 replies a1>f1:0 *>a1:0
///     wins first *>e1:1
///     result first";
/// assert_eq!(verify(proof.as_bytes())?.outcome, Outcome::Win(Side::First));
/// assert!(verify(proof.replace("a1>f1:0", "").as_bytes()).is_err());
/// # Ok::<(), hexabang_engine::ProofError>(())
/// ```
pub fn verify(proof: impl BufRead) -> Result<Verified, ProofError> {
    let (mut reader, game) = Reader::open(proof)?;
    let mut steps = Steps { geometry: Geometry::new(&game), known: vec![Known::Block(Block::default())] };
    let (mut openings, mut listed) = (HashMap::<Claim, Vec<Case>>::new(), 0);
    let outcome = loop {
        match reader.next()?.ok_or(ProofError::Unfinished)? {
            Statement::Result(outcome) => break outcome,
            Statement::Step(number, step) => {
                listed += steps.add(number, step).map_err(|fault| reader.fault(fault))?
            }
            Statement::Opening(claim, case) => {
                listed += size(&case);
                openings.entry(claim).or_default().push(case);
            }
        }
        if steps.known.len() > MOST_STEPS || listed > MOST_LISTED_MOVES {
            return Err(reader.fault("the proof is too long"));
        }
    };
    if reader.next()?.is_some() {
        return Err(reader.fault("it comes after the result"));
    }
    for claim in Claim::all(outcome) {
        let mut play =
            Play { steps: &steps, claim, game: game.clone(), checked: HashSet::new(), moves_played: 0 };
        // After a fault the game is left where it was found.
        play.open(openings.get(&claim).map_or(&[], Vec::as_slice)).map_err(|fault| ProofError::Play {
            moves: list(&play.game.moves()[game.moves().len()..], "no move"),
            fault,
        })?;
    }
    Ok(Verified { game, outcome, steps: steps.known.len() - 1 })
}

/// In moves' worth of memory.
fn size(case: &Case) -> usize {
    case.moves.len() + size_of::<Case>() / size_of::<Move>()
}

struct Steps {
    geometry: Option<Geometry>,
    known: Vec<Known>,
}

impl Steps {
    /// Returns the size of the cases that it keeps.
    fn add(&mut self, number: usize, step: Step) -> Result<usize, String> {
        if number != self.known.len() {
            return Err(format!("step {} is due here", self.known.len()));
        }
        let (known, size) = match step {
            Step::Pairs(pairs, rest) => (Known::Block(self.geometry()?.pairs(&pairs, self.block(rest)?)?), 0),
            Step::Guard(cases) => {
                let with_block = |case: Case| self.block(case.next).map(|block| (case, block));
                let cases = cases.into_iter().map(with_block).collect::<Result<Vec<_>, _>>()?;
                (Known::Block(self.geometry()?.guard(&cases)?), 0)
            }
            Step::Replies(cases) => {
                let size = cases.iter().map(size).sum();
                (Known::Replies(cases), size)
            }
        };
        self.known.push(known);
        Ok(size)
    }

    fn geometry(&self) -> Result<&Geometry, String> {
        self.geometry.as_ref().ok_or_else(|| "the game goes on, and blocking proves nothing here".to_owned())
    }

    fn block(&self, number: usize) -> Result<Block, String> {
        match self.known.get(number) {
            Some(&Known::Block(block)) => Ok(block),
            _ => Err(format!("step {number} is not an earlier step of pairs or a guard")),
        }
    }
}

/// All that the rest of a game depends on: the stones, the turn, and whether the last move was a pass.
pub(super) type Snapshot = (Vec<Option<Side>>, Side, bool);

pub(super) fn snapshot(game: &Game) -> Snapshot {
    let stones = game.rules().cells().map(|cell| game.stone(cell)).collect();
    (stones, game.turn(), game.moves().last() == Some(&Move::Pass))
}

/// The legal moves, with Renju's pass, which the rules allow but do not list.
pub(super) fn every_move(game: &Game) -> Vec<Move> {
    let mut moves = game.legal_moves();
    moves.extend((game.check(Move::Pass).is_ok() && !moves.contains(&Move::Pass)).then_some(Move::Pass));
    moves
}

/// One strategy being played.
struct Play<'a> {
    steps: &'a Steps,
    claim: Claim,
    game: Game,
    /// Positions in which the claim is known to hold.
    checked: HashSet<Snapshot>,
    moves_played: u64,
}

impl Play<'_> {
    fn open(&mut self, cases: &[Case]) -> Result<(), String> {
        if self.game.turn() == self.claim.side { self.reply(cases.first()) } else { self.answer_all(cases) }
    }

    /// With the opponent to move.
    fn follow(&mut self, number: usize) -> Result<(), String> {
        match (self.game.outcome(), self.steps.known.get(number)) {
            (Some(outcome), _) => self.judge(outcome),
            (None, None) => Err(format!("there is no step {number}")),
            (None, Some(Known::Block(_))) if self.claim.wins => Err("the game is not won".to_owned()),
            // Black in Renju has to pass, and white draws by passing too.
            (None, Some(Known::Block(_))) if self.game.must_pass() && self.steps.geometry.is_some() => Ok(()),
            (None, Some(&Known::Block(block))) => self.steps.geometry()?.applies(block, &self.game),
            (None, Some(Known::Replies(cases))) => self.answer_all(cases),
        }
    }

    fn answer_all(&mut self, cases: &[Case]) -> Result<(), String> {
        if let Some(outcome) = self.game.outcome() {
            return self.judge(outcome);
        }
        if self.game.is_too_intricate() {
            return Err("Renju's fouls are too intricate to list the legal moves".to_owned());
        }
        let position = snapshot(&self.game);
        if self.checked.contains(&position) {
            return Ok(());
        }
        // The work of looking for a case counts too.
        self.moves_played += cases.iter().map(|case| case.moves.len() as u64 + 1).sum::<u64>();
        let listed: HashMap<Move, &Case> =
            cases.iter().flat_map(|case| case.moves.iter().map(move |&mv| (mv, case))).collect();
        let otherwise = cases.iter().find(|case| case.moves.is_empty());
        for mv in every_move(&self.game) {
            self.play(mv)?;
            self.reply(listed.get(&mv).copied().or(otherwise))?;
            self.game.undo();
        }
        if self.checked.len() * (position.0.len() + 2 * size_of::<Snapshot>()) < MEMORY {
            self.checked.insert(position);
        }
        Ok(())
    }

    /// With the claim's side to move.
    fn reply(&mut self, case: Option<&Case>) -> Result<(), String> {
        if let Some(outcome) = self.game.outcome() {
            return self.judge(outcome);
        }
        let case = case.ok_or_else(|| format!("{} has no answer", self.claim.side))?;
        self.play(case.reply)?;
        self.follow(case.next)?;
        self.game.undo();
        Ok(())
    }

    fn play(&mut self, mv: Move) -> Result<(), String> {
        self.moves_played += 1;
        if self.moves_played > MOST_MOVES_PLAYED {
            return Err("the proof is too long to play through".to_owned());
        }
        self.game.play(mv).map_err(|why| format!("{mv} {why}"))
    }

    fn judge(&self, outcome: Outcome) -> Result<(), String> {
        if self.claim.is_met_by(outcome) { Ok(()) } else { Err(format!("the result is {outcome}")) }
    }
}
