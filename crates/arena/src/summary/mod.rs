//! The results of a match, brought up to date game by game.

mod tables;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use hexabang_engine::Side;
use serde::Serialize;

use crate::played::Played;
use crate::schedule::Fixture;
use crate::{Rating, Settings, SprtState, Tally, Verdict};
pub(crate) use tables::Table;

/// The results so far. It prints as tables, and serialises as the output of `hexabang match --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The games finished.
    pub games: usize,
    /// In the order given.
    pub players: Vec<Standing>,
    /// Each two players that meet.
    pub pairings: Vec<Pairing>,
    /// The games that ended for each reason.
    pub endings: BTreeMap<String, u64>,
    /// The games that went to `first`, to `second` and to a `draw`.
    pub results: BTreeMap<String, u64>,
    /// The games that had the same players and moves as an earlier one, and so are no new evidence.
    pub repeats: u64,
    /// The test of the first player against the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtState>,
    /// The games of the whole schedule, unless only the test ends it.
    #[serde(skip)]
    pub scheduled: Option<usize>,
    /// The half points of the side that moved first.
    #[serde(skip)]
    finished: HashMap<Fixture, usize>,
    #[serde(skip)]
    fingerprints: HashSet<u64, RandomState>,
}

/// One player's results against all of its opponents.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Unique within the match.
    pub name: String,
    /// Its games and pairs.
    #[serde(flatten)]
    pub tally: Tally,
    /// Its lead over the opponents that it met, once it has played.
    #[serde(flatten)]
    pub rating: Option<Rating>,
    /// The moves that it was asked for.
    pub moves: u64,
    /// Its mean time for one of them, by the wall clock.
    pub ms_per_move: f64,
    /// The games that it lost by a fault, for each reason.
    pub forfeits: BTreeMap<String, u64>,
}

/// The results between two players, as the earlier of them sees them.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Indices into [`Summary::players`].
    pub players: [usize; 2],
    /// Their games and pairs.
    #[serde(flatten)]
    pub tally: Tally,
    /// The lead, once they have played.
    #[serde(flatten)]
    pub rating: Option<Rating>,
}

impl Summary {
    pub(crate) fn new(settings: &Settings) -> Self {
        let pairings = settings.pairings();
        Self {
            games: 0,
            scheduled: settings.games.map(|games| games.saturating_mul(pairings.len())),
            players: settings
                .names()
                .into_iter()
                .map(|name| Standing { name, ..Standing::default() })
                .collect(),
            pairings: pairings.into_iter().map(|players| Pairing { players, ..Pairing::default() }).collect(),
            endings: BTreeMap::new(),
            results: ["first", "second", "draw"].map(|result| (result.to_owned(), 0)).into(),
            repeats: 0,
            sprt: settings.sprt.map(|test| test.judge(&[0; 5])),
            finished: HashMap::new(),
            fingerprints: HashSet::new(),
        }
    }

    /// Whether every game has been played, or the test has its verdict.
    pub fn is_finished(&self) -> bool {
        self.scheduled == Some(self.games)
            || self.sprt.is_some_and(|state| state.verdict != Verdict::Undecided)
    }

    pub(crate) fn has(&self, fixture: Fixture) -> bool {
        self.finished.contains_key(&fixture)
    }

    /// Counts a game of the schedule that has not been counted yet.
    pub(crate) fn add(&mut self, played: &Played) {
        let fixture = played.notes.fixture;
        self.games += 1;
        self.finished.insert(fixture, played.half_points(Side::First));
        *self.endings.entry(played.reason.to_string()).or_default() += 1;
        *self.results.entry(played.outcome.to_string()).or_default() += 1;
        let fingerprint = self.fingerprints.hasher().hash_one((fixture.players, played.record.game.moves()));
        self.repeats += u64::from(played.forfeiter().is_none() && !self.fingerprints.insert(fingerprint));

        // Whoever moved first in the partner game moves second in this one.
        let partner = self.finished.get(&fixture.partner()).map(|&points| [2 - points, points]);
        for side in Side::BOTH {
            let (player, partner) = (fixture.players[side.index()], partner.map(|both| both[side.index()]));
            self.players[player].add(played, side, partner);
            let is_seen_from_here =
                |pairing: &&mut Pairing| pairing.players == [player, fixture.players[(!side).index()]];
            if let Some(pairing) = self.pairings.iter_mut().find(is_seen_from_here) {
                pairing.tally.add(played.half_points(side), partner);
                pairing.rating = pairing.tally.rating();
            }
        }
        self.sprt = self.sprt.map(|state| state.test.judge(&self.players[0].tally.pairs));
    }
}

impl Standing {
    fn add(&mut self, played: &Played, side: Side, partner: Option<usize>) {
        self.tally.add(played.half_points(side), partner);
        self.rating = self.tally.rating();

        let thinking = played.notes.thinking[side.index()];
        let total_ms = self.ms_per_move * self.moves as f64 + thinking.micros as f64 / 1000.0;
        self.moves += u64::from(thinking.moves);
        self.ms_per_move = total_ms / self.moves.max(1) as f64;

        if played.forfeiter() == Some(side) {
            *self.forfeits.entry(played.reason.to_string()).or_default() += 1;
        }
    }
}
