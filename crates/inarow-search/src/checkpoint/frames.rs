//! What the frames of a checkpoint say, in the encoding of `postcard`. A change to a type that they
//! hold needs a new version.

use inarow_proof::{Kind, Token};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub enum Frame<'a> {
    /// The next steps of the proof.
    Steps(Vec<(Kind, Vec<Token>)>),
    Verdicts(Vec<SavedVerdict>),
    /// All that is known about one problem. It replaces those of that number with a lower `serial`.
    Problem {
        number: usize,
        serial: u64,
        state: &'a [u8],
    },
}

/// An entry of the exact search's table.
#[derive(Serialize, Deserialize)]
pub struct SavedVerdict {
    /// As bytes, which take less room than varints for a hash.
    pub key: [[u8; 8]; 2],
    pub data: u64,
    pub zone: Vec<u64>,
    pub work: u64,
}
