//! A bad file names its line and the cause.

use hexabang_records::{Error, Format, MAX_FILE_BYTES, Record, read, write};

use crate::{game, read_one};

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let message = read(text.as_bytes(), None, None).unwrap_err().to_string();
    let (line, cause) = expected.split_once(' ').unwrap();
    assert!(message.starts_with(&format!("line {line} ")) && message.contains(cause), "{message}");
}

#[test]
fn json() {
    let good = r#"{"version":1,"game":"connect4","moves":["4","4","5","5","6","6","7"]}"#;
    for (bad, cause) in [
        (good.replace(":1", ":2"), "version 2"),
        (good.replace("connect4", "chess"), "unknown game"),
        (good.replace("\"5\",\"5\"", "\"5\",\"9\""), "move 4, `9`, is off the board"),
        (good.replace('}', r#","result":"second"}"#), "on the board is first"),
        (good.replace('}', r#","reason":"boredom"}"#), "a reason is one of"),
        (good[..30].to_owned(), "cut short"),
        (format!("{}\n{good}", &good[..good.len() - 2]), "cut short"),
        (format!("{{\"x\":{}", "[".repeat(100_000)), "recursion limit"),
    ] {
        assert_refused(&format!("{good}\n\n{bad}"), &format!("3: {cause}"));
    }
}

#[test]
fn sgf() {
    assert_refused("(;GM[4]\n;B[hh]\n;W[hh])", "3: move 2 of gomoku:15x15, `W[hh]`, is taken");
    assert_refused("(;GM[4];B[hh]\n;B[ii])", "2: out of turn");
    assert_refused("(;GM[4];B[hh])\n(;GM[4]\n;B[hh]", "2: `(` is never closed");
    assert_refused("(;GM[4]\nC[oops;B(hh))", "2: `[` is never closed");
    assert_refused("(;GM[4]\nSZ[99999])", "2: 3 to 64");
    assert_refused("(;GM[1]SZ[19];B[pd])", "1: this is Go");
    assert_refused(&format!("(;GM[4]\n{}", "(;".repeat(100_000)), "2: limit of 5000");
    assert_refused(&format!("(;GM[4]SZ[52]AE{})", "[aa:ZZ]".repeat(9000)), "1: more stones");
    assert_refused("(;GM[4]RU[gomoku:unbounded]AB[2147483647:0])", "1: no room");
}

#[test]
fn psq() {
    assert_refused("Piskvorky big", "1: expected a header");
    assert_refused("Piskvorky 15x15\n1,1,0\n2,x,0\n", "3: expected `x,y,time`");
    assert_refused("Piskvorky 15x15\n1,1,0\noops\n2,2,0\n", "3: expected `x,y,time`");
    assert_refused("Piskvorky 15x15\n1,1,0\n1,-2147483647,0\n", "3: is off the board");
}

#[test]
fn pgn_and_lists() {
    assert_refused("[Black \"A\"]\n1. F5 D6\n2. A1", "3: move 3 of othello:8x8, `A1`, flips no disc");
    assert_refused("[Black \"A\"]\n1. F5 {oops\nD6", "2: never closed");
    assert_refused("[Black A]", "1: expected `[Name");
    assert_refused("f5d6\nf5a1", "2: move 2 (a1) flips no disc");
    assert_refused("h8 i9", "1: does not say which game");
}

#[test]
fn nothing_and_too_much() {
    assert!(matches!(read(b" \n# only a comment\n", None, None), Err(Error::NoGame)));
    assert!(matches!(read(&vec![0; MAX_FILE_BYTES + 1], None, None), Err(Error::TooLarge)));
}

#[test]
fn a_format_refuses_what_it_would_get_wrong() {
    let refusal = |records: &[Record], format| write(records, format).unwrap_err().to_string();
    let hexabang = [Record::new(game("hexabang", "h8"), "", "")];
    assert!(refusal(&hexabang, Format::Psq).contains("cannot hold hexabang:15x15"));
    assert!(refusal(&hexabang, Format::Pgn).contains("cannot hold hexabang:15x15"));
    assert!(refusal(&[read_one("(;GM[4]AB[hh])")], Format::MoveList).contains("diagram"));
    assert!(refusal(&vec![read_one("(;GM[4];B[hh])"); 2], Format::Psq).contains("2 games"));
}
