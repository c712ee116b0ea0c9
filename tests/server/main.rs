//! The server, over real sockets.

#[path = "../support/mod.rs"]
mod support;

mod bounds;
mod conversation;
mod dialogues;
mod fairness;
mod harness;
mod hosting;
mod operation;
