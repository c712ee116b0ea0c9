//! Self-play, and the positions and targets that its games yield.
//!
//! A file of games is [`HEADER`], then three bytes a ply: the square (64 for a pass, plus 128 if it
//! was chosen at random) and the search's value for the mover, a little-endian `i16` in hundredths of
//! a disc. Every game runs from the start to its end.

use std::sync::atomic::AtomicBool;

use super::FormatError;
use crate::othello::board::{Board, PASS};
use crate::othello::discs::{Discs, Turn};
use crate::othello::eval::{DISC, Weights};
use crate::othello::{strategy::Goal, think};
use crate::search::{Finding, Job, Limits, table::TableMemory};
use crate::{Game, Move, SearchOptions};

const HEADER: &[u8] = b"hexabang othello games 1\n";
const RANDOM: u8 = 128;
const START: Board = Board { own: 0x0000_0008_1000_0000, other: 0x0000_0010_0800_0000 };
const TABLE_BYTES: usize = 1 << 19;

/// Moves are often random in the opening and now and then later, so that the evaluation meets the bad
/// positions that a search must judge. The side that leads makes most of them, which keeps games close.
const OPENING_PLIES: std::ops::RangeInclusive<usize> = 6..=16;
const LOSING_OPENING: i32 = -4 * DISC;
const CHANCE_WHEN_AHEAD: f32 = 0.1;
const CHANCE_WHEN_BEHIND: f32 = 0.02;

/// The settings of a batch of self-play.
#[derive(Clone, Copy, Debug)]
pub struct Play {
    /// How many games.
    pub games: usize,
    /// The depth of the search for a move.
    pub depth: u32,
    /// With so few squares empty, the rest is solved.
    pub solved_empties: u32,
    /// The same seed gives the same games.
    pub seed: u64,
}

/// Plays games with `weights`, and returns a file of them.
pub fn play(weights: &[u8], settings: Play) -> Result<Vec<u8>, FormatError> {
    let weights = Weights::read(weights).ok_or(FormatError::Weights)?;
    let (rng, memory) = (fastrand::Rng::with_seed(settings.seed), TableMemory::new(TABLE_BYTES));
    let mut player = Player { weights, settings, rng, memory, file: HEADER.to_vec() };
    for _ in 0..settings.games {
        player.play_game();
    }
    Ok(player.file)
}

struct Player<'a> {
    weights: Weights<'a>,
    settings: Play,
    rng: fastrand::Rng,
    memory: TableMemory,
    file: Vec<u8>,
}

impl Player<'_> {
    fn play_game(&mut self) {
        let mut game = Game::new("othello".parse().expect("a known game"));
        let opening = self.rng.usize(OPENING_PLIES);
        while game.outcome().is_none() {
            let Finding { lines, proof } = self.search(&game);
            if let Some(discs) = proof.and_then(|proof| proof.discs) {
                for &mv in &lines[0].pv {
                    let value = crate::Score(discs * DISC).for_side(game.turn());
                    self.record(&mut game, mv, 0, value);
                }
                continue;
            }
            let (best, value) = (lines[0].pv[0], lines[0].score.for_side(game.turn()));
            let chance = if value > 0 { CHANCE_WHEN_AHEAD } else { CHANCE_WHEN_BEHIND };
            let explores =
                (game.moves().len() < opening && value > LOSING_OPENING) || self.rng.f32() < chance;
            let mv = if explores { self.rng.choice(game.legal_moves()).unwrap_or(best) } else { best };
            self.record(&mut game, mv, if mv == best { 0 } else { RANDOM }, value);
        }
    }

    fn search(&mut self, game: &Game) -> Finding {
        let empties = Board::of(game).empties() as u32;
        let depth = if empties <= self.settings.solved_empties { empties } else { self.settings.depth };
        let options =
            SearchOptions { depth: Some(depth), seed: self.rng.u64(..), ..SearchOptions::default() };
        let stop = AtomicBool::new(false);
        let limits = Limits::new(&options, &stop);
        let job = Job::new(game, &options, &limits, self.memory.begin_search());
        think(&job, Goal::Move, self.weights, &mut |_| {})
    }

    fn record(&mut self, game: &mut Game, mv: Move, flag: u8, value: i32) {
        let square = if let Move::Place(cell) = mv { (cell.y * 8 + cell.x) as u8 } else { PASS };
        self.file.push(square | flag);
        self.file.extend((value.clamp(-64 * DISC, 64 * DISC) as i16).to_le_bytes());
        game.play(mv).expect("the search gives legal moves");
    }
}

struct Ply {
    board: Board,
    turn: Turn,
    is_random: bool,
    value: f32,
}

/// Calls `visit` with the number of each game in `file`, each of its positions where the mover has
/// a move, and the lead in discs that the evaluation should give there.
pub(super) fn for_each_target(
    file: &[u8],
    lambda: f32,
    mut visit: impl FnMut(usize, Board, f32),
) -> Result<(), FormatError> {
    let Some((records, [])) = file.strip_prefix(HEADER).map(<[u8]>::as_chunks) else {
        return Err(FormatError::Games);
    };
    let (mut board, mut plies, mut number) = (START, Vec::new(), 0);
    for &[code, low, high] in records {
        let turn = Some(code & !RANDOM).filter(|&square| square != PASS);
        if !turn.map_or(board.is_stuck(), |square| board.squares().any(|legal| legal == square)) {
            return Err(FormatError::Games);
        }
        let value = f32::from(i16::from_le_bytes([low, high])) / DISC as f32;
        plies.push(Ply { board, turn, is_random: code & RANDOM != 0, value });
        board = board.played(turn);
        if board.is_over() {
            let mut target = board.final_lead() as f32;
            for ply in plies.drain(..).rev() {
                target = if ply.is_random { ply.value } else { (1.0 - lambda) * ply.value - lambda * target };
                if ply.turn.is_some() {
                    visit(number, ply.board, target);
                }
            }
            (board, number) = (START, number + 1);
        }
    }
    if plies.is_empty() { Ok(()) } else { Err(FormatError::Games) }
}
