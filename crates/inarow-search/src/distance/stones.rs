//! The board of the threat searches, with gravity, and what a mate search asks of it.

use crate::threat::board::state::{Board, Shape, Undo};
use inarow_game::geometry::{Point, Points, STRIDES, point, points_in};
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::turn::Turn;
use inarow_game::{Cell, Player, Position, Rules};
use std::cmp::Reverse;

/// The difference between a point and the one below it.
const ROW: usize = STRIDES[1];

/// A move's score counts the windows that it leaves with at most so many gaps.
const MOST_SCORED_GAPS: u32 = 4;
/// Each gap less multiplies a window's score by 2 to this power.
const GAP_LOG: u32 = 4;
/// A threat of one's own counts this much more than stopping the same threat of the opponent.
const OWN_FACTOR: u32 = 4;

/// A foul needs so many other stones of A, each at most so far from it along a line.
const FOUL_STONES: u32 = 4;
const FOUL_REACH: i32 = 4;

pub struct Stones {
    pub board: Board,
    pub rules: Rules,
    pub theorems: Theorems,
    /// The cells that can take a stone, if only as a foul.
    pub playable: Points,
}

impl Stones {
    pub fn new(position: &Position) -> Stones {
        let mut board = Board::new(position);
        // The key covers every stone, so that the positions of a game share a table.
        board.key = position.stones_key();
        Stones {
            board,
            rules: position.rules(),
            theorems: Theorems::of(&position.rules()),
            playable: position.playable_cells().map(|cell| point(cell).into()).collect(),
        }
    }

    #[inline(always)]
    pub fn play(&mut self, point: Point, player: Player) -> Undo {
        self.playable.remove(point.into());
        if let Some(above) = self.uncovered_by(point) {
            self.playable.add(above);
        }
        self.board.play(point, player)
    }

    #[inline(always)]
    pub fn undo(&mut self, point: Point, undo: &Undo) {
        self.playable.add(point.into());
        if let Some(above) = self.uncovered_by(point) {
            self.playable.remove(above);
        }
        self.board.undo(point, undo);
    }

    /// Under gravity, the cell that a stone on `point` makes playable.
    #[inline(always)]
    fn uncovered_by(&self, point: Point) -> Option<usize> {
        usize::from(point).checked_sub(ROW).filter(|_| self.rules.has_gravity())
    }

    /// At least the gaps of all windows that `player` could fill with `stones` stones. Up to three
    /// stones, and where lines decide, it is no more than those.
    #[inline(always)]
    pub fn near(&self, player: Player, stones: u32) -> Points {
        let mut gaps = Points::NONE;
        if stones > 3 {
            let mut add = |point: Point| gaps.add(point.into());
            self.board.each_window(player, stones, |window| window.for_each(&mut add));
        } else {
            for &shape in &[Shape::Five, Shape::Four, Shape::Three][..stones as usize] {
                gaps |= self.board.points(shape, player);
            }
        }
        gaps
    }

    /// If `player` could win by a turn of so many `stones`: some cells, of which the other side must
    /// take one to stop that.
    #[inline(always)]
    pub fn threat(&self, player: Player, stones: u32) -> Option<Points> {
        if stones == 0 {
            None
        } else if self.rules.has_gravity() {
            let fives = self.near(player, 1) & self.playable;
            fives.first().map(Points::one)
        } else if let Some(five) = self.board.five_point(player) {
            Some(self.board.blocks(five, player).map(usize::from).collect())
        } else if stones > 1 && self.theorems.lines_decide() {
            Some(self.near(player, stones)).filter(|gaps| !gaps.is_empty())
        } else {
            None
        }
    }

    /// Whether a stone that `turn` must have may be taken to be its next.
    #[inline(always)]
    pub fn may_reorder(&self, turn: Turn) -> bool {
        turn.left == 1 || self.theorems.lines_decide()
    }

    /// `points`, with those first that make the greatest threats for `player`, or stop them.
    pub fn sorted(&self, points: Points, player: Player) -> Vec<Point> {
        let score_for = |point: Point, player: Player| -> u32 {
            let along = |direction| {
                let best = self.board.best_windows(point, direction, player);
                let nearness = MOST_SCORED_GAPS.checked_sub(best.gaps);
                nearness.map_or(0, |nearness| best.count.pow(2) << (GAP_LOG * nearness))
            };
            (0..4).map(along).sum()
        };
        let mut sorted: Vec<Point> = points_in(points).collect();
        sorted.sort_by_cached_key(|&point| {
            Reverse(OWN_FACTOR * score_for(point, player) + score_for(point, player.other()))
        });
        sorted
    }
}

/// Whether every empty cell could be a foul of `defender` within `stones`, of which it has `own`. Sum
/// over the empty cells the stones that each lacks for a foul: while that is positive, one of them is none.
pub fn may_have_only_fouls(position: &Position, defender: Player, stones: u32, own: u32) -> bool {
    if !position.rules().has_fouls(defender) {
        return false;
    }
    let lacks = |cell: Cell| {
        let around = (0..4).flat_map(|way| (-FOUL_REACH..=FOUL_REACH).map(move |by| (way, by)));
        let near = around.filter(|&(way, by)| position.get(cell.step(way, by)) == Some(defender));
        FOUL_STONES.saturating_sub(near.count() as u32)
    };
    let cells_in_reach = 4 * 2 * FOUL_REACH as u32;
    position.empty_cells().map(lacks).sum::<u32>() <= stones * FOUL_STONES + own * cells_in_reach
}
