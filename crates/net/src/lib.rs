//! The only place that accepts a connection, so that every port has the same defences.
//!
//! This crate is internal to Hexabang's programs, and can change in any release.
//!
//! [`listen`] opens sockets, and a [`Port`] accepts from them: it charges each connection to its [`Budget`]s,
//! shakes hands for TLS and drops a client that is too slow. [`http::Server`] speaks HTTP on top of that, and
//! checks `Host` and `Origin`. Read `port.rs` and `budget.rs` first.

#![allow(missing_docs, reason = "an internal item has a comment only where its name is not enough")]

mod budget;
mod error;
pub mod http;
mod listen;
mod origin;
mod port;
mod secret;
mod stream;
mod tls;

pub use budget::{Budget, Holder, Lease, NoRoom, Standing};
pub use error::Error;
pub use listen::listen;
pub use origin::Origin;
pub use port::{Incoming, Peer, Port};
pub use secret::{Digest, Secret};
pub use stream::{Stream, linger};
pub use tls::Tls;

/// A future behind a pointer. It is compiled in the crate that makes it, and not again in each that awaits it.
pub type BoxFuture<T> = std::pin::Pin<Box<dyn Future<Output = T> + Send>>;
