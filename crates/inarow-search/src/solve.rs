//! Chooses the search that answers a question.

use crate::checkpoint::question;
use crate::distance;
use crate::gravity::GravitySolver;
use crate::limits::{LimitsExt, check_size};
use crate::output::Output;
use crate::question::{Solution, SolveOptions, Threats};
use crate::quiet::Advisers;
use crate::solver::{Family, Solver};
use crate::threat;
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Error, Position, Value};

/// Finds the value of a position. Its proof goes to `output`, whatever the options say.
pub fn solve(
    position: &Position,
    options: &SolveOptions,
    advisers: Option<Box<dyn Advisers>>,
    gravity: &mut GravitySolver,
    output: Output,
) -> Result<Solution, Error> {
    check_size(&position.rules())?;

    let implied = options.shortest.then_some(Threats::Vcf);
    let Some(threats) = options.threats.or(implied) else {
        if position.rules().has_gravity() {
            return gravity.solve(position, options, output);
        }
        // Its table would take memory beside the new one.
        *gravity = GravitySolver::default();
        return solve_exactly(position, options, advisers, output);
    };
    if options.all {
        return Err(Error::syntax("a threat search gives no value for every move"));
    }
    if options.distance {
        return Err(Error::syntax("a threat search gives no distance"));
    }
    if options.checkpoint.is_some() {
        return Err(Error::syntax("a threat search has no checkpoint"));
    }
    if options.shortest && threats == Threats::Vct {
        return Err(Error::syntax("the shortest win is sought by vcf, not vct"));
    }
    threat::solve(position, threats, options, output)
}

fn solve_exactly(
    position: &Position,
    options: &SolveOptions,
    advisers: Option<Box<dyn Advisers>>,
    output: Output,
) -> Result<Solution, Error> {
    // A later run may want the proof.
    let records_steps = output.is_wanted() || options.checkpoint.is_some();
    let mut solver = Solver::new(position, &options.limits, advisers, records_steps);
    let turn = position.mover();

    let mut family = Family::new(position, options.all);
    if let Some(path) = &options.checkpoint {
        solver.resume(path, question(position, options.all), &mut family.problems)?;
    }
    solver.settle_family(&mut family);
    solver.close_checkpoint()?;
    let stopped_by = (!family.is_solved()).then(|| solver.control().stop_reason());

    let root = family.root();
    let (at_least, at_most) = root.bounds(turn);
    // Strategy stealing shows that A cannot lose, but not by which move.
    let has_safe_move = at_least != Value::Loss && !Theorems::strategy_stealing(position);
    let variation =
        if root.is_solved() || has_safe_move { solver.variation(root) } else { Vec::new() };

    let mut solution = Solution::unknown(turn);
    (solution.value, solution.at_least, solution.at_most) = (root.value(turn), at_least, at_most);
    (solution.variation, solution.options) = (variation, family.values());
    solution.stopped_by = stopped_by;
    if options.distance {
        distance::add(position, &mut solution, solver.control(), options.limits.bytes());
    }
    solution.nodes = solver.control().nodes();

    let started = solver.control().started;
    solution.proof = solver.certify(root, output)?;
    solution.time = started.elapsed();
    Ok(solution)
}
