//! A score, a proof or a bound as people read it.

use hexabang_engine::{Line, Outcome, Proof, Report, Score, ScoreBound, Side, Variant};
use serde::Serialize;

use crate::counts_discs;

const POINTS_A_DISC: f64 = 100.0;

/// All that a search has found out about a position or a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    /// For the first player.
    pub score: Score,
    /// What is proven. It is shown in place of the score.
    pub proof: Option<Proof>,
    /// Set if the score is only a bound.
    pub bound: Option<ScoreBound>,
}

/// A [`Value`] in words and as a number for a graph.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Evaluation {
    pub text: String,
    pub short: String,
    pub advantage: f64,
    pub proven: bool,
    /// Whether the number in the text is only a bound.
    pub bound: bool,
}

/// What a value comes to.
#[derive(Clone, Copy)]
enum Meaning {
    /// In so many of the winner's own moves.
    WinIn(Side, u32),
    WinByDiscs(Side, u32),
    Win(Side),
    Draw,
    LikelyWin(Side),
    /// By so many points, which may be none.
    Lead(Side, u32),
}

impl Value {
    /// A value that is no bound.
    pub fn new(score: Score, proof: Option<Proof>) -> Self {
        Self { score, proof, bound: None }
    }

    /// Such as "black wins in 8", "white wins by 4 discs" or "white +35". A win counts the winner's moves.
    pub fn text(self, variant: Variant) -> String {
        let colour = |side| variant.colour(side);
        let favoured = self.favoured_by_bound(variant);
        let text = match self.meaning(variant) {
            Meaning::WinIn(side, moves) if favoured == Some(side) => {
                return format!("{} wins in at most {moves}", colour(side));
            }
            Meaning::WinIn(side, moves) => format!("{} wins in {moves}", colour(side)),
            Meaning::WinByDiscs(side, discs) => {
                format!("{} wins by {discs} disc{}", colour(side), if discs == 1 { "" } else { "s" })
            }
            Meaning::Win(side) => format!("{} wins", colour(side)),
            Meaning::Draw => "draw".to_owned(),
            Meaning::LikelyWin(side) => format!("{} is winning", colour(side)),
            Meaning::Lead(_, 0) => "level".to_owned(),
            Meaning::Lead(side, points) => {
                let unit = if counts_discs(variant) { " discs" } else { "" };
                format!("{} +{}{unit}", colour(side), amount(points, variant))
            }
        };
        match favoured {
            None => text,
            Some(side) if self.score.for_side(side) > 0 => format!("{text} at least"),
            Some(side) if self.score.for_side(side) < 0 => format!("{text} at best"),
            Some(side) => format!("{text} at best for {}", colour(!side)),
        }
    }

    /// A few characters for a cell, as `mover` sees it: `W8`, `L15`, `D`, `+4`, `-2.5`, `W?` or `≤L17`.
    pub fn short(self, variant: Variant, mover: Side) -> String {
        let letter = |winner| if winner == mover { 'W' } else { 'L' };
        let sign = |leader| if leader == mover { '+' } else { '-' };
        let text = match self.meaning(variant) {
            Meaning::WinIn(side, moves) => format!("{}{moves}", letter(side)),
            Meaning::WinByDiscs(side, discs) => format!("{}{discs}", sign(side)),
            Meaning::Win(side) => letter(side).to_string(),
            Meaning::Draw => "D".to_owned(),
            Meaning::LikelyWin(side) => format!("{}?", letter(side)),
            Meaning::Lead(_, 0) => "0".to_owned(),
            Meaning::Lead(side, points) => format!("{}{}", sign(side), amount(points, variant)),
        };
        let bound = self.favoured_by_bound(variant).map_or("", |side| if side == mover { "≥" } else { "≤" });
        format!("{bound}{text}")
    }

    /// The first player's prospects, from -1 (lost) to 1 (won). A lead that grows from large to huge
    /// changes little.
    pub fn advantage(self, variant: Variant) -> f64 {
        // The score that is three quarters of the way to a win. Five in a row is trained on this scale.
        let clear_lead = if counts_discs(variant) { 1500.0 } else { 400.0 };
        match self.outcome() {
            Some(outcome) => outcome.winner().map_or(0, |winner| Score(1).for_side(winner)).into(),
            None => (f64::from(self.score.0) / clear_lead).tanh(),
        }
    }

    pub fn is_proven(self) -> bool {
        self.outcome().is_some()
    }

    /// In how many of its own moves `side` is proven to win, in a game that a line ends.
    pub fn moves_to_win(self, variant: Variant, side: Side) -> Option<u32> {
        match self.meaning(variant) {
            Meaning::WinIn(winner, moves) if winner == side && self.is_proven() => Some(moves),
            _ => None,
        }
    }

    /// Everything that a page shows of it.
    pub fn evaluation(self, variant: Variant, mover: Side) -> Evaluation {
        Evaluation {
            text: self.text(variant),
            short: self.short(variant, mover),
            advantage: self.advantage(variant),
            proven: self.is_proven(),
            bound: self.favoured_by_bound(variant).is_some(),
        }
    }

