//! What should I play here? The engine ranks the moves, and the solver proves what it can.

mod defences;
mod proofs;
mod report;
mod schedule;
mod stages;

pub use report::{AnalyseOptions, Analysis, Line};

use inarow_engine::Engine;
use inarow_game::{Cell, Error, Position};
use inarow_search::limits::check_size;
use stages::Stages;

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
    let mut stages = Stages::new(position, options);
    let mut moves: Vec<Cell> = position.legal_moves().collect();
    moves.retain(|cell| !options.excluded.contains(cell));

    // Step 1. A quick ranking, so that there is something to show, and to play if it is stopped.
    stages.preview(engine, &moves, &mut report)?;

    // Step 2. The defences, which are what the user has asked about.
    let defences = options.defences.then(|| {
        let found = defences::find(position, &stages.proof_limits(stages.schedule.defences));
        stages.budget.spent_nodes += found.nodes;
        found
    });

    let mut analysis = stages.analysis(Vec::new(), 0);
    if !moves.is_empty() {
        // Step 3. Proofs that narrow the choice.
        stages.prove_early(&moves);
        stages.prove_likely_win(engine, &moves, &mut report)?;
        // Step 4. The engine's ranking.
        let estimate = stages.rank(engine, moves, &mut report)?;
        // Step 5. Proofs about the moves that it likes.
        analysis = stages.prove_late(&estimate);
    }
    (analysis.defences, analysis.unsettled) =
        defences.map(|found| (found.holding, found.unsettled)).unzip();
    Ok(analysis)
}
