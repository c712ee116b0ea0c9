//! Who meets whom, and in what order.

use serde::{Deserialize, Serialize};

/// Which players meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// Everybody meets everybody.
    #[default]
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
}

/// One game of the schedule. In a round each pairing plays one opening twice, with colours swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Fixture {
    /// Counted from 0, and so also the index of the opening.
    pub(crate) round: usize,
    /// The indices of the players, in the order that they move.
    pub(crate) players: [usize; 2],
}

impl Fixture {
    /// The other game of the pair.
    pub(crate) fn partner(self) -> Self {
        Self { players: [self.players[1], self.players[0]], ..self }
    }

    /// The players in the order that they were given.
    pub(crate) fn pairing(self) -> [usize; 2] {
        let [first, second] = self.players;
        [first.min(second), first.max(second)]
    }

    /// The seed of this game. It is not its partner's, or a player would meet its twin in one game twice.
    /// It has 31 bits, so that a generator in any language reads it exactly.
    pub(crate) fn seed(self, match_seed: u64) -> u64 {
        self.players.into_iter().fold(derive_seed(match_seed, self.round), derive_seed) >> 33
    }

    /// Which of its pairing's games this is, counted from 0.
    pub(crate) fn number(self) -> usize {
        self.round.saturating_mul(2) | usize::from(self.players[0] > self.players[1])
    }
}

impl Schedule {
    pub(crate) fn pairings(self, players: usize) -> Vec<[usize; 2]> {
        let hosts = match self {
            Self::RoundRobin => players,
            Self::Gauntlet => 1,
        };
        (0..hosts).flat_map(|host| (host + 1..players).map(move |guest| [host, guest])).collect()
    }

    /// Every game in playing order, without end if `games` (for each pairing) is `None`. It goes round by
    /// round, so that a match cut short is still a fair one.
    pub(crate) fn fixtures(self, players: usize, games: Option<usize>) -> impl Iterator<Item = Fixture> {
        let pairings = self.pairings(players);
        let games = games.unwrap_or(usize::MAX);
        (0..games.div_ceil(2))
            .flat_map(move |round| {
                pairings.clone().into_iter().map(move |players| Fixture { round, players })
            })
            .flat_map(|fixture| [fixture, fixture.partner()])
            .filter(move |fixture| fixture.number() < games)
    }
}

/// A seed of its own for each `part` of a match: SplitMix64, written out so that it never changes.
pub(crate) fn derive_seed(seed: u64, part: usize) -> u64 {
    let mut bits = seed.wrapping_add((part as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(schedule: Schedule, players: usize, games: usize) -> String {
        let shown = |Fixture { round, players: [first, second] }| format!("{round}:{first}{second}");
        schedule.fixtures(players, Some(games)).map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_round_robin_swaps_colours_in_every_pairing() {
        assert_eq!(listed(Schedule::RoundRobin, 3, 2), "0:01 0:10 0:02 0:20 0:12 0:21");
    }

    #[test]
    fn a_gauntlet_always_has_the_first_player() {
        assert_eq!(listed(Schedule::Gauntlet, 3, 4), "0:01 0:10 0:02 0:20 1:01 1:10 1:02 1:20");
    }

    #[test]
    fn an_odd_number_of_games_leaves_the_last_unpaired() {
        assert_eq!(listed(Schedule::RoundRobin, 2, 3), "0:01 0:10 1:01");
    }
}
