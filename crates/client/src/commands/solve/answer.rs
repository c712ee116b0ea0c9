//! A solution in the convention of its game, and how it compares with a claim.

use hexabang_engine::{Game, Move, Outcome, Proof, Side, Solution, Variant};

use super::problem::{Claim, Problem, UNKNOWN};

pub(super) enum Answer {
    /// A limit ran out.
    Unknown,
    /// Connect Four: Pons's score, for the player to move.
    Score(i32),
    /// Othello: the best move, unless the game is over, and the mover's final lead.
    Lead(Option<Move>, i32),
    /// Five in a row.
    Result { outcome: Outcome, plies: Option<u32>, best: Option<Move> },
}

impl Answer {
    /// A finished game has no solution, and answers for itself.
    pub(super) fn new(game: &Game, solution: Option<&Solution>) -> Answer {
        let finished = game.outcome().map(|outcome| {
            let mut proof = Proof::new(outcome);
            (proof.plies, proof.discs) = (outcome.winner().map(|_| 0), game.final_discs());
            proof
        });
        let proof = finished.or_else(|| solution?.proof);
        proof
            .and_then(|proof| Answer::of(game, proof, solution.map(|one| one.best)))
            .unwrap_or(Answer::Unknown)
    }

    fn of(game: &Game, Proof { outcome, plies, discs, .. }: Proof, best: Option<Move>) -> Option<Answer> {
        let sign = |side| if side == game.turn() { 1 } else { -1 };
        Some(match (game.rules().variant(), outcome.winner()) {
            (Variant::ConnectFour, None) => Answer::Score(0),
            (Variant::ConnectFour, Some(winner)) => {
                let (width, height) = game.rules().dimensions()?;
                let left_empty = width * height - game.stones().count() as i32 - plies? as i32;
                Answer::Score(sign(winner) * (left_empty / 2 + 1))
            }
            (Variant::Othello, _) => Answer::Lead(best, sign(Side::First) * discs?),
            _ => Answer::Result { outcome, plies, best },
        })
    }

    /// The line to print, which can be read back as a position with its claim.
    pub(super) fn line(&self, problem: &Problem) -> String {
        let (label, answer) = (&problem.label, self.text());
        match (problem.game.rules().variant(), self) {
            (Variant::ConnectFour, _) => format!("{label} {answer}"),
            (Variant::Othello, _) => format!("{label}; {answer};"),
            (_, Answer::Unknown) => format!("{label}; result={answer}"),
            _ => format!("{label}; {answer}"),
        }
    }

    pub(super) fn text(&self) -> String {
        match *self {
            Answer::Unknown => UNKNOWN.to_owned(),
            Answer::Score(score) => score.to_string(),
            Answer::Lead(best, lead) => written_lead(best, lead),
            Answer::Result { outcome, plies, best } => {
                let plies = plies.map(|plies| format!(" plies={plies}")).unwrap_or_default();
                let best = best.map(|best| format!(" move={best}")).unwrap_or_default();
                format!("result={outcome}{plies}{best}")
            }
        }
    }

    /// What was claimed, if this answer does not bear it out.
    pub(super) fn unmet(&self, claim: &Claim) -> Option<String> {
        match claim {
            &Claim::Score(claimed) => {
                (!matches!(*self, Answer::Score(score) if score == claimed)).then(|| claimed.to_string())
            }
            &Claim::Result(claimed) => {
                (!matches!(*self, Answer::Result { outcome, .. } if outcome == claimed))
                    .then(|| format!("result={claimed}"))
            }
            Claim::Leads(leads) => self.unmet_lead(leads).map(|(mv, lead)| written_lead(mv, lead)),
        }
    }

    /// The best score must match. The list may leave out the move that was found, but not score it lower.
    fn unmet_lead(&self, leads: &[(Option<Move>, i32)]) -> Option<(Option<Move>, i32)> {
        let top = leads.iter().copied().min_by_key(|&(_, lead)| std::cmp::Reverse(lead))?;
        match *self {
            Answer::Lead(best, lead) if lead == top.1 => {
                leads.iter().copied().find(|&(mv, claimed)| mv == best && claimed != lead)
            }
            _ => Some(top),
        }
    }
}

fn written_lead(mv: Option<Move>, lead: i32) -> String {
    match mv {
        None => format!("--:{lead:+}"),
        Some(Move::Pass) => format!("PS:{lead:+}"),
        Some(mv) => format!("{}:{lead:+}", mv.to_string().to_uppercase()),
    }
}
