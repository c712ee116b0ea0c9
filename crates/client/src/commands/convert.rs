//! `hexabang convert`.

use std::io::Write;
use std::path::{Path, PathBuf};

use hexabang_records::{Format, Record};

use crate::exit::wrong_call;
use crate::game_file::{self, STANDARD_STREAM};
use crate::output::Stdout;

const EXAMPLES: &str = "\
Examples:
  hexabang convert game.psq game.sgf
  hexabang convert run1/games.jsonl third.psq --number 3
  hexabang convert moves.txt games.jsonl --game renju      A bare move list does not name its game
  hexabang convert wthor.pgn - --to txt                    Transcripts on standard output

Formats: .jsonl (ours), .sgf, .psq (Piskvork), .pgn (Othello), .txt (move lists and transcripts).";

/// Rewrite game records in another format
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    input: game_file::Args,

    /// The file to write, or - for standard output
    #[arg(value_name = "OUT")]
    output: PathBuf,

    /// The format to write [default: by OUT's extension; jsonl for -]
    #[arg(long, value_name = "EXTENSION", value_parser = format)]
    to: Option<Format>,
}

fn format(extension: &str) -> Result<Format, hexabang_records::Error> {
    Format::from_path(
        Path::new("name").with_extension(extension.trim_start_matches('.').replace(['/', '\\'], "_")),
    )
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let (path, is_stream) = (args.output.display(), args.output == Path::new(STANDARD_STREAM));
    let format = match args.to {
        Some(format) => format,
        None if is_stream => Format::Json,
        None => Format::from_path(&args.output).map_err(|error| wrong_call(format!("{path}: {error}")))?,
    };
    let records = args.input.read()?;
    if format == Format::Psq && records.len() > 1 {
        return Err(wrong_call(format!(
            "a .psq file holds one game; pick one of the {} with --number",
            records.len()
        )));
    }
    let text = hexabang_records::write(&records, format)?;
    if is_stream {
        Stdout.write_all(text.as_bytes())?;
    } else {
        hexabang_records::write_atomically(&args.output, text.as_bytes())
            .map_err(|error| anyhow::anyhow!("cannot write {path}: {error}"))?;
        errln!("wrote {} game{} to {path}", records.len(), if records.len() == 1 { "" } else { "s" });
    }
    let lost = losses(&records, &hexabang_records::read(text.as_bytes(), Some(format), None)?);
    if !lost.is_empty() {
        errln!("note: .{} does not keep {}", format.extension(), lost.join(", "));
    }
    Ok(())
}

/// What does not come back when the output is read.
fn losses(before: &[Record], after: &[Record]) -> Vec<&'static str> {
    let differs =
        |same: fn(&Record, &Record) -> bool| before.iter().zip(after).any(|(one, other)| !same(one, other));
    let aspects = [
        ("the rules", differs(|one, other| one.game.rules() == other.game.rules())),
        ("the names", differs(|one, other| (&one.first, &one.second) == (&other.first, &other.second))),
        ("the result", differs(|one, other| one.result == other.result)),
        ("other details", differs(|one, other| one.extra == other.extra)),
    ];
    aspects.into_iter().filter(|&(_, lost)| lost).map(|(aspect, _)| aspect).collect()
}
