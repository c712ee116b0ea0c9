//! The flag of every command that reads text.

use hexabang_records::Encoding;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The encoding of the text to read, such as gbk, shift_jis or windows-1252 [default: what the file
    /// says, or else UTF-8]
    #[arg(long = "encoding", id = "encoding", value_name = "NAME")]
    pub(crate) given: Option<Encoding>,
}
