use super::games::for_each_target;
use super::{Fit, FormatError, Play, blank_weights, fit, play};

const TWO_GAMES: &[u8] = include_bytes!("two-games.bin");

#[test]
fn games_of_version_1_open() {
    let mut positions = [0, 0];
    for_each_target(TWO_GAMES, 1.0, |game, _, _| positions[game] += 1).unwrap();
    assert_eq!(positions, [60, 60]);
}

#[test]
fn damaged_files_are_refused() {
    let open = |file: &[u8]| for_each_target(file, 1.0, |_, _, _| {});
    let mut illegal = TWO_GAMES.to_vec();
    illegal[TWO_GAMES.len() - 60] = 27;
    for file in
        [&TWO_GAMES[1..], &TWO_GAMES[..TWO_GAMES.len() - 1], &TWO_GAMES[..TWO_GAMES.len() - 3], &illegal]
    {
        assert_eq!(open(file), Err(FormatError::Games));
    }
    assert_eq!(
        play(TWO_GAMES, Play { games: 1, depth: 1, solved_empties: 0, seed: 0 }),
        Err(FormatError::Weights)
    );
}

#[test]
fn a_round_learns_something_of_the_endgame() {
    let games = [play(&blank_weights(), Play { games: 400, depth: 1, solved_empties: 4, seed: 1 }).unwrap()];
    let [before, after] =
        [0, 2].map(|epochs| fit(&games, Fit { lambda: 1.0, rate: 0.015, epochs }).unwrap().errors[0]);
    assert!(after < 0.8 * before, "{before} to {after}");
}
