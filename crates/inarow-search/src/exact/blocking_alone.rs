//! The Maker–Breaker game of a position by itself, as a search in many jobs needs it.

use super::cover::Matching;
use super::maker_maker::{blocking_applies, solve_by_blocking};
use super::move_picker::{self, BreakerMoves, HOPELESS, Picked, RatedMove};
use super::node::Node;
use super::reordering;
use super::worker::Worker;
use inarow_base::budget::Stopped;
use inarow_base::portable;
use inarow_game::Cell;
use inarow_proof::Step;

/// nodes of a search = NODES_PER_STEP * the guide's guess at the steps of its proof.
const NODES_PER_STEP: f32 = 12.0;

/// How the defender blocks every line.
pub(crate) struct Blocked {
    /// A `breaker` step.
    pub step: Step,
    /// The defender's move, if it is to move. Only then does the `zone` say anything.
    pub answer: Option<Cell>,
    pub zone: Vec<Cell>,
}

fn applies<const N: usize>(worker: &Worker<'_, N>, node: &Node<'_, N>) -> bool {
    blocking_applies(worker, node.turn) && !node.lines_of(worker.attacker).is_empty()
}

/// `None` if blocking fails, or proves nothing here.
pub(super) fn solve<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
) -> Result<Option<Blocked>, Stopped> {
    if !applies(worker, node) {
        return Ok(None);
    }
    let verdict = solve_by_blocking(worker, node)?;
    let cell = |number| worker.numbering.cell(number);
    Ok((!verdict.attacker_wins).then(|| Blocked {
        step: verdict.step,
        answer: verdict.best().map(cell),
        zone: (verdict.zone & node.empty).map(cell).collect(),
    }))
}

/// The answers of the defender, who is to move, in the order in which the search would try them. Each
/// has a guess at the nodes of its search, if the guide has one. A `closer_look` may change the first.
pub(super) fn rate_answers<const N: usize>(
    worker: &mut Worker<'_, N>,
    node: &Node<'_, N>,
    closer_look: bool,
) -> Result<Vec<(Cell, Option<f32>)>, Stopped> {
    if !applies(worker, node) {
        return Ok(Vec::new());
    }
    let (lines, mut options) = (node.lines_of(worker.attacker), BreakerMoves::default());
    if let Picked::Covered(answer) =
        worker.picker.pick(lines, &Matching::default(), &mut options)?
    {
        return Ok(vec![(worker.numbering.cell(answer), Some(NODES_PER_STEP))]);
    } else if closer_look {
        reordering::look_ahead(worker, lines, &mut options)?;
    }

    let rated = |&RatedMove { cell, size, .. }: &RatedMove| {
        let has_guess = move_picker::is_guided(lines) && size < HOPELESS;
        (worker.numbering.cell(cell), has_guess.then(|| NODES_PER_STEP * portable::exp(size)))
    };
    Ok(options.answers.iter().map(rated).collect())
}
