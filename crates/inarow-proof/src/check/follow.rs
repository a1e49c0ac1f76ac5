//! Checks the step `follow`: under gravity, the prover answers each move in the same column.

use super::board::Board;
use super::family::{Set, set_of};
use super::flaw::{Checked, require};
use crate::format::Token;
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, Rules, windows};

/// Each `k` cells in a row, if the rules have a use for the step.
pub(crate) fn all_windows<const N: usize>(rules: &Rules) -> Vec<Set<N>> {
    if !rules.has_gravity() {
        return Vec::new();
    }
    windows::all(*rules).map(|cells| set_of(rules, cells)).collect()
}

/// `follow C...`, with the doubter to move. The column of each listed cell ends there. Returns the
/// cells in play that are sure, and the others.
pub(crate) fn check<const N: usize>(
    board: &Board<N>,
    windows: &[Set<N>],
    tokens: &[Token],
) -> Checked<(Set<N>, Set<N>)> {
    require(board.theorems.follow_up(), "`follow` needs gravity")?;
    let (rules, prover) = (board.rules, board.claim.prover());

    let mut top_rows = vec![None; rules.cols() as usize];
    let playable = board.playable_cells();
    for threat in tokens.iter().filter_map(|token| token.cell()) {
        let is_above = board.is_empty(threat) && !playable.has(rules.index(threat));
        require(is_above, "a listed cell is taken or playable")?;
        require(board.position.wins_at(threat, prover), "a listed cell is no threat")?;
        let earlier = top_rows[threat.col as usize].replace(threat.row);
        require(earlier.is_none(), "two listed cells share a column")?;
    }

    let (mut sure, mut reach) = (Set::NONE, Set::NONE);
    for lowest in playable.map(|index| rules.cell_at(index)) {
        let top = top_rows[lowest.col as usize].unwrap_or(0);
        for row in top..=lowest.row {
            let is_sure = (row - top) % 2 == 0 && row != lowest.row;
            let cells = if is_sure { &mut sure } else { &mut reach };
            cells.add(rules.index(Cell::new(row, lowest.col)));
        }
    }
    if (sure | reach).len() % 2 == 1 {
        require(top_rows.iter().all(Option::is_none), "the number of cells in play is odd")?;
        (sure, reach) = (Set::NONE, sure | reach);
    }

    let fills_window = |player: Player, cells: Set<N>| {
        windows.iter().any(|window| window.within(board.stones[player.index()] | cells))
    };
    require(!fills_window(prover.other(), reach), "the side to move may still fill a line")?;
    require(!board.claim.wins || fills_window(prover, sure), "the sure cells fill no line")?;
    Ok((sure, reach))
}
