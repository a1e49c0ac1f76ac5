//! JSON: read as people paste it, and written strictly.

pub(crate) mod format;
pub(crate) mod scan;
pub(crate) mod write;

pub use write::{Object, write_line, write_report};
