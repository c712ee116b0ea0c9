//! The client's command line and `play`, run as a user runs them.

#[path = "../support/mod.rs"]
mod support;

mod command_line;
mod solve;
