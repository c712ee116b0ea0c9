//! An earlier proof is checked before it is taken over, and no good part of it is lost.

use std::io::Cursor;

use fastrand::Rng;
use hexabang_engine::{Checkpoint, Game, ProofError, Recovery, verify};

use crate::proofs::{extend, proof_of, small_table};
use crate::{game, options};

fn read(game: &Game, text: &[u8]) -> Result<Recovery, ProofError> {
    Checkpoint::read(game, Cursor::new(text), 1)
}

fn is_opening(line: &str) -> bool {
    line.starts_with("holds") || line.starts_with("wins")
}

#[test]
fn invented_parts_are_not_taken_over() {
    let refusal = read(&game("hexabang:9x9", ""), include_bytes!("faults/invented.proof")).err().unwrap();
    assert!(refusal.to_string().starts_with("none of its parts holds: line 3: after a1: "), "{refusal}");

    // Black wins this, and white's claim is slipped in beside a true one.
    let game = game("gomoku:6x6", "b2,a6,c2,c6,d2,f6,e2");
    let (whole, _) = proof_of(&game, 1);
    let text = whole.replace("result first", "holds second *>a2:0\nresult draw");
    let Ok(Recovery::Repaired { text, .. }) = read(&game, text.as_bytes()) else { panic!("{text}") };
    assert_eq!(text + "result first\n", whole);
}

#[test]
fn a_damaged_line_costs_only_its_own_part() {
    let mut rng = Rng::with_seed(3);
    for game in [game("hexabang:6x6", ""), game("gomoku:6x6", ""), game("connect4:4x4", "")] {
        let (whole, _) = proof_of(&game, 1);
        let lines: Vec<&str> = whole.split_inclusive('\n').collect();
        let all_parts = lines.iter().filter(|line| is_opening(line)).count();
        let mut repairs = 0;
        for trial in 0..40 {
            let at = rng.usize(2..lines.len() - 1);
            let mut line = lines[at].as_bytes().to_vec();
            let byte = rng.usize(..line.len() - 1);
            match trial % 5 {
                0 => line.clear(),
                1 => line = line.repeat(2),
                2 => line[byte] = 0xff,
                3 => line[byte] = rng.choice(*b"1234abcd").unwrap(),
                _ => line = [&line[..byte], b"\n"].concat(),
            }
            let mut text =
                [lines[..at].concat().as_bytes(), &line, lines[at + 1..].concat().as_bytes()].concat();
            if let Recovery::Repaired { parts, text: repaired, .. } = read(&game, &text).unwrap() {
                assert!(parts + 1 >= all_parts, "{parts} of {all_parts} after {}", line.escape_ascii());
                (text, repairs) = (repaired.into_bytes(), repairs + 1);
                extend(&mut text, &game, &small_table(1)).unwrap();
            }
            verify(&text[..]).unwrap_or_else(|error| panic!("{error} after {}", line.escape_ascii()));
        }
        assert!(repairs >= 20, "{repairs}");
    }
}

#[test]
fn a_finished_proof_is_left_as_it_is_and_answers_under_any_limit() {
    for game in [game("gomoku:6x6", ""), game("gomoku:9x9", "c5,a1,d5,a3,c7,a9,d7,i1")] {
        let (whole, solution) = proof_of(&game, 1);
        let from_windows = whole.trim_end().replace('\n', "\r\n");
        let mut text = from_windows.clone().into_bytes();
        let again = extend(&mut text, &game, &options(|o| o.nodes = Some(1))).unwrap();
        assert_eq!(
            (again.best, again.proof.unwrap().outcome),
            (solution.best, solution.proof.unwrap().outcome)
        );
        assert_eq!(text, from_windows.as_bytes());
    }
}

#[test]
fn a_proof_that_is_too_much_work_to_check_is_not_called_damaged() {
    let game = game("hexabang:6x6", "");
    let (whole, _) = proof_of(&game, 1);
    for text in [&whole[..], &whole[..whole.len() / 2]] {
        assert!(matches!(Checkpoint::read(&game, Cursor::new(text), 0), Err(ProofError::TooMuchWork(0))));
    }
}
