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
//! | `forcing`, `reduction`, `pairing` | What decides a Maker–Breaker game without search |
//! | `ordering` | Which moves are tried, and in which order |
//! | `worker`, `recorder` | A thread's state, and the steps of a proof |
//! | `lines`, `numbering`, `per_cell`, `verdict` | Positions, cells and results |
//!
//! Sets of cells have `N` words. `docs/proofs.md` argues each shortcut in full.

mod forcing;
mod lines;
mod maker_breaker;
mod maker_maker;
mod numbering;
mod ordering;
mod pairing;
mod per_cell;
mod prover;
mod recorder;
mod reduction;
mod verdict;
mod worker;

pub(crate) use prover::{Answer, Prover, prover};
