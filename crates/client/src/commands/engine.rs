//! `hexabang engine`, which is also what a program named `pbrain-...` or `engine` runs.

use std::ffi::OsString;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hexabang_engine::Rules;
use hexabang_players::{Dialect, Generator, Player, serve};
use hexabang_view::printable;
use tokio::sync::mpsc;

use crate::exit::wrong_call;
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  hexabang engine --protocol gomocup
  hexabang engine --protocol gtp --game gomoku --player ai,level=5
  hexabang engine --protocol nboard --player big.example:4711
  cp \"$(command -v hexabang)\" pbrain-hexabang     For Piskvork, which passes no arguments
  cp \"$(command -v hexabang)\" engine              For Yixin-Board, in its folder";

/// The rest of a longer command is skipped.
const LONGEST_COMMAND: u64 = 64 * 1024;

/// Play under another program's manager or board, on standard input and output
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The manager's protocol: gomocup for Piskvork, c-gomoku-cli and Yixin-Board, gtp for Quarry and GoGui,
    /// nboard for NBoard
    #[arg(long, ignore_case = true, value_parser = dialects())]
    protocol: Dialect,

    /// Who chooses the moves: ai, HOST[:PORT] or stdio:COMMAND, then any ,key=value. The manager's limits apply too
    #[arg(long, env = "HEXABANG_PLAYER", default_value = "ai")]
    player: Player,

    /// The game, until the manager names another [default: gomoku for gomocup, else othello]
    #[arg(short, long)]
    game: Option<Rules>,

    #[command(flatten)]
    access: crate::access::Args,
}

fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let named =
        |name: String| Dialect::ALL.iter().copied().find(|one| one.name().eq_ignore_ascii_case(&name));
    let names = PossibleValuesParser::new(Dialect::ALL.iter().map(|one| one.name()));
    names.try_map(move |name| named(name).ok_or("no such protocol"))
}

/// Piskvork and Yixin-Board pass no arguments, so under their names for an engine this program is
/// `hexabang engine --protocol gomocup`.
pub(crate) fn as_brain(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let name = arguments.first().and_then(|program| Path::new(program).file_name());
    let name = name.unwrap_or_default().to_string_lossy().to_lowercase();
    let is_brain = name.starts_with("pbrain-") && arguments.get(1).is_none_or(|command| command != "engine");
    let is_yixins = name.trim_end_matches(".exe") == "engine" && arguments.len() == 1;
    if is_brain || is_yixins {
        arguments.splice(1..1, ["engine", "--protocol", "gomocup"].map(OsString::from));
    }
    arguments
}

pub(crate) fn run(mut args: Args) -> anyhow::Result<()> {
    let dialect = args.protocol;
    if dialect == Dialect::Gomocup {
        // Piskvork reads standard error as part of the dialogue, and Yixin-Board never reads it.
        crate::logging::divert(as_messages);
    }
    args.access.credentials([&args.player])?.grant(&mut args.player);
    let (sender, commands) = mpsc::channel(1);
    // A read of standard input cannot be cancelled, so it gets a thread that nobody waits for.
    std::thread::spawn(move || while next_line().is_some_and(|line| sender.blocking_send(line).is_ok()) {});
    let rules = args.game.unwrap_or(hexabang_players::usual_game(dialect));
    dialect.check(rules).map_err(wrong_call)?;
    let generator = Generator::new(&args.player).ok_or_else(|| wrong_call("a human cannot be an engine"))?;
    super::block_on(async { Ok(serve(dialect, rules, generator, commands, &mut Stdout).await?) })
}

fn as_messages(entry: &str) {
    let lines: String = entry.lines().map(|line| format!("MESSAGE {}\n", printable(line))).collect();
    let _ = io::stdout().write_all(lines.as_bytes());
}

fn next_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let length = input.by_ref().take(LONGEST_COMMAND).read_until(b'\n', &mut line).ok()?;
    if length as u64 == LONGEST_COMMAND && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    (length > 0).then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned())
}
