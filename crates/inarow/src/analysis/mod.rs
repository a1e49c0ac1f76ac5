//! What should I play here? The engine ranks the moves, and the solver proves what it can.

mod defences;
mod lines;
mod report;
mod schedule;
mod stages;
mod tree;

pub use report::{AnalyseOptions, Analysis, Line};
pub use tree::{Places, TreeAnalysis, analyse_tree};

use inarow_engine::Engine;
use inarow_game::{Error, Position};
use inarow_search::check_size;

/// Finds the best moves of a position on a board up to 32×32.
///
/// ```
/// use inarow::{AnalyseOptions, Cell, Position, Rules, Value, analyse};
///
/// let mut position = Position::new(Rules::default());
/// position.play((0, 0))?;
/// let best = &analyse(&position, &AnalyseOptions::default())?.lines[0];
/// assert_eq!((best.cell, best.value), (Cell::new(1, 1), Some(Value::Draw)));
/// # Ok::<(), inarow::Error>(())
/// ```
pub fn analyse(position: &Position, options: &AnalyseOptions) -> Result<Analysis, Error> {
    analyse_with(&mut Engine::new(Engine::FULL_STRENGTH, 0), position, options, |_| {})
}

/// Like [`analyse`], with an engine that keeps what it learns for related positions. `report` gets
/// each depth as it is finished.
pub fn analyse_with(
    engine: &mut Engine,
    position: &Position,
    options: &AnalyseOptions,
    mut report: impl FnMut(&Analysis),
) -> Result<Analysis, Error> {
    check_size(&position.rules())?;
    stages::analyse(engine, position, options, &mut report)
}
