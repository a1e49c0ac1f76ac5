//! A proof as a player, as advice, and as a library.

mod advice;
mod library;
mod player;

pub use library::WinLibrary;
pub use player::{Defence, Strategy};
