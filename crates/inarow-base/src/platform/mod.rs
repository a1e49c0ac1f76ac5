//! All that the library asks of the system, apart from reading the files that a user names.
//!
//! WebAssembly has one thread, no mapped memory and no files, and the standard library's clock panics
//! there. Whatever uses only this module runs there too; `inarow/tests/all/layers.rs` sees to that.

mod files;
mod pages;
pub mod threads;

pub use files::{TempPath, draft_for, temporary_file, temporary_place, write_whole};
pub use pages::{Pages, prefer_huge_pages};
/// The standard library's `Instant`, or as WebAssembly one that reads `performance.now()`.
pub use web_time::Instant;
