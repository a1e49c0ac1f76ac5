//! Checks a proof. `docs/proofs.md` gives the conditions on each kind of step, with their
//! arguments.
//!
//! `claims` starts a check for each claim. `positions` plays the steps about positions through the
//! referee, and hands over to `blocking`, which sees only a family of lines.

mod blocking;
mod claims;
mod context;
mod family;
mod flaw;
mod positions;

pub(crate) use claims::check;