    fn outcome(self) -> Option<Outcome> {
        let winner = self.score.win_in().map(|(winner, _)| winner);
        let by_score = winner.filter(|&winner| self.bound.map(beneficiary) != Some(!winner));
        self.proof.map(|proof| proof.outcome).or(by_score.map(Outcome::Win))
    }

    fn meaning(self, variant: Variant) -> Meaning {
        let by_score = self.score.win_in();
        let winner = match (self.proof, by_score) {
            (Some(Proof { outcome: Outcome::Draw, .. }), _) => return Meaning::Draw,
            (Some(Proof { outcome: Outcome::Win(winner), .. }), _) | (None, Some((winner, _))) => winner,
            (None, None) => return self.estimate(),
        };
        let plies_by_score = by_score.filter(|&(side, _)| side == winner).map(|(_, plies)| plies);
        let (discs, plies) = self.proof.map_or((None, None), |proof| (proof.discs, proof.plies));
        match (discs, plies.or(plies_by_score)) {
            (Some(discs), _) => Meaning::WinByDiscs(winner, discs.unsigned_abs()),
            // Where discs are counted, nobody cares how long a win takes.
            (None, Some(plies @ 1..)) if !counts_discs(variant) => Meaning::WinIn(winner, plies.div_ceil(2)),
            (None, _) => Meaning::Win(winner),
        }
    }

    fn estimate(self) -> Meaning {
        let leader = if self.score.0 > 0 { Side::First } else { Side::Second };
        self.score
            .likely_winner()
            .map_or(Meaning::Lead(leader, self.score.0.unsigned_abs()), Meaning::LikelyWin)
    }

    /// The side for which the truth may be better than what is shown.
    fn favoured_by_bound(self, variant: Variant) -> Option<Side> {
        let shows_score = match self.meaning(variant) {
            Meaning::WinIn(..) => self.proof.is_none_or(|proof| proof.plies.is_none()),
            Meaning::Win(_) => !self.is_proven(),
            Meaning::WinByDiscs(..) | Meaning::Draw => false,
            Meaning::LikelyWin(_) | Meaning::Lead(..) => true,
        };
        self.bound.filter(|_| shows_score).map(beneficiary)
    }
}

fn beneficiary(bound: ScoreBound) -> Side {
    match bound {
        ScoreBound::Lower => Side::First,
        ScoreBound::Upper => Side::Second,
    }
}

fn amount(points: u32, variant: Variant) -> String {
    if counts_discs(variant) {
        format!("{:.1}", f64::from(points) / POINTS_A_DISC)
    } else {
        points.to_string()
    }
}

impl From<Score> for Value {
    fn from(score: Score) -> Self {
        Self::new(score, None)
    }
}

impl From<&Line> for Value {
    fn from(line: &Line) -> Self {
        Self { score: line.score, proof: line.proof, bound: line.bound }
    }
}

impl From<&Report> for Value {
    fn from(report: &Report) -> Self {
        Self { score: report.score, proof: report.proof, bound: report.bound }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text, and the short form for the first player.
    fn shown(value: Value, game: &str) -> String {
        let variant = game.parse().unwrap();
        format!("{} | {}", value.text(variant), value.short(variant, Side::First))
    }

    #[test]
    fn a_score_names_the_colour_that_it_favours() {
        for (score, game, expected) in [
            (35, "hexabang", "white +35 | +35"),
            (-250, "othello", "white +2.5 discs | -2.5"),
            (0, "renju", "level | 0"),
            (19_976, "gomoku", "black is winning | W?"),
            (29_985, "gomoku", "black wins in 8 | W8"),
            (29_997, "connect4", "red wins in 2 | W2"),
            (-29_996, "connect4", "yellow wins in 2 | L2"),
            (-29_985, "othello", "white wins | L"),
            (i32::MIN, "gomoku", "white wins | L"),
        ] {
            assert_eq!(shown(Score(score).into(), game), expected);
        }
    }

    #[test]
    fn a_proof_is_shown_in_place_of_the_score() {
        let mut by_four = Proof::new(Outcome::Win(Side::Second));
        by_four.discs = Some(-4);
        let proven = |score, proof| Value::new(Score(score), Some(proof));
        assert_eq!(shown(proven(-29_985, by_four), "othello"), "white wins by 4 discs | -4");
        assert_eq!(shown(proven(0, Proof::new(Outcome::Draw)), "connect4"), "draw | D");
        assert_eq!(proven(-29_985, by_four).advantage("othello".parse().unwrap()), -1.0);
    }

    #[test]
    fn a_bound_says_that_it_is_one() {
        for (score, bound, expected, is_proven) in [
            (-29_966, ScoreBound::Upper, "yellow wins in at most 17 | ≤L17", true),
            (29_967, ScoreBound::Upper, "red wins in 17 at best | ≤W17", false),
            (35, ScoreBound::Lower, "red +35 at least | ≥+35", false),
            (0, ScoreBound::Upper, "level at best for red | ≤0", false),
        ] {
            let value = Value { score: Score(score), proof: None, bound: Some(bound) };
            assert_eq!((&*shown(value, "connect4"), value.is_proven()), (expected, is_proven));
        }
    }
}
