//! The other side of a puzzle, for someone who tries to solve it.

use inarow_base::budget::Budget;
use inarow_game::prelude::*;
use inarow_game::{Cell, Error, Position};
use inarow_search::solver::{Id, Question, ShortWin, Solver, Style};
use inarow_search::{Limits, StopReason, check_size};

/// What the defender makes of the attacker's move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The attacker still wins in time. This is the fastest win against the longest defence, a stone
    /// at a time, starting with the defender's move.
    Loses(Vec<Cell>),
    /// After this move of the defender, the attacker has no win in time.
    Refutes(Vec<Cell>),
    /// A limit came first.
    Unknown(StopReason),
}

/// Defends `position`, in which the attacker has just moved and must win in `moves_left` more.
///
/// ```
/// use inarow::puzzles::{Reply, reply};
/// use inarow::{Limits, Position, Rules};
///
/// let mut position = Position::new(Rules::default());
/// for cell in ["a1", "b2", "c3", "a3", "b1"] {
///     position.play(position.cell(cell)?)?;
/// }
/// let refutation = Reply::Refutes(vec![position.cell("c1")?]);
/// assert_eq!(reply(&position, 1, &Limits::default())?, refutation);
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn reply(position: &Position, moves_left: u32, limits: &Limits) -> Result<Reply, Error> {
    check_size(&position.rules())?;
    let Some(defender) = position.turn() else {
        return Err(Error::syntax("the game is over, so there is no reply"));
    };
    let budget = Budget::new(limits);
    let mut solver = Solver::new(position, None, budget.bytes);
    solver.answer(&[Question::length(Id::ROOT, defender.other(), moves_left, Style::Any)], &budget);
    Ok(match solver[Id::ROOT].short_win() {
        Some(ShortWin::Exactly { line, .. }) => Reply::Loses(line.clone()),
        Some(ShortWin::None { defence }) => Reply::Refutes(defence.clone()),
        _ => Reply::Unknown(budget.stop_reason()),
    })
}
