//! The program's side of the browser board, over real sockets. `npm test` covers the page.

mod access;
mod board;
mod friends;
mod games;
mod playing;
mod sharing;
mod tab;
mod visitors;
