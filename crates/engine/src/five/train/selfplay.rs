//! Games of the engine against itself, from random openings.

use std::fmt::Write;

use crate::{
    Cell, Game, Move, Outcome, Rules, Score, SearchOptions, Searcher, Size, Variant,
    five::{network::Network, search},
};

/// Most games are on the usual board; the others teach the network more walls, and fewer.
const SIDES: [u8; 8] = [15, 15, 15, 15, 15, 15, 12, 20];
const OPENING_STONES: std::ops::RangeInclusive<usize> = 2..=8;
/// An opening that a short search scores beyond this is drawn again.
const LOPSIDED: i32 = 300;
/// One quiet move in so many is played at random, so that the network sees bad play punished.
const BLUNDER_EVERY: u32 = 40;
/// A game is a draw at this length, and is not played on once a win is this near.
const LONGEST_GAME: usize = 110;
const OBVIOUS_WIN: u32 = 5;

/// A network that plays itself.
pub struct SelfPlay {
    variant: Variant,
    network: Network,
    nodes: u64,
}

impl SelfPlay {
    /// `None` if `weights` are of another shape of network.
    pub fn new(variant: Variant, weights: &[u8], nodes: u64) -> Option<SelfPlay> {
        Some(SelfPlay { variant, network: Network::new(weights.try_into().ok()?), nodes })
    }

    /// A game as one line: the rules, the result, then the moves, with `=SCORE` on those that were searched.
    pub fn game(&self, seed: u64) -> String {
        let mut rng = fastrand::Rng::with_seed(crate::search::table::mix(seed));
        let mut game = self.level_opening(&mut rng);
        let mut moves: String = game.moves().iter().map(|mv| format!(" {mv}")).collect();
        let mut outcome = None;
        while outcome.is_none() && game.moves().len() < LONGEST_GAME {
            let Some((best, score)) = self.search(&game, self.nodes, rng.u64(..)) else { break };
            let blunders = score.0.abs() < LOPSIDED && rng.u32(..BLUNDER_EVERY) == 0;
            if let Some(mv) =
                game.last_cell().filter(|_| blunders).and_then(|last| play_near(&mut game, last, &mut rng))
            {
                _ = write!(moves, " {mv}");
            } else if game.play(best).is_ok() {
                _ = write!(moves, " {best}={score}");
            }
            let obvious = score.win_in().filter(|&(_, plies)| plies <= OBVIOUS_WIN);
            outcome = game.outcome().or(obvious.map(|(winner, _)| Outcome::Win(winner)));
        }
        format!("{} {}{moves}", game.rules(), outcome.unwrap_or(Outcome::Draw))
    }

    fn level_opening(&self, rng: &mut fastrand::Rng) -> Game {
        loop {
            let game = self.random_opening(rng);
            if self.search(&game, self.nodes / 4, 0).is_some_and(|(_, score)| score.0.abs() < LOPSIDED) {
                return game;
            }
        }
    }

    fn random_opening(&self, rng: &mut fastrand::Rng) -> Game {
        let side = SIDES[rng.usize(..SIDES.len())];
        let rules = Rules::new(self.variant, Size::Bounded { width: side, height: side });
        let mut game = Game::new(rules.unwrap_or(self.variant.into()));
        let focus = Cell::new(rng.i32(1..i32::from(side) - 1), rng.i32(1..i32::from(side) - 1));
        for _ in 0..rng.usize(OPENING_STONES) {
            play_near(&mut game, focus, rng);
        }
        game
    }

    fn search(&self, game: &Game, nodes: u64, seed: u64) -> Option<(Move, Score)> {
        let options = SearchOptions { nodes: Some(nodes), seed, ..SearchOptions::default() };
        let finding = Searcher::new()
            .run_job(game, &options, |job| {
                search::think(job, &self.network, search::Breadth::Candidates, &mut |_| {})
            })
            .ok()?;
        Some((finding.lines[0].pv[0], finding.lines[0].score))
    }
}

/// Plays a random legal move near `focus`, if a few tries find one.
fn play_near(game: &mut Game, focus: Cell, rng: &mut fastrand::Rng) -> Option<Move> {
    let mut offset = || rng.i32(-2..=2) + rng.i32(-1..=1);
    (0..30)
        .map(|_| Move::Place(Cell::new(focus.x + offset(), focus.y + offset())))
        .find(|&mv| game.play(mv).is_ok())
}
