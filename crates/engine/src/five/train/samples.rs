//! The positions of a game, as the network sees them and with what it should have said.

use crate::{
    Game, Move, Outcome, Score, Side,
    five::{
        board::{Board, Id, Situation},
        network::SCORE_PER_LOGIT,
        search::DECISIVE,
    },
};

/// How much of a position's target is the result of its game; the rest is the score of its search.
const RESULT_SHARE: f32 = 0.25;

/// A position in which the player to move has the first player's colour.
pub(super) struct Sample {
    /// The rows of each cell that sees a stone, the moves that the search chose among coming first.
    pub(super) cells: Box<[[u16; 4]]>,
    pub(super) moves: usize,
    /// The move that it chose, unless all lost.
    pub(super) choice: Option<usize>,
    /// The mover's chance of winning, a draw counting half.
    pub(super) value: f32,
}

pub(super) fn of_game(line: &str, swapped: &[u16]) -> Option<Vec<Sample>> {
    let mut words = line.split(' ');
    let mut board = Board::new(&Game::new(words.next()?.parse().ok()?));
    let outcome: Outcome = words.next()?.parse().ok()?;
    let mut samples = Vec::new();
    for word in words {
        let (mv, score) = word.split_once('=').map_or((word, None), |(mv, score)| (mv, Some(score)));
        let Move::Place(cell) = mv.parse().ok()? else { return None };
        let id = board.id(cell).filter(|&id| board.stone(id).is_none())?;
        if let Some(score) = score {
            samples.extend(sample(&board, id, Score(score.parse().ok()?), outcome, swapped));
        }
        board.make(id);
    }
    Some(samples)
}

/// `None` where tactics leave the network nothing to say.
fn sample(board: &Board, played: Id, score: Score, outcome: Outcome, swapped: &[u16]) -> Option<Sample> {
    let mut moves = Vec::new();
    match board.situation() {
        Situation::Quiet => moves.extend(board.candidates()),
        Situation::Threatened => board.push_defences(|id| moves.push(id)),
        _ => return None,
    }
    let mover = board.turn();
    let rows = |id: Id| {
        board.spots()[id as usize]
            .rows
            .map(|row| if mover == Side::First { row } else { swapped[usize::from(row)] })
    };
    let others = (0..board.spots().len() as Id).filter(|id| rows(*id) != [0; 4] && !moves.contains(id));
    let by_search = super::model::sigmoid(score.for_side(mover) as f32 / SCORE_PER_LOGIT as f32);
    let by_result = outcome.winner().map_or(0.5, |winner| f32::from(winner == mover));
    Some(Sample {
        cells: moves.iter().copied().chain(others).map(rows).collect(),
        moves: moves.len(),
        choice: moves.iter().position(|&id| id == played).filter(|_| score.for_side(mover) > -DECISIVE),
        value: by_search + RESULT_SHARE * (by_result - by_search),
    })
}
