//! A certificate that has been read, but not yet checked.

use crate::finished::Finished;
use crate::format::Claim;
use crate::needs::Needs;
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
    pub needs: Needs,
}

impl Proof {
    /// Fails unless it states a value, and shows that with no other file.
    pub fn require_whole(&self) -> Result<(), Error> {
        if self.needs.step_count() > 0 {
            return Err(invalid("it is one file of a proof in parts: give their folder"));
        }
        self.require_value()
    }

    pub fn require_value(&self) -> Result<(), Error> {
        if self.header.value == Value::Unknown {
            return Err(invalid("it states no value, as only a part of a proof may"));
        }
        Ok(())
    }
}
