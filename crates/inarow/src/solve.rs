//! The solver, with the engine as its adviser.

use inarow_engine::EngineAdvisers;
use inarow_game::{Error, Position};
use inarow_search::quiet::Advisers;
use inarow_search::{Output, Solution, SolveOptions};
use std::io::Write;

/// Finds the value of a position on a board up to 32×32. At a limit it says `Value::Unknown`.
///
/// ```
/// use inarow::{Position, SolveOptions, Value, solve, verify};
///
/// let mut options = SolveOptions::default();
/// options.proof = true;
/// let solution = solve(&Position::new("4,4,3".parse()?), &options)?;
/// assert_eq!(solution.value, Value::Win);
/// assert_eq!(verify(solution.proof.unwrap().as_bytes())?.value, Value::Win);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn solve(position: &Position, options: &SolveOptions) -> Result<Solution, Error> {
    let output = if options.proof { Output::Text } else { Output::Nowhere };
    inarow_search::solve(position, options, advisers(), output)
}

/// Like [`solve`], but streams the certificate to `out`, so that it need not fit in memory. Nothing
/// is written unless the value is a win, a draw or a loss. `options.proof` is ignored.
///
/// ```
/// use inarow::{Position, SolveOptions, Value, prove, verify};
///
/// let mut proof = Vec::new();
/// prove(&Position::new("4,4,4".parse()?), &SolveOptions::default(), &mut proof)?;
/// assert_eq!(verify(&proof[..])?.value, Value::Draw);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn prove(
    position: &Position,
    options: &SolveOptions,
    mut out: impl Write,
) -> Result<Solution, Error> {
    inarow_search::solve(position, options, advisers(), Output::Stream(&mut out))
}

pub(crate) fn advisers() -> Option<Box<dyn Advisers>> {
    Some(Box::new(EngineAdvisers::default()))
}
