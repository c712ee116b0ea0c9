//! The moves that were given to the players.

use hexabang_records::{Format, Tree};

use crate::{game, read_one, written};

const OF_A_MATCH: &str = r#"{"version":1,"game":"othello","moves":["f5","d6","c3"],"match":{"opening":2}}"#;

#[test]
fn a_prescribed_opening_is_known_in_every_format_that_marks_it() {
    let record = read_one(OF_A_MATCH);
    for format in [Format::Json, Format::Sgf, Format::Pgn] {
        assert_eq!(read_one(written(&record, format)).prescribed_moves(), 2, "{format:?}");
    }
    let piskvork = |times: [u32; 4]| {
        let moves: String = (1..).zip(times).map(|(x, time)| format!("{x},1,{time}\n")).collect();
        read_one(format!("Piskvorky 15x15, 11:11, 0\n{moves}-1\n")).prescribed_moves()
    };
    assert_eq!([[6, 0, 0, 900], [0, 0, 70, 0], [80, 70, 0, 0], [0; 4]].map(piskvork), [3, 2, 0, 0]);
    assert_eq!(read_one("(;GM[4];B[hh]C[opening move];W[ii]C[62ms])").prescribed_moves(), 1);
}

#[test]
fn a_move_that_leaves_the_opening_is_the_players_own() {
    let mut record = read_one(OF_A_MATCH);
    for (moves, prescribed) in [("f5 d6 c5", 2), ("f5 f6 e6", 1), ("d3", 0)] {
        record.set_tree(Tree::new(&game("othello", moves)));
        assert_eq!(read_one(record.to_json()).prescribed_moves(), prescribed);
    }
}
