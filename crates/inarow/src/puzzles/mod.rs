//! Puzzles from games: short forced wins whose first move is the only one that wins as soon.
//!
//! ```
//! use inarow::puzzles::{Finder, Options, sheet};
//! use inarow::{ReadOptions, Reader};
//!
//! let mut finder = Finder::new(Options::default())?;
//! for record in Reader::from_bytes("a1 b2 c3 a3 b1", ReadOptions::default()) {
//!     finder.add(&record?)?;
//! }
//! let puzzles = finder.puzzles();
//! assert_eq!((puzzles[0].ply, puzzles[0].length, puzzles[0].missed), (5, 2, true));
//! assert!(sheet(&puzzles).starts_with("<!doctype html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A *move* here is a whole turn, which in Connect6 has two stones.

mod finder;
mod options;
mod puzzle;
mod search;
mod sgf;
mod sheet;
mod text;
mod trainer;
mod words;

pub use finder::Finder;
pub use options::Options;
pub use puzzle::{Kind, Pattern, Puzzle};
pub use sheet::sheet;
pub use text::text;
pub use trainer::{Reply, reply};
