//! The library's errors as Python's exceptions.

use inarow::{ErrorKind, Hint};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    inarow,
    IllegalMove,
    PyValueError,
    "A move that the rules refuse. `reason` names the rule."
);

/// The exception for an error, with the command line's `reason`.
pub fn raise(error: inarow::Error) -> PyErr {
    let exception = match error.kind() {
        ErrorKind::Occupied
        | ErrorKind::Floating
        | ErrorKind::OffBoard
        | ErrorKind::AfterEnd
        | ErrorKind::OutOfTurn => IllegalMove::new_err(explained(&error)),
        ErrorKind::Io => PyOSError::new_err(explained(&error)),
        _ => PyValueError::new_err(explained(&error)),
    };
    Python::attach(|py| exception.value(py).setattr("reason", error.kind().as_str()))
        .err()
        .unwrap_or(exception)
}

pub fn parse<T: std::str::FromStr<Err = inarow::Error>>(text: Option<&str>) -> PyResult<Option<T>> {
    text.map(str::parse).transpose().map_err(raise)
}

/// The library's message, with the argument that might put it right.
pub fn explained(error: &inarow::Error) -> String {
    format!("{error}{}", advice(error.hint()))
}

pub fn advice(hint: Option<Hint>) -> &'static str {
    match hint {
        Some(Hint::Board) => "; for another board, name it with game=",
        Some(Hint::Rule) => ": name the rule with game=",
        Some(Hint::ForceGame) => "; force_game= names another",
        Some(Hint::Offsets) => ", or read Gomocup openings with format=\"offsets\"",
        Some(Hint::Encoding) => "; name the file's encoding with encoding=",
        Some(Hint::Variations) => "; variations=True reads every line",
        _ => "",
    }
}
