//! The exact length of a win: a mate search, by iterative deepening.
//!
//! | Module | Job |
//! |---|---|
//! | `horizon` | The stones that are left for the win, and whose they are |
//! | `stones` | The board, and where each side is near a line |
//! | `search` | Can the attacker win within a horizon? |
//! | `answers` | What follows: the length, the line, and whether the first move is the only one |

mod answers;
mod horizon;
mod search;
mod stones;

pub(crate) use answers::Mates;
pub(crate) use search::MateTable;
pub use search::Style;
