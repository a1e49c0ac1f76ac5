//! Chooses the search that answers a question.

use crate::limits::check_size;
use crate::question::{Solution, SolveOptions, Threats};
use crate::{solver, threat};
use inarow_game::prelude::*;
use inarow_game::{Error, Position};

/// Finds the value of a position on a board up to 32×32. At a limit it says `Value::Unknown`.
///
/// ```
/// # mod inarow { pub use inarow_game::*; pub use inarow_proof::*; pub use inarow_search::*; }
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
    check_size(&position.rules())?;
    match (options.threats.or(options.shortest.then_some(Threats::Vcf)), options.all) {
        (None, _) => Ok(solver::solve(position, options)),
        (_, true) => Err(Error::syntax("a threat search gives no value for every move")),
        (Some(Threats::Vct), _) if options.shortest => {
            Err(Error::syntax("the shortest win is sought by vcf, not vct"))
        }
        (Some(kind), _) => Ok(threat::solve(position, kind, options)),
    }
}
