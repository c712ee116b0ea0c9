//! `--save`, `--load` and `--resume`.

use std::fs;
#[cfg(unix)]
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

use crate::mock::Mock;
use crate::support::{Finished, Process, assert_contains, hexabang, stored_games};

/// A working folder, which is also the state folder.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn start(&self, flags: &[&str], input: &str) -> Process {
        self.start_in(".", flags, input)
    }

    fn start_in(&self, folder: &str, flags: &[&str], input: &str) -> Process {
        let mut command = hexabang(&["play", "--json"]);
        let mut game = Process::start(
            command
                .args(flags)
                .current_dir(self.0.path().join(folder))
                .env("HEXABANG_STATE_DIR", self.0.path()),
        );
        game.send(input);
        game
    }

    fn play(&self, flags: &[&str], input: &str) -> Finished {
        self.start(flags, input).finish()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The moves of each game in a file.
    fn games(&self, name: &str) -> Vec<String> {
        let records = hexabang_records::Reader::open(self.0.path().join(name), None).unwrap();
        records.map(|record| record.unwrap().game.moves().iter().map(ToString::to_string).collect()).collect()
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

#[test]
fn a_saved_game_loads_in_each_format() {
    let home = Home::new();
    for (game, file) in [
        ("renju", "a.psq"),
        ("hexabang:9x7", "a.SGF"),
        ("othello", "a.pgn"),
        ("othello", "a.txt"),
        ("gomoku", "a.jsonl"),
    ] {
        home.play(&["--game", game, "--second", "human", "--save", file], "f5\nf6\n").exited(0);
        let loaded = home.play(&["--game", game, "--second", "human", "--load", file], "e6\n").exited(0);
        assert_eq!(loaded.json()["moves"], json!(["f5", "f6", "e6"]), "{file}");
    }
}

#[test]
fn neither_a_new_game_nor_saving_over_a_loaded_file_loses_a_game() {
    let home = Home::new();
    home.play(&["--second", "human", "--save", "all.sgf"], "a1\nnew\nb2\nnew\nc3\n").exited(0);
    home.play(&["--second", "human", "--load", "all.sgf", "--number", "2", "--save", "all.sgf"], "b3\n")
        .exited(0);
    home.play(&["--save", "all.sgf"], "quit\n").exited(0);
    for (number, moves) in [("1", json!(["a1"])), ("2", json!(["b2", "b3"])), ("3", json!(["c3"]))] {
        let loaded = home.play(&["--second", "human", "--load", "all.sgf", "--number", number], "");
        assert_eq!(loaded.json()["moves"], moves);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_before_the_game() {
    let home = Home::new();
    home.write("bad.txt", "# gomoku\nh8 h8\n");
    for flags in [["--load", "bad.txt"], ["--load", "missing.sgf"], ["--save", "no/such/folder.sgf"]] {
        let finished = home.play(&flags, "").exited(1);
        assert_contains(&finished.stderr, flags[1]);
        assert_eq!(finished.stdout, "");
    }
}

#[test]
fn our_formats_seat_the_same_players_again() {
    let home = Home::new();
    for file in ["a.jsonl", "a.sgf"] {
        let players = ["--first", "human,name=Ada", "--second", "human,name=Kim,clock=600000"];
        home.play(&[&players[..], &["--game", "connect4", "--save", file]].concat(), "1\n2\n1\n2\n7\n2\n7\n")
            .exited(0);
        let loaded = home.play(&["--load", file], "").exited(0);
        assert_contains(&loaded.stdout, " left.");
        let record = loaded.json();
        assert_eq!(
            [&record["first"], &record["second"], &record["result"]],
            [&json!("Ada"), &json!("Kim"), &json!(null)]
        );
    }
}

#[test]
fn a_game_is_found_by_name_among_bad_ones_which_saving_leaves_in_a_copy() {
    let (home, flags) = (Home::new(), ["--second", "human", "--load", "a.sgf"]);
    let games = "(;RU[gomoku];B[aa];W[aa])(;RU[gomoku]PB[Ada]PW[Kim];B[ao])(;RU[gomoku]PB[Kim]PW[Lee];B[hh])";
    home.write("a.sgf", games);
    let with = |more: &[&str], input| home.play(&[&flags[..], more].concat(), input);
    assert_contains(&with(&[], "").exited(1).stderr, "is taken");
    assert_eq!(with(&["--number", "2"], "").exited(0).json()["moves"], json!(["a1"]));
    assert_contains(&with(&["--search", "kim"], "").exited(2).stderr, "3. Kim – Lee");
    with(&["--search", "lee", "--save", "a.sgf"], "h9\n").exited(0);
    assert_eq!(
        (home.games("a.sgf"), home.read("a.old1.sgf")),
        (vec!["a1".into(), "h8h9".into()], games.into())
    );
}

#[test]
fn a_loaded_file_does_not_choose_the_players() {
    let home = Home::new();
    home.write("game.jsonl", include_str!("fixtures/unfinished-1.jsonl"));
    assert_eq!(home.play(&["--load", "game.jsonl"], "").exited(0).json()["second"], "ai,level=5");
}

#[test]
#[cfg(unix)]
fn an_unfinished_game_survives_an_interrupt_and_a_crash() {
    for signal in ["INT", "KILL"] {
        let home = Home::new();
        let mut game = home.start(&["--game", "connect4", "--second", "human,name=Kim"], "1\n2\n1\n");
        game.stdout.wait_for("3. Red");
        game.signal(signal);
        game.wait();

        let record = home.play(&["--resume"], "2\n1\n2\n1\n").exited(0).json();
        assert_eq!([&record["second"], &record["result"]], ["Kim", "first"]);
        assert_contains(&home.play(&["--resume"], "").exited(1).stderr, "no unfinished game");
    }
}

#[test]
fn a_game_whose_server_was_lost_resumes_with_it_or_with_another_player() {
    let (home, mock) =
        (Home::new(), Mock::scripted(&["error internal\n", "ok move=1\n", "error internal\n"]));
    let lost = home.play(&["--game", "connect4", "--second", &mock.address], "4\n").exited(1);
    assert_contains(&lost.stderr, "--resume");
    home.play(&["--resume"], "5\n").exited(1);
    assert_eq!(
        home.play(&["--resume", "--second", "human"], "6\n").json()["moves"],
        json!(["4", "1", "5", "6"])
    );
}

#[test]
fn the_first_version_of_an_unfinished_game_resumes_with_its_clock() {
    let home = Home::new();
    home.write("unfinished/1.jsonl", include_str!("fixtures/unfinished-1.jsonl"));
    let finished = home.play(&["--resume"], "").exited(0);
    let prompt = finished.stdout.lines().find(|line| line.ends_with("left.")).unwrap();
    assert!(("Red (x) to move, 7:00 left."..="Red (x) to move, 9:05 left.").contains(&prompt), "{prompt}");
    assert_eq!([&finished.json()["first"], &finished.json()["moves"][1]], ["Kim", "3"]);
}

#[test]
fn a_name_chooses_the_game_to_resume_and_a_finished_game_is_kept() {
    let home = Home::new();
    home.play(&["--second", "human,name=Kim"], "a1\n").exited(0);
    home.play(&["--second", "human,name=Ada"], "b2\n").exited(0);
    assert_eq!(home.play(&["--resume", "kim"], "resign\n").exited(0).json()["moves"], json!(["a1"]));
    assert_contains(&home.play(&["--resume", "kim"], "").exited(1).stderr, "no unfinished game has");
    home.play(
        &["--game", "connect4:4x4", "--first", "ai,depth=1", "--second", "ai,depth=1", "--delay", "0"],
        "",
    )
    .exited(0);
    assert_eq!(stored_games(home.0.path()).len(), 2, "a game without a human is not kept");
}

const ANNOTATED: &str =
    "(;GM[4]SZ[15]PB[Kim]EV[Cup]RE[B+R];B[hh])\n(;GM[4]SZ[15];B[aa]C[bold](;W[bb])(;W[cc]))";

#[test]
fn a_loaded_file_is_untouched_until_the_game_changes() {
    let home = Home::new();
    let pgn = "[Event \"Cup\"]\n[Black \"Kim\"]\n\n1. F5 F6\n";
    for (file, text) in
        [("a.sgf", ANNOTATED), ("a.pgn", pgn), ("a.jsonl", include_str!("../matches/version-1/games.jsonl"))]
    {
        home.write(file, text);
        home.play(&["--second", "human", "--load", file, "--save", file], "").exited(0);
        assert_eq!(home.read(file), text);
    }
    home.play(&["--second", "human", "--load", "a.sgf", "--save", "b.sgf"], "").exited(0);
    assert_contains(&home.read("b.sgf"), "RE[B+R");
    assert_contains(&home.read("b.sgf"), "PB[Kim]");
}

#[test]
fn a_file_is_copied_before_a_save_loses_any_of_it() {
    for (flags, input) in [(&["--save", "a.sgf"][..], "i9\nj9\n"), (&[], "i9\nj9\nsave a.sgf\n")] {
        let home = Home::new();
        home.write("a.sgf", ANNOTATED);
        home.write("a.old1.sgf", "taken");
        let played = home.play(&[&["--second", "human", "--load", "a.sgf"], flags].concat(), input).exited(0);
        assert_contains(&played.stderr, "the original is now a.old2.sgf");
        assert_eq!([home.read("a.old1.sgf"), home.read("a.old2.sgf")], ["taken", ANNOTATED]);
        assert_eq!(home.games("a.sgf"), ["h8i9j9", "a15b14"]);

        home.play(&["--resume", "--save", "b.sgf"], "a1\n").exited(0);
        assert_contains(&home.read("b.sgf"), "EV[Cup]");
    }
}

#[test]
fn a_resumed_game_keeps_its_place_in_its_file_and_its_limit() {
    let home = Home::new();
    home.write("elsewhere/note", "");
    home.play(&["--second", "human", "--save", "two.sgf", "--move-limit", "4"], "h8\nresign\nnew\na1\n")
        .exited(0);
    home.play(&["--resume", "--save", "two.sgf"], "a2\n").exited(0);
    assert_eq!(home.games("two.sgf"), ["h8", "a1a2"]);
    home.play(&["--resume", "--move-limit", "2"], "").exited(2);
    let resumed = home.start_in("elsewhere", &["--resume"], "a3\na4\n").finish().exited(0);
    assert_eq!(resumed.json()["reason"], "move-limit");
    assert_eq!(home.games("two.sgf"), ["h8", "a1a2a3a4"]);
    assert!(!home.0.path().join("two.old1.sgf").exists());
}

#[test]
fn a_rematch_in_which_only_the_computer_has_moved_does_not_hide_the_game_before() {
    let home = Home::new();
    home.play(&["--second", "ai,depth=1"], "h8\nrematch\nquit\n").exited(0);
    assert_eq!(home.play(&["--resume"], "").exited(0).json()["first"], "human");
}

#[test]
fn no_unfinished_game_is_dropped_to_make_room() {
    let home = Home::new();
    home.play(&["--second", "human"], &"h8\nnew\n".repeat(25)).exited(0);
    (0..25).for_each(|_| _ = home.play(&["--resume"], "resign\n").exited(0));
    home.play(&["--resume"], "").exited(1);
}

#[test]
fn a_resumed_game_does_not_replace_another_that_took_its_place() {
    let home = Home::new();
    home.play(&["--second", "human", "--save", "a.txt"], "a1\n").exited(0);
    home.write("a.txt", "# hexabang\nh8\n");
    home.play(&["--resume"], "a2\n").exited(0);
    assert_eq!(home.games("a.txt"), ["h8", "a1a2"]);
}

#[test]
#[cfg(unix)]
fn a_resumed_engine_runs_in_the_folder_that_it_was_named_in() {
    let home = Home::new();
    home.write("engine.sh", &format!("exec '{}' engine --protocol gomocup", crate::support::HEXABANG));
    home.write("elsewhere/note", "");
    home.play(&["--game", "gomoku", "--second", "gomocup:sh engine.sh,depth=1"], "h8\n").exited(0);
    for (input, length) in [("a1\n", 4), ("o15\n", 6)] {
        let record = home.start_in("elsewhere", &["--resume"], input).finish().exited(0).json();
        assert_eq!(record["moves"].as_array().unwrap().len(), length);
    }
}

#[test]
fn saving_over_another_file_keeps_a_copy_of_it() {
    let others = "{\"version\":1,\"game\":\"connect4:7x6\",\"moves\":[\"4\"]}\n".repeat(200);
    for (flags, input) in
        [(&["--save", "c.jsonl"][..], "h8\nh9\n"), (&[], "h8\nsave c.jsonl\nh9\nsave c.jsonl\n")]
    {
        let home = Home::new();
        home.write("c.jsonl", &others);
        let played = home.play(&[&["--second", "human"], flags].concat(), input).exited(0);
        assert_contains(&played.stderr, "the original is now c.old1.jsonl");
        assert_eq!(
            (home.read("c.old1.jsonl"), home.games("c.jsonl")),
            (others.clone(), vec!["h8h9".to_owned()])
        );
        assert!(!home.0.path().join("c.old2.jsonl").exists());
    }
}

#[test]
fn saving_says_what_the_format_drops_and_loading_names_the_games_that_fit() {
    let (home, flags) = (Home::new(), ["--game", "gomoku-exact", "--second", "human"]);
    let six_in_a_row = "a1\na9\nb1\nc9\nc1\ne9\ne1\ng9\nf1\ni9\nd1\nsave a.psq\n";
    assert_contains(&home.play(&flags, six_in_a_row).exited(0).stdout, "does not keep");
    let saved_throughout = home.play(&[&flags[..], &["--save", "b.psq"]].concat(), "a1\n").exited(0);
    assert_eq!(saved_throughout.stderr.matches("does not keep").count(), 1);

    let loaded = home.play(&["--second", "human", "--load", "a.psq"], "").exited(0);
    for part in ["gomoku:15x15", "gomoku-exact:15x15", "--game names another"] {
        assert_contains(&loaded.stderr, part);
    }
    let named = home.play(&[&flags[..], &["--load", "a.psq"]].concat(), "").exited(0);
    assert_eq!(named.json()["result"], json!(null));
}

#[test]
fn a_loaded_game_that_was_resigned_is_over_until_it_is_taken_up() {
    let (home, flags) = (Home::new(), ["--second", "human", "--load", "a.sgf"]);
    home.write("a.sgf", ANNOTATED);
    assert_contains(&home.play(&flags, "").exited(0).stdout, "Black wins: white resigned.");
    let reopened = home.play(&flags, "undo\n").exited(0).json();
    assert_eq!([&reopened["result"], &reopened["moves"]], [&json!(null), &json!(["h8"])]);
    let restored = home.play(&flags, "undo\nredo\n").exited(0).json();
    assert_eq!([&reopened["first"], &restored["first"], &restored["reason"]], ["Kim", "Kim", "resign"]);
}

#[test]
fn undo_brings_back_a_game_that_was_replaced_to_its_place_in_the_file() {
    let home = Home::new();
    let played =
        home.play(&["--second", "human", "--save", "a.sgf"], "a1\nnew othello\nundo\na2\n").exited(0);
    assert_contains(&played.stdout, "The earlier game is back.");
    assert_eq!(home.games("a.sgf"), ["a1a2"]);
    assert_eq!(stored_games(home.0.path()).len(), 1);
}

#[test]
#[cfg(unix)]
fn a_crash_does_not_give_back_the_time_spent_on_a_move() {
    let home = Home::new();
    let mut game = home.start(&["--second", "human,clock=600000"], "h8\n");
    game.stdout.wait_for("Black (o) to move");
    let stored_clock = || {
        let file = stored_games(home.0.path()).pop()?;
        serde_json::from_str::<serde_json::Value>(file.lines().last()?).ok()?["clocks"][1].as_u64()
    };
    let deadline = Instant::now() + crate::support::PATIENCE;
    while stored_clock().is_none_or(|left| left > 599_000) {
        assert!(Instant::now() < deadline, "the running clock is never written down");
        std::thread::sleep(Duration::from_millis(100));
    }
    game.signal("KILL");
    game.wait();
    assert_contains(&home.play(&["--resume"], "").exited(0).stdout, "Black (o) to move, 9:");
}
