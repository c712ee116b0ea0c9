//! What holds for every command.

use std::process::Stdio;

use crate::support::{assert_contains, hexabang, run};

#[test]
fn every_command_has_help_with_examples() {
    let help = run(&["--help"]).exited(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<_> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(names.contains(&"completions"), "{help}");
    for name in names {
        assert_contains(&run(&[name, "--help"]).exited(0).stdout, "Examples:");
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    assert_contains(&run(&["dance"]).exited(2).stderr, "dance");
    assert_contains(&run(&["completions", "bash", "--log", "a=b=c"]).exited(2).stderr, "--log");
}

#[test]
fn completions_cover_the_usual_shells() {
    for shell in ["bash", "zsh", "fish"] {
        assert_contains(&run(&["completions", shell]).exited(0).stdout, "log-format");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = hexabang(&["completions", "bash"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}
