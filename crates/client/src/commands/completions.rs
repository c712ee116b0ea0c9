//! `hexabang completions`

use clap::CommandFactory;

const EXAMPLES: &str = "\
Examples:
  source <(hexabang completions bash)
  hexabang completions zsh > ~/.zfunc/_hexabang
  hexabang completions fish > ~/.config/fish/completions/hexabang.fish";

/// Print a completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell that will run the script
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "hexabang", &mut script);
    Ok(outln!("{}", String::from_utf8_lossy(&script).trim_end())?)
}
