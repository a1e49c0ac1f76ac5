//! The library's errors as Python's exceptions.

use inarow::{ErrorKind, Hint, Rules};
use pyo3::exceptions::{PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use std::ffi::CString;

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
        | ErrorKind::Opening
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

/// The same, for a call that makes a batch. Its limits are those of memory.
pub fn raise_for_batch(error: inarow::Error) -> PyErr {
    if error.kind() == ErrorKind::Limit {
        TooLarge::new_err(error.to_string())
    } else {
        raise(error)
    }
}

pyo3::import_exception!(inarow._errors, TooLarge);

/// An error on a thread that must not ask for the GIL, as Python may be gone by then.
pub enum Fault {
    Library(inarow::Error),
    Batch(inarow::Error),
    Python(PyErr),
}

impl From<inarow::Error> for Fault {
    fn from(error: inarow::Error) -> Fault {
        Fault::Library(error)
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Fault {
        Fault::Python(error)
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> PyErr {
        match fault {
            Fault::Library(error) => raise(error),
            Fault::Batch(error) => raise_for_batch(error),
            Fault::Python(error) => error,
        }
    }
}

pub fn parse<T: std::str::FromStr<Err = inarow::Error>>(text: Option<&str>) -> PyResult<Option<T>> {
    text.map(str::parse).transpose().map_err(raise)
}

/// The rules of a spec, with a warning if it may not mean what its author did.
pub fn rules(spec: &str) -> PyResult<Rules> {
    let rules: Rules = spec.parse().map_err(raise)?;
    if let Some(warning) = rules.warning() {
        warn(&warning)?;
    }
    Ok(rules)
}

/// A `UserWarning`, at the line that called the package.
pub fn warn(message: &str) -> PyResult<()> {
    let message = CString::new(inarow::printable(message))?;
    Python::attach(|py| PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 2))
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
        Some(Hint::ZeroBased) => "; if the numbers count from 0, pass zero_based=True",
        Some(Hint::Form) => ": give a diagram as `board`, or name the format with format=",
        Some(Hint::Encoding) => "; name the file's encoding with encoding=",
        Some(Hint::Variations) => "; variations=True reads every line",
        _ => "",
    }
}
