//! The tuned boards and searches, against the plain rules and plain minimax, on seeded random games.

mod boards;
mod searches;

use fastrand::Rng;

use crate::{Game, Move};

fn start(rules: &str) -> Game {
    Game::new(rules.parse().unwrap())
}

/// Every position of a random game, the finished one last.
fn random_game(rules: &str, rng: &mut Rng) -> Vec<Game> {
    let mut games = vec![start(rules)];
    while let Some(mv) = rng.choice(games[games.len() - 1].legal_moves()) {
        games.push(after(&games[games.len() - 1], mv));
    }
    games
}

/// A live position with so many empty cells.
fn ending(rules: &str, empties: usize, rng: &mut Rng) -> Game {
    let fits = |game: &Game| game.empty_count() == Some(empties) && game.outcome().is_none();
    std::iter::repeat_with(|| random_game(rules, rng)).flatten().find(fits).unwrap()
}

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).unwrap();
    next
}

/// Runs a block with each kernel that this processor has.
macro_rules! for_each_kernel {
    (|$kernel:ident| $body:block) => {
        #[cfg(target_arch = "x86_64")]
        {
            if let Some($kernel) = $crate::othello::kernel::x86::Avx512::detect() $body
            if let Some($kernel) = $crate::othello::kernel::x86::Avx2::detect() $body
        }
        let $kernel = $crate::othello::kernel::Portable;
        $body
    };
}
use for_each_kernel;
