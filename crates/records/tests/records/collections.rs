//! Saving one game of a file again and again.

use std::fs;
use std::path::PathBuf;

use hexabang_records::{Collection, Format, Record};
use tempfile::TempDir;

use crate::{game, listing, load, read_one, written};

const MIXED: &str = "f5\n# renju:15x15\nh8\na1\n# othello:8x8\nd3\n";

fn file(name: &str, text: &str) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn record(rules: &str, moves: &str) -> Record {
    Record::new(game(rules, moves), "", "")
}

#[test]
fn a_file_that_is_replaced_is_copied_once() {
    let (folder, path) = file("c.txt", MIXED);
    let mut collection = Collection::fresh(&path);
    for moves in ["4", "44", "4"] {
        collection.write(&record("connect4", moves)).unwrap();
    }
    assert_eq!(listing(folder.path()), ["c.old1.txt", "c.txt"]);
    assert_eq!(fs::read_to_string(collection.take_copy().unwrap()).unwrap(), MIXED);
    assert_eq!(collection.take_copy(), None);
    assert_eq!(load(&path).unwrap(), [record("connect4", "4")]);
}

#[test]
fn the_other_games_stay_around_the_present_one_without_a_copy() {
    for index in 0..4 {
        let (folder, path) = file("c.txt", MIXED);
        let mut expected = load(&path).unwrap();
        let (mut collection, found) = Collection::open(&path, None, None, index).unwrap();
        assert_eq!((&found, collection.count()), (&expected[index], 4));

        expected[index] = record("connect4", "4");
        collection.write(&expected[index]).unwrap();
        assert_eq!(load(&path).unwrap(), expected);

        for next in [record("othello", "c4"), record("renju", "h8")] {
            collection.next_game();
            collection.write(&next).unwrap();
            expected.push(next);
            assert_eq!(load(&path).unwrap(), expected);
        }
        assert_eq!(listing(folder.path()), ["c.txt"]);
    }
}

#[test]
fn what_no_record_holds_is_kept_in_a_copy() {
    let (_folder, path) = file("c.sgf", "(;GM[4]PC[Tallinn];B[hh])");
    let (mut collection, _) = Collection::open(&path, None, None, 0).unwrap();
    collection.write(&record("gomoku", "h8 h9")).unwrap();
    assert!(fs::read_to_string(collection.take_copy().unwrap()).unwrap().contains("Tallinn"));
}

#[test]
fn a_study_is_copied_only_if_a_part_of_it_would_go() {
    let study = written(&read_one("(;GM[4];B[hh](;W[ih])(;W[ig]C[why?]))"), Format::Sgf);
    for keeps_the_tree in [true, false] {
        let (_folder, path) = file("c.sgf", &study);
        let (mut collection, mut found) = Collection::open(&path, None, None, 0).unwrap();
        found.game.play_list("a1").unwrap();
        collection.write(&if keeps_the_tree { found } else { Record::new(found.game, "", "") }).unwrap();
        assert_eq!(collection.take_copy().is_none(), keeps_the_tree);
    }
}

#[test]
fn what_another_program_wrote_meanwhile_is_kept_in_a_copy() {
    let (_folder, path) = file("c.txt", "");
    let mut collection = Collection::fresh(&path);
    collection.write(&record("othello", "f5")).unwrap();
    assert_eq!(collection.take_copy(), None);
    fs::write(&path, MIXED).unwrap();
    collection.write(&record("othello", "f5d6")).unwrap();
    assert_eq!(fs::read_to_string(collection.take_copy().unwrap()).unwrap(), MIXED);
}

#[test]
fn a_game_is_found_again_or_goes_to_the_end() {
    let (_folder, path) = file("c.txt", MIXED);
    let place = |moves, index| Collection::rejoin(&path, None, &game("renju", moves), index).unwrap().index();
    assert_eq!([place("h8", Some(1)), place("h8", Some(2)), place("h8", None)], [1, 4, 4]);
    let missing = Collection::open(&path, None, None, 4).unwrap_err();
    assert_eq!(missing.to_string(), "there is no game 5: the file holds 4");
}

#[test]
fn a_game_in_which_nothing_happened_gives_up_its_place() {
    let (_folder, path) = file("c.psq", "");
    let (mut collection, rules) = (Collection::fresh(&path), "gomoku".parse().unwrap());
    collection.write(&record("gomoku", "")).unwrap();
    collection.check_room(rules).unwrap();
    collection.next_game();
    collection.write(&record("gomoku", "h8")).unwrap();
    assert!(collection.check_room(rules).unwrap_err().to_string().contains("only one"));
}

#[test]
fn a_game_whose_save_failed_is_in_the_next_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("later/c.txt");
    let mut collection = Collection::fresh(&path);
    collection.write(&record("othello", "f5")).unwrap_err();
    collection.next_game();
    fs::create_dir(folder.path().join("later")).unwrap();
    collection.write(&record("othello", "d3")).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "f5\nd3\n");
}
