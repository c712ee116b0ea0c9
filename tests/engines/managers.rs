//! `hexabang engine` under the managers and boards that exist, each with its habits.

use crate::support::{HEXABANG, Process, Server, assert_contains, command, hexabang, run, run_with_input};

/// The lines that the engine answers to a script, without its messages.
fn answers(arguments: &[&str], script: &str) -> Vec<String> {
    let output = run_with_input(&[&["engine", "--protocol"], arguments].concat(), script).exited(0).stdout;
    let is_chatter = |line: &&str| {
        line.is_empty() || ["MESSAGE", "search", "nodestats"].iter().any(|word| line.starts_with(word))
    };
    output.lines().filter(|line| !is_chatter(line)).map(|line| line.trim().to_owned()).collect()
}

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
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let brain = folder.path().join(format!("pbrain-hexabang{}", std::env::consts::EXE_SUFFIX));
    std::fs::hard_link(HEXABANG, &brain).unwrap();
    let mut engine = Process::start(&mut command(brain));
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
fn yixin_board_writes_lower_case_and_can_stop_a_search() {
    let mut engine = endless_thinker();
    engine.send("yxshowinfo\nstart 15\ninfo rule 2\nyxboard\n6,7,1\n0,0,2\n8,7,1\n0,2,2\n7,6,1\n0,4,2\n7,8,1\n14,0,2\ndone\nyxshowforbid\n");
    assert_eq!(engine.stdout.wait_for("FORBID"), "FORBID 0707.");
    engine.send("start 15\nturn 7,7\ninfo time_left 99999999\nyxstop\n");
    engine.stdout.wait_for(",");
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
    assert_eq!(words.join(" "), "ERROR OK UNKNOWN ERROR ERROR ERROR UNKNOWN ERROR 4,0 OK OK 4,0");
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
fn gtp_repeats_ids_and_uses_the_standard_errors() {
    let script = "1 protocol_version\r\n# a comment\n\n2\tboardsize 7\nknown_command genmove\nundo\nplay b a1\nplay x\ndance\n9 quit\nname\n";
    let expected = [
        "=1 2",
        "?2 unacceptable size",
        "= true",
        "? cannot undo",
        "? illegal move",
        "? syntax error",
        "? unknown command",
        "=9",
    ];
    assert_eq!(answers(&["gtp"], script), expected);
}

#[test]
fn gtp_takes_a_forced_pass_told_untold_or_asked_for() {
    let moves = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];
    let opening: String = moves
        .iter()
        .zip(["b", "w"].iter().cycle())
        .map(|(mv, colour)| format!("play {colour} {mv}\n"))
        .collect();
    let script = format!(
        "{opening}play w e3\nundo\nplay b pass\nplay w e3\nundo\nundo\ngenmove b\nplay w e3\nplay b pass\n"
    );
    let lines = answers(&["gtp", "--player", "ai,depth=1"], &script);
    assert_eq!(lines[8..].join("|"), "=|=|=|=|=|=|= pass|=|? illegal move");
}

#[test]
fn gtp_plays_gomoku_without_a_column_i() {
    let plays: String = ["E", "F", "G", "H"]
        .iter()
        .zip(["D1", "A5", "A7", "A9"])
        .map(|(column, other)| format!("play b {column}1\nplay w {other}\n"))
        .collect();
    let script = format!(
        "set_game Gomoku\nboardsize 9\ntime_settings 0 5 1\n{plays}reg_genmove b\ngenmove b\nfinal_score\n"
    );
    assert_eq!(answers(&["gtp", "--player", "ai,depth=2"], &script)[11..], ["= J1", "= J1", "= B+1"]);
}

#[test]
fn nboard_go_does_not_play_and_a_pass_is_pa() {
    let game = "(;GM[Othello]TY[8]BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]B[D3//1]W[c3/0.5/1]B[B3]W[B2]B[F5]W[A3]B[A1];)";
    let lines = answers(
        &["nboard"],
        &format!("nboard 2\nset depth 2\nset game {game}\nmove C1\ndance\nping 7\ngo\ngo\nlearn\n"),
    );
    let starts: Vec<&str> = lines.iter().filter_map(|line| line.split('/').next()).collect();
    assert_eq!(starts, ["set myname Hexabang", "pong 7", "=== PA", "=== PA", "learned"]);
}

#[test]
fn an_nboard_ping_ends_a_hint() {
    let mut engine = Process::start(&mut hexabang(&["engine", "--protocol", "nboard"]));
    engine.send("nboard 2\nset depth 60\nmove F5\nhint 1\n");
    engine.stdout.wait_for("search ");
    engine.send("move D6\nping 2\nquit\n");
    assert!(engine.wait().exited(0).stdout.ends_with("pong 2\n"));
}
