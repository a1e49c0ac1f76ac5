//! Game records, read from files and written back. Programs use the crate `inarow` instead.

pub mod json;
pub mod record;
pub mod track;

pub use record::{Format, ReadOptions, Reader, Record};
