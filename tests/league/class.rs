//! A whole class, and the order in which it plays.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, sleep};
use std::time::Duration;

use crate::caller::Caller;
use crate::mock::{Mock, Reply, Request, first_legal};
use crate::{Course, QUICK, RANDOM, named, results};

/// Dials in again and again, wherever the league is, for as long as the test keeps `entrance`.
fn keep_calling(entrance: &Arc<Mutex<Option<std::net::SocketAddr>>>, token: String, moves_a_call: usize) {
    let entrance = Arc::downgrade(entrance);
    thread::spawn(move || {
        while let Some(address) = entrance.upgrade().map(|entrance| *entrance.lock().unwrap()) {
            if let Some(mut caller) = address.and_then(|at| Caller::join(at, &format!("token={token}"))) {
                for _ in 0..moves_a_call {
                    let Some(request) = caller.play_until("move ") else { break };
                    caller.say(&first_legal(&request));
                }
            }
            sleep(Duration::from_millis(20));
        }
    });
}

#[test]
fn thirty_entrants_of_whom_ten_fail_play_every_playable_game_once_through_two_kills() {
    let sound = Mock::start(Request::legal);
    let crashing = Mock::start(|_| Reply::HangUp);
    let slow = Mock::start(|_| Reply::Never);
    let illegal = Mock::start(|_| Reply::Now("ok move=9".into()));
    let babbling = Mock::start(|_| Reply::Now("Traceback (most recent call last):".into()));
    let refusing = Mock::start(|_| Reply::Now("error bad-game I would rather not lose".into()));
    let flapping = Mock::start_if(|connection| connection % 16 < 10, Request::legal);
    let shut = Mock::start_if(|_| false, Request::legal);

    let mut rows: Vec<String> = (0..14).map(|number| format!("sound{number};{}", sound.address)).collect();
    rows.extend((0..4).map(|number| format!("sound-caller{number};;secret{number}")));
    rows.extend([format!("sound-ai;{RANDOM}"), "sound-reflex;ai,strategy=reflex".to_owned()]);
    rows.extend([
        format!("failing-crash;{},time=50", crashing.address),
        format!("failing-slow;{},time=50", slow.address),
        format!("failing-illegal;{}", illegal.address),
        format!("failing-babble;{}", babbling.address),
        format!("failing-refusal;{}", refusing.address),
        format!("flapping;{}", flapping.address),
        "flapping-caller;;flaps".to_owned(),
        format!("absent-shut;{}", shut.address),
        "absent-caller".to_owned(),
        "absent-program;stdio:./no-such-program".to_owned(),
    ]);
    assert_eq!(rows.len(), 30);
    let (course, args) = (Course::new(&rows.join("\n")), format!("{QUICK} --games 1 --margin 0"));
    let entrance = Arc::new(Mutex::new(None));
    (0..4).for_each(|number| keep_calling(&entrance, format!("secret{number}"), usize::MAX));
    keep_calling(&entrance, "flaps".to_owned(), 3);

    const PLAYABLE: usize = 27 * 26 / 2;
    let mut kept = Vec::new();
    for games in [PLAYABLE / 4, PLAYABLE / 2, PLAYABLE] {
        let league = course.start(&args);
        *entrance.lock().unwrap() = Some(league.entrance);
        course.wait_for_games(games);
        *entrance.lock().unwrap() = None;
        // Dropping the process kills it without warning.
        drop(league);
        assert!(course.games().starts_with(&kept));
        kept = course.games();
    }

    let standings = course.run(&format!("{args} --wait 1s")).exited(0).json();
    assert_eq!((course.games(), &standings["games"]), (kept.clone(), &PLAYABLE.into()));
    let mut pairings = HashSet::new();
    for game in &kept {
        let mut names = ["first", "second"].map(|side| game[side].as_str().unwrap());
        names.sort_unstable();
        assert!(pairings.insert(names), "{names:?} met twice");
        let winner = game[game["result"].as_str().unwrap()].as_str();
        match names.map(|name| name.split('-').next().unwrap().trim_end_matches(char::is_numeric)) {
            ["sound", "sound"] => assert_eq!(game["reason"], "move-limit"),
            ["failing", "sound"] => assert_eq!(winner, Some(names[1])),
            ["flapping", "sound"] => assert_ne!(winner, Some(names[0])),
            _ => {}
        }
    }
    for name in rows.iter().map(|row| row.split(';').next().unwrap()) {
        let [wins, draws, losses, unplayed] = results(&standings, name);
        let expected = if name.starts_with("absent") { (0, 29) } else { (26, 3) };
        assert_eq!((wins + draws + losses, unplayed), expected, "{name}");
        assert!(["elo", "error"].iter().all(|key| named(&standings["players"], name)[key].is_f64()));
    }
}

