//! The positions of a game, as the network sees them and with what it should have said.

use super::ply::Ply;
use crate::{
    Game, Move, Outcome, Score, Side,
    five::{
        board::{
            Board, Id, Situation,
            vicinity::{PLACES, Snapshot},
        },
        network::{PLACE_ROWS, SCORE_PER_LOGIT, place_row},
    },
    score::value::DECISIVE,
};

/// A move that scores this much below the best is chosen e times less often in the policy's target.
const TEMPERATURE: f32 = 25.0;
/// A move that is worse than the best by more than this has no share in the target.
const LARGEST_GAP: i32 = 300;

/// How many stones give a cell each of the rows from [`PLACE_ROWS`] on.
type StonesNear = [u8; 2 * PLACES];

#[derive(Clone, Copy)]
pub(super) struct SeenCell {
    pub(super) id: u16,
    pub(super) rows: [u16; 4],
    pub(super) stones: StonesNear,
}

pub(super) struct Sample {
    pub(super) mover: Side,
    pub(super) stones: Snapshot,
    pub(super) board_cells: usize,
    /// Each empty cell that sees a stone, the moves that the search chose among coming first.
    pub(super) cells: Box<[SeenCell]>,
    pub(super) moves: usize,
    /// The policy's target: the best moves, best first, and their shares, which add up to 1. It is empty if all lost,
    /// or if the best is not known.
    pub(super) choices: Box<[(usize, f32)]>,
    /// The mover's chance of winning, a draw counting half.
    pub(super) value: f32,
    /// The score of its own search, as the mover's logit.
    pub(super) searched: f32,
}

impl Sample {
    /// A cell's place in a table by id, whose last place is for the walls.
    #[inline(always)]
    pub(super) fn index(&self, id: Id) -> usize {
        (id as usize).min(self.board_cells)
    }
}

pub(super) fn of_game(line: &str, lambda: f32) -> Option<Vec<Sample>> {
    let mut words = line.split(' ');
    let board = Board::new(&Game::new(words.next()?.parse().ok()?));
    let outcome = match words.next()? {
        "*" => None,
        result => Some(result.parse().ok()?),
    };
    let (mut moves, mut side_lines) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        if word == "(" {
            let inside = words.by_ref().take_while(|&word| word != ")");
            side_lines.push((moves.len(), inside.map(Ply::parse).collect::<Option<Vec<_>>>()?));
        } else {
            moves.push(Ply::parse(word)?);
        }
    }
    let near = vec![StonesNear::default(); board.spots().len()];
    let mut replay = Replay { board, near, samples: Vec::new() };
    for (ply, (mv, target)) in moves.iter().zip(targets(&moves, outcome, lambda)).enumerate() {
        for (_, side_line) in side_lines.iter().filter(|&&(start, _)| start == ply) {
            let mut plies = side_line.iter().zip(targets(side_line, None, lambda));
            replay.aside(|replay| plies.try_for_each(|(mv, target)| replay.play(mv, target)))?;
        }
        replay.play(mv, target)?;
    }
    Some(replay.samples)
}

struct Replay {
    board: Board,
    near: Vec<StonesNear>,
    samples: Vec<Sample>,
}

impl Replay {
    /// Notes what the present position and its runners-up teach, and makes the move. `None` if a move is illegal.
    fn play(&mut self, ply: &Ply, target: Option<f32>) -> Option<()> {
        if let Some((score, target)) = ply.score.zip(target) {
            self.samples.extend(sample(&self.board, &self.near, Some(ply), score, target));
        }
        for (mv, score) in ply.scored_runners_up(self.board.turn()) {
            self.aside(|replay| replay.note_runner_up(mv, score))?;
        }
        self.make(ply.mv)
    }

    /// A search mostly evaluates positions like this one, and its score comes free with the ranking. The network never
    /// sees a position in which a four must be blocked, so the blocks are made first.
    fn note_runner_up(&mut self, mv: Move, score: Score) -> Option<()> {
        self.make(mv)?;
        while let Situation::MustBlock(id) = self.board.situation() {
            self.place(id);
        }
        self.samples.extend(sample(&self.board, &self.near, None, score, chance(score)));
        Some(())
    }

    /// Takes back the moves that `work` makes.
    fn aside(&mut self, work: impl FnOnce(&mut Replay) -> Option<()>) -> Option<()> {
        let start = self.board.ply();
        work(self)?;
        while let Some(id) = self.board.last_move().filter(|_| self.board.ply() > start) {
            self.board.unmake();
            self.count_near(id, -1);
        }
        Some(())
    }

    fn make(&mut self, mv: Move) -> Option<()> {
        let id = cell_id(&self.board, mv).filter(|&id| self.board.stone(id).is_none())?;
        self.place(id);
        Some(())
    }

    fn place(&mut self, id: Id) {
        self.count_near(id, 1);
        self.board.make(id);
    }

    /// Counts the mover's stone on `id` in, or out.
    fn count_near(&mut self, id: Id, change: i8) {
        let Replay { board, near, .. } = self;
        board.vicinity().between_lines(id, |cell, kind| {
            let count = &mut near[cell as usize][usize::from(place_row(kind, board.turn())) - PLACE_ROWS];
            *count = count.wrapping_add_signed(change);
        });
    }
}

