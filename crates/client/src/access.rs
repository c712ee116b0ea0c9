//! The flags with which a command gets into a remote generator.

use std::path::PathBuf;

use anyhow::Context;
use hexabang_table::Player;

use crate::exit::wrong_call;

/// A token is no flag's value, since other users can read a command line.
const TOKEN_VARIABLE: &str = "HEXABANG_TOKEN";

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Remote players")]
#[group(id = "access")]
pub(crate) struct Args {
    /// Trust the certificate authorities in this PEM file for shps://, instead of the system's
    #[arg(long, env = "HEXABANG_CA_FILE", value_name = "FILE")]
    ca_file: Option<PathBuf>,

    /// Read the token for servers that ask for one from this file, instead of from HEXABANG_TOKEN
    #[arg(long, env = "HEXABANG_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

impl Args {
    /// Gives `player` the certificates and, unless it has a `token-file` of its own, the token.
    pub(crate) fn grant(&self, player: &mut Player) -> anyhow::Result<()> {
        player.access.fill_from(&self.read().map_err(wrong_call)?);
        Ok(())
    }

    pub(crate) fn read(&self) -> anyhow::Result<hexabang_table::Access> {
        let mut access = hexabang_table::Access::default();
        if let Some(path) = &self.ca_file {
            access.read_authorities(path)?;
        }
        if let Some(path) = &self.token_file {
            access.read_token(path)?;
        } else if let Some(token) = std::env::var_os(TOKEN_VARIABLE).filter(|token| !token.is_empty()) {
            access.set_token(&token.to_string_lossy()).context(TOKEN_VARIABLE)?;
        }
        Ok(access)
    }
}
