//! Which games are still to be played, and which of them comes next.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::schedule::Fixture;

/// Tracks which games are *taken*: finished or in progress. It holds no list of players, so a league's
/// entrants can come and go.
#[derive(Default)]
pub(crate) struct Timetable {
    /// The games of each pairing.
    games: usize,
    pairings: FxHashMap<[usize; 2], Taken>,
    /// How many of each player's games are taken.
    counts: FxHashMap<usize, usize>,
}

/// One pairing's taken games: every number under `all_below`, and those in `beyond`.
#[derive(Default)]
struct Taken {
    all_below: usize,
    beyond: BTreeSet<usize>,
}

impl Timetable {
    /// `games` is the number for each pairing, or `None` for no limit.
    pub(crate) fn new(games: Option<usize>) -> Self {
        Self { games: games.unwrap_or(usize::MAX), ..Self::default() }
    }

    /// Marks a game as taken, and says whether it was free.
    pub(crate) fn take(&mut self, fixture: Fixture) -> bool {
        let taken = self.pairings.entry(fixture.pairing()).or_default();
        let was_free = fixture.number() >= taken.all_below && taken.beyond.insert(fixture.number());
        while taken.beyond.remove(&taken.all_below) {
            taken.all_below += 1;
        }
        for player in fixture.players {
            *self.counts.entry(player).or_default() += usize::from(was_free);
        }
        was_free
    }

    /// Frees a game that could not begin.
    pub(crate) fn give_back(&mut self, fixture: Fixture) {
        let (taken, number) = (self.pairings.entry(fixture.pairing()).or_default(), fixture.number());
        taken.beyond.remove(&number);
        taken.beyond.extend(number + 1..taken.all_below);
        taken.all_below = taken.all_below.min(number);
        fixture.players.into_iter().for_each(|player| *self.counts.entry(player).or_default() -= 1);
    }

    /// The game to start next, between two of the `present` players who are both free.
    ///
    /// `rank` orders the pairings within a round, and is `None` for two who do not meet. Earlier rounds go
    /// first, and a round waits until half of the pairings have reached it. So quick players cannot run
    /// ahead of the rest, and a few that are slow or late cannot hold the rest up.
    pub(crate) fn choose<Rank: Ord + Copy>(
        &self,
        present: &[usize],
        is_free: impl Fn(usize) -> bool,
        rank: impl Fn([usize; 2]) -> Option<Rank>,
    ) -> Option<Fixture> {
        let next = |pairing| Some((self.next_of(pairing)?, rank(pairing)?));
        let free: Vec<usize> = present.iter().copied().filter(|&player| is_free(player)).collect();
        let (best, _) = pairings(&free).filter_map(next).min_by_key(|&(game, rank)| (game.round, rank))?;
        let lead = |(game, _): (Fixture, Rank)| if game.round < best.round { -1 } else { 1 };
        (best.round == 0 || pairings(present).filter_map(next).map(lead).sum::<i64>() >= 0).then_some(best)
    }

    /// A rank that prefers the players with the fewest pairs of games so far, and then the earlier [`matchday`].
    pub(crate) fn balanced_rank(&self, pairing: [usize; 2], day: usize) -> [usize; 3] {
        let [one, other] = pairing.map(|player| self.counts.get(&player).map_or(0, |games| games / 2));
        [one.min(other), one.max(other), day]
    }

    fn next_of(&self, pairing: [usize; 2]) -> Option<Fixture> {
        let number = self.pairings.get(&pairing).map_or(0, |taken| taken.all_below);
        (number < self.games).then(|| Fixture::numbered(pairing, number))
    }
}

/// Every pairing of `players`, lower index first.
pub(crate) fn pairings(players: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let with_later = |(at, &one): (usize, &usize)| {
        players[at + 1..].iter().map(move |&other: &usize| [one.min(other), one.max(other)])
    };
    players.iter().enumerate().flat_map(with_later)
}

/// The matchday on which two of `count` players meet in a round robin by the circle method. Everybody has
/// one opponent a day, except that one player has a bye if `count` is odd.
pub(crate) fn matchday([one, other]: [usize; 2], count: usize) -> usize {
    let days = (count - 1) | 1;
    if one.max(other) == days { 2 * one.min(other) % days } else { (one + other) % days }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Schedule;

    fn in_order<Rank: Ord + Copy>(
        players: usize,
        games: usize,
        rank: impl Fn(&Timetable, [usize; 2]) -> Option<Rank>,
    ) -> Vec<Fixture> {
        let (mut timetable, all) = (Timetable::new(Some(games)), Vec::from_iter(0..players));
        let next = || {
            let game = timetable.choose(&all, |_| true, |pairing| rank(&timetable, pairing));
            game.filter(|&game| timetable.take(game))
        };
        std::iter::from_fn(next).collect()
    }

    fn listed(schedule: Schedule, players: usize, games: usize) -> String {
        let shown = |Fixture { round, players: [first, second] }| format!("{round}:{first}{second}");
        let fixtures = in_order(players, games, |_, pairing| schedule.rank(pairing, players));
        fixtures.into_iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_match_goes_round_by_round_with_colours_swapped() {
        assert_eq!(listed(Schedule::RoundRobin, 3, 2), "0:01 0:10 0:02 0:20 0:12 0:21");
        assert_eq!(listed(Schedule::Gauntlet, 3, 4), "0:01 0:10 0:02 0:20 1:01 1:10 1:02 1:20");
        assert_eq!(listed(Schedule::RoundRobin, 2, 3), "0:01 0:10 1:01");
    }

    #[test]
    fn nobody_gets_far_ahead_however_many_are_absent() {
        for (present, absent) in (2..24).flat_map(|present| [0, 1, 10].map(|absent| (present, absent))) {
            let day = |pairing| matchday(pairing, present + absent);
            let fixtures =
                in_order(present, 4, |table, pairing| Some(table.balanced_rank(pairing, day(pairing))));
            assert_eq!(fixtures.len(), 2 * present * (present - 1));
            let mut played = vec![0; present];
            for fixture in fixtures {
                fixture.players.into_iter().for_each(|player| played[player] += 1);
                let spread = played.iter().max().unwrap() - played.iter().min().unwrap();
                assert!(spread <= if absent == 0 && present % 2 == 0 { 2 } else { 4 }, "{played:?}");
            }
        }
    }

    #[test]
    fn a_round_waits_for_most_players_but_not_for_a_few() {
        let all = Vec::from_iter(0..8);
        let rounds_reached = |free: usize| {
            let mut timetable = Timetable::new(Some(10));
            let next = || {
                let game = timetable.choose(&all, |player| player < free, |_| Some(0))?;
                timetable.take(game).then_some(game.round + 1)
            };
            std::iter::from_fn(next).max()
        };
        assert_eq!([2, 5, 6, 7].map(rounds_reached), [1, 1, 5, 5].map(Some));
    }

    #[test]
    fn a_game_that_is_given_back_is_next_and_no_other_is_repeated() {
        let (mut timetable, game) = (Timetable::new(Some(4)), |number| Fixture::numbered([0, 1], number));
        assert!([0, 2, 1].into_iter().all(|number| timetable.take(game(number))));
        assert!(!timetable.take(game(2)));
        timetable.give_back(game(1));
        assert_eq!(timetable.next_of([0, 1]), Some(game(1)));
        assert!(timetable.take(game(1)));
        assert_eq!(timetable.next_of([0, 1]), Some(game(3)));
    }
}
