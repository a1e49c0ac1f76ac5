//! The checker, as users call it.

use crate::{check, parse};
use inarow_base::threads;
use inarow_game::{Error, Player, Position, Value};
use std::io::Read;

/// The checker recurses once or twice for each move, and a game may have 1,024.
const STACK_BYTES: usize = 256 << 20;

/// What a valid certificate proves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The position, with its rules.
    pub position: Position,
    /// The side that `value` is for.
    pub turn: Player,
    /// A win, a draw or a loss.
    pub value: Value,
    /// How many steps the certificate has.
    pub steps: usize,
}

/// Checks a certificate from `solve`, with no search. The error names the first step that fails.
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
    let proof = parse::read(certificate)?;
    threads::with_stack(1, STACK_BYTES, || check::check(&proof)).remove(0)?;

    let steps = proof.step_count();
    Ok(Verified { position: proof.position, turn: proof.turn, value: proof.value, steps })
}
