//! `hexabang convert`.

use std::fs;
use std::path::Path;

use crate::support::{assert_contains, run, run_with_input};

const TWO_GAMES: &str = "(;GM[4]SZ[9]PB[Kim[3d\\]]PW[\u{1b}c];B[ai];W[ia];B[bi];W[ic];B[ci];W[ga];B[di];W[ea];B[ei])\n\
                         (;GM[4]SZ[9]RE[W+R];B[ee])";

#[test]
fn convert_goes_by_extension_and_says_what_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let [sgf, psq, json] =
        ["IN.SGF", "out.psq", "out.jsonl"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&sgf, TWO_GAMES).unwrap();
    assert_eq!(
        run(&["convert", &sgf, &json, "--game", "gomoku"]).exited(0).stderr,
        format!("wrote 2 games to {json}\n")
    );
    assert_contains(&fs::read_to_string(&json).unwrap(), r#""first":"Kim[3d]""#);

    assert_contains(&run(&["convert", &json, &psq]).exited(2).stderr, "--number");
    assert_contains(
        &run(&["convert", &json, &psq, "--number", "2"]).exited(0).stderr,
        "does not keep the result",
    );
    assert_contains(&fs::read_to_string(&psq).unwrap(), "5,5,0\r\n");
}

#[test]
fn convert_refuses_what_it_cannot_do() {
    let refusal = |arguments: &[&str], input, code| {
        run_with_input(&[&["convert", "-"], arguments].concat(), input).exited(code).stderr
    };
    assert_contains(&refusal(&["out.doc"], "", 2), ".jsonl, .sgf");
    assert_contains(&refusal(&["-", "--number", "3"], TWO_GAMES, 2), "holds 2");
    assert_contains(&refusal(&["-", "--game", "othello"], TWO_GAMES, 2), "holds gomoku:9x9");
    assert_contains(&refusal(&["-", "--to", "pgn"], TWO_GAMES, 1), "cannot hold gomoku:9x9");
    assert_contains(&refusal(&["-", "--game", "gomoku"], "h8\nh8 h8", 1), "line 2");
}

#[test]
fn convert_keeps_variations_and_comments_through_json() {
    let convert = |input: &str, to| run_with_input(&["convert", "-", "-", "--to", to], input).exited(0);
    let json = convert("(;GM[4]RU[RIF];B[hh]C[centre](;W[ih])(;W[ig]C[五]))", "jsonl");
    let sgf = convert(&json.stdout, "sgf");
    assert!(sgf.stdout.ends_with(";B[hh]C[centre]\n(;W[ih])\n(;W[ig]C[五]))\n"), "{}", sgf.stdout);
    assert_eq!(json.stderr + &sgf.stderr, "");
    assert_eq!(
        convert(&sgf.stdout, "txt").stderr,
        "note: .txt does not keep the variations and the comments\n"
    );
}

#[test]
fn convert_says_what_it_guessed_and_what_it_skipped() {
    let notes = |arguments: &[&str], input| {
        run_with_input(&[&["convert", "-", "-"], arguments].concat(), input).stderr
    };
    assert_contains(&notes(&[], TWO_GAMES), "read as gomoku; --game can say gomoku-exact, renju");
    assert_eq!(notes(&["--game", "renju"], TWO_GAMES), "");
    assert_contains(&notes(&[], "f5d6\nf5a1\nd3"), "--skip-bad");
    assert_contains(&notes(&["--skip-bad"], "f5d6\nf5a1\nd3"), "game 2 is skipped: line 2");
}

fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn convert_keeps_a_copy_of_what_it_replaces_and_nothing_of_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.sgf").display().to_string();
    fs::write(&path, TWO_GAMES).unwrap();
    run_with_input(&["convert", "-", &path], "f5d6\nf5a1").exited(1);
    assert_eq!(listing(folder.path()), ["games.sgf"]);

    assert_contains(&run(&["convert", &path, &path, "--number", "2"]).exited(0).stderr, "games.old1.sgf");
    assert_eq!(fs::read_to_string(folder.path().join("games.old1.sgf")).unwrap(), TWO_GAMES);
}

/// The program under the system's limits and signals.
#[cfg(target_os = "linux")]
mod limited {
    use super::*;
    use crate::support::{Finished, HEXABANG, Process, command};

    /// Runs `convert` in `folder` after the shell's `limits`.
    fn convert(folder: &Path, limits: &str, files: [&str; 2]) -> Finished {
        let script = format!("{limits} exec \"$@\"");
        Process::start(
            command("sh").args(["-c", &script, "sh", HEXABANG, "convert"]).args(files).current_dir(folder),
        )
        .finish()
    }

    fn folder_with(name: &str, text: String) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        folder
    }

    /// Held together, these boards alone would take 80 MB.
    fn many_large_boards() -> tempfile::TempDir {
        folder_with("0.txt", "# gomoku:64x64\n".to_owned() + &"a1\n".repeat(20_000))
    }

    #[test]
    #[ignore = "slow in a debug build"]
    fn memory_does_not_grow_with_the_games() {
        let folder = many_large_boards();
        for files in [["0.txt", "1.jsonl"], ["1.jsonl", "2.sgf"], ["2.sgf", "3.txt"]] {
            assert_contains(
                &convert(folder.path(), "ulimit -d 30000;", files).exited(0).stderr,
                "wrote 20000 games",
            );
        }
    }

    #[test]
    fn a_full_disk_leaves_the_file_whole_and_no_part_of_a_copy() {
        let old = "f5d6\n".repeat(10_000);
        let folder = folder_with("out.txt", old.clone());
        fs::write(folder.path().join("in.txt"), "d3").unwrap();
        let failed = convert(folder.path(), "trap '' XFSZ; ulimit -f 8;", ["in.txt", "out.txt"]).exited(1);
        assert_contains(&failed.stderr, "cannot keep a copy");
        assert_eq!(listing(folder.path()), ["in.txt", "out.txt"]);
        assert_eq!(fs::read_to_string(folder.path().join("out.txt")).unwrap(), old);
    }

    #[test]
    fn the_draft_of_a_killed_program_goes_at_the_next_save() {
        let folder = many_large_boards();
        // The signal for a file past its limit kills the program in the middle of a write.
        assert_eq!(convert(folder.path(), "ulimit -c 0; ulimit -f 8;", ["0.txt", "1.jsonl"]).code, None);
        assert!(listing(folder.path())[0].starts_with(".saving-"));
        convert(folder.path(), "", ["0.txt", "1.txt"]).exited(0);
        assert_eq!(listing(folder.path()), ["0.txt", "1.txt"]);
    }
}

#[test]
fn a_file_that_does_not_name_its_game_is_all_read_as_the_note_says() {
    // In plain Gomoku, six in a row would win the second game for black.
    let overline = ";B[aa];W[ai];B[ba];W[ci];B[da];W[ei];B[ea];W[gi];B[fa];W[ii];B[ca]";
    let games = format!("(;GM[4];B[hh])(;GM[4]RE[W+F]{overline})");
    let finished = run_with_input(&["convert", "-", "-"], &games).exited(0);
    assert_contains(&finished.stderr, "is read as gomoku-exact; --game can say renju");
    assert_eq!(finished.stdout.matches(r#""game":"gomoku-exact:15x15""#).count(), 2);
}
