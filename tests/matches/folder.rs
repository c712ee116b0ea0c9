//! The results folder: resuming, crashes, and what it refuses.

use std::collections::HashSet;
use std::sync::mpsc;

use crate::mock::{Mock, Reply};
use crate::support::{PATIENCE, Process, assert_contains};
use crate::{RANDOM, REFLEX, Venue, opening};

const SMALL: &str = "--game connect4:5x4 --games 6";

/// Starts a match that hangs in its fourth game, and gives the arguments that resume it.
fn hanging_match(venue: &Venue) -> (Process, String) {
    let (hung, hangs) = mpsc::channel();
    let mock = Mock::start(move |request| match request.number {
        3 => hung.send(()).map_or(Reply::HangUp, |()| Reply::Never),
        _ => request.legal(),
    });
    let args = format!("{mock} {RANDOM} {SMALL} --depth 1 --opening-plies 2 --move-limit 4");
    let process = venue.start(&args);
    hangs.recv_timeout(PATIENCE).unwrap();
    (process, args)
}

#[test]
fn a_second_match_is_refused_until_the_first_is_killed_and_then_resumes() {
    let venue = Venue::new();
    let (first, args) = hanging_match(&venue);
    assert_contains(&venue.run(&args).exited(1).stderr, "another match is running in out");

    drop(first);
    let before = venue.read("out/games.jsonl");
    assert_eq!(before.lines().count(), 3);
    assert_eq!(venue.run(&args).exited(0).json()["games"], 6);
    assert!(venue.read("out/games.jsonl").starts_with(&before));
    let place = |game: &serde_json::Value| (game["match"]["round"].clone(), game["first"].clone());
    assert_eq!(venue.games().iter().map(place).collect::<HashSet<_>>().len(), 6);
}

#[cfg(unix)]
#[test]
fn an_interrupted_match_reports_what_it_has() {
    let venue = Venue::new();
    let (process, _) = hanging_match(&venue);
    process.signal("INT");
    let finished = process.wait().exited(1);
    assert_eq!(finished.json()["games"], 3);
    assert_contains(&finished.stderr, "repeat the command to resume");
    assert_contains(&venue.read("out/report.html"), "The match is not finished.");
}

#[test]
fn files_torn_anywhere_give_the_same_match() {
    let (venue, args) = (Venue::new(), format!("{REFLEX} {RANDOM} {SMALL}"));
    let moves = || venue.games().iter().map(|game| game["moves"].clone()).collect::<Vec<_>>();
    venue.run(&args).exited(0);
    let (games, openings, expected) =
        (venue.read("out/games.jsonl"), venue.read("out/openings.txt"), moves());

    let first_end = games.find('\n').unwrap();
    for length in [0, 1, first_end - 1, first_end, first_end + 1, first_end + 50] {
        venue.write("out/games.jsonl", &games[..length]);
        venue.write("out/openings.txt", &openings[..openings.len() - 3]);
        assert_eq!(venue.run(&args).exited(0).json()["games"], 6);
        assert_eq!(moves(), expected, "cut at {length}");
        // Each line has its own timings, so a game that was played again would differ.
        assert!(length < first_end || venue.read("out/games.jsonl").starts_with(&games[..first_end]));
    }
}

#[test]
fn other_settings_are_refused_by_name() {
    let (venue, args) = (Venue::new(), format!("{REFLEX} {RANDOM} --game connect4:5x4"));
    venue.run(&format!("{args} --games 4")).exited(0);
    let before = venue.read("out/games.jsonl");
    venue.write("book.txt", "33");
    for (change, named) in [
        ("--games 6", "games was 4, not 6"),
        ("--games 2 --extend", "games was 4, not 2"),
        ("--games 4 --seed 5", "seed was 0, not 5"),
        ("--games 4 --time 7", "players was"),
        ("--games 4 --sprt 0,5", "sprt was"),
        ("--games 4 --openings book.txt", "openings was"),
    ] {
        assert_contains(&venue.run(&format!("{args} {change}")).exited(2).stderr, named);
    }
    venue.run(&format!("{args} --games 4 --concurrency 2")).exited(0);
    assert_eq!(venue.read("out/games.jsonl"), before);

    assert_eq!(venue.run(&format!("{args} --games 6 --extend")).exited(0).json()["games"], 6);
    venue.run(&format!("{args} --games 6")).exited(0);
}

