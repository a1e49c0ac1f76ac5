//! Certificates of a position's value. Programs use the crate `inarow` instead.
//!
//! `docs/proofs.md` defines the format. The searches record [`Steps`], and write those that a claim
//! needs. [`verify()`] reads and checks them with the referee, and with nothing of the searches:
//! this crate does not depend on them. A [`Playbook`] plays by them.

mod budget;
mod check;
mod finished;
mod folder;
mod form;
mod format;
mod join;
mod needs;
mod page;
mod parse;
mod proof;
mod shelf;
mod steps;
mod strategy;
mod verify;
mod write;

pub use folder::{TOP, write_file};
pub use format::{Claim, Kind, Step, Token};
pub use join::join;
pub use needs::Need;
pub use page::Tokens;
pub use parse::is_certificate;
pub use shelf::Overflow;
pub use steps::{Reader, Steps};
pub use strategy::{Outlook, Playbook, WinKind};
pub use verify::{Part, Verified, verify, verify_folder, verify_part, verify_within};
pub use write::Certificate;
