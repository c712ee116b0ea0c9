//! `hexabang convert` and `hexabang analyze`.

use std::fs;

use crate::support::{assert_contains, run, run_with_input};

const TWO_GAMES: &str = "(;GM[4]SZ[9]PB[Kim[3d\\]]PW[\u{1b}c];B[ai];W[ia];B[bi];W[ic];B[ci];W[ga];B[di];W[ea];B[ei])\n\
                         (;GM[4]SZ[9]RE[W+R];B[ee])";

#[test]
fn convert_goes_by_extension_and_says_what_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let [sgf, psq, json] =
        ["IN.SGF", "out.psq", "out.jsonl"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&sgf, TWO_GAMES).unwrap();
    assert_eq!(run(&["convert", &sgf, &json]).exited(0).stderr, format!("wrote 2 games to {json}\n"));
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
fn analyze_marks_the_blunder_and_gives_the_better_move() {
    let report = run_with_input(&["analyze", "-", "--depth", "2"], TWO_GAMES).exited(0).stdout;
    for part in
        ["Kim[3d] (first, black)", "e9??", "blunder: e1 was better", "Game 2", "Result: second (resign)"]
    {
        assert_contains(&report, part);
    }
    assert!(!report.contains('\u{1b}'));

    let last = run_with_input(&["analyze", "-", "--depth", "2", "--number", "1", "--json"], TWO_GAMES)
        .exited(0)
        .json();
    assert_eq!(
        (&last["number"], &last["verdict"], &last["score"]),
        (&9.into(), &"best".into(), &29_999.into())
    );
}