#[test]
fn a_folder_without_a_game_takes_other_settings() {
    let venue = Venue::new();
    venue.run(&format!("{REFLEX} {RANDOM} --game othello:4x4 --games 1")).exited(0);
    venue.write("out/games.jsonl", "");
    venue.run(&format!("{REFLEX} {RANDOM} --game connect4 --games 1")).exited(0);
    assert_eq!(venue.read("out/openings.txt"), opening(&venue.games()[0]) + "\n");
}

#[test]
fn a_damaged_or_foreign_file_is_named_and_left_alone() {
    let (venue, args) = (Venue::new(), format!("{REFLEX} {RANDOM} {SMALL} --opening-plies 0"));
    venue.write("out/games.jsonl", "my own notes");
    assert_contains(&venue.run(&args).exited(1).stderr, "games.jsonl: it is in the way");
    assert_eq!(venue.read("out/games.jsonl"), "my own notes");

    venue.write("out/games.jsonl", "");
    venue.run(&args).exited(0);
    let games = venue.read("out/games.jsonl");
    for (damaged, cause) in [
        (format!("rubbish\n{games}"), "line 1: it is not a game of a match"),
        (" ".repeat(2 << 20), "line 1: it is longer than 1 MiB"),
        (games.repeat(2), "line 7: the game is in the file twice"),
        (games.replace("\"players\":[1,0]", "\"players\":[1,7]"), "line 2: the game does not belong"),
    ] {
        venue.write("out/games.jsonl", &damaged);
        assert_contains(&venue.run(&args).exited(1).stderr, cause);
        assert_eq!(venue.read("out/games.jsonl"), damaged);
    }
}

/// The memory of a resume that kept its games would be over 200 MB here.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow in a debug build"]
fn a_resume_keeps_only_totals() {
    const GAMES: usize = 10_000;
    let mock =
        Mock::start(|request| if request.get("moves").is_none() { Reply::Never } else { request.legal() });
    let args = |games| format!("{RANDOM} {mock} --game othello --opening-plies 0 --depth 1 --games {games}");
    let venue = Venue::new();
    venue.run(&args(1)).exited(0);
    let mut game = venue.games().remove(0);
    let stored = |number: usize| {
        game["match"]["round"] = (number / 2).into();
        game["match"]["players"] = [number % 2, 1 - number % 2].into();
        format!("{game}\n")
    };
    venue.write("out/games.jsonl", (0..GAMES).map(stored).collect::<String>());

    let mut resumed = venue.start(&format!("{} --extend", args(GAMES + 2)));
    resumed.stderr.wait_for(&format!("Games already in the folder: {GAMES}"));
    let status = std::fs::read_to_string(format!("/proc/{}/status", resumed.id())).unwrap();
    let peak = status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap();
    assert!(peak.parse::<u64>().unwrap() < 80_000, "{peak} KiB");
}

#[test]
fn a_version_1_folder_resumes_with_its_own_openings() {
    let (venue, args) = (Venue::new(), format!("{REFLEX} {RANDOM} {SMALL}"));
    let description = include_str!("version-1/run.json");
    venue.write("out/games.jsonl", include_str!("version-1/games.jsonl"));
    venue.write("out/openings.txt", include_str!("version-1/openings.txt"));

    venue.write("out/run.json", description.replace("\"version\": 1", "\"version\": 2"));
    assert_contains(&venue.run(&args).exited(1).stderr, "newer version");

    venue.write("out/run.json", description);
    let finished = venue.run(&args).exited(0);
    assert_contains(&finished.stderr, "Games already in the folder: 3");
    let openings: Vec<_> = venue.games().iter().map(opening).collect();
    assert_eq!(openings[3..], ["1,5,1", "5,5", "5,5"]);
}
