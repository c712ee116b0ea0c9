//! Editing the roster, while the league runs and between runs.

use crate::mock::{Mock, Request};
use crate::support::assert_contains;
use crate::{Course, QUICK, RANDOM, named, results};

#[test]
fn entrants_are_added_moved_and_withdrawn_while_it_runs() {
    let (shut, open) = (Mock::start_if(|_| false, Request::legal), Mock::start(Request::legal));
    let course = Course::new(&format!("a;{RANDOM}\nb;{RANDOM}\nmoved;{}\nnever", shut.address));
    let mut league = course.start(QUICK);
    course.wait_for_games(2);

    course.enter(&format!("late;{RANDOM}\na;{RANDOM}\nb;host:port"));
    league.process.stderr.wait_for("roster.csv: line 4: \"port\" is not a port");
    assert_eq!(league.json("/standings.json")["players"][3]["name"], "never");

    course.enter(&format!("late;{RANDOM}\nmoved;{}\na;{RANDOM}", open.address));
    let standings = league.finish();
    let names: Vec<_> = standings["players"].as_array().unwrap().iter().map(|row| &row["name"]).collect();
    assert_eq!(names, ["late", "moved", "a"]);
    assert_eq!(["late", "moved", "a"].map(|name| results(&standings, name)[1]), [4, 4, 6]);
    assert_eq!(standings["withdrawn"].as_array().unwrap().len(), 1);
    assert_eq!(named(&standings["withdrawn"], "b")["draws"], 2);
}

#[test]
fn between_runs_the_order_may_change_and_who_comes_back_keeps_games_and_token() {
    let course = Course::new(&format!("idle\na;{RANDOM}\nb;{RANDOM}"));
    let standings = course.run(&format!("{QUICK} --wait 1s")).exited(0).json();
    assert_eq!([results(&standings, "idle"), results(&standings, "a")], [[0, 0, 0, 4], [0, 2, 0, 2]]);
    let token = course.drawn_token("a");

    course.enter(&format!("c;{RANDOM}\nb;{RANDOM}"));
    assert_eq!(course.run(QUICK).exited(0).json()["games"], 4);
    course.enter(&format!("b;{RANDOM}\nc;{RANDOM}\na;ai,strategy=reflex"));
    assert_eq!(results(&course.run(QUICK).exited(0).json(), "a"), [0, 4, 0, 0]);
    assert_eq!((course.games().len(), course.drawn_token("a")), (6, token));
}

#[test]
fn a_mistake_at_the_start_is_named_and_leaves_no_folder() {
    for (rows, cause) in
        [("a;ai\nA;ai", "line 3: the name A is also on line 2"), ("a;ai", "a second entrant")]
    {
        let course = Course::new(rows);
        assert_contains(&course.run(QUICK).exited(1).stderr, cause);
        assert!(!course.path("out").exists());
    }
}

#[test]
fn a_spreadsheets_own_columns_are_carried_along_and_its_names_stay_text() {
    let course = Course::new("");
    let text = format!("\u{feff}Name\tE-mail\tPlayer\r\n=SUM(A1)\t@x\t{RANDOM}\r\nJosé\tj@x\t{RANDOM}\r\n");
    course.write("roster.csv", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(course.run(QUICK).exited(0).json()["players"][0]["name"], "=SUM(A1)");
    let (standings, tokens) = (course.read("out/standings.csv"), course.read("out/tokens.csv"));
    assert_contains(&standings, "forfeits,unplayed,withdrawn,E-mail\n'=SUM(A1),1,0,");
    assert!(standings.ends_with(",2,0,2,0,0,0,,j@x\n"), "{standings}");
    assert_contains(&tokens, &format!("\n'=SUM(A1),{},'@x\n", course.drawn_token("'=SUM(A1)")));
    course.run(QUICK).exited(0);
    assert_eq!(course.read("out/tokens.csv"), tokens);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&course.path("out/tokens.csv").metadata().unwrap()) & 0o77,
        0
    );
}

#[test]
fn a_roster_in_a_code_page_needs_its_name_and_then_keeps_its_names() {
    let course = Course::new("");
    course.write("roster.csv", b"name;player\r\n\xd5\xc5\xce\xb0;ai,level=1\r\nAda;ai,level=2\r\n");
    let refusal = course.run(QUICK).exited(1).stderr;
    assert_contains(&refusal, "roster.csv: line 2: the text is not UTF-8; name its encoding with --encoding");
    // The second run reads the tokens and the games that the first wrote, which are in UTF-8.
    for _ in 0..2 {
        let standings = course.run(&format!("{QUICK} --encoding gbk")).exited(0).json();
        assert!(standings["players"].as_array().unwrap().iter().any(|player| player["name"] == "张伟"));
        assert_eq!((course.games().len(), course.read("out/tokens.csv").lines().count()), (2, 3));
    }
}

#[test]
fn a_roster_that_is_saved_in_another_encoding_while_it_runs_adds_nobody() {
    let course = Course::new("");
    course.write("roster.csv", b"name;player\r\n\xd5\xc5\xce\xb0;\r\nAda;\r\n");
    let mut league = course.start(&format!("{QUICK} --encoding gbk"));
    course.write("roster.csv", "name;player\r\n张伟;\r\nAda;\r\n");
    league.process.stderr.wait_for("it has become UTF-8");
    assert_eq!(league.json("/standings.json")["players"].as_array().unwrap().len(), 2);
}

#[test]
fn a_workbook_is_called_one() {
    let course = Course::new("");
    for start in [b"PK\x03\x04\xff", b"\xd0\xcf\x11\xe0\xa1"] {
        course.write("roster.csv", start);
        assert_contains(&course.run(QUICK).exited(1).stderr, "it is a workbook; save it as CSV");
    }
}

#[test]
fn a_name_with_a_formula_after_a_semicolon_stays_text_and_keeps_its_token() {
    let course = Course::new(&format!("\"x;=1+1;y\";{RANDOM}\nb;{RANDOM}"));
    course.run(QUICK).exited(0);
    // As a version 1 league wrote it.
    course.write("out/tokens.csv", "name,token\nx;=1+1;y,first\nb,second\n");
    for _ in 0..2 {
        course.run(QUICK).exited(0);
        assert_eq!(course.read("out/tokens.csv"), "name,token\n\"x;'=1+1;y\",first\nb,second\n");
    }
    assert_contains(&course.read("out/standings.csv"), "\n\"x;'=1+1;y\",1,");
}
