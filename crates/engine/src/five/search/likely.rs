//! Likely wins, whose values lie at the top of the range of estimates.
//!
//! On a square board a quiet position has too many moves to try them all. When every move that was tried loses, the
//! loss is likely but not proven. Such values prefer the shorter win, as proven ones do, but are never reported as
//! proofs.

use crate::score::{Value, value, value::DECISIVE};

/// `value`, with a proven result turned into a likely one.
pub(super) fn unproven(value: Value) -> Value {
    if value.abs() > value::MAX_ESTIMATE {
        value - value.signum() * (value::WIN - value::MAX_ESTIMATE)
    } else {
        value
    }
}

/// Converts a value for storing. The search counts a win's length from the root, and the table from the stored
/// position.
pub(super) fn to_table(value: Value, ply: usize) -> Value {
    if value.abs() <= DECISIVE {
        return value;
    }
    let ceiling = if value.abs() > value::MAX_ESTIMATE { value::WIN } else { value::MAX_ESTIMATE };
    value.signum() * (value.abs() + ply as Value).min(ceiling)
}

/// The inverse of [`to_table`].
pub(super) fn from_table(value: Value, ply: usize) -> Value {
    if value.abs() > DECISIVE { value - value.signum() * ply as Value } else { value }
}
