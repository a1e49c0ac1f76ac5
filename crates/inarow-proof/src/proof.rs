//! A certificate that has been read, but not yet checked.

use crate::finished::Finished;
use crate::format::Claim;
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Player, Position, Value};
use std::io;

/// The error for a certificate that is malformed, or proves nothing.
pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Proof, message)
}

/// The error for steps that the temporary file has lost, which is no fault of the certificate.
pub(crate) fn lost(error: io::Error) -> Error {
    Error::new(ErrorKind::Io, error.to_string())
}

/// What a certificate is about.
pub(crate) struct Header {
    pub position: Position,
    /// The side that `value` is for, and its stones left. A position that is over has forgotten them.
    pub turn: Player,
    pub left: u32,
    pub value: Value,
}

pub(crate) struct Proof {
    pub header: Header,
    pub claims: Vec<Claim>,
    /// Each has its number in the text, and the form of its kind.
    pub steps: Finished,
    /// The cells and numbers in all steps.
    pub token_count: u64,
}
