//! Piskvork, Gomocup's judge and c-gomoku-cli.

use super::{answers, renamed};
use crate::support::{HEXABANG, Process, Server, assert_contains, hexabang, run, run_with_input};

fn gomocup(script: &str) -> Vec<String> {
    answers(&["gomocup", "--player", "ai,depth=2"], script)
}

/// A Gomocup engine that would think for days if its manager let it.
fn endless_thinker() -> Process {
    let player = "ai,strategy=count,depth=60";
    Process::start(&mut hexabang(&["engine", "--protocol", "gomocup", "--player", player]))
}

/// Our four, which only 4,0 completes, and four stones of theirs, in no order of play.
const FOUR: &str = "9,9,2\n7,9,2\n3,0,1\n0,0,1\n2,0,1\n1,0,1\n5,9,2\n9,5,2\n";

#[test]
fn piskvork_starts_a_pbrain_without_arguments_and_sends_crlf() {
    let (_folder, mut engine) = renamed("pbrain-hexabang", &[]);
    engine.send("ABOUT\r\nSTART 20\r\nINFO timeout_turn 0\r\nINFO folder C:\\a b\r\nINFO max_memory 83886080\r\nBEGIN\r\n");
    engine.stdout.wait_for("name=\"Hexabang\"");
    engine.stdout.wait_for("OK");
    engine.stdout.wait_for(",");
    engine.send("END\r\n");
    engine.wait().exited(0);
}

#[test]
fn the_judge_does_not_wait_and_opens_with_an_empty_board() {
    let lines = gomocup("START 15\r\nINFO rule 0\r\nBOARD\r\nDONE\r\nTURN 0,0\r\nEND\r\n");
    assert!(
        matches!(&lines[..], [ok, one, two] if ok == "OK" && one != two && two.contains(',')),
        "{lines:?}"
    );
}

#[test]
fn a_board_may_come_in_any_order_and_start_may_come_again() {
    let game =
        format!("START 15\nINFO max_depth 3\nINFO max_node 5000\nINFO thread_num 1\nBOARD\n{FOUR}DONE\n");
    assert_eq!(gomocup(&game.repeat(2)), ["OK", "4,0", "OK", "4,0"]);
    // Counts that no order of play explains.
    assert_eq!(gomocup("START 15\nBOARD\n0,0,1\n1,0,1\n2,0,1\n3,0,1\nDONE\n"), ["OK", "4,0"]);
}

#[test]
fn no_time_means_at_once() {
    for limit in ["INFO timeout_turn 0", "INFO timeout_match 9000\nINFO time_left -350"] {
        let mut engine = endless_thinker();
        engine.send(&format!("START 15\n{limit}\nTURN 7,7\n"));
        engine.stdout.wait_for(",");
    }
}

#[test]
fn the_rule_decides_whether_an_overline_wins() {
    let board = "BOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n0,9,2\n1,9,2\n2,9,2\n3,9,2\n9,5,2\nDONE\n";
    assert_eq!(gomocup(&format!("START 15\n{board}INFO rule 1\n{board}")), ["OK", "3,0", "4,9"]);
}

#[test]
fn a_bad_gomocup_command_gets_one_answer_and_the_game_goes_on() {
    let script = format!(
        "START 99\nRECTSTART 12,10\nDANCE\nTURN 12,0\nTURN x\nBOARD\n1,1,3\n2,2,1\nDONE\nSWAP2BOARD\n7,7\nDONE\n\
         INFO rule 8\nBEGIN\nINFO rule 0\nBOARD\n{FOUR}DONE\nTAKEBACK 4,0\nTAKEBACK 9,5\nTURN 9,4\n"
    );
    let lines = gomocup(&script);
    let words: Vec<&str> = lines.iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(words.join(" "), "ERROR OK UNKNOWN ERROR ERROR ERROR ERROR ERROR 4,0 OK OK 4,0");
}

#[test]
fn a_remote_player_can_stand_behind_a_manager() {
    let server = Server::start(&[]);
    let player = format!("{},depth=2", server.address);
    assert_eq!(
        answers(&["gomocup", "--player", &player], &format!("START 15\nBOARD\n{FOUR}DONE\n")),
        ["OK", "4,0"]
    );
}

#[test]
fn an_impossible_engine_is_a_wrong_call() {
    assert_contains(
        &run(&["engine", "--protocol", "gomocup", "--game", "hexabang"]).exited(2).stderr,
        "cannot play",
    );
    assert_contains(&run(&["engine", "--protocol", "gtp", "--player", "human"]).exited(2).stderr, "human");
}

