//! Renju's fouls on the search board: a quick filter, and then the referee.

use super::state::{Board, Shape, around};
use inarow_game::geometry::{Point, cell, locate, point};
use inarow_game::prelude::*;
use inarow_game::renju::{self, Trial, Window};
use inarow_game::{Cell, Player, Reason};

/// The side that has fouls.
const BLACK: Player = Player::A;

/// How far a five reaches from one of its stones.
const FIVE_RADIUS: u32 = 4;
/// How far the referee reads: to the cell that would lengthen such a five.
const REFEREE_RADIUS: u32 = FIVE_RADIUS + 1;

/// The fewest black stones within [`FIVE_RADIUS`] that make a foul on a single line.
const STONES_FOR_FOUL_ON_ONE_LINE: u32 = 4;

impl Board {
    /// Whether a stone of `player` on the empty `point` may be a foul. It is true of every foul:
    ///
    /// - An overline has five other stones in an unbroken run with the new one. At least four of them
    ///   are within four steps, even if all lie on one side.
    /// - Two fours on one line are two windows through the stone, each with three others. Were those
    ///   the same three, it would be a straight four, which counts once. So again there are four.
    /// - Every other foul has a four or a three on each of two lines. The referee's four is a window
    ///   with one gap and no black stone beside it, which is a [`Shape::Four`]. Its three can become a
    ///   straight four, and that with either end is such a window with two gaps: a [`Shape::Three`].
    ///
    /// A white stone adds no black stone and no shape, so it never turns this from false to true.
    #[inline(always)]
    pub fn may_be_foul(&self, point: Point, player: Player) -> bool {
        if !self.rules.has_fouls(player) {
            return false;
        }
        let halves = self.halves_of_foul(point, 0)
            + self.halves_of_foul(point, 1)
            + self.halves_of_foul(point, 2)
            + self.halves_of_foul(point, 3);
        halves >= 2
    }

    /// Along one line, a shape is half of a foul, and a crowd of black stones may be a whole one.
    #[inline(always)]
    fn halves_of_foul(&self, point: Point, direction: usize) -> u32 {
        let (number, bit) = locate(point, direction);
        let line = self.line(direction, number);
        let shapes = line.makers(Shape::Four, BLACK) | line.makers(Shape::Three, BLACK);
        let near = around(line.stones(BLACK), bit, FIVE_RADIUS);
        let is_crowded = near.count_ones() >= STONES_FOR_FOUL_ON_ONE_LINE;
        ((shapes >> bit) & 1) + 2 * u32::from(is_crowded)
    }

    /// The foul that a stone of `player` on the empty `point` would be.
    #[inline(always)]
    pub fn foul(&mut self, point: Point, player: Player) -> Option<Reason> {
        if self.may_be_foul(point, player) {
            renju::foul(&mut TrialStones(self), cell(point))
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn is_foul(&mut self, point: Point, player: Player) -> bool {
        self.foul(point, player).is_some()
    }

    /// Whether a stone on `point` looks like a double three. Only then can stones off its own lines
    /// decide whether it is a foul, and they may be at any distance.
    pub fn is_apparent_double_three(&mut self, point: Point, player: Player) -> bool {
        self.may_be_foul(point, player)
            && renju::looks_like_double_three(&TrialStones(self), cell(point))
    }
}

/// The board as the referee sees it while it tries black stones.
///
/// A trial stone leaves the shapes and the key stale. That is safe: this view reads only stones, it
/// holds the only borrow of the board, and the referee removes each stone that it has put down.
struct TrialStones<'a>(&'a mut Board);

impl Trial for TrialStones<'_> {
    #[inline]
    fn window(&self, cell: Cell, direction: usize) -> Window {
        let (number, bit) = locate(point(cell), direction);
        Window {
            black: around(self.0.stones(direction, number, BLACK), bit, REFEREE_RADIUS),
            empty: around(self.0.empty(direction, number), bit, REFEREE_RADIUS),
        }
    }

    fn set(&mut self, cell: Cell, black: bool) {
        debug_assert_eq!(self.0.is_empty(point(cell)), black);
        self.0.flip(point(cell), BLACK);
    }
}
