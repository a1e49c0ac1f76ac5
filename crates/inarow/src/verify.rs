//! Checks a certificate within the limits that the searches take too.

use inarow_base::budget::Budget;
use inarow_game::Error;
use inarow_proof::{Part, Verified, verify_within};
use inarow_search::Limits;
use std::io::Read;
use std::path::Path;

/// What [`verify_with`] may use.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// Time, nodes, memory and threads. A node is a visit to a step.
    pub limits: Limits,
}

/// Like [`verify`](crate::verify()), with a choice of memory and threads, and a way to follow the
/// check and to stop it. The steps that do not fit in memory go to a temporary file.
///
/// An error of the kind [`Limit`](crate::ErrorKind::Limit) or [`Io`](crate::ErrorKind::Io) leaves
/// open whether the certificate is right.
///
/// ```
/// use inarow::{Position, SolveOptions, Value, VerifyOptions, solve, verify_with};
///
/// let mut question = SolveOptions::default();
/// question.proof = true;
/// let proof = solve(&Position::new("4,4,3".parse()?), &question)?.proof.unwrap();
///
/// let mut options = VerifyOptions::default();
/// (options.limits.threads, options.limits.memory_mib) = (2, 64);
/// assert_eq!(verify_with(proof.as_bytes(), &options)?.value, Value::Win);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn verify_with(certificate: impl Read, options: &VerifyOptions) -> Result<Verified, Error> {
    verify_within(certificate, &Budget::new(&options.limits))
}

/// Like [`verify_with`], for a proof in parts: checks each file that is needed, one at a time, and
/// that they fit. An error names the part that is missing, damaged or for another position.
pub fn verify_folder(folder: impl AsRef<Path>, options: &VerifyOptions) -> Result<Verified, Error> {
    inarow_proof::verify_folder(folder.as_ref(), &Budget::new(&options.limits))
}

/// Checks one file of a proof in parts. What it claims holds only if its [`Part::needs`] are met.
pub fn verify_part(certificate: impl Read, options: &VerifyOptions) -> Result<Part, Error> {
    inarow_proof::verify_part(certificate, &Budget::new(&options.limits))
}
