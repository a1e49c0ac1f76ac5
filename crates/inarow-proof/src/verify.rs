//! The checker, as users call it.

use crate::check::claims;
use crate::parse;
use crate::proof::Header;
use inarow_base::budget::Budget;
use inarow_base::limits::Limits;
use inarow_game::{Error, Player, Position, Value};
use std::io::Read;

/// What a valid certificate proves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The position, with its rules.
    pub position: Position,
    /// The side that `value` is for.
    pub turn: Player,
    /// The stones left in that side's turn, as the certificate states them.
    pub left: u32,
    /// A win, a draw or a loss.
    pub value: Value,
    /// How many steps the certificate has.
    pub steps: usize,
}

/// Checks a certificate from `solve`, with no search. The error names the first step that fails.
/// It uses one thread and up to 1024 MiB; `verify_with` takes other limits.
///
/// ```
/// # mod inarow { pub use inarow_game::*; pub use inarow_proof::*; }
/// use inarow::{Value, verify};
///
/// let fork = "inarow-proof 1
///     game tictactoe:3
///     a a1 a2 b1
///     b b2 c2
///     turn B 1
///     value loss
///     play c1 0
///     block a3 1
///     wins A 2
///     end";
/// assert_eq!(verify(fork.as_bytes())?.value, Value::Loss);
/// assert!(verify(fork.replace("play c1", "play c3").as_bytes()).is_err());
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn verify(certificate: impl Read) -> Result<Verified, Error> {
    verify_within(certificate, &Budget::new(&Limits::default()))
}

/// Like [`verify`], within `budget`.
pub fn verify_within(certificate: impl Read, budget: &Budget) -> Result<Verified, Error> {
    let proof = parse::read(certificate, budget)?;
    claims::check(&proof, budget)?;

    let Header { position, turn, left, value } = proof.header;
    Ok(Verified { position, turn, left, value, steps: proof.steps.count() })
}
