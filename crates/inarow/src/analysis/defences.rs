//! What stops this threat? Each move is asked whether it leaves the opponent a win by threats.

use inarow_base::threads;
use inarow_game::prelude::*;
use inarow_game::{Cell, Outcome, Position};
use inarow_proof::Steps;
use inarow_search::control::{Control, Stopped};
use inarow_search::limits::LimitsExt;
use inarow_search::threat::ThreatSearch;
use inarow_search::{Limits, Threats};

/// The nodes for each move in the first round: enough to refute one that ignores a three.
const FIRST_ROUND: u64 = 512;
/// A round starts each open search afresh, so the next has many times the nodes.
const GROWTH: u64 = 4;

#[derive(Default)]
pub(super) struct Defences {
    pub holding: Vec<Cell>,
    pub unsettled: Vec<Cell>,
    pub nodes: u64,
}

/// The open moves take turns, so that a hard one hides no easy one.
pub(super) fn find(position: &Position, limits: &Limits) -> Defences {
    let moves: Vec<Cell> = position.legal_moves().collect();
    let count = limits.threads.clamp(1, moves.len().max(1));
    let mut share = limits.clone();
    share.nodes = limits.nodes.map(|nodes| nodes / count as u64);

    let mut all = Defences::default();
    let own_moves = |first: usize| moves.iter().copied().skip(first).step_by(count).collect();
    for part in
        threads::each((0..count).map(own_moves), |moves| sift(position, moves, &share, count))
    {
        all.holding.extend(part.holding);
        all.unsettled.extend(part.unsettled);
        all.nodes += part.nodes;
    }
    all.holding.sort_unstable();
    all.unsettled.sort_unstable();
    all
}

fn sift(position: &Position, mut open: Vec<Cell>, limits: &Limits, threads: usize) -> Defences {
    let control = Control::new(limits);
    let mut holding = Vec::new();
    let mut nodes = FIRST_ROUND;
    while !open.is_empty() && !control.is_over() {
        let mut was_cut_short = false;
        open.retain(|&cell| {
            let before = control.nodes();
            control.allow(nodes);
            let answer = holds(position, cell, &control, limits.bytes() / threads);
            was_cut_short |= answer.is_err() && control.nodes() - before >= nodes;
            holding.extend(matches!(answer, Ok(true)).then_some(cell));
            answer.is_err()
        });
        // Searches that filled their memory would do so again.
        if !was_cut_short {
            break;
        }
        nodes = nodes.saturating_mul(GROWTH);
    }
    Defences { holding, unsettled: open, nodes: control.nodes() }
}

fn holds(
    position: &Position,
    cell: Cell,
    control: &Control,
    bytes: usize,
) -> Result<bool, Stopped> {
    if control.is_over() {
        return Err(Stopped);
    }
    let (after, attacker) = (position.after(cell), position.mover().other());
    if after.outcome() != Outcome::Pending {
        return Ok(after.outcome() != Outcome::Win(attacker));
    }
    let search = ThreatSearch { position: &after, attacker, control, steps: &Steps::off(), bytes };
    Ok(search.find(Threats::Vct)?.is_none())
}
