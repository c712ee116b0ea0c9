//! Keyword arguments as the options of a search. They are SHP's keys, read by SHP's parser.

use hexabang_engine::SearchOptions;
use hexabang_protocol::{SearchKey, Verb};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
    types::PyDict,
};

use crate::errors::raise;

/// A limit of `None` counts as absent.
pub(crate) fn options(verb: Verb, limits: Option<&Bound<'_, PyDict>>) -> PyResult<SearchOptions> {
    let keys = || verb.keys().filter_map(SearchKey::named);
    let mut options = SearchOptions::default();
    for (name, value) in limits.into_iter().flatten() {
        let name: String = name.extract()?;
        let key = keys().find(|key| key.name() == name).ok_or_else(|| {
            let known: Vec<&str> = keys().map(SearchKey::name).collect();
            raise::<PyTypeError>(format!("{name:?} is none of the limits {}", known.join(", ")))
        })?;
        if !value.is_none() {
            let value = if key == SearchKey::Seed { drawn_if_random(value)? } else { value };
            key.set(&mut options, &value.str()?.to_cow()?)
                .map_err(|why| raise::<PyValueError>(why.text()))?;
        }
    }
    Ok(options)
}

/// The system draws the seed. The parser's generator is copied by a fork, so every worker would draw the same.
fn drawn_if_random(seed: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    /// As in SHP.
    const BITS: u32 = 53;
    if seed.str()?.to_cow()?.eq_ignore_ascii_case("random") {
        return seed.py().import("secrets")?.call_method1("randbits", (BITS,));
    }
    Ok(seed)
}
