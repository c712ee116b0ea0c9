//! A move of a training game with what the search knew of it, as one word of the game's line.
//!
//! `h8` was not searched. `h8=25/i9:4/j7:60` scored 25, and the next best moves, i9 and j7, scored 4 and 60 less
//! for the mover.

use std::fmt;

use crate::{Move, Score, Side, score::value::DECISIVE, search::Line};

#[derive(Clone)]
pub(super) struct Ply {
    pub(super) mv: Move,
    /// `None` if no search chose the move.
    pub(super) score: Option<Score>,
    /// The search's next best moves, each with how much worse it is.
    pub(super) runners_up: Vec<(Move, i32)>,
}

impl Ply {
    pub(super) fn unsearched(mv: Move) -> Ply {
        Ply { mv, score: None, runners_up: Vec::new() }
    }

    /// The first of a search's `lines`, which are best first.
    pub(super) fn searched(lines: &[Line]) -> Ply {
        let (mv, score) = (lines[0].first_move(), lines[0].score);
        let runner_up = |line: &Line| (line.first_move(), (score.0 - line.score.0).abs());
        Ply { mv, score: Some(score), runners_up: lines[1..].iter().map(runner_up).collect() }
    }

    /// How far either side is ahead, if the move was searched.
    pub(super) fn lead(&self) -> Option<i32> {
        self.score.map(|score| score.0.abs())
    }

    /// Each of the `mover`'s runners-up that is a stone, with its own score. There are none once the game is decided.
    pub(super) fn scored_runners_up(&self, mover: Side) -> impl Iterator<Item = (Move, Score)> {
        let best = self.score.filter(|_| self.lead() < Some(DECISIVE));
        let sign = if mover == Side::First { 1 } else { -1 };
        let stones = self.runners_up.iter().filter(|&&(mv, _)| mv != Move::Pass);
        stones.filter_map(move |&(mv, gap)| Some((mv, Score(best?.0 - sign * gap.min(2 * DECISIVE)))))
    }

    pub(super) fn parse(word: &str) -> Option<Ply> {
        let Some((mv, searched)) = word.split_once('=') else {
            return word.parse().ok().map(Ply::unsearched);
        };
        let runner_up = |part: &str| {
            let (mv, gap) = part.split_once(':')?;
            Some((mv.parse().ok()?, gap.parse().ok().filter(|&gap| gap >= 0)?))
        };
        let mut parts = searched.split('/');
        Some(Ply {
            mv: mv.parse().ok()?,
            score: Some(Score(parts.next()?.parse().ok()?)),
            runners_up: parts.map(runner_up).collect::<Option<_>>()?,
        })
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.mv)?;
        self.score.iter().try_for_each(|score| write!(f, "={score}"))?;
        self.runners_up.iter().try_for_each(|(mv, gap)| write!(f, "/{mv}:{gap}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_written_as_it_was_read() {
        for word in ["h8", "h8=-25", "h8=25/i9:4/j7:60"] {
            assert_eq!(Ply::parse(word).unwrap().to_string(), word);
        }
        for word in ["h8=", "h8/i9:4", "h8=25/i9", "h8=25/i9:-4"] {
            assert!(Ply::parse(word).is_none(), "{word}");
        }
    }
}
