//! Game trees: a game with its variations, and what is noted on each position.
//!
//! A tree holds SGF's properties as the file spells them, so that writing it loses nothing.

mod markup;
pub(crate) mod nodes;
pub(crate) mod point;
pub(crate) mod property;
pub(crate) mod text;
mod values;

pub use markup::Mark;
pub use nodes::{Node, Tree};
