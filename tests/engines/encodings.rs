//! Every command that reads text refuses to guess its encoding, and takes `--encoding`.

use std::fs;

use crate::support::{Finished, Process, assert_contains, hexabang};

/// Shift JIS, in which the comment's last byte is a backslash.
const GAME: &[u8] = b"(;GM[4]SZ[15]RU[Renju]\n;B[hh]C[\x89\xc2\x94\\];W[hg])";
const LIST: &[u8] = b"# connect4\n112233 # \x89\xc2\x94\\\n";
const OPENINGS: &[u8] = b"\n44 # \x89\xc2\x94\\\n";
const ROSTER: &[u8] = b"name;player\n\x89\xc2\x94\\;ai,level=1\n";

fn run_on(name: &str, bytes: &[u8], args: &str) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let mut command = hexabang(&args.split_whitespace().collect::<Vec<_>>());
    Process::start(command.current_dir(&folder).env("HEXABANG_STATE_DIR", folder.path())).finish()
}

#[test]
fn text_that_is_not_utf_8_is_refused_until_its_encoding_is_named() {
    for (name, bytes, args, expected) in [
        ("a.sgf", GAME, "convert a.sgf - --to sgf", "B[hh]C[可能];W[hg]"),
        ("a.sgf", GAME, "analyze a.sgf --depth 1", "h9"),
        ("a.sgf", GAME, "solve a.sgf --nodes 1", "h8,h9"),
        (
            "a.sgf",
            GAME,
            "play --load a.sgf --first ai,depth=1 --second ai,depth=1 --move-limit 3 --json",
            "\"h8\",\"h9\"",
        ),
        ("a.txt", LIST, "solve a.txt --game connect4", "112233 18"),
        (
            "a.txt",
            OPENINGS,
            "match ai,depth=1 ai,depth=2 --game connect4 --games 2 --openings a.txt",
            "depth=2",
        ),
        ("a.csv", ROSTER, "grade a.csv --game connect4 --tactics 1 --max-level 0 --json", "可能"),
    ] {
        let refusal = format!("{name}: line 2: the text is not UTF-8; name its encoding with --encoding");
        assert_contains(&run_on(name, bytes, args).exited(1).stderr, &refusal);
        assert_contains(
            &run_on(name, bytes, &format!("{args} --encoding shift_jis")).exited(0).stdout,
            expected,
        );
        assert_contains(
            &run_on(name, bytes, &format!("{args} --encoding klingon")).exited(2).stderr,
            "try gbk",
        );
    }
}
