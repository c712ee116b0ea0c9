//! Opening rules: how two players settle the first stones, and who gets which colour.
//!
//! A rule is a table of prompts, so another one, such as Renju's, is another table.

use std::ops::Not;

use crate::{Game, IllegalMove, Move, Rules, Side, keywords, variant::Family};

keywords! {
    /// A way to begin a game that takes away the advantage of moving first.
    #[non_exhaustive]
    OpeningRule {
        /// A places three stones. B then takes first's colour, or plays move 4, or plays moves 4 and 5 and leaves
        /// A the choice between first's colour and move 6.
        Swap2 = "swap2",
    }
    else OpeningError = OpeningError::UnknownRule;
}

/// A player, as opposed to a colour: until the opening is settled, nobody knows who is [`Side::First`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Participant {
    /// The one who places the first stones.
    A,
    /// The other.
    B,
}

/// Who is to decide, and among what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// Who decides.
    pub participant: Participant,
    /// Whether [`Decision::Swap`] is allowed.
    pub may_swap: bool,
    /// How many moves a [`Decision::Moves`] may have.
    pub move_counts: &'static [usize],
}

/// The answer to a [`Prompt`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// Plays these moves, the colours taking turns.
    Moves(Vec<Move>),
    /// Takes first's colour.
    Swap,
}

/// Why an opening rule does not apply, or refuses a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names and messages say it")]
pub enum OpeningError {
    #[error("unknown opening rule; the only one is swap2")]
    UnknownRule,
    #[error("{0} is for the five-in-a-row games")]
    UnsuitedGame(OpeningRule),
    #[error("{0} decides only after 0, 3 or 5 moves from the empty board")]
    NothingToDecide(OpeningRule),
    /// The colours are settled already.
    #[error("the opening is over")]
    Settled,
    /// There is nothing to swap yet.
    #[error("a swap is not allowed here")]
    NoSwap,
    #[error("the opening takes {} here, not {found}", moves_in_words(.allowed))]
    MoveCount { allowed: &'static [usize], found: usize },
    #[error("{0} {1}")]
    Illegal(Move, IllegalMove),
    /// The opening is made of stones.
    #[error("a pass is not allowed in the opening")]
    Pass,
}

fn moves_in_words(counts: &[usize]) -> String {
    let numbers: Vec<String> = counts.iter().map(usize::to_string).collect();
    numbers.join(" or ") + if counts == [1] { " move" } else { " moves" }
}

/// The prompts of Swap2, by the number of moves played.
const SWAP2: &[(usize, Prompt)] = &[
    (0, Prompt { participant: Participant::A, may_swap: false, move_counts: &[3] }),
    (3, Prompt { participant: Participant::B, may_swap: true, move_counts: &[1, 2] }),
    (5, Prompt { participant: Participant::A, may_swap: true, move_counts: &[1] }),
];

#[doc(hidden)]
impl OpeningRule {
    /// Whether a game of `rules` can begin this way.
    pub fn suits(self, rules: Rules) -> bool {
        rules.description().family == Family::Five
    }

    /// What the rule asks in this position, if the colours are not settled yet.
    pub fn prompt(self, game: &Game) -> Result<Prompt, OpeningError> {
        if !self.suits(game.rules()) {
            return Err(OpeningError::UnsuitedGame(self));
        }
        let played = game.moves().len();
        let is_from_start = game.stones().count() == played
            && game.turn().index() == played % 2
            && !game.moves().contains(&Move::Pass);
        let prompts = match self {
            OpeningRule::Swap2 => SWAP2,
        };
        let found = prompts.iter().find(|&&(moves, _)| is_from_start && moves == played);
        found.map(|&(_, prompt)| prompt).ok_or(OpeningError::NothingToDecide(self))
    }
}

#[doc(hidden)]
impl Participant {
    /// Both, in the order of [`Participant::index`].
    pub const BOTH: [Participant; 2] = [Participant::A, Participant::B];

    /// 0 for A and 1 for B, to index a pair.
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Participant {
    type Output = Participant;

    fn not(self) -> Participant {
        Participant::BOTH[1 - self.index()]
    }
}

/// An opening in progress, or settled. With the game's moves, its two fields are its whole state.
///
/// ```
/// use hexabang_engine::{Decision, Game, Opening, OpeningRule, Participant, Side};
///
/// let (mut game, mut opening) = (Game::new("gomoku".parse()?), Opening::new(OpeningRule::Swap2));
/// opening.decide(&mut game, &Decision::Moves(vec!["h8".parse()?, "h9".parse()?, "c3".parse()?]))?;
/// opening.decide(&mut game, &Decision::Swap)?;
///
/// assert_eq!(opening.prompt(&game), None);
/// assert_eq!(opening.side(Participant::B), Side::First);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    /// The rule.
    pub rule: OpeningRule,
    /// Who has first's colour, once that is settled.
    pub first: Option<Participant>,
}

impl Opening {
    /// Before the first stone.
    pub const fn new(rule: OpeningRule) -> Opening {
        Opening { rule, first: None }
    }

    /// What is to be decided next, unless the colours are settled.
    pub fn prompt(&self, game: &Game) -> Option<Prompt> {
        self.rule.prompt(game).ok().filter(|_| self.first.is_none())
    }

    /// Carries out `decision`, or says why it is refused and changes nothing.
    pub fn decide(&mut self, game: &mut Game, decision: &Decision) -> Result<(), OpeningError> {
        if self.first.is_some() {
            return Err(OpeningError::Settled);
        }
        let prompt = self.rule.prompt(game)?;
        match decision {
            Decision::Swap if prompt.may_swap => self.first = Some(prompt.participant),
            Decision::Swap => return Err(OpeningError::NoSwap),
            Decision::Moves(moves) => {
                *game = played(game.clone(), moves, prompt.move_counts)?;
                if self.rule.prompt(game).is_err() {
                    // Whoever plays the last stone of the opening keeps its colour.
                    let other = !prompt.participant;
                    self.first = Some(if game.turn() == Side::First { other } else { !other });
                }
            }
        }
        Ok(())
    }

    /// Who plays `side`. Until the colours are settled, A counts as first.
    #[doc(hidden)]
    pub fn participant(&self, side: Side) -> Participant {
        let first = self.first.unwrap_or(Participant::A);
        if side == Side::First { first } else { !first }
    }

    /// The side that `participant` plays.
    pub fn side(&self, participant: Participant) -> Side {
        if self.participant(Side::First) == participant { Side::First } else { Side::Second }
    }
}

fn played(mut game: Game, moves: &[Move], allowed: &'static [usize]) -> Result<Game, OpeningError> {
    if !allowed.contains(&moves.len()) {
        return Err(OpeningError::MoveCount { allowed, found: moves.len() });
    }
    if moves.contains(&Move::Pass) {
        return Err(OpeningError::Pass);
    }
    moves.iter().try_for_each(|&mv| game.play(mv).map_err(|reason| OpeningError::Illegal(mv, reason)))?;
    Ok(game)
}
