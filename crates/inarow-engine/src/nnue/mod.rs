//! The engine with a network that is updated stone by stone: for five in a row under any rule for what
//! wins, and for Connect6.
//!
//! | Module | Job |
//! |---|---|
//! | `code`, `shapes`, `patterns`, `combinations` | What lies on the lines through an empty cell, and what a stone would make of them |
//! | `lines`, `threat_counts`, `board` | The board, which keeps those up to date |
//! | `five`, `fours`, `six`, `moves` | The threats of each game, and the moves that they leave |
//! | `graph`, `network`, `head`, `integers`, `evaluator` | The network: its inputs, its weights, and its pass |
//! | `node`, `search`, `children`, `tuning` | Alpha-beta |
//! | `training` | Self-play, and the losses |

mod board;
mod children;
mod code;
mod combinations;
mod evaluator;
mod five;
mod fours;
mod graph;
mod head;
mod integers;
mod lines;
mod moves;
mod network;
mod node;
mod patterns;
mod search;
mod shapes;
mod six;
#[cfg(test)]
mod tests;
mod threat_counts;
#[cfg(any(test, feature = "training"))]
mod training;
mod tuning;

#[cfg(any(test, feature = "training"))]
pub use training::model::train_network;

pub use network::Kind;
pub(crate) use network::Network;
pub use patterns::Family;
pub(crate) use search::NetworkSearch;
