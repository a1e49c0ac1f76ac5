//! The one implementation of the rules: what a stone does, on any store.

use crate::cell::CellExt;
use crate::cell::{Cell, Player};
use crate::grid::Store;
use crate::outcome::Reason;
use crate::rules::Rules;
use crate::rules::RulesExt;

/// An unbroken row of one player's stones.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub start: Cell,
    pub direction: usize,
    pub length: u32,
}

impl Run {
    /// The run through `cell`, given the stones behind and ahead of it.
    #[inline]
    pub fn through(cell: Cell, direction: usize, (behind, ahead): (u32, u32)) -> Run {
        Run { start: cell.step(direction, -(behind as i32)), direction, length: behind + 1 + ahead }
    }

    #[inline]
    pub fn cell(&self, steps: i32) -> Cell {
        self.start.step(self.direction, steps)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.length as i32).map(move |steps| self.cell(steps))
    }

    /// Whether this run, which must be whole, wins for `player`.
    #[inline]
    pub fn wins(&self, store: &impl Store, rules: &Rules, player: Player) -> bool {
        let closes = |steps| store.holds(rules, self.cell(steps), player.other());
        rules.run_wins(player, self.length, || closes(-1) && closes(self.length as i32))
    }
}

/// Whether a stone on `cell` would not stay there, as gravity takes it further down.
#[inline(always)]
pub fn floats(store: &impl Store, rules: &Rules, cell: Cell) -> bool {
    let below = Cell::new(cell.row + 1, cell.col);
    rules.has_gravity() && below.row < rules.rows() && !store.is_taken(rules, below)
}

/// How a stone of `player` on the empty `cell` would decide the game, if it would.
#[inline(always)]
pub fn decides(store: &impl Store, rules: &Rules, cell: Cell, player: Player) -> Option<Reason> {
    if completes(store, rules, cell, player) {
        Some(Reason::Line)
    } else if rules.has_fouls(player) {
        crate::renju::foul_on(store, rules, cell)
    } else {
        None
    }
}

/// Whether a stone of `player` on the empty `cell` would make a winning line.
#[inline(always)]
pub fn completes<S: Store>(store: &S, rules: &Rules, cell: Cell, player: Player) -> bool {
    if !store.may_reach_k(rules, cell, player) {
        return false;
    } else if S::FILTER_IS_EXACT && rules.is_k_or_more() {
        return true;
    }
    (0..4).any(|direction| {
        Run::through(cell, direction, store.reach(rules, cell, direction, player))
            .wins(store, rules, player)
    })
}

/// The first winning run through `player`'s stone on `cell`.
pub fn winning_run(store: &impl Store, rules: &Rules, cell: Cell, player: Player) -> Option<Run> {
    (0..4)
        .map(|direction| Run::through(cell, direction, store.walk(rules, cell, direction, player)))
        .find(|run| run.wins(store, rules, player))
}

/// Every winning run among `stones`, which are all of `player`'s.
pub fn winning_runs(
    store: &impl Store,
    rules: &Rules,
    stones: &[Cell],
    player: Player,
) -> Vec<Run> {
    let mut runs = Vec::new();
    for &cell in stones {
        for direction in 0..4 {
            if !store.holds(rules, cell.step(direction, -1), player) {
                let run = Run::through(cell, direction, store.walk(rules, cell, direction, player));
                runs.extend(run.wins(store, rules, player).then_some(run));
            }
        }
    }
    runs
}
