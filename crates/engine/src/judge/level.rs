//! Levels: playing strengths that are set by nodes and seeded slips, and so are the same on every machine.
//!
//! Even a tiny search sees tactics that a beginner does not, so the lower levels get their weakness from
//! slips. `cargo run --release --example levels` measures the ladder.

use fastrand::Rng;

use super::{Choice, Search, with_lines};
use crate::{
    Game, Line, Move, Score, SearchOptions, Strategy, Variant, dice,
    score::value::MAX_ESTIMATE,
    search::{Job, Progress, position_rng},
};

/// What sets the ten levels of a game apart.
#[derive(Clone, Copy)]
struct Levels {
    /// The nodes of each search.
    nodes: [u32; 10],
    /// The percentage of moves that are slips.
    slips: [u8; 10],
}

const fn levels(variant: Variant) -> Levels {
    match variant {
        Variant::Hexabang | Variant::HexabangInner => Levels {
            nodes: [40, 50, 60, 80, 105, 140, 185, 280, 700, 18_000],
            slips: [99, 95, 88, 77, 64, 52, 41, 32, 21, 0],
        },
        Variant::Gomoku | Variant::GomokuExact | Variant::Renju => Levels {
            nodes: [40, 55, 80, 130, 230, 390, 600, 1250, 3600, 10_000],
            slips: [99, 93, 84, 68, 47, 33, 19, 9, 3, 0],
        },
        Variant::ConnectFour => Levels {
            nodes: [50, 70, 100, 180, 450, 1100, 2800, 9000, 32_000, 200_000],
            slips: [100, 94, 83, 65, 45, 29, 17, 9, 3, 0],
        },
        Variant::Othello => Levels {
            nodes: [80, 130, 210, 350, 650, 1400, 3400, 7700, 19_000, 50_000],
            slips: [84, 69, 53, 39, 27, 17, 8, 4, 1, 0],
        },
    }
}

/// The percentage of careless moves that overlook even a win in one, for either side. It is 0 from level 4 up.
const BLINDNESS: [u8; 3] = [50, 25, 10];

/// A misjudged move is one of this many best.
const PLAUSIBLE_MOVES: usize = 3;

/// Sets a level's dice apart from those of a strategy with the same seed.
const DICE: u64 = 0x51_1950;

/// The ways of going wrong, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Slip {
    /// The second or third best move of the search.
    Misjudged,
    /// What habit suggests, without looking ahead: the reflex strategy.
    Hasty,
    /// Any move near the latest stones.
    Careless,
}

/// Turns the level, if there is one, into limits.
pub(crate) fn limit(game: &Game, mut options: SearchOptions) -> SearchOptions {
    if let Some(nodes) =
        level_index(&options).map(|index| u64::from(levels(game.rules().variant()).nodes[index]))
    {
        options.nodes = Some(options.nodes.map_or(nodes, |asked| asked.min(nodes)));
    }
    options
}

/// The move that a player of the job's level makes, if `search` is how it thinks.
pub(crate) fn choose(job: &Job<'_>, progress: Progress<'_>, search: Search<'_>) -> Choice {
    let Some(index) = level_index(job.options) else { return search(job, progress) };
    let (game, wanted) = (job.game, job.options.lines);
    let mut rng = position_rng(game, job.options.seed ^ DICE);
    let thinks = matches!(job.options.strategy, Strategy::Count | Strategy::Pattern);
    let slip = roll(levels(game.rules().variant()).slips[index], &mut rng).filter(|_| thinks);

    let lines = if slip == Some(Slip::Misjudged) { PLAUSIBLE_MOVES } else { 1 };
    let mut choice = with_lines(job, lines, progress, search);

    let is_blind =
        slip == Some(Slip::Careless) && BLINDNESS.get(index).is_some_and(|&odds| rng.u8(0..100) < odds);
    let win = if is_blind { None } else { game.winning_move(choice.played.first_move()) };
    let instead = win.or_else(|| match slip? {
        Slip::Misjudged => runner_up(game, &choice, &mut rng),
        // On an empty board the reflex is any cell at all, and nobody opens in a corner.
        Slip::Hasty => game.stones().next().map(|_| game.family().reflex(game, &mut rng)),
        Slip::Careless => {
            game.completing_move(!game.turn()).filter(|_| !is_blind).or_else(|| game.nearby_move(&mut rng))
        }
    });
    if let Some(mv) = instead.filter(|&mv| mv != choice.played.first_move()) {
        (choice.played, choice.proof) = (line_of(mv, &choice), None);
    }
    choice.lines.truncate(wanted);
    choice
}

fn level_index(options: &SearchOptions) -> Option<usize> {
    options.level.map(|level| usize::from(level.clamp(1, *SearchOptions::LEVELS.end())) - 1)
}

/// A slip is as likely to turn into a graver one as it was to happen. So one number sets a level, and the
/// grave slips fade first: at 10%, one move in a thousand is careless.
fn roll(percent: u8, rng: &mut Rng) -> Option<Slip> {
    [Slip::Misjudged, Slip::Hasty, Slip::Careless].into_iter().take_while(|_| rng.u8(0..100) < percent).last()
}

