//! Exact search: can the attacker force a win?
//!
//! A position is its live lines, each the set of cells that a player still needs. The real game, in
//! which both sides make lines, is `maker_maker`. At each node it first asks `maker_breaker`
//! whether the defender can stop every line without making threats of its own: that game has far
//! stronger shortcuts, and most draws lie in it.
//!
//! | Module | Job |
//! |---|---|
//! | `prover` | Sets up an attempt, and runs its threads |
//! | `maker_maker`, `maker_breaker` | The two depth-first searches |
//! | `blocking_alone` | The Maker–Breaker game by itself, for a search in many jobs |
//! | `forcing`, `reduction`, `cover` | What decides a Maker–Breaker game without search |
//! | `pairings`, `foul_free` | The same for Renju's first player, and for several stones a turn |
//! | `move_picker`, `reordering`, `ordering` | Which moves are tried, and in which order |
//! | `guide`, `training` | The network that orders Breaker's moves, and its trainer |
//! | `worker`, `pool`, `recorder` | A thread's state and buffers, and the steps of a proof |
//! | `node`, `lines`, `windows`, `numbering`, `per_cell`, `verdict` | Positions, cells and results |
//!
//! Sets of cells have `N` words. `docs/proofs.md` argues each shortcut in full.

mod blocking_alone;
mod cover;
mod forcing;
mod foul_free;
mod guide;
mod lines;
mod maker_breaker;
mod maker_maker;
mod move_picker;
mod node;
mod numbering;
mod ordering;
mod pairings;
mod per_cell;
mod pool;
mod prover;
mod recorder;
mod reduction;
mod reordering;
#[cfg(any(test, feature = "training"))]
mod training;
mod verdict;
mod windows;
mod worker;

pub(crate) use blocking_alone::Blocked;
pub(crate) use prover::{Decision, Prover, prover};
#[cfg(any(test, feature = "training"))]
pub use training::model::GuideModel;
