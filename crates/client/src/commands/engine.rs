//! `hexabang engine`, which is also what a program named `pbrain-...` runs.

use std::ffi::OsString;
use std::io::{self, BufRead, Read};
use std::path::Path;

use hexabang_engine::{Rules, Size, Variant};
use hexabang_table::{Dialect, Player, ServeError, serve};
use tokio::sync::mpsc;

use crate::exit::wrong_call;
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  hexabang engine --protocol gomocup
  hexabang engine --protocol gtp --game gomoku --player ai,level=5
  hexabang engine --protocol nboard --player big.example:4711
  cp \"$(command -v hexabang)\" pbrain-hexabang     Under such a name it speaks Gomocup with no arguments";

/// The rest of a longer command is skipped.
const LONGEST_COMMAND: u64 = 64 * 1024;
/// The size of Gomocup's tournaments, for a manager that leaves out `START`.
const GOMOCUP_SIZE: Size = Size::Bounded { width: 20, height: 20 };

/// Play under another program's manager or board, on standard input and output
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The protocol that the manager speaks
    #[arg(long, value_enum, ignore_case = true)]
    protocol: Protocol,

    /// Who chooses the moves: ai or HOST[:PORT], then any ,key=value. The manager's limits apply too
    #[arg(long, env = "HEXABANG_PLAYER", default_value = "ai")]
    player: Player,

    /// The game, until the manager names another [default: gomoku for gomocup, else othello]
    #[arg(short, long)]
    game: Option<Rules>,

    #[command(flatten)]
    access: crate::access::Args,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Protocol {
    /// Five in a row: Piskvork, c-gomoku-cli, Yixin-Board
    Gomocup,
    /// Othello or five in a row: Quarry, GoGui
    Gtp,
    /// Othello: NBoard
    Nboard,
}

/// Piskvork passes no arguments, so a program named `pbrain-...` is `hexabang engine --protocol gomocup`.
pub(crate) fn as_brain(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let name = arguments.first().and_then(|program| Path::new(program).file_name());
    let is_brain = name.is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("pbrain-"));
    if is_brain && arguments.get(1).is_none_or(|command| command != "engine") {
        arguments.splice(1..1, ["engine", "--protocol", "gomocup"].map(OsString::from));
    }
    arguments
}

pub(crate) fn run(mut args: Args) -> anyhow::Result<()> {
    let (dialect, usual) = match args.protocol {
        Protocol::Gomocup => (Dialect::Gomocup, Rules::new(Variant::Gomoku, GOMOCUP_SIZE)?),
        Protocol::Gtp => (Dialect::Gtp, Variant::Othello.into()),
        Protocol::Nboard => (Dialect::Nboard, Variant::Othello.into()),
    };
    args.access.grant(&mut args.player)?;
    let (sender, commands) = mpsc::channel(1);
    // A read of standard input cannot be cancelled, so it gets a thread that nobody waits for.
    std::thread::spawn(move || while next_line().is_some_and(|line| sender.blocking_send(line).is_ok()) {});
    super::block_on(async {
        serve(dialect, args.game.unwrap_or(usual), &args.player, commands, &mut Stdout).await.map_err(
            |error| match error {
                ServeError::Output(error) => error.into(),
                other => wrong_call(other),
            },
        )
    })
}

fn next_line() -> Option<String> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let length = input.by_ref().take(LONGEST_COMMAND).read_until(b'\n', &mut line).ok()?;
    if length as u64 == LONGEST_COMMAND && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
    }
    (length > 0).then(|| String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned())
}
