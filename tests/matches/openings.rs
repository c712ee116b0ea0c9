//! Which kind of openings a match gets.

use serde_json::Value;

use crate::support::assert_contains;
use crate::{RANDOM, REFLEX, Venue, opening};

fn source(venue: &Venue, args: &str) -> Value {
    venue.run(&format!("{REFLEX} {RANDOM} {args}")).exited(0);
    serde_json::from_str::<Value>(&venue.read("out/run.json")).unwrap()["openings"]["source"].take()
}

#[test]
fn hexabang_plays_each_sharp_opening_with_both_colours() {
    let venue = Venue::new();
    assert_eq!(source(&venue, "--games 4 --opening-style sharp"), "sharp");
    let openings: Vec<String> = venue.games().iter().map(opening).collect();
    assert!(openings[0] == openings[1] && openings[1] != openings[2] && openings[2] == openings[3]);
    assert_eq!(venue.column("first"), ["reflex", "random", "reflex", "random"]);
}

#[test]
fn a_folder_goes_on_with_the_kind_that_it_began_with() {
    let venue = Venue::new();
    assert_eq!(source(&venue, "--games 2 --opening-style sharp"), "sharp");
    assert_eq!(source(&venue, "--games 4 --extend"), "sharp");
}

#[test]
fn a_new_match_starts_from_short_level_openings() {
    let venue = Venue::new();
    assert_eq!(source(&venue, "--games 4"), "seed");
    assert!(venue.games().iter().all(|game| game["match"]["opening"].as_u64().unwrap() <= 8));
}

/// The fixture is the first three games of this match, and the openings are those of all six.
#[test]
fn a_version_1_folder_of_sharp_openings_goes_on_as_it_would_have() {
    let venue = Venue::new();
    let expected: Vec<&str> = include_str!("version-1-sharp/openings.txt").lines().collect();
    venue.write("out/run.json", include_str!("version-1-sharp/run.json"));
    venue.write("out/games.jsonl", include_str!("version-1-sharp/games.jsonl"));
    venue.write("out/openings.txt", format!("{}\n{}\n", expected[0], expected[1]));
    assert_eq!(source(&venue, "--games 6"), "sharp");
    let openings: Vec<String> = venue.games().iter().map(opening).collect();
    assert_eq!(openings, [0, 0, 1, 1, 2, 2].map(|round| expected[round]));
}

#[test]
fn a_match_of_draws_suggests_sharp_openings_where_it_could_have_them() {
    for (args, is_suggested) in [
        ("ai ai --game hexabang:4x4", true),
        ("ai ai --game hexabang:4x4 --opening-rule swap2", false),
        ("ai ai --game othello --opening-plies 2 --move-limit 4", false),
        (&format!("ai {RANDOM}"), false),
    ] {
        let remarks = Venue::new().run(&format!("{args} --games 4 --nodes 200")).exited(0).stderr;
        assert_eq!(remarks.contains("--opening-style sharp"), is_suggested, "{args}: {remarks}");
    }
}

#[test]
fn sharp_openings_are_refused_where_they_do_not_fit() {
    for (args, cause) in
        [("--game othello", "do not suit this game"), ("--opening-plies 4", "no fixed length")]
    {
        let refused = Venue::new().run(&format!("{REFLEX} {RANDOM} --opening-style sharp {args}")).exited(2);
        assert_contains(&refused.stderr, cause);
    }
}

#[test]
fn a_folder_without_games_takes_the_default_kind() {
    let venue = Venue::new();
    assert_eq!(source(&venue, "--games 2 --opening-style sharp"), "sharp");
    venue.write("out/games.jsonl", "");
    assert_eq!(source(&venue, "--games 2"), "seed");
}
