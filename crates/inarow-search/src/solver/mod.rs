//! From yes-or-no questions to values, variations and certificates.
//!
//! The solver asks of each player whether it can force a win. The open questions take turns, with
//! twice the nodes each round, so that a hard one never hides an easy one. The table keeps what was
//! solved, so little is done twice. On a large board, each round first seeks a win by threats, and
//! then one with quiet moves.

mod files;
mod means;
mod moves;
mod problem;
mod rounds;
mod schedule;
mod searches;

pub(crate) use moves::Family;
pub use problem::Problem;
pub use searches::Solver;
