//! The log, on standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::exit::wrong_call;

static IS_MUTED: AtomicBool = AtomicBool::new(false);
static DIVERSION: OnceLock<fn(&str)> = OnceLock::new();

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Logging")]
#[group(id = "logging")]
pub(crate) struct Args {
    /// What to log: off, error, warn, info, debug or trace, or a list such as warn,hexabang_server=debug
    #[arg(long, global = true, env = "HEXABANG_LOG", default_value = "info", value_name = "FILTER")]
    log: String,

    /// How to write the log
    #[arg(long, global = true, env = "HEXABANG_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    log_format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Whether the user has asked for no colour, as <https://no-color.org> describes.
pub(crate) fn no_color() -> bool {
    std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
}

pub(crate) fn start(args: &Args) -> anyhow::Result<()> {
    let filter = parse_filter(&args.log).map_err(|error| wrong_call(format!("--log: {error}")))?;
    let writer = (|| Log).with_filter(|_| !IS_MUTED.load(Ordering::Relaxed));
    let log = tracing_subscriber::fmt::layer().with_writer(writer).log_internal_errors(false);
    let registry = tracing_subscriber::registry().with(filter);
    match args.log_format {
        Format::Text => {
            registry.with(log.with_target(false).with_ansi(io::stderr().is_terminal() && !no_color())).init()
        }
        Format::Json => registry.with(log.json()).init(),
    }
    Ok(())
}

/// Hands each entry to `sink` from now on, instead of writing it to standard error.
pub(crate) fn divert(sink: fn(&str)) {
    DIVERSION.get_or_init(|| sink);
}

/// It is given a whole entry at a time.
struct Log;

impl Write for Log {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        match DIVERSION.get() {
            Some(sink) => sink(&String::from_utf8_lossy(entry)),
            None => io::stderr().write_all(entry)?,
        }
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A mistyped level would pass for the name of a module, and silence all the others.
fn parse_filter(text: &str) -> Result<Targets, String> {
    match text.split(',').find(|item| !item.contains('=') && item.parse::<LevelFilter>().is_err()) {
        Some(item) => {
            Err(format!("{item:?} is none of off, error, warn, info, debug, trace and MODULE=LEVEL"))
        }
        None => text.parse::<Targets>().map_err(|error| error.to_string()),
    }
}

/// Keeps the log off the terminal until dropped. A log that goes to a file is not affected.
pub(crate) struct Muted;

pub(crate) fn mute() -> Muted {
    IS_MUTED.store(io::stderr().is_terminal(), Ordering::Relaxed);
    Muted
}

impl Drop for Muted {
    fn drop(&mut self) {
        IS_MUTED.store(false, Ordering::Relaxed);
    }
}
