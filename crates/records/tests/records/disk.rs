//! Loading and saving.

use std::fs;
use std::io::{Read, Write};

use hexabang_records::{Draft, Record};

use crate::{game, listing, load, save};

fn records(moves: &str) -> Vec<Record> {
    vec![Record::new(game("hexabang", moves), "Ann", "Bo")]
}

#[test]
fn the_extension_chooses_the_format_in_either_case() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("GAME.SGF");
    save(&path, &records("h8")).unwrap();
    assert!(fs::read_to_string(&path).unwrap().contains(";W[hh]"));
    assert_eq!(load(&path).unwrap(), records("h8"));
}

#[test]
fn a_save_never_writes_into_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    save(&path, &records("h8")).unwrap();
    let (mut opened_before, mut old) = (fs::File::open(&path).unwrap(), String::new());
    save(&path, &records("a1")).unwrap();
    opened_before.read_to_string(&mut old).unwrap();
    assert!(old.ends_with("h8\n") && fs::read_to_string(&path).unwrap().ends_with("a1\n"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_save_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.jsonl"), folder.path().join("link.jsonl"));
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    save(&link, &records("h8")).unwrap();
    assert_eq!(load(&real).unwrap(), records("h8"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_save_follows_dangling_links_and_refuses_a_loop() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::create_dir(at("inner")).unwrap();
    for (link, target) in [("a.sgf", "inner/b.sgf"), ("inner/b.sgf", "real.sgf"), ("loop.sgf", "loop.sgf")] {
        symlink(target, at(link)).unwrap();
    }
    save(at("a.sgf"), &records("h8")).unwrap();
    assert_eq!(load(at("inner/real.sgf")).unwrap(), records("h8"));
    assert!(save(at("loop.sgf"), &records("h8")).unwrap_err().to_string().contains("symbolic links"));
    assert!(["a.sgf", "inner/b.sgf", "loop.sgf"].into_iter().all(|link| at(link).is_symlink()));
}

#[test]
fn a_save_removes_abandoned_drafts_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let mut live = Draft::new(at("other.txt")).unwrap();
    live.write_all(b"f5\n").and_then(|()| live.flush()).unwrap();
    for name in [".saving-Ab3xYz", ".saving-my-notes"] {
        fs::write(at(name), "left behind").unwrap();
    }
    save(at("game.txt"), &records("h8")).unwrap();
    live.commit().unwrap();
    assert_eq!(listing(folder.path()), [".saving-my-notes", "game.txt", "other.txt"]);
}

#[test]
fn a_copy_takes_the_first_free_name_and_only_if_something_would_be_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.txt");
    let replace = |text: &str| {
        let mut draft = Draft::new(&path).unwrap();
        draft.write_all(text.as_bytes()).unwrap();
        draft.commit_keeping_copy().unwrap().map(|copy| fs::read_to_string(copy).unwrap())
    };
    let copies = ["one", "one", "one two", "one", "three"].map(replace);
    assert_eq!(copies, [None, None, None, Some("one two".into()), Some("one".into())]);
    drop(Draft::new(&path).unwrap());
    assert_eq!(listing(folder.path()), ["game.old1.txt", "game.old2.txt", "game.txt"]);
}
