//! Checks a proof. `docs/proofs.md` gives the conditions on each kind of step, with their
//! arguments.
//!
//! `claims` starts the threads for each claim. On each, `positions` plays the steps about positions
//! through the referee. It hands over to `threats`, which works out the zones of a win, to
//! `blocking`, which sees only a family of lines, and under gravity to `follow`. `walk` is how they share the work.

mod blocking;
mod board;
mod claims;
mod family;
mod flaw;
mod follow;
mod lines;
mod memory;
mod positions;
mod threats;
mod walk;
mod zones;

pub(crate) use claims::check;
