//! The engine's part in an opening protocol.

pub mod balance;
mod decide;

pub use decide::decide;
