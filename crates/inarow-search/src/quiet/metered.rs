//! One thread's adviser, with a count of the work that it has taken.

use super::adviser::{Advice, Adviser};
use super::tuning::*;
use crate::threat::board::state::Board;
use inarow_base::budget::{Budget, Meter};
use inarow_game::geometry::{Point, cell, points_in};
use inarow_game::turn::Turn;
use inarow_game::{Player, Position};

/// The nodes of the adviser between two looks at the limits.
const STRIDE: u64 = 64;

/// The meter for a search of the adviser that takes about as long as `work`.
pub fn adviser_meter<'a>(budget: &'a Budget<'a>, work: u64, used: &'a mut u64) -> Meter<'a> {
    budget.meter(STRIDE).limited(work / ADVISER_NODE, used)
}

/// For a mover that cannot win in its turn: the legal blocks of one line with which the other side
/// would, or else all legal moves.
pub fn safe_moves(board: &mut Board, mover: Player) -> Vec<Point> {
    if board.rules.stones_per_turn() == 2 {
        let line = board.line_in_reach(mover.other(), 2);
        return points_in(line.unwrap_or_else(|| board.empty_points())).collect();
    }
    let mut moves: Vec<Point> = match board.five_point(mover.other()) {
        Some(five) => board.blocks(five, mover.other()).collect(),
        None => points_in(board.empty_points()).collect(),
    };
    moves.retain(|&point| !board.is_foul(point, mover));
    moves
}

pub struct MeteredAdviser<'a> {
    pub inner: &'a mut dyn Adviser,
    pub budget: &'a Budget<'a>,
    pub work: u64,
}

impl MeteredAdviser<'_> {
    /// The easiest win. Where none looks easy, the adviser can hardly tell the moves apart by that, and
    /// the surest win may be cheaper.
    pub fn best(&mut self, position: &Position, moves: &[Point], effort: f32) -> Advice {
        let easiest = self.ask(effort, |adviser, meter| adviser.easiest(position, moves, meter));
        if easiest.cost < UNCLEAR_COST || effort < FIRST_EFFORT {
            return easiest;
        }
        let effort = effort * SUREST_SHARE;
        let surest = self.ask(effort, |adviser, meter| adviser.surest(position, moves, meter));
        surest.filter(|surest| surest.cost < easiest.cost).unwrap_or(easiest)
    }

    fn ask<T>(&mut self, effort: f32, question: impl FnOnce(&mut dyn Adviser, Meter) -> T) -> T {
        let mut nodes = 0;
        let answer = question(self.inner, adviser_meter(self.budget, effort as u64, &mut nodes));
        self.work += ADVICE_WORK + ADVISER_NODE * nodes;
        answer
    }

    /// The best move in `turn`, which may have come because the other side has passed.
    pub fn best_on(&mut self, board: &mut Board, turn: Turn, effort: f32) -> Option<Advice> {
        let stones = |player| points_in(board.stones_of(player)).map(cell).collect::<Vec<_>>();
        let [a, b] = [Player::A, Player::B].map(stones);
        let position =
            Position::setup(board.rules, &a, &b, Some((turn.player, turn.left.into()))).ok()?;
        let moves = safe_moves(board, turn.player);
        (!moves.is_empty()).then(|| self.best(&position, &moves, effort))
    }
}
