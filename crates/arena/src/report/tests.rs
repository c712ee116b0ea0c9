use serde_json::{Value, json};

use super::*;

/// An Othello game played to its end, or lost on time after one move with `fault`.
fn played(fault: Option<&str>) -> Played {
    let mut game = hexabang_engine::Game::new("othello".parse().unwrap());
    while game.outcome().is_none() && (fault.is_none() || game.moves().is_empty()) {
        game.play(game.legal_moves()[0]).unwrap();
    }
    let mut line = json!(hexabang_records::Record::new(game, "a", "b"));
    if fault.is_some() {
        (line["result"], line["reason"]) = (json!("first"), json!("time"));
    }
    let thinking = json!({ "moves": 1, "micros": 1 });
    line["match"] = json!({ "round": 0, "players": [0, 1], "opening": 0, "thinking": [thinking, thinking], "fault": fault });
    line.to_string().parse().unwrap()
}

fn page_of<'a>(games: impl Iterator<Item = &'a Played>) -> String {
    let settings = Settings::new("othello".parse().unwrap(), vec!["ai".parse().unwrap(); 2]);
    let (mut report, mut summary) = (Report::new(&settings), Summary::new(&settings));
    for played in games {
        summary.add(played);
        report.add(played, &summary);
    }
    report.page(&settings, &summary)
}

fn replays(page: &str) -> Vec<Value> {
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str::<Vec<Value>>(data.split_once("</script>").unwrap().0).unwrap().split_off(1)
}

#[test]
#[ignore = "slow in a debug build"]
fn a_hundred_thousand_games_make_a_small_page_that_says_what_it_left_out() {
    let (whole, forfeit) = (played(None), played(Some("too slow")));
    let page = page_of((1..=100_000).map(|number| if number % 25_000 == 0 { &forfeit } else { &whole }));
    assert!(page.len() < 10_000_000, "{} bytes", page.len());

    let numbers: Vec<u64> = replays(&page).iter().map(|game| game["number"].as_u64().unwrap()).collect();
    let (first, forfeits) = numbers.split_at(numbers.len() - 4);
    assert!(first.iter().copied().eq(1..=first.len() as u64) && first.len() > 1000);
    assert_eq!(forfeits, [25_000, 50_000, 75_000, 100_000]);
    let note =
        format!("games {} to 100000 are left out, except for the forfeits among them (4)", first.len() + 1);
    assert!(page.contains(&note));
}

#[test]
fn forfeits_without_end_do_not_fill_the_page() {
    let forfeit = played(Some(&"no answer ".repeat(100)));
    let page = page_of(std::iter::repeat_n(&forfeit, 20_000));
    assert!(page.len() < 10_000_000 && page.contains("except for the first "));
}

#[test]
fn a_stored_fault_cannot_steer_or_break_the_page() {
    let page = page_of([played(Some("\u{1b}[2J\u{9b}\u{202e}</script>"))].iter());
    assert_eq!(replays(&page)[0]["ending"], "Black wins: white ran out of time. (?[2J??</script>)");
    assert!(!page.contains("left out"));
}
