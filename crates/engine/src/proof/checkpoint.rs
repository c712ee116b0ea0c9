//! Where an unfinished proof can be taken up again.

use std::{collections::HashSet, io::BufRead};

use super::format::{Claim, ProofError, Reader, Statement, heading};
use crate::{Game, Move};

/// How much of a proof has been written. The default is none of it.
#[derive(Clone, Default)]
pub struct Checkpoint {
    pub(super) bytes: u64,
    pub(super) steps: usize,
    /// The opponent's first moves that have their answer, or `None` for the side's own first move.
    pub(super) answered: HashSet<(Claim, Option<Move>)>,
    /// The move of the side to move, for each claim that has one.
    pub(super) own_moves: Vec<(Claim, Move)>,
}

impl Checkpoint {
    /// Finds the end of the last whole part of an earlier proof of `game`, finished or not. It is an error if the
    /// text is anything else, so that nothing else is written over.
    pub fn read(game: &Game, mut text: impl BufRead) -> Result<Checkpoint, ProofError> {
        if text.fill_buf()?.is_empty() {
            return Ok(Checkpoint::default());
        }
        let (mut reader, proven) = Reader::open(text)?;
        if heading(&proven) != heading(game) {
            return Err(reader.fault("the proof is of another position"));
        }
        let bytes = if reader.is_line_whole { reader.bytes } else { 0 };
        let (mut checkpoint, mut steps) = (Checkpoint { bytes, ..Checkpoint::default() }, 0);
        loop {
            match reader.next() {
                Err(ProofError::Io(error)) => return Err(error.into()),
                Ok(Some(Statement::Step(number, _))) => steps = number,
                // A line that was cut short may still parse.
                Ok(Some(Statement::Opening(claim, case))) if reader.is_line_whole => {
                    (checkpoint.bytes, checkpoint.steps) = (reader.bytes, steps);
                    checkpoint.answered.insert((claim, case.moves.first().copied()));
                    checkpoint.own_moves.extend(case.moves.is_empty().then_some((claim, case.reply)));
                }
                _ => return Ok(checkpoint),
            }
        }
    }

    /// The length of the text that stands. The rest is to be cut off before the proof goes on.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }
}
