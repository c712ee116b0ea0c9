//! A score as people read it.

use hexabang_engine::{Score, Side, Variant};
use serde::Serialize;

/// The estimate at which the graph stands halfway to a win.
const CLEAR_LEAD: f32 = 600.0;
const POINTS_A_DISC: f32 = 100.0;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Evaluation {
    pub(crate) text: String,
    /// The first player's, from -1 to 1.
    advantage: f32,
}

impl Evaluation {
    pub(crate) fn new(score: Score, variant: Variant) -> Self {
        let points = score.0 as f32;
        if let Some((winner, plies)) = score.win_in() {
            let text = format!("{} wins in {}", variant.colour(winner), plies.div_ceil(2));
            return Self { text, advantage: points.signum() };
        }
        let leader = variant.colour(if score.0 > 0 { Side::First } else { Side::Second });
        let text = match variant {
            _ if score.0 == 0 => "level".to_owned(),
            Variant::Othello => format!("{leader} +{:.1}", points.abs() / POINTS_A_DISC),
            _ => format!("{leader} +{}", points.abs()),
        };
        Self { text, advantage: points / (points.abs() + CLEAR_LEAD) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_names_the_colour_that_it_favours() {
        let text = |score, variant| Evaluation::new(Score(score), variant).text;
        assert_eq!(text(35, Variant::Hexabang), "white +35");
        assert_eq!(text(-250, Variant::Othello), "white +2.5");
        assert_eq!(text(-29_997, Variant::ConnectFour), "yellow wins in 2");
        assert_eq!(text(0, Variant::Renju), "level");
    }
}
