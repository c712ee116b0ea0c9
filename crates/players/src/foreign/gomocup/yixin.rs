//! Yixin-Board's commands, and the `MESSAGE`s that it acts on rather than shows.
//!
//! The board takes any line that it does not know for a move, an empty one too.

use hexabang_engine::{Decision, Game, Move, SearchOptions, Side};

use super::info::MOST_HASH_BITS;
use super::{Grid, cells};
use crate::Thought;

/// One of its own commands, which all begin with `yx`.
pub(super) enum Command {
    /// The stones follow, as for `BOARD`, but no move is asked for.
    Board,
    ShowInfo,
    ShowForbidden,
    /// A move, and the values of so many.
    BestMoves(usize),
    /// So many moves that even the game.
    Balance {
        stones: usize,
        has_bias: bool,
    },
    /// The first stones of Swap2.
    BeginSwap2,
    /// The choice that the stones on the board call for.
    DecideSwap2,
    /// It needs no answer, or comes unasked by the user.
    Silent,
    Unsupported {
        is_followed_by_file: bool,
    },
}

impl Command {
    pub(super) fn parse(word: &str, argument: &str) -> Option<Self> {
        let number = argument.parse::<i64>().unwrap_or_default();
        Some(match word.strip_prefix("yx")? {
            "board" => Self::Board,
            "showinfo" => Self::ShowInfo,
            "showforbid" => Self::ShowForbidden,
            "nbest" => Self::BestMoves(number.try_into().unwrap_or(1).max(1)),
            "searchdefend" => Self::BestMoves(SearchOptions::ALL_LINES),
            "balanceone" => Self::Balance { stones: 1, has_bias: number != 0 },
            "balancetwo" => Self::Balance { stones: 2, has_bias: number != 0 },
            "swap2step1" => Self::BeginSwap2,
            "swap2" | "swap2step2" | "swap2step3" => Self::DecideSwap2,
            "stop" | "hashclear" | "querydatabaseall" | "blockreset" | "blockpathreset" => Self::Silent,
            "setdatabase" | "hashdump" | "hashload" | "dbtopos" | "dbtotxt" | "txttodb" => {
                Self::Unsupported { is_followed_by_file: true }
            }
            _ => Self::Unsupported { is_followed_by_file: false },
        })
    }
}

/// The ends of the sliders in its settings.
pub(super) fn limits() -> String {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(SearchOptions::MAX_THREADS);
    format!("MESSAGE INFO MAX_THREAD_NUM {threads}\nMESSAGE INFO MAX_HASH_SIZE {MOST_HASH_BITS}\n")
}

pub(super) fn forbidden(game: &Game, grid: Grid) -> String {
    let digits = game.forbidden().into_iter().flat_map(|cell| grid.numbers(cell));
    format!("FORBID {}.\n", digits.map(|number| format!("{number:02}")).collect::<String>())
}

/// Marks a line's first move on the board: as the best, as one that was looked at, or as one that loses.
pub(super) fn marks(rank: usize, thought: &Thought, mover: Side, grid: Grid) -> String {
    let points: Vec<String> = cells(&thought.pv).map(|cell| grid.text(cell)).collect();
    let Some(point) = points.first() else { return String::new() };
    let mut marks = Vec::from_iter((rank == 1).then(|| "REFRESH".to_owned()));
    marks.extend([format!("POS {point}"), format!("DONE {point}")]);
    if thought.proof.is_some_and(|proof| proof.outcome.winner() == Some(!mover)) {
        marks.push(format!("LOSE {point}"));
    }
    if rank == 1 {
        marks.extend(thought.score.map(|score| format!("VAL {}", score.for_side(mover))));
        marks.extend([format!("PV {}", names(&thought.pv)), format!("BEST {point}")]);
    }
    marks.iter().map(|mark| format!("MESSAGE REALTIME {mark}\n")).collect()
}

/// A decision after `played` stones. To stay is only said, since the board then asks for the move.
pub(super) fn swap2(decision: &Decision, played: usize, grid: Grid) -> String {
    let choice = if played <= 3 { "SWAP1" } else { "SWAP2" };
    match decision {
        Decision::Moves(moves) if moves.len() == 1 => format!("MESSAGE SWAP2 {choice} NO\n"),
        Decision::Moves(moves) => {
            let stone = |(number, cell)| {
                let [row, column] = grid.numbers(cell);
                format!("MESSAGE SWAP2 MOVE{number} {row} {column}\n")
            };
            (played + 1..).zip(cells(moves)).map(stone).collect()
        }
        _ => format!("MESSAGE SWAP2 {choice} YES\n"),
    }
}

/// The start of a line of play, in the names on the board's edge.
pub(super) fn names(moves: &[Move]) -> String {
    const MOST_SHOWN: usize = 20;
    moves.iter().take(MOST_SHOWN).map(Move::to_string).collect::<Vec<_>>().join(" ")
}
