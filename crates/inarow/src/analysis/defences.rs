//! What stops this threat? Each move is asked whether it leaves the opponent a win by threats,
//! or under gravity any win.

use crate::sieve::{Sifted, sift, sift_exactly};
use inarow_base::threads;
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Position, Value};
use inarow_proof::Steps;
use inarow_search::control::{Control, Stopped};
use inarow_search::limits::LimitsExt;
use inarow_search::solver::Solver;
use inarow_search::threat::ThreatSearch;
use inarow_search::{Limits, Threats};

#[derive(Default)]
pub(super) struct Defences {
    pub holding: Vec<Cell>,
    pub unsettled: Vec<Cell>,
    pub nodes: u64,
}

pub(super) fn find(position: &Position, limits: &Limits) -> Defences {
    let moves: Vec<Cell> = position.legal_moves().collect();
    if position.rules().has_gravity() {
        let mut solver = Solver::new(position, limits, None, false);
        let Sifted { passed, unsettled } = sift_exactly(&mut solver, position, &moves, Value::Draw);
        return Defences { holding: passed, unsettled, nodes: solver.control().nodes() };
    }
    let count = limits.threads.clamp(1, moves.len().max(1));
    let mut share = limits.clone();
    share.nodes = limits.nodes.map(|nodes| nodes / count as u64);

    let own_moves = |first: usize| moves.iter().copied().skip(first).step_by(count).collect();
    let parts = threads::each((0..count).map(own_moves), |moves: Vec<Cell>| {
        let control = Control::new(&share);
        let bytes = limits.bytes() / count;
        (sift(&moves, &control, |cell| holds(position, cell, &control, bytes)), control.nodes())
    });

    let mut all = Defences::default();
    for (part, nodes) in parts {
        all.holding.extend(part.passed);
        all.unsettled.extend(part.unsettled);
        all.nodes += nodes;
    }
    all.holding.sort_unstable();
    all.unsettled.sort_unstable();
    all
}

fn holds(
    position: &Position,
    cell: Cell,
    control: &Control,
    bytes: usize,
) -> Result<bool, Stopped> {
    let (after, attacker) = (position.after(cell), position.mover().other());
    if after.outcome() != Outcome::Pending {
        return Ok(after.outcome() != Outcome::Win(attacker));
    }
    let search = ThreatSearch { position: &after, attacker, control, steps: &Steps::off(), bytes };
    Ok(search.find(Threats::Vct)?.is_none())
}