/// The first player's chance of winning.
fn chance(score: Score) -> f32 {
    super::model::sigmoid(score.0 as f32 / SCORE_PER_LOGIT as f32)
}

fn cell_id(board: &Board, mv: Move) -> Option<Id> {
    let Move::Place(cell) = mv else { return None };
    board.id(cell)
}

/// The first player's chance before each searched move, by TD(λ). A random move cuts the chain.
fn targets(moves: &[Ply], outcome: Option<Outcome>, lambda: f32) -> Vec<Option<f32>> {
    let mut next =
        outcome.map(|outcome| outcome.winner().map_or(0.5, |winner| f32::from(winner == Side::First)));
    let mut targets = vec![None; moves.len()];
    for (target, ply) in targets.iter_mut().zip(moves).rev() {
        let own = ply.score.map(chance);
        *target = own.map(|own| own + lambda * (next.unwrap_or(own) - own));
        next = *target;
    }
    targets
}

/// A softmax of the scores that the search gave to some of `moves`.
fn choices(board: &Board, moves: &[Id], ply: &Ply) -> Box<[(usize, f32)]> {
    let index = |mv| moves.iter().position(|&id| Some(id) == cell_id(board, mv));
    let is_open = ply.lead() < Some(DECISIVE);
    let close = ply.runners_up.iter().filter(|&&(_, gap)| is_open && gap <= LARGEST_GAP);
    let odds = |&(mv, gap): &(Move, i32)| Some((index(mv)?, libm::expf(-gap as f32 / TEMPERATURE)));
    let odds: Vec<_> = [(ply.mv, 0)].iter().chain(close).map_while(odds).collect();
    let total: f32 = odds.iter().map(|(_, odds)| odds).sum();
    odds.into_iter().map(|(index, odds)| (index, odds / total)).collect()
}

/// `None` where tactics leave the network nothing to say.
fn sample(
    board: &Board,
    near: &[StonesNear],
    best: Option<&Ply>,
    score: Score,
    target: f32,
) -> Option<Sample> {
    let mut moves = Vec::with_capacity(near.len());
    match board.situation() {
        Situation::Quiet => moves.extend(board.candidates()),
        Situation::Threatened => board.push_defences(|id| moves.push(id)),
        _ => return None,
    }
    let mover = board.turn();
    let value = score.for_side(mover);
    let seen =
        |id: Id| SeenCell { id: id as u16, rows: board.spots()[id as usize].rows, stones: near[id as usize] };
    let mut is_left = vec![true; near.len()];
    moves.iter().for_each(|&id| is_left[id as usize] = false);
    let others =
        (0..near.len() as Id).filter(|&id| is_left[id as usize] && board.stone(id).is_none()).map(seen);
    let sees_stone = |cell: &SeenCell| cell.rows != [0; 4] || cell.stones != StonesNear::default();
    let mut cells = Vec::with_capacity(near.len());
    cells.extend(moves.iter().copied().map(seen).chain(others.filter(sees_stone)));
    Some(Sample {
        mover,
        stones: Snapshot::of(board),
        board_cells: near.len(),
        cells: cells[..].into(),
        moves: moves.len(),
        choices: best
            .filter(|_| value > -DECISIVE)
            .map(|best| choices(board, &moves, best))
            .unwrap_or_default(),
        value: if mover == Side::First { target } else { 1.0 - target },
        searched: value as f32 / SCORE_PER_LOGIT as f32,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(last_word: &str) -> Vec<f32> {
        let samples = of_game(&format!("gomoku:15x15 * h8 i9 {last_word}"), 0.5).unwrap();
        samples[0].choices.iter().map(|&(_, share)| (share * 100.0).round()).collect()
    }

    #[test]
    fn moves_that_score_alike_share_the_policys_target() {
        assert_eq!(shares("h9=20"), [100.0]);
        assert_eq!(shares("h9=20/i8:0/g9:25/j10:900"), [42.0, 42.0, 16.0]);
        assert_eq!(shares("h9=29990/i8:2"), [100.0], "only the quickest win");
        assert!(shares("h9=-29990/i8:2").is_empty(), "every move loses");
    }

    #[test]
    fn a_runner_up_teaches_the_value_of_the_position_after_it() {
        let taught = |moves: &str, index: usize| {
            let sample = of_game(&format!("gomoku:15x15 * {moves}"), 0.0).unwrap().swap_remove(index);
            let mut cells: Vec<_> =
                sample.cells.iter().map(|cell| (cell.id, cell.rows, cell.stones)).collect();
            cells.sort_unstable();
            (sample.mover, sample.value, cells)
        };
        let game = "h8 i9 h9=20/i8:70/g9:90 h10=-10/h7:30";
        assert_eq!(taught(game, 1), taught("h8 i9 i8 a1=-50", 0));
        assert_eq!(taught(game, 3), taught("h8 i9 h9 a1=-10", 0), "the runners-up are taken back");
        assert_eq!(
            taught(game, 4),
            taught("h8 i9 h9 h7 a1=20", 0),
            "a higher score is worse for the second player"
        );
        let three = "h8 g8 i8 a1 j8 a3";
        assert_eq!(taught(&format!("{three} h9=20/k8:70"), 1), taught(&format!("{three} k8 l8 a5=-50"), 0));
    }
}
