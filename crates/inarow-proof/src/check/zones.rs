//! The two zones of a win, and what each kind of move adds to them.

use super::board::Board;
use super::family::{Set, set_of};
use inarow_game::prelude::*;
use inarow_game::{Cell, Player, renju};

/// A win still works if the doubter has up to two more stones, with none in the inner zone and at
/// most one in the outer. That holds the inner zone too, which `outer` need not repeat.
#[derive(Clone, Copy)]
pub(crate) struct Zones<const N: usize> {
    pub inner: Set<N>,
    pub outer: Set<N>,
}

impl<const N: usize> Zones<N> {
    pub const NONE: Self = Zones { inner: Set::NONE, outer: Set::NONE };
    /// Those of a win that allows for no extra stone.
    pub const WHOLE_BOARD: Self = Zones { inner: Set::ALL, outer: Set::ALL };

    #[inline(always)]
    pub fn add(&mut self, other: Zones<N>) {
        self.inner |= other.inner;
        self.outer |= other.outer;
    }

    /// Adds what the prover needs to win at the empty `cell`, after the doubter has had `stones` more.
    #[inline(always)]
    pub fn add_win(&mut self, board: &mut Board<N>, cell: Cell, stones: usize) {
        let [inner, outer] = board.lines.gaps(1 + stones);
        self.add(Zones { inner: inner.with(board.rules.index(cell)), outer });
        if board.rules.has_closable_lines() {
            self.inner |= ends(board, cell);
        }
    }

    /// Adds what a threat on `cells` needs, while the doubter has the rest of its turn.
    pub fn add_block(&mut self, board: &mut Board<N>, cells: Set<N>) {
        let [inner, outer] = board.lines.gaps(1 + board.position.stones_left() as usize);
        self.add(Zones { inner: inner | cells, outer });
    }

    /// Adds what the prover needs to play the empty `cell`, where that does not win.
    #[inline(always)]
    pub fn add_move(&mut self, board: &Board<N>, cell: Cell) {
        self.inner.add(board.rules.index(cell));
        if board.rules.has_closable_lines() {
            self.add(closed_lines(board, cell));
        }
        // Whether its threes are real may depend on a stone anywhere.
        if board.rules.has_fouls(board.claim.prover())
            && renju::looks_like_double_three(&board.lines, cell)
        {
            *self = Zones::WHOLE_BOARD;
        }
    }
}

/// The eight ways from a cell: each direction, forwards and backwards.
fn ways() -> impl Iterator<Item = (usize, i32)> {
    (0..4).flat_map(|direction| [(direction, 1), (direction, -1)])
}

fn holds<const N: usize>(board: &Board<N>, player: Player, cell: Cell) -> bool {
    board.rules.contains(cell) && board.stones[player.index()].has(board.rules.index(cell))
}

/// The empty cells at the ends of the runs of k or more that the prover would make at `cell`.
fn ends<const N: usize>(board: &Board<N>, cell: Cell) -> Set<N> {
    let prover = board.claim.prover();
    let reach = |direction, sign: i32| {
        (1..).take_while(|steps| holds(board, prover, cell.step(direction, sign * steps))).count()
    };

    let end = |(direction, sign)| {
        let ahead = reach(direction, sign);
        let length = ahead + 1 + reach(direction, -sign);
        let end = cell.step(direction, sign * (ahead as i32 + 1));
        (length >= board.rules.k() as usize && board.rules.contains(end)).then_some(end)
    };
    set_of(&board.rules, ways().filter_map(end)) & board.empty_cells()
}

/// The doubter's lines of one cell, and of two, that the prover would close at `cell`. They are gone
/// from the later zones, but extra stones on them would have won before this move.
fn closed_lines<const N: usize>(board: &Board<N>, cell: Cell) -> Zones<N> {
    let (prover, k) = (board.claim.prover(), board.rules.k() as i32);
    let mut zones = Zones::NONE;
    for (direction, sign) in ways() {
        if !holds(board, prover, cell.step(direction, sign * (k + 1))) {
            continue;
        }
        let between = set_of(&board.rules, (1..=k).map(|steps| cell.step(direction, sign * steps)));
        let line = between & board.empty_cells();
        match line.len() {
            _ if between.meets(board.stones[prover.index()]) => {}
            1 => zones.inner |= line,
            2 => zones.outer |= line,
            _ => {}
        }
    }
    zones
}
