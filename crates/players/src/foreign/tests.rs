//! Whatever a manager sends, each protocol answers in its own form and never panics.

use hexabang_engine::{Decision, SearchOptions};

use super::serve::{Responder, Step, Task};
use super::{gomocup, gtp, nboard};
use crate::{Answer, Thought};

const NUMBERS: [&str; 12] =
    ["0", "1", "2", "3", "4", "5", "8", "-1", "99", "2147483647", "-2147483648", "9223372036854775807"];
const POINTS: [&str; 10] = ["a1", "d3", "c3", "c4", "f5", "i4", "z25", "pass", "é", "\u{1b}[2J"];

/// Fills in `commands` at random, `#` with a number and `@` with a point, and returns all that is said.
fn said(mut responder: impl Responder, commands: &str, seed: u64) -> String {
    let (commands, mut random) = (Vec::from_iter(commands.split('|')), fastrand::Rng::with_seed(seed));
    let mut said = String::new();
    for _ in 0..400 {
        let pattern = commands[random.usize(..commands.len())];
        let fill = |symbol| match symbol {
            '#' => NUMBERS[random.usize(..NUMBERS.len())].to_owned(),
            '@' => POINTS[random.usize(..POINTS.len())].to_owned(),
            plain => plain.to_string(),
        };
        said += &match responder.command(&pattern.chars().map(fill).collect::<String>()) {
            Step::Say(text) | Step::SayAndGoOn(text) | Step::Leave(text) => text,
            Step::Think(task, game, _) => {
                let mv = game.quick_move().expect("a finished game is never searched");
                match task {
                    Task::Move => responder.conclude(Ok(Answer { mv, thought: Thought::default() })),
                    Task::Swap2 | Task::Balance(_) => {
                        responder.conclude_decision(Ok(Decision::Moves(vec![mv])))
                    }
                }
            }
        };
    }
    assert!(!said.contains('\u{1b}'), "{said}");
    said
}

#[test]
fn gomocup_says_only_moves_and_its_keywords() {
    let commands = "START #|start # #|RECTSTART #,#|START 8|RESTART|BEGIN|TURN #,#|TAKEBACK #,#|BOARD|yxboard|\
        SWAP2BOARD|#,#,#|#,#|DONE|DONE|DONE|INFO rule #|INFO max_memory #|INFO hash_size #|INFO time_left #|\
        yxshowforbid|yxnbest #|yxbalanceone #|yxswap2step#|yx@|@";
    for seed in 0..20 {
        let engine = gomocup::Engine::new(gomocup::usual_game(), SearchOptions::default());
        for line in said(engine, commands, seed).lines() {
            let is_known =
                ["OK", "ERROR ", "UNKNOWN ", "MESSAGE ", "FORBID "].iter().any(|word| line.starts_with(word));
            let is_point =
                line.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().and(y.parse::<u8>()).is_ok());
            assert!(is_known || is_point, "{line:?}");
        }
    }
}

#[test]
fn gtp_answers_every_command_once() {
    let commands = "boardsize #|set_game Renju|set_game Othello|play b @|play w @|play b @|genmove b|genmove w|undo|\
        time_settings # # #|time_left b # #|gogui-setup b @ w @|gogui-setup_player w|gogui-rules_legal_moves|\
        gogui-rules_final_result|showboard|final_score|@";
    for seed in 0..20 {
        let said = said(gtp::Engine::new(gtp::usual_game(), SearchOptions::default()), commands, seed);
        let responses: Vec<&str> = said.split_terminator("\n\n").collect();
        assert!(
            responses.len() == 400 && responses.iter().all(|text| text.starts_with(['=', '?'])),
            "{said}"
        );
    }
}

#[test]
fn nboard_says_only_its_keywords() {
    let commands = "set game (;GM[Othello]TI[#:#]B[@//#];)|set game (;GM[Othello];)|set game (;BO[# @ *];)|\
        move @/#/#|set depth #|hint #|go|analyze|ping #|@";
    for seed in 0..20 {
        for line in said(nboard::Engine::new(SearchOptions::default()), commands, seed).lines() {
            let keywords = ["status", "search ", "nodestats ", "=== ", "pong ", "analysis "];
            assert!(keywords.iter().any(|word| line.starts_with(word)), "{line:?}");
        }
    }
}
