//! What the search of one cluster of fours touched. `clusters` argues from it.

use crate::threat::board::state::{Board, Shape};
use inarow_base::bits::Bits;
use inarow_game::geometry::{Point, Points, cell, point};
use inarow_game::prelude::*;
use inarow_game::theorems::Theorems;
use inarow_game::{Player, Reason, Rules};

const EVERYWHERE: Points = Bits([u64::MAX; _]);

#[derive(Clone)]
pub struct Footprint {
    rules: Rules,
    /// The first moves of the other clusters, which this one leaves alone.
    excluded: Points,
    /// The cluster's first moves, and every four that its search tried, legal or not.
    pub attacks: Points,
    /// Every block that its search played or relied on.
    pub defences: Points,
    /// The cells on which a stone of either side might lift a counter-four or a foul that held the
    /// attacker back.
    pub obstacles: Points,
}

impl Footprint {
    /// The cluster of just `first_move`, one of `all_first_moves`, before any search.
    pub fn new(rules: Rules, first_move: Point, all_first_moves: Points) -> Footprint {
        Footprint {
            rules,
            excluded: all_first_moves.without(first_move.into()),
            attacks: Points::one(first_move.into()),
            defences: Points::NONE,
            obstacles: Points::NONE,
        }
    }

    /// Takes over the moves of `other`. The search that must follow finds its defences and obstacles.
    pub fn absorb(&mut self, other: &Footprint) {
        self.excluded &= other.excluded;
        self.attacks |= other.attacks;
    }

    #[inline(always)]
    pub fn excludes(&self, four: Point) -> bool {
        self.excluded.has(four.into())
    }

    /// Notes a four, and the foul that it would be.
    pub fn note_attack(&mut self, four: Point, foul: Option<Reason>) {
        self.attacks.add(four.into());
        match foul {
            None => {}
            // Whether a three is real depends on further fouls, and so on stones at any distance.
            Some(Reason::DoubleThree) => self.obstacles = EVERYWHERE,
            // An overline or a double four is read from the windows through the stone, and their ends.
            Some(_) => self.obstacles |= star(&self.rules, four),
        }
    }

    #[inline(always)]
    pub fn note_defence(&mut self, block: Point) {
        self.defences.add(block.into());
    }

    /// Notes the fives that `defender` threatens on `board`.
    #[inline(always)]
    pub fn note_counter_fours(&mut self, board: &Board, defender: Player) {
        board.each_point(Shape::Five, defender, |five, _| {
            // A stone on the five point always ends the threat. Unless lines decide, so may one at an
            // end of its window, which lengthens the line or closes it.
            if Theorems::of(&self.rules).lines_decide() {
                self.obstacles.add(five.into());
            } else {
                self.obstacles |= star(&self.rules, five);
            }
        });
    }
}

/// Every window through `centre`, with the cell beyond each end. A window reaches `k - 1` steps from
/// one of its cells, so that is `k` steps each way.
fn star(rules: &Rules, centre: Point) -> Points {
    let radius = rules.k() as i32;
    let mut points = Points::NONE;
    for direction in 0..4 {
        for steps in -radius..=radius {
            let near = cell(centre).step(direction, steps);
            if rules.contains(near) {
                points.add(point(near).into());
            }
        }
    }
    points
}
