//! Checking `pairs` and `guard` steps, which only block, and so stand apart from any one position.
//!
//! Each yields a [`Block`], which says:
//!
//! > Let the attacker be to move, with no stone in the *zone*, and let each *needed* cell be playable. Then the
//! > defender can keep it from ever filling one of the *guarded* windows, by moves within the zone.
//!
//! It holds even if the attacker may play anywhere or pass. A move outside the zone changes nothing that the
//! statement asks for, and nor does a spare stone of the defender's: a playable cell stays playable, and a cell
//! that the defender has already is as good as played. So wherever a block names no reply, or one that is
//! taken, any legal move will do. There is always one, except for black in Renju, who may use only the empty block.

use std::collections::HashMap;

use super::format::Case;
use crate::{
    Cell, Game, Move, Side,
    variant::{Family, Placement},
};

/// A set of the cells that are empty in the proof's position.
type Cells = u128;

/// A set of the windows that can still be filled there.
#[derive(Clone, Copy, Default)]
struct Windows([u128; 2]);

impl Windows {
    const ALL: Windows = Windows([u128::MAX; 2]);
    const MOST: usize = 256;

    fn or(self, other: Windows) -> Windows {
        Windows([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    fn and(self, other: Windows) -> Windows {
        Windows([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

/// The default guards nothing and needs nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    guarded: Windows,
    zone: Cells,
    needed: Cells,
}

/// What the rules say of one empty cell.
#[derive(Clone, Copy, Default)]
struct Square {
    itself: Cells,
    /// The cells that are playable once it has a stone.
    near: Cells,
    windows: Windows,
}

/// The empty cells and the windows of the proof's position.
pub(super) struct Geometry {
    squares: HashMap<Move, Square>,
    windows: Vec<[Cell; 5]>,
}

impl Geometry {
    /// `None` unless the game is one of five in a row, and its cells and windows fit the sets.
    pub(super) fn new(game: &Game) -> Option<Geometry> {
        let rules = game.rules();
        let empty: Vec<Cell> = rules.cells().filter(|&cell| game.stone(cell).is_none()).collect();
        let from =
            |cell| rules.axes().iter().map(move |&axis| [0, 1, 2, 3, 4].map(|by| rules.step(cell, axis, by)));
        let has = |window: &[Cell; 5], stone| window.iter().any(|&cell| game.stone(cell) == stone);
        let can_be_filled = |window: &[Cell; 5]| {
            let is_shared = Side::BOTH.into_iter().all(|side| has(window, Some(side)));
            window.iter().all(|&cell| rules.contains(cell)) && has(window, None) && !is_shared
        };
        let windows: Vec<[Cell; 5]> = rules.cells().flat_map(from).filter(can_be_filled).collect();
        if rules.description().family != Family::Five
            || empty.len() > Cells::BITS as usize
            || windows.len() > Windows::MOST
        {
            return None;
        }
        let must_touch = matches!(rules.description().placement, Placement::Touching { .. });
        let square = |cell: Cell| {
            let mut square = Square::default();
            for (index, &other) in empty.iter().enumerate() {
                square.itself |= Cells::from(other == cell) << index;
                square.near |=
                    Cells::from(!must_touch || rules.neighbours(cell).any(|near| near == other)) << index;
            }
            for (index, window) in windows.iter().enumerate() {
                square.windows.0[index / 128] |= u128::from(window.contains(&cell)) << (index % 128);
            }
            (Move::Place(cell), square)
        };
        Some(Geometry { squares: empty.iter().copied().map(square).collect(), windows })
    }

    fn square(&self, mv: Move) -> Result<Square, String> {
        self.squares.get(&mv).copied().ok_or_else(|| format!("{mv} is not an empty cell"))
    }

    /// The defender gets a cell of each pair, so it guards the windows that hold both. No cell serves twice, so
    /// each move concerns at most one pair or the `rest`, and is answered there.
    pub(super) fn pairs(&self, pairs: &[[Move; 2]], rest: Block) -> Result<Block, String> {
        let mut block = rest;
        for &[one_name, other_name] in pairs {
            let (one, other) = (self.square(one_name)?, self.square(other_name)?);
            let both = one.itself | other.itself;
            if both.count_ones() != 2 || both & block.zone != 0 {
                return Err(format!("the pair {one_name}-{other_name} uses a cell twice"));
            }
            block.zone |= both;
            block.needed |= if one.near & other.itself == 0 { both } else { 0 };
            block.guarded = block.guarded.or(one.windows.and(other.windows));
        }
        Ok(block)
    }

    /// Each move in the zone has a reply, after which another block applies. A window is guarded if, in every
    /// case, the reply is in it or that block guards it.
    pub(super) fn guard(&self, cases: &[(&Case, Block)]) -> Result<Block, String> {
        let (mut block, mut answered) = (Block { guarded: Windows::ALL, zone: 0, needed: 0 }, 0);
        for (case, next) in cases {
            let reply = self.square(case.reply)?;
            block.zone |= reply.itself | next.zone;
            block.guarded = block.guarded.and(reply.windows.or(next.guarded));
            for &name in &case.moves {
                let attack = self.square(name)?;
                if attack.itself & (reply.itself | next.zone) != 0 {
                    return Err(format!("the answer to {name} needs that very cell"));
                }
                answered |= attack.itself;
                block.needed |= (reply.itself | next.needed & !reply.near) & !attack.near;
            }
        }
        match self.cells(block.zone & !answered).min() {
            Some(open) => Err(format!("{open} has no answer")),
            None if cases.is_empty() => Err("it has no case".to_owned()),
            None => Ok(block),
        }
    }

    /// Whether the block keeps the player to move from ever making five.
    pub(super) fn applies(&self, block: Block, game: &Game) -> Result<(), String> {
        let (rules, defender) = (game.rules(), !game.turn());
        if rules.description().has_fouls && defender == Side::First && block.zone != 0 {
            return Err("black may be forbidden to block".to_owned());
        }
        let is_empty = |mv: &Move| matches!(mv, Move::Place(cell) if game.stone(*cell).is_none());
        // Under the touching rule a cell is playable for both sides or for neither. Without it all are.
        let must_touch = matches!(rules.description().placement, Placement::Touching { .. });
        let is_playable =
            |mv: &Move| !must_touch || (game.check(*mv).is_ok() && game.stones().next().is_some());
        let taken = self.cells(block.zone).filter(|mv| !is_empty(mv));
        if let Some(cell) = taken.chain(self.cells(block.needed).filter(|mv| !is_playable(mv))).min() {
            return Err(format!("the defence needs {cell}, which cannot be played"));
        }
        for (index, window) in self.windows.iter().enumerate() {
            let is_guarded = block.guarded.0[index / 128] >> (index % 128) & 1 == 1;
            let is_full = window.iter().all(|&cell| game.stone(cell).is_some());
            if !is_guarded && !is_full && window.iter().all(|&cell| game.stone(cell) != Some(defender)) {
                let [first, .., last] = window.map(Move::Place);
                return Err(format!("nothing blocks the line from {first} to {last}"));
            }
        }
        Ok(())
    }

    fn cells(&self, set: Cells) -> impl Iterator<Item = Move> {
        self.squares.iter().filter(move |(_, square)| square.itself & set != 0).map(|(&mv, _)| mv)
    }
}