#[test]
fn everybody_has_played_about_as_many_games_at_any_moment() {
    let course = Course::new(&(0..8).map(|number| format!("e{number};{RANDOM}\n")).collect::<String>());
    course.run(&format!("{QUICK} --games 4 --concurrency 1")).exited(0);
    let mut played: HashMap<String, usize> = (0..8).map(|number| (format!("e{number}"), 0)).collect();
    for game in course.games() {
        ["first", "second"]
            .iter()
            .for_each(|side| *played.get_mut(game[side].as_str().unwrap()).unwrap() += 1);
        assert!(played.values().max().unwrap() - played.values().min().unwrap() <= 2, "{played:?}");
    }
    assert!(played.values().all(|&games| games == 28));
}

#[test]
fn an_entrant_is_in_one_game_at_a_time_unless_the_roster_says_more() {
    for (concurrency, expected) in [("", 1), ("3", 3)] {
        let [asked, most] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
        let seen = most.clone();
        let watched = Mock::start(move |request| {
            seen.fetch_max(asked.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            crate::eventually("its games to overlap", || seen.load(Ordering::SeqCst) >= expected);
            sleep(Duration::from_millis(20));
            asked.fetch_sub(1, Ordering::SeqCst);
            request.legal()
        });
        let sound = Mock::start(Request::legal);
        let others: String = (0..4).map(|number| format!("\ne{number};{}", sound.address)).collect();
        Course::new(&format!("watched;{};;{concurrency}{others}", watched.address)).run(QUICK).exited(0);
        assert_eq!(most.load(Ordering::SeqCst), expected);
    }
}

#[test]
fn one_that_never_answers_holds_up_only_its_own_opponent() {
    let (stuck, sound) = (Mock::start(|_| Reply::Never), Mock::start(Request::legal));
    let others: String = (0..5).map(|number| format!("\ne{number};{}", sound.address)).collect();
    let course = Course::new(&format!("stuck;{}{others}", stuck.address));
    let _league = course.start(&format!("{QUICK} --time 1000000").replace("--time 100000 ", ""));
    // The four that are not its opponent have twelve games among themselves.
    course.wait_for_games(12);
    assert!(!course.read("out/games.jsonl").contains("stuck"));
}

#[test]
fn a_server_that_wants_a_token_waits_unless_it_has_already_moved() {
    let refusal = || Reply::Now("error unauthorized".into());
    let locked = Mock::start(move |_| refusal());
    let sly = Mock::start(move |request| {
        if request.get("moves").is_some_and(|moves| moves.contains(',')) {
            refusal()
        } else {
            request.legal()
        }
    });
    let course = Course::new(&format!("locked;{}\nsly;{}\na;{RANDOM}", locked.address, sly.address));
    let standings = course.run(&format!("{QUICK} --wait 1s")).exited(0).json();
    assert_eq!([results(&standings, "locked"), results(&standings, "a")], [[0, 0, 0, 4], [2, 0, 0, 2]]);
}

#[cfg(unix)]
#[test]
fn the_wait_never_ends_it_on_games_that_a_silent_program_has_held_up() {
    let course = Course::new(&format!("silent;stdio:sleep 600,timeout=2000\na;{RANDOM}\nb;{RANDOM}"));
    let standings = course.run(&format!("{QUICK} --games 4 --concurrency 1 --wait 1s")).exited(0).json();
    assert_eq!([results(&standings, "silent"), results(&standings, "a")], [[0, 0, 0, 8], [0, 4, 0, 4]]);
}
