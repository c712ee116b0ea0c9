//! The protocol's parsers and printers, from outside.

mod examples;
mod properties;
