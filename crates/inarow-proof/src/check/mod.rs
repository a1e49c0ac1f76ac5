//! Checks a proof. `docs/proofs.md` gives the conditions on each kind of step, with their
//! arguments.
//!
//! `claims` starts the threads for each claim. On each, `positions` plays the steps about positions
//! through the referee. It hands over to `threats`, which works out the zones of a win, to
//! `blocking`, which with `cover` sees only a family of lines, to `holding` for
//! the pairings that those do not allow, and under gravity to `follow`. `walk` is how they share the work.

pub(crate) mod blocking;
pub(crate) mod board;
pub(crate) mod claims;
pub(crate) mod cover;
pub(crate) mod family;
pub(crate) mod flaw;
pub(crate) mod follow;
mod holding;
mod lines;
pub(crate) mod memory;
pub(crate) mod positions;
pub(crate) mod threats;
pub(crate) mod walk;
mod zones;
