//! Python's values as JSON, in which the library reads moves, boards and records.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple,
};
use std::io::Write;

/// Far more than any record has. It also ends a list that holds itself.
const MOST_DEPTH: usize = 200;

/// NumPy's arrays and numbers, and any iterable with an order, pass too.
#[pyfunction]
pub fn to_json(value: &Bound<PyAny>) -> PyResult<String> {
    let mut text = Vec::new();
    write(value, 0, &mut text)?;
    Ok(String::from_utf8(text)?)
}

fn write(value: &Bound<PyAny>, depth: usize, out: &mut Vec<u8>) -> PyResult<()> {
    let py = value.py();
    if depth > MOST_DEPTH {
        return Err(PyValueError::new_err(format!("the value is nested over {MOST_DEPTH} deep")));
    }
    if value.is_none() {
        out.extend(b"null");
    } else if let Ok(flag) = value.cast::<PyBool>() {
        write!(out, "{}", flag.is_true())?;
    } else if let Ok(text) = value.cast::<PyString>() {
        write_text(text, out)?;
    } else if value.is_instance_of::<PyInt>() {
        match value.extract::<i64>() {
            Ok(number) => write!(out, "{number}")?,
            Err(_) => write!(out, "{}", value.str()?)?,
        }
    } else if let Ok(number) = value.cast::<PyFloat>() {
        write!(out, "{:?}", number.value())?;
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        write_each(value.try_iter()?, *b"[]", out, |item, out| write(&item?, depth + 1, out))?;
    } else if let Ok(fields) = value.cast::<PyDict>() {
        write_each(fields.copy()?.iter(), *b"{}", out, |(key, item), out| {
            write_text(&key.str()?, out)?;
            out.push(b':');
            write(&item, depth + 1, out)
        })?;
    } else if let Some(to_list) = value.getattr_opt(intern!(py, "tolist"))? {
        write(&to_list.call0()?, depth + 1, out)?;
    } else if is_ordered_iterable(value)? {
        write(&py.get_type::<PyList>().call1((value,))?, depth + 1, out)?;
    } else {
        let message = format!("{} is not a move or a list of moves", value.repr()?);
        return Err(PyTypeError::new_err(message));
    }
    Ok(())
}

fn is_ordered_iterable(value: &Bound<PyAny>) -> PyResult<bool> {
    let is_set = value.is_instance_of::<PySet>() || value.is_instance_of::<PyFrozenSet>();
    Ok(!is_set && !value.is_instance_of::<PyBytes>() && value.hasattr("__iter__")?)
}

fn write_text(text: &Bound<PyString>, out: &mut Vec<u8>) -> std::io::Result<()> {
    Ok(serde_json::to_writer(out, &text.to_string_lossy())?)
}

fn write_each<T>(
    items: impl Iterator<Item = T>,
    [open, close]: [u8; 2],
    out: &mut Vec<u8>,
    write_item: impl Fn(T, &mut Vec<u8>) -> PyResult<()>,
) -> PyResult<()> {
    out.push(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write_item(item, out)?;
    }
    out.push(close);
    Ok(())
}
