//! Going over a game: what each move was worth, which were mistakes, and what was better.
//!
//! These functions block while they search. Raising `stop` ends them at once.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use hexabang_engine::{Game, Move, Outcome, Rules, Score, SearchOptions, Searcher, Side, Variant};

/// How much of its prospects, which run from -1 (lost) to 1 (won), a mistake costs the mover.
const MISTAKE: f64 = 0.3;
/// The same for a blunder.
const BLUNDER: f64 = 0.6;
/// The score of a game that has just been won.
const WON: i32 = 30_000;

/// How good a move was. It prints in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The search found nothing better.
    Best,
    /// It gave away little or nothing.
    Good,
    /// It gave away a clear part of the mover's chances.
    Mistake,
    /// It gave away most of a result: a win for a draw, or a draw for a loss.
    Blunder,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["best", "good", "mistake", "blunder"][*self as usize])
    }
}

/// What the search thinks of one move. Scores are for the first player, seen from before the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Judgement {
    /// How many moves came before it.
    pub ply: usize,
    /// Who played it.
    pub side: Side,
    /// The move.
    pub played: Move,
    /// Its score.
    pub score: Score,
    /// The best move that was found, which is `played` if the verdict is [`Verdict::Best`].
    pub best: Move,
    /// The score of that one.
    pub best_score: Score,
    /// What the difference amounts to.
    pub verdict: Verdict,
}

/// Judges each move of `game` in turn, within the limits of `options` for each search.
///
/// `on_move` hears of each judgement as it is made. If stopped, it returns those made so far.
pub fn analyze(
    game: &Game,
    options: &SearchOptions,
    stop: &AtomicBool,
    mut on_move: impl FnMut(&Judgement),
) -> Vec<Judgement> {
    let (mut searcher, mut position) = (Searcher::new(), game.start());
    let judge_next = |&played| {
        let judgement = judge(&mut searcher, &position, played, options, stop)?;
        position.play(played).ok()?;
        on_move(&judgement);
        Some(judgement)
    };
    game.moves().iter().map_while(judge_next).collect()
}

/// Judges `played` in the position `before`, with up to three searches. `None` if stopped or illegal.
pub fn judge(
    searcher: &mut Searcher,
    before: &Game,
    played: Move,
    options: &SearchOptions,
    stop: &AtomicBool,
) -> Option<Judgement> {
    let mut judge = Judge { searcher, before, options: options.clone(), stop };
    // A level errs on purpose, and a book's move comes without a searched score.
    (judge.options.level, judge.options.book) = (None, false);
    let (mut best, mut best_worth) = judge.search(before)?;
    let mut worth = best_worth;
    if played != best {
        judge.options.depth = options.depth.map(|depth| depth.saturating_sub(1).max(1));
        worth = judge.worth_of(played)?;
        if best_worth.lead_over(worth, before.turn()) >= MISTAKE && !best_worth.proven {
            // The two scores had different horizons. Blame needs a like-for-like comparison.
            best_worth = judge.worth_of(best)?;
        }
    }
    let side = before.turn();
    let verdict = match best_worth.lead_over(worth, side) {
        BLUNDER.. => Verdict::Blunder,
        MISTAKE.. => Verdict::Mistake,
        _ if best_worth.score.for_side(side) > worth.score.for_side(side) => Verdict::Good,
        _ => {
            (best, best_worth) = (played, worth);
            Verdict::Best
        }
    };
    let ply = before.moves().len();
    Some(Judgement { ply, side, played, score: worth.score, best, best_score: best_worth.score, verdict })
}

struct Judge<'a> {
    searcher: &'a mut Searcher,
    before: &'a Game,
    options: SearchOptions,
    stop: &'a AtomicBool,
}

impl Judge<'_> {
    fn search(&mut self, game: &Game) -> Option<(Move, Worth)> {
        let report = self.searcher.search(game, &self.options, self.stop, |_| {}).ok()?;
        let worth = Worth::new(game.rules(), report.score, report.proof.map(|proof| proof.outcome));
        (!self.stop.load(Ordering::Relaxed)).then_some((report.best, worth))
    }

    fn worth_of(&mut self, mv: Move) -> Option<Worth> {
        let mut after = self.before.clone();
        after.play(mv).ok()?;
        let mut worth = match after.outcome() {
            Some(outcome) => Worth::new(after.rules(), Score(WON * sign(outcome)), Some(outcome)),
            None => self.search(&after)?.1,
        };
        if worth.score.win_in().is_some() {
            // The win is one ply further from before the move.
            worth.score.0 -= worth.score.0.signum();
        }
        Some(worth)
    }
}

/// A score, with what it means for the result.
#[derive(Clone, Copy)]
struct Worth {
    score: Score,
    /// For the first player, from -1 to 1. A lead that grows from large to huge changes little here.
    prospects: f64,
    proven: bool,
}

impl Worth {
    fn new(rules: Rules, score: Score, proof: Option<Outcome>) -> Self {
        let estimate = (f64::from(score.0) / clear_lead(rules)).tanh();
        Self {
            score,
            prospects: proof.map_or(estimate, |outcome| sign(outcome).into()),
            proven: proof.is_some(),
        }
    }

    fn lead_over(self, other: Self, side: Side) -> f64 {
        (self.prospects - other.prospects) * f64::from(Score(1).for_side(side))
    }
}

/// The score that is taken as three quarters of the way to a win. In five in a row that is how the
/// evaluation was trained.
fn clear_lead(rules: Rules) -> f64 {
    if rules.variant() == Variant::Othello { 1500.0 } else { 400.0 }
}

fn sign(outcome: Outcome) -> i32 {
    outcome.winner().map_or(0, |winner| Score(1).for_side(winner))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(rules: &str, moves: &str) -> Game {
        let mut game = Game::new(rules.parse().unwrap());
        game.play_list(moves).unwrap();
        game
    }

    fn to_depth(depth: u32) -> SearchOptions {
        let mut options = SearchOptions::default();
        options.depth = Some(depth);
        options
    }

    #[test]
    fn a_four_left_open_is_a_blunder_and_the_block_is_the_better_move() {
        let game = game("gomoku:9x9", "a1 i9 b1 i7 c1 g9 d1 e9 e1");
        let judgements = analyze(&game, &to_depth(2), &AtomicBool::new(false), |_| {});
        let [.., blunder, win] = judgements[..] else { panic!("{judgements:?}") };
        assert_eq!((blunder.ply, blunder.side, blunder.verdict), (7, Side::Second, Verdict::Blunder));
        assert_eq!(blunder.best.to_string(), "e1");
        assert_eq!(blunder.score.win_in(), Some((Side::First, 2)));
        assert_eq!((win.verdict, win.score.win_in()), (Verdict::Best, Some((Side::First, 1))));
    }

    #[test]
    fn another_way_to_win_at_once_is_as_good_as_the_one_found() {
        let before = game("connect4", "334455");
        for column in ["2", "6"] {
            let (played, never) = (column.parse().unwrap(), AtomicBool::new(false));
            let judgement = judge(&mut Searcher::new(), &before, played, &to_depth(2), &never).unwrap();
            assert_eq!((judgement.verdict, judgement.best), (Verdict::Best, played));
        }
    }

    #[test]
    fn a_stopped_analysis_keeps_only_the_moves_that_it_finished() {
        let stop = AtomicBool::new(false);
        let stop_at_second = |judgement: &Judgement| stop.store(judgement.ply == 1, Ordering::Relaxed);
        assert_eq!(analyze(&game("othello", "f5d6c3d3"), &to_depth(2), &stop, stop_at_second).len(), 2);
    }
}