#[test]
fn the_log_reaches_piskvork_only_as_messages() {
    let server = Server::start(&[]);
    let player = format!("{},depth=1", server.address);
    let (_folder, mut engine) =
        renamed("pbrain-x", &[("HEXABANG_PLAYER", &player), ("HEXABANG_LOG", "trace")]);
    engine.send("START 15\r\nTURN 0,0\r\nTAKEBACK 0,0\r\n");
    let finished = engine.finish().exited(0);
    assert_eq!(finished.stderr, "");
    // The protocol's 0,0 is the top left, where a `.psq` has its 1,1.
    assert_contains(&finished.stdout, "> move game=gomoku:15x15 moves=a15 ");
    assert_eq!(finished.stdout.lines().filter(|line| !line.starts_with("MESSAGE ")).count(), 3);
}

#[test]
fn no_move_is_made_on_a_board_that_was_refused() {
    let lines = gomocup(
        "START 15\nSTART 99\nBEGIN\nRESTART\nSTART 15\nBOARD\n1,1,1\n1,1,2\nDONE\nTURN 2,2\nRESTART\n",
    );
    let words: Vec<&str> = lines.iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(words.join(" "), "OK ERROR ERROR ERROR OK ERROR ERROR OK");
}

#[test]
fn swap2_is_opened_and_a_won_colour_is_taken() {
    // Black's open three against one far stone, or against two; then the same with white to win.
    let script = "START 15\nSWAP2BOARD\nDONE\nSWAP2BOARD\n7,7\n0,0\n8,7\nDONE\n\
        SWAP2BOARD\n7,7\n0,0\n8,7\n14,0\n9,7\nDONE\nSWAP2BOARD\n0,0\n7,7\n14,0\n8,7\n0,14\nDONE\n";
    let lines = answers(&["gomocup", "--player", "ai,nodes=20000"], script);
    let points = |line: &str| line.split(' ').filter(|point| point.contains(',')).count();
    assert_eq!(
        (points(&lines[1]), &*lines[2], &*lines[3], points(&lines[4])),
        (3, "SWAP", "SWAP", 1),
        "{lines:?}"
    );
}

#[test]
fn a_turn_goes_on_from_what_was_decided_in_swap2() {
    let answers_after = |stones: &str, turn: &str| {
        let script = format!("START 15\nSWAP2BOARD\n{stones}DONE\nTURN {turn}\n");
        answers(&["gomocup", "--player", "ai,nodes=20000,seed=1"], &script)
    };
    // We take black's open three, and make a four of it.
    let lines = answers_after("7,7\n0,0\n8,7\n14,0\n9,7\n", "14,14");
    assert!(lines[1] == "SWAP" && ["6,7", "10,7"].contains(&&*lines[2]), "{lines:?}");
    // We stay white, and our own stone is on the board.
    let good_for_white = "0,0\n7,7\n14,0\n8,7\n0,14\n";
    let ours = answers_after(good_for_white, "14,14").remove(1);
    assert_eq!(answers_after(good_for_white, &ours)[2], format!("ERROR {ours} is not an empty cell"));
}

#[test]
fn a_manager_is_told_the_depth_and_the_nodes_of_a_move() {
    let arguments = ["engine", "--protocol", "gomocup", "--player", "ai,depth=2"];
    let said = run_with_input(&arguments, "START 15\nTURN 7,7\n").exited(0).stdout;
    let nodes = said.lines().find_map(|line| line.strip_prefix("MESSAGE depth 2 nodes "));
    assert!(nodes.is_some_and(|nodes| nodes.parse::<u64>().is_ok()), "{said}");
}

/// A game of `renju:7x5` after which black may not play d1, the last empty cell, and white wins there.
const BLACK_IS_STUCK: &str =
    "a1 d2 b1 d3 c1 d4 e1 d5 f1 b5 g4 e5 c5 b2 a4 g3 e4 b4 g2 f5 g5 e3 a3 f2 e2 c4 a2 a5 f4 c3 f3 g1 c2 b3";

#[test]
fn white_is_asked_twice_running_when_black_has_to_pass() {
    let engine = format!("gomocup:{HEXABANG} engine --protocol gomocup");
    let flags = ["--game", "renju:7x5", "--first", &engine, "--second", &engine, "--moves", BLACK_IS_STUCK];
    let record = run(&[&["play", "--json", "--delay", "0"], &flags[..]].concat()).exited(0).json();
    assert_eq!([&record["moves"][34], &record["moves"][35], &record["reason"]], ["pass", "d1", "line"]);
}
