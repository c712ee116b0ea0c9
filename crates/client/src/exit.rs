//! Exit statuses: 0 for a finished job, 2 for a wrong call, 1 for any other failure.

use std::fmt::Display;
use std::process::ExitCode;

use crate::output;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

/// An error in the arguments that clap cannot see, such as two flags that do not fit together.
pub(crate) fn wrong_call(message: impl Display) -> anyhow::Error {
    WrongCall(format!("{message:#}")).into()
}

/// Reports how a command ended.
pub(crate) fn status(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::was_closed(&error) => ExitCode::SUCCESS,
        Err(error) => {
            errln!("error: {error:#}");
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}