/// A plausible move other than the one in mind. Nobody chooses one that they have seen to lose.
fn runner_up(game: &Game, choice: &Choice, rng: &mut Rng) -> Option<Move> {
    let others = choice.lines.iter().filter(|&line| *line != choice.played).take(PLAUSIBLE_MOVES - 1);
    let playable: Vec<_> = others.filter(|line| line.score.for_side(game.turn()) >= -MAX_ESTIMATE).collect();
    dice::choice(rng, playable).map(|line| line.pv[0])
}

/// The line of a slip, claiming no more for it than is known.
fn line_of(mv: Move, Choice { lines, played, .. }: &Choice) -> Line {
    lines.iter().find(|line| line.first_move() == mv).cloned().unwrap_or_else(|| {
        let score = Score(played.score.0.clamp(-MAX_ESTIMATE, MAX_ESTIMATE));
        Line { depth: 0, score, bound: None, proof: None, pv: vec![mv], ..*played }
    })
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, sync::atomic::AtomicBool};

    use super::*;
    use crate::{Outcome, Searcher};

    fn position(rules: &str, moves: &str) -> Game {
        let mut game = Game::new(rules.parse().unwrap());
        game.play_list(moves).unwrap();
        game
    }

    fn options(level: u8, seed: u64) -> SearchOptions {
        SearchOptions { level: Some(level), seed, ..SearchOptions::default() }
    }

    fn wins(game: &Game, options: &SearchOptions) -> bool {
        let mut after = game.clone();
        after.play(game.search(options).unwrap().best).unwrap();
        after.outcome() == Some(Outcome::Win(game.turn()))
    }

    fn wins_in_one() -> [Game; 6] {
        [
            position("hexabang", "e5,e6,f5,f6,g5,g6,h5,h6"),
            position("gomoku-exact", "a1,h8,b1,h9,d1,h10,e1,h11"),
            position("renju", "h8,a1,i9,b1,o1,c1,o3,e1,o15,f1,m15,h14,k15,o8,a15"),
            position("gomoku:unbounded", "0:0,9:9,1:1,9:8,3:3,9:7,4:4,9:6"),
            position("connect4", "1,7,1,7,1,7"),
            position("othello", "e6,f4,e3,f6,g5,d6,e7,f5"),
        ]
    }

    #[test]
    fn from_level_4_up_a_win_in_one_is_never_missed() {
        for game in wins_in_one() {
            for (level, seed) in (4..=10).flat_map(|level| (0..20).map(move |seed| (level, seed))) {
                let starved = SearchOptions { nodes: Some(seed + 1), ..options(level, seed) };
                assert!(wins(&game, &starved), "{} at level {level}, seed {seed}", game.rules());
            }
        }
    }

    #[test]
    fn level_1_sometimes_overlooks_a_win() {
        let game = position("gomoku", "a1,h8,b1,h9,d1,h10,e1,h11");
        let seen = (0..100).filter(|&seed| wins(&game, &options(1, seed))).count();
        assert!((25..80).contains(&seen), "{seen}");
    }

    #[test]
    fn the_seed_decides_the_move() {
        let game = position("hexabang", "h8,h9,i9");
        let moves = || (0..20).map(|seed| game.search(&options(3, seed)).unwrap().best).collect::<Vec<_>>();
        assert_eq!(moves(), moves());
        assert!(HashSet::<Move>::from_iter(moves()).len() > 3);
    }

    #[test]
    fn a_slip_is_legal_and_claims_nothing_false() {
        for rules in ["hexabang-inner:5x5", "renju:7x7", "gomoku:3x3", "connect4:5x4", "othello:4x4"] {
            for level in 1..=6 {
                let mut game = position(rules, "");
                while game.outcome().is_none() {
                    let (options, stop) = (options(level, level.into()), AtomicBool::new(false));
                    let report =
                        Searcher::new().search(&game, &options, &stop, |line| assert_eq!(line.rank, 1));
                    let (report, mover) = (report.unwrap(), game.turn());
                    game.play(report.best).unwrap();
                    assert_eq!(report.lines.len(), 1);
                    assert!(report.score.win_in() != Some((mover, 1)) || game.outcome().is_some());
                }
            }
        }
    }

    #[test]
    fn a_slip_or_variety_changes_the_move_and_not_the_ranking() {
        let mut lesser_moves = [0, 0];
        for game in
            [position("connect4", "4,4,5,5"), position("othello", "f5d6"), position("gomoku", "h8,i9")]
        {
            for (seed, varies) in (0..16).zip([false, true].into_iter().cycle()) {
                let best = SearchOptions { lines: 5, nodes: Some(40), seed, ..SearchOptions::default() };
                let (level, variety) = if varies { (None, 100) } else { (Some(1), 0) };
                let report = game.search(&SearchOptions { level, variety, ..best.clone() }).unwrap();
                let ranking = |lines: &[Line]| -> Vec<_> {
                    lines.iter().map(|line| (line.rank, line.score, line.pv.clone())).collect()
                };
                assert_eq!(ranking(&report.lines), ranking(&game.search(&best).unwrap().lines));
                assert_eq!(report.pv[0], report.best);
                lesser_moves[usize::from(varies)] += usize::from(report.best != report.lines[0].pv[0]);
            }
        }
        assert!(lesser_moves.iter().all(|&count| count > 2), "{lesser_moves:?}");
    }

    #[test]
    fn each_level_slips_less_and_searches_no_less() {
        for Levels { nodes, slips } in Variant::ALL.iter().copied().map(levels) {
            assert!(nodes.is_sorted() && slips.is_sorted_by(|one, next| one >= next));
        }
    }
}
