//! Analyses that are written into a record's tree.

use crate::job::{Bounds, Job};
use crate::records::Record;
use inarow::{AnalyseOptions, Places};
use pyo3::prelude::*;

/// The record with its notes, and what is wrong with each line that is not legal.
#[pyfunction]
pub fn analyse_tree(
    record: &Record,
    bounds: Bounds,
    lines: usize,
    variations: bool,
) -> PyResult<Job> {
    let (record, places) =
        (record.0.clone(), if variations { Places::Leaves } else { Places::End });
    Job::start(bounds, move |limits| {
        let mut options = AnalyseOptions::default();
        (options.limits, options.lines) = (limits, lines);
        let done = inarow::analyse_tree(&record, places, &options, |_, _| {})?;
        Ok((Record(done.record), done.faults.iter().map(ToString::to_string).collect::<Vec<_>>()))
    })
}
