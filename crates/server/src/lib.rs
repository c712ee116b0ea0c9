//! The move-generator server.
