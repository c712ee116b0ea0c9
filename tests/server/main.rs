//! The server, over real sockets.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod bounds;
mod conversation;
mod dialogues;
mod examples;
mod fairness;
mod harness;
mod hosting;
mod http;
mod large_positions;
mod operation;
mod tables;
