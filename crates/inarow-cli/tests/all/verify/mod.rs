//! The checker must refuse damaged and forged proofs, and keep accepting old ones.

mod covers;
mod helpers;
mod limits;
mod mutants;
mod parts;
mod steps;
