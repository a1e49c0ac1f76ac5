//! Plays by a proof. The arguments in `docs/proofs.md` say how, step by step.
//!
//! A `follower` goes through the steps on an imagined board, whose cells stand for real ones by
//! `renaming`. The steps about positions end in `replies`, which need no board, and take in those
//! about `blocking`. A proof does not state its zones, so `book` has the checker work them out.
//! `lengths` says how long a win may take, `chapters` reads the parts of a proof as they are needed,
//! and `playbook` keeps the games that were followed.

mod blocking;
mod book;
mod chapters;
mod follower;
mod lengths;
mod playbook;
mod renaming;
mod replies;

pub use follower::Outlook;
pub use lengths::WinKind;
pub use playbook::Playbook;
