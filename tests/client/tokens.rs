//! Who is shown a token that names no server, and who is not.

use std::fs;

use tempfile::TempDir;

use crate::mock::Mock;
use crate::support::{Finished, Process, Server, assert_contains, hexabang};

const ADVICE: &str = "write it as HOST,token-file=FILE";

/// A folder with the token in `token.txt`, and a server that asks everybody for a token.
struct Scene {
    folder: TempDir,
    stranger: Mock,
}

impl Scene {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("token.txt"), "s3cret\n").unwrap();
        Self { folder, stranger: Mock::scripted(&["error unauthorized\n"]) }
    }

    fn club(&self) -> Server {
        Server::start(&["--tokens", self.folder.path().join("token.txt").to_str().unwrap()])
    }

    /// Runs the words of `line` with the token in the environment.
    fn run(&self, line: &str, input: &str) -> Finished {
        let mut command = hexabang(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.folder).env("HEXABANG_STATE_DIR", self.folder.path());
        let mut process = Process::start(command.env("HEXABANG_TOKEN", "s3cret"));
        process.send(input);
        process.finish()
    }

    #[track_caller]
    fn assert_stranger_was_asked_without_token(&self) {
        let requests = self.stranger.requests().join("\n");
        assert!(!requests.is_empty() && !requests.contains("s3cret"), "{requests:?}");
    }
}

#[test]
fn with_two_servers_neither_is_shown_the_token() {
    let scene = Scene::new();
    let (club, stranger) = (scene.club(), &scene.stranger.address);
    let own = format!("{},depth=1,token-file=token.txt", club.address);
    for line in [
        format!("play --delay 0 --first {stranger} --second {}", club.address),
        format!("play --delay 0 --first {own} --second {stranger} --token-file token.txt"),
        format!("match {own} {stranger} --games 2"),
    ] {
        assert_contains(&scene.run(&line, "").exited(1).stderr, ADVICE);
        scene.assert_stranger_was_asked_without_token();
    }
}

#[test]
fn one_server_in_both_seats_is_one_server() {
    let scene = Scene::new();
    let club = scene.club();
    let line = format!(
        "play --json --delay 0 --move-limit 2 --first {0},depth=1 --second {0},depth=2",
        club.address
    );
    assert!(scene.run(&line, "").exited(0).json()["moves"][1].is_string());
}

#[test]
fn an_entrant_is_not_shown_the_token_though_it_is_the_only_server() {
    let scene = Scene::new();
    let roster = format!("name,player\nada,{}\nbob,ai\n", scene.stranger.address);
    fs::write(scene.folder.path().join("roster.csv"), roster).unwrap();

    let graded = scene.run("grade roster.csv --game connect4 --tactics 1 --max-level 0 --json", "");
    assert_contains(&graded.stdout, ADVICE);
    scene.assert_stranger_was_asked_without_token();

    let league = "league roster.csv --game connect4 --out out --port 0 --web-port 0 --wait 1s --time 10";
    scene.run(&format!("{league} --token-file token.txt"), "").exited(0);
    scene.assert_stranger_was_asked_without_token();
}

#[test]
fn a_resumed_game_must_name_its_server_again() {
    let scene = Scene::new();
    let club = scene.club();
    let second = format!("--second {},depth=1", club.address);
    scene.run(&format!("play --game connect4 {second}"), "4\n").exited(0);
    assert_contains(&scene.run("play --resume", "4\n").exited(1).stderr, ADVICE);
    assert!(
        scene.run(&format!("play --resume --json {second}"), "").exited(0).json()["moves"][3].is_string()
    );
}

#[cfg(unix)]
#[test]
fn a_program_does_not_inherit_the_token() {
    let scene = Scene::new();
    for kind in ["stdio", "gomocup", "gtp", "nboard"] {
        let game = if kind == "gomocup" { "gomoku" } else { "othello" };
        let player = format!("{kind}:sh -c 'env > {kind}.txt'");
        let mut command = hexabang(&["play", "--game", game, "--first", &player, "--second", "ai"]);
        command.env("HEXABANG_TOKEN", "s3cret").env("HEXABANG_TOKEN_FILE", "token.txt").env("OTHER", "kept");
        Process::start(command.current_dir(&scene.folder)).finish();
        let environment = fs::read_to_string(scene.folder.path().join(format!("{kind}.txt"))).unwrap();
        assert!(environment.contains("OTHER=kept") && !environment.contains("HEXABANG_TOKEN"), "{kind}");
    }
}
