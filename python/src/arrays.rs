//! Positions and moves as numbers, for learners.

use hexabang_engine::{Cell, Game, Move, Rules, Side, variant::Placement};
use pyo3::{intern, prelude::*, sync::PyOnceLock, types::PyByteArray};

use crate::errors::{BadGame, raise};

/// A numbering of every move of a game: the columns, or else the cells row by row and then any pass.
pub(crate) struct Actions {
    rules: Rules,
    width: usize,
    places: usize,
    has_pass: bool,
}

impl Actions {
    pub(crate) fn of(rules: Rules) -> PyResult<Actions> {
        let (width, height) = dimensions(rules)?;
        let (places, has_pass) = match rules.description().placement {
            Placement::Anywhere | Placement::Touching { .. } => {
                (width * height, rules.description().has_fouls)
            }
            Placement::Falling => (width, false),
            Placement::Flanking => (width * height, true),
        };
        Ok(Actions { rules, width, places, has_pass })
    }

    pub(crate) fn count(&self) -> usize {
        self.places + usize::from(self.has_pass)
    }

    pub(crate) fn number(&self, mv: Move) -> Option<usize> {
        let number = match mv {
            Move::Place(cell) if self.rules.contains(cell) => cell.y as usize * self.width + cell.x as usize,
            Move::Drop(column) => column.into(),
            _ => self.places,
        };
        (self.move_numbered(number) == Some(mv)).then_some(number)
    }

    pub(crate) fn move_numbered(&self, number: usize) -> Option<Move> {
        if number < self.places {
            Some(self.rules.move_at(Cell::new((number % self.width) as i32, (number / self.width) as i32)))
        } else {
            (number < self.count()).then_some(Move::Pass)
        }
    }
}

pub(crate) fn observation<'py>(py: Python<'py>, game: &Game, side: Side) -> PyResult<Bound<'py, PyAny>> {
    let (width, height) = dimensions(game.rules())?;
    let mut planes = vec![0; height * width * 2];
    for (Cell { x, y }, owner) in game.stones() {
        planes[(y as usize * width + x as usize) * 2 + usize::from(owner != side)] = 1;
    }
    array(py, &planes)?.call_method1(intern!(py, "reshape"), (height, width, 2))
}

pub(crate) fn action_mask<'py>(py: Python<'py>, game: &Game) -> PyResult<Bound<'py, PyAny>> {
    let actions = Actions::of(game.rules())?;
    let mut mask = vec![0; actions.count()];
    game.legal_moves().into_iter().filter_map(|mv| actions.number(mv)).for_each(|action| mask[action] = 1);
    array(py, &mask)
}

fn dimensions(rules: Rules) -> PyResult<(usize, usize)> {
    let (width, height) =
        rules.dimensions().ok_or_else(|| raise::<BadGame>("the unbounded board does not fit an array"))?;
    Ok((width as usize, height as usize))
}

/// NumPy is imported only when it is first needed, since that takes longer than all the rest.
fn array<'py>(py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    static FROM_BUFFER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    FROM_BUFFER.import(py, "numpy", "frombuffer")?.call1((PyByteArray::new(py, bytes), intern!(py, "int8")))
}
