//! A module for each format, which turns text into a [`Record`](crate::Record). `switch` finds out
//! which of them the next record is in.

mod ccgc;
mod columns;
mod csv;
mod csv_line;
pub(crate) mod cursor;
pub(crate) mod cut;
mod detect;
pub mod diagram;
mod diagram_stream;
mod example;
mod gravity;
pub(crate) mod json;
mod json_stream;
pub(crate) mod lines;
mod offsets;
mod playok;
pub(crate) mod prose;
pub(crate) mod psq;
mod psq_line;
pub(crate) mod remark;
pub(crate) mod renlib;
mod rif;
mod seam;
pub(crate) mod sgf;
pub(crate) mod stated;
pub(crate) mod switch;
mod text;
mod typography;
