//! The cells on which extra stones of the defender might break a proof. `docs/proofs.md` defines both
//! sets and argues them. These must hold all that the checker's do; a cell too many costs only work.

use crate::threat::board::state::{Board, Shape};
use inarow_game::Player;
use inarow_game::geometry::{Point, Points, locate, point_at};
use inarow_game::prelude::*;
use inarow_game::turn::Turn;

/// A relevance zone. The proof holds with two more stones of the defender, if none is in `inner` and
/// at most one in `outer`. A threat needs both sets: the reply that it answers is one extra stone, and
/// the proof around it must allow for another.
#[derive(Clone, Copy)]
pub struct Zone {
    pub inner: Points,
    /// Need not repeat the cells of `inner`. `None` if it is the whole board or is not wanted.
    pub outer: Option<Points>,
}

impl Zone {
    /// Empty zones to start from, by which of the sets are wanted.
    pub const BOTH_SETS: Zone = Zone { inner: Points::NONE, outer: Some(Points::NONE) };
    pub const INNER_ONLY: Zone = Zone { inner: Points::NONE, outer: None };
    /// Claims nothing, so it is always sound.
    pub const WHOLE_BOARD: Zone = Zone { inner: Points::ALL, outer: None };

    /// Adds what a move of the attacker needs, before it is played.
    #[inline(always)]
    pub fn add_attack(&mut self, board: &mut Board, attacker: Player, attack: Point) {
        self.inner.add(attack.into());
        // Which of two apparent threes is false can hang on a stone at any distance.
        if board.is_apparent_double_three(attack, attacker) {
            *self = Zone::WHOLE_BOARD;
        }
        if board.rules.has_closable_lines() {
            self.add_shut_lines(board, attacker, attack);
        }
    }

    /// Adds the defender's lines that `attack` closes, as two stones might have filled them before.
    fn add_shut_lines(&mut self, board: &Board, attacker: Player, attack: Point) {
        let k = board.rules.k();
        for direction in 0..4 {
            let (number, bit) = locate(attack, direction);
            let own = u64::from(board.stones(direction, number, attacker)) | 1 << bit;
            for first_end in [Some(bit), bit.checked_sub(k + 1)].into_iter().flatten() {
                let ends = (1 | 1 << (k + 1)) << first_end;
                let between = ((1 << k) - 1) << (first_end + 1);
                let gaps = between & u64::from(board.empty(direction, number));
                if own & (ends | between) == ends && gaps.count_ones() <= 2 {
                    self.add_cells(direction, number, gaps);
                }
            }
        }
    }

    fn add_cells(&mut self, direction: usize, number: usize, cells: u64) {
        for bit in inarow_base::bits::ones(cells) {
            self.inner.add(point_at(direction, number, bit).into());
        }
    }

    /// Adds the cell on which the attacker makes a five, and those that might close it.
    #[inline(always)]
    pub fn add_five(&mut self, board: &Board, attacker: Player, five: Point) {
        self.inner.add(five.into());
        if board.rules.has_closable_lines() {
            self.add_ends(board, attacker, five);
        }
    }

    fn add_ends(&mut self, board: &Board, attacker: Player, five: Point) {
        for direction in 0..4 {
            let (number, bit) = locate(five, direction);
            let own = u64::from(board.stones(direction, number, attacker)) | 1 << bit;
            let after = bit + (own >> bit).trailing_ones();
            let first = bit + 1 - (own << (63 - bit)).leading_ones();
            if after - first >= board.rules.k() {
                let ends =
                    (1 << first >> 1 | 1 << after) & u64::from(board.empty(direction, number));
                self.add_cells(direction, number, ends);
            }
        }
    }

    /// Adds the lines that the defender might fill while it faces a four. If those of the four before
    /// are in already, only the lines through its `block` are new. One extra stone on a point that makes
    /// a four, or two on points that make threes, would let it complete a five in place of the block.
    #[inline(always)]
    pub fn add_counter_lines(&mut self, board: &Board, defender: Player, block: Option<Point>) {
        board.each_point(Shape::Four, defender, |point, _| self.inner.add(point.into()));
        match (&mut self.outer, block) {
            (None, _) => {}
            (Some(outer), None) => *outer |= board.points(Shape::Three, defender),
            (Some(outer), Some(block)) => {
                board.add_points_in_line_with(block, Shape::Three, defender, outer);
            }
        }
    }

    /// Adds the `line` that the defender must block in its `turn` of two stones, and its own lines that
    /// one or two extra stones would bring within reach.
    pub fn add_block(&mut self, board: &Board, line: Points, turn: Turn) {
        let gaps = |extra_stones: u32| {
            let mut points = Points::NONE;
            board.each_window(turn.player, u32::from(turn.left) + extra_stones, |gaps| {
                gaps.for_each(|point| points.add(point.into()));
            });
            points
        };
        self.inner |= line | gaps(1);
        if let Some(outer) = &mut self.outer {
            *outer |= gaps(2);
        }
    }

    /// Adds the zone of a threat. One of its two extra stones is the reply that it answers.
    #[inline(always)]
    pub fn add_threat(&mut self, threat: &Zone) {
        self.inner |= threat.inner | threat.outer.unwrap_or(Points::ALL);
        self.outer = None;
    }
}
