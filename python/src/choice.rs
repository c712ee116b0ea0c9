//! What a search found, in the same form from the engine inside and from a server.

use hexabang_engine::{Move, Proof, SearchOptions};
use hexabang_protocol::{self as protocol, Analysis};
use pyo3::{prelude::*, types::PyDict};

/// A chosen move. Scores are for the first player, and whatever is not known is None.
#[pyclass(module = "hexabang", frozen, get_all, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Choice {
    r#move: String,
    score: Option<i32>,
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<u128>,
    pv: Vec<String>,
    result: Option<String>,
    plies: Option<u32>,
    discs: Option<i32>,
    lines: Vec<Line>,
    seed: u64,
}

/// One of the ranked moves of a search with `lines`.
#[pyclass(module = "hexabang", frozen, get_all, eq, hash)]
#[derive(Clone, PartialEq, Hash)]
pub(crate) struct Line {
    r#move: String,
    score: Option<i32>,
    bound: Option<String>,
    depth: Option<u32>,
    pv: Vec<String>,
    result: Option<String>,
    plies: Option<u32>,
    discs: Option<i32>,
}

impl Choice {
    pub(crate) fn new(choice: &protocol::Choice, options: &SearchOptions) -> Choice {
        let Analysis { score, depth, nodes, time, ref pv, .. } = choice.analysis;
        let (result, plies, discs) = proven(choice.proof);
        let (score, time) = (score.map(|score| score.0), time.map(|time| time.as_millis()));
        let lines = choice.lines.iter().filter(|_| options.lines > 1).filter_map(Line::new).collect();
        let (r#move, seed) = (choice.best.to_string(), options.seed);
        Choice { r#move, score, depth, nodes, time, pv: written(pv), result, plies, discs, lines, seed }
    }
}

#[pymethods]
impl Choice {
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Recipe<'py>> {
        let names =
            ["move", "score", "depth", "nodes", "time", "pv", "result", "plies", "discs", "lines", "seed"];
        recipe(this.as_any(), &names)
    }

    #[staticmethod]
    fn _restore(state: &Bound<'_, PyAny>) -> PyResult<Self> {
        let lines: Vec<Bound<'_, Line>> = state.get_item("lines")?.extract()?;
        Ok(Choice {
            r#move: state.get_item("move")?.extract()?,
            score: state.get_item("score")?.extract()?,
            depth: state.get_item("depth")?.extract()?,
            nodes: state.get_item("nodes")?.extract()?,
            time: state.get_item("time")?.extract()?,
            pv: state.get_item("pv")?.extract()?,
            result: state.get_item("result")?.extract()?,
            plies: state.get_item("plies")?.extract()?,
            discs: state.get_item("discs")?.extract()?,
            lines: lines.iter().map(|line| line.get().clone()).collect(),
            seed: state.get_item("seed")?.extract()?,
        })
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this.as_any(), &["move", "score", "depth", "nodes", "result", "plies", "discs"])
    }
}

impl Line {
    fn new(line: &Analysis) -> Option<Line> {
        let (result, plies, discs) = proven(line.proof);
        let (score, bound) = (line.score.map(|score| score.0), line.bound.map(|bound| bound.to_string()));
        let r#move = line.pv.first()?.to_string();
        Some(Line { r#move, score, bound, depth: line.depth, pv: written(&line.pv), result, plies, discs })
    }
}

#[pymethods]
impl Line {
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Recipe<'py>> {
        recipe(this.as_any(), &["move", "score", "bound", "depth", "pv", "result", "plies", "discs"])
    }

    #[staticmethod]
    fn _restore(state: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Line {
            r#move: state.get_item("move")?.extract()?,
            score: state.get_item("score")?.extract()?,
            bound: state.get_item("bound")?.extract()?,
            depth: state.get_item("depth")?.extract()?,
            pv: state.get_item("pv")?.extract()?,
            result: state.get_item("result")?.extract()?,
            plies: state.get_item("plies")?.extract()?,
            discs: state.get_item("discs")?.extract()?,
        })
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        describe(this.as_any(), &["move", "score", "bound", "result", "plies", "discs"])
    }
}

fn proven(proof: Option<Proof>) -> (Option<String>, Option<u32>, Option<i32>) {
    proof.map_or_else(Default::default, |proof| (Some(proof.outcome.to_string()), proof.plies, proof.discs))
}

fn written(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// What `pickle` keeps of an object: its class's `_restore`, and the argument for it.
type Recipe<'py> = (Bound<'py, PyAny>, (Bound<'py, PyDict>,));

/// The values are kept by name, so that a later version with more of them can open the pickle.
fn recipe<'py>(object: &Bound<'py, PyAny>, names: &[&str]) -> PyResult<Recipe<'py>> {
    let state = PyDict::new(object.py());
    names.iter().try_for_each(|name| state.set_item(name, object.getattr(name)?))?;
    Ok((object.get_type().getattr("_restore")?, (state,)))
}

/// `Class(name=value, ...)`, without the values that are None.
pub(crate) fn describe(object: &Bound<'_, PyAny>, names: &[&str]) -> PyResult<String> {
    let mut parts = Vec::new();
    for name in names {
        let value = object.getattr(name)?;
        if !value.is_none() {
            parts.push(format!("{name}={}", value.repr()?));
        }
    }
    Ok(format!("{}({})", object.get_type().name()?, parts.join(", ")))
}
