//! Which openings a league's pairings get, in new folders and in stored ones.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Course, RANDOM};

const ARGS: &str = "--time 100000";

fn course(names: &str) -> Course {
    Course::new(&names.split(' ').map(|name| format!("{name};{RANDOM}\n")).collect::<String>())
}

/// The opening of each pair of games, in the order of round and players. Both games must start from it.
fn openings(course: &Course) -> Vec<String> {
    let mut pairs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for game in course.games() {
        let names = ["first", "second"].map(|side| game[side].to_string());
        let moves = &game["moves"].as_array().unwrap()[..game["match"]["opening"].as_u64().unwrap() as usize];
        let opening = moves.iter().map(|mv| mv.as_str().unwrap()).collect::<Vec<_>>().join(",");
        let pair = (game["match"]["round"].as_u64(), BTreeSet::from(names.clone()));
        pairs.entry(pair).or_default().push((names, opening));
    }
    let shared = |games: Vec<(_, String)>| {
        assert!(games.len() == 2 && games[0].0 != games[1].0 && games[0].1 == games[1].1, "{games:?}");
        games[0].1.clone()
    };
    pairs.into_values().map(shared).collect()
}

fn distinct(openings: &[String]) -> usize {
    openings.iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn each_pair_of_games_has_a_short_opening_of_its_own() {
    let course = course("a b c d");
    course.run(&format!("{ARGS} --games 4")).exited(0);
    let openings = openings(&course);
    assert_eq!((openings.len(), distinct(&openings)), (12, 12));
    assert!(openings.iter().all(|moves| moves.split(',').count() <= 8), "{openings:?}");
}

#[test]
fn pairings_start_at_different_places_of_a_list() {
    let sharp = course("a b c d");
    sharp.run(&format!("{ARGS} --opening-style sharp")).exited(0);
    assert_eq!(distinct(&openings(&sharp)), 6);

    let listed = course("a b c");
    listed.write("book.txt", "1\n2\n3");
    listed.run(&format!("{ARGS} --game connect4 --openings book.txt --games 4")).exited(0);
    assert_eq!(openings(&listed), ["1", "2", "3", "2", "3", "1"]);
}

#[test]
fn a_version_1_folder_goes_on_with_one_sharp_opening_a_round() {
    let course = course("Ada Bob Cy");
    let expected: Vec<&str> = include_str!("version-1-sharp/openings.txt").lines().collect();
    course.write("out/league.json", include_str!("version-1-sharp/league.json"));
    course.write("out/games.jsonl", include_str!("version-1-sharp/games.jsonl"));
    course.write("out/openings.txt", format!("{}\n", expected[0]));
    for games in [2, 4] {
        course.run(&format!("{ARGS} --games {games}")).exited(0);
    }
    assert_eq!(openings(&course), [0, 0, 0, 1, 1, 1].map(|round| expected[round]));
}

#[test]
fn a_version_1_folder_without_games_gets_the_new_openings() {
    let course = course("Ada Bob Cy");
    course.write("out/league.json", include_str!("version-1-sharp/league.json"));
    course.write("out/openings.txt", include_str!("version-1-sharp/openings.txt"));
    course.run(ARGS).exited(0);
    assert_eq!(distinct(&openings(&course)), 3);
}

/// The stored game starts from an opening that the seed does not give.
#[test]
fn in_a_version_2_folder_the_return_game_takes_its_opening_from_the_first() {
    let course = course("Ada Bob Cy");
    course.write("out/league.json", include_str!("version-2/league.json"));
    course.write("out/games.jsonl", include_str!("version-2/games.jsonl"));
    course.run(&format!("{ARGS} --game connect4")).exited(0);
    let openings = openings(&course);
    assert_eq!((&*openings[0], distinct(&openings)), ("7,7", 3));
}
